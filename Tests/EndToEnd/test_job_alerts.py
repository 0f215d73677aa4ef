"""Being told, once, of what did not go as planned, and of its end."""

import json
import os
import socket
import subprocess

import pytest
from harness import ROOT, START, until
from mail_server import MailServer, use
from prometheus_client.parser import text_string_to_metric_families
from web_server import WebServer

HOST = socket.gethostname()


@pytest.fixture
def mail(pacer):
    with MailServer() as server:
        use(pacer, server)
        pacer.env["PACER_DELIVERY_ADMIN_EMAIL"] = "admin@example.com"
        pacer.add_job("kpi-report", "Enabled=no")
        yield server


def subjects(mail):
    return [message["Subject"].removesuffix(f" on {HOST}") for message in mail.messages]


def text(message):
    return message.get_body(["plain"]).get_content()


def job_events(pacer):
    return [event["type"] for event in pacer.events() if event["type"].startswith("job.")]


def metrics(site):
    families = text_string_to_metric_families(site.anyone.get("/metrics").text)
    return {
        (sample.name, sample.labels.get("outcome") or sample.labels.get("trouble")): sample
        for family in families
        for sample in family.samples
        if sample.labels.get("job_name") == "export"
    }


def test_a_missed_time_is_told_once_and_so_is_the_recovery(pacer, mail):
    pacer.add_job("export", "Schedule=@hourly", "Missed=skip", "Notify=yes", "Command=true")
    pacer.tick(START)
    assert "skipped job=export" in pacer.tick("2027-01-10T13:30:00Z").stderr
    pacer.tick("2027-01-10T14:30:00Z")
    assert "export has had a time skipped" in pacer.problems()
    assert mail.messages[0]["Subject"] == f"The job export did not run on {HOST}"
    for hour in (15, 16):
        pacer.tick(f"2027-01-10T{hour}:00:00Z")
    assert subjects(mail) == ["The job export did not run", "The job export has recovered"]
    assert job_events(pacer) == ["job.missed", "job.recovered"]
    assert pacer.problems() == ""


def test_a_stuck_run_and_the_times_behind_it_are_told_with_its_output(pacer, mail, request):
    gate = pacer.folder / "gate"
    os.mkfifo(gate)
    command = "Command=echo waiting for the database; cat gate"
    pacer.add_job("export", "Schedule=@hourly", "WarnAfter=20m", "Timeout=none", command)
    pacer.move_clock("2027-01-10T12:30:00Z")
    site = request.getfixturevalue("site")
    site.advance("0")
    before = metrics(site)
    assert before["pacer_runs_total", "failed"].value == 0
    assert before["pacer_runs_total", "failed"].labels["job"] == "export"

    pacer.move_clock("2027-01-10T13:00:00Z")
    until(lambda: "waiting" in pacer("logs", "export").stdout)
    pacer.move_clock("2027-01-10T13:19:59Z")
    pacer("tick")
    assert job_events(pacer) == []
    for count, time in enumerate(["13:20", "14:00", "15:00"]):
        pacer.move_clock(f"2027-01-10T{time}:00Z")
        until(lambda count=count: len(pacer.json("runs", "export")) == count + 1)
        until(lambda count=count: len(mail.messages) == min(count + 1, 2))
    assert all("waiting for the database" in text(message) for message in mail.messages)
    during = {name: sample.value for name, sample in metrics(site).items()}
    assert during["pacer_runs_total", "skipped"] == 2
    assert (during["pacer_job_running", None], during["pacer_job_running_seconds", None]) == (
        1,
        7200,
    )
    assert during["pacer_job_trouble", "slow"] == during["pacer_job_trouble", "missed"] == 1

    gate.write_text("")
    until(lambda: len(mail.messages) == 3)
    ends = ["is still running", "did not run", "has recovered"]
    assert subjects(mail) == [f"The job export {end}" for end in ends]
    pacer("pause", "export")
    after = {name: sample.value for name, sample in metrics(site).items()}
    assert after["pacer_job_last_success_timestamp_seconds", None] == 1799593200
    assert after["pacer_job_last_duration_seconds", None] == 7200
    assert (after["pacer_job_trouble", "slow"], after["pacer_job_paused", None]) == (0, 1)
    exposition = site.anyone.get("/metrics").text
    subprocess.run(["promtool", "check", "metrics"], input=exposition, text=True, check=True)


def test_a_forgotten_pause_is_told_as_no_success_for_too_long(pacer, mail):
    pacer.add_job("export", "Schedule=@daily", "StaleAfter=26h", "Command=echo all done")
    pacer.tick(START)
    pacer.tick("2027-01-11T00:00:00Z")
    pacer("pause", "export")
    pacer.tick("2027-01-12T01:59:59Z")
    assert mail.messages == []
    for hour in ("02", "09"):
        pacer.tick(f"2027-01-12T{hour}:00:00Z")
    assert subjects(mail) == ["The job export has not succeeded for 1d2h"]
    assert "all done" in text(mail.messages[0])
    pacer("resume", "export")
    pacer("tick")
    assert job_events(pacer) == ["job.stale", "job.recovered"]


def test_a_job_that_comes_and_goes_sends_little_and_its_last_word_is_true(pacer, mail):
    pacer.add_job("export", "Notify=yes", "Command=echo '<b>cause</b>'; exit $(cat)")
    for status in (1, 1, 0, 1, 0, 1, 0):
        pacer("run", "export", "--payload", status, status=status)
        pacer("tick")
    pacer.tick("2027-01-10T12:59:59Z")
    failed, recovered = "The job export failed", "The job export has recovered"
    assert subjects(mail) == [failed, recovered, failed]
    assert "<b>cause" not in mail.messages[0].get_body(["html"]).get_content()
    assert "<b>cause</b>" in text(mail.messages[0])
    pacer.tick("2027-01-10T13:00:00Z")
    assert subjects(mail)[3:] == [recovered]


def test_each_job_has_its_own_recipients_and_a_chat_gets_plain_text(pacer, mail):
    with WebServer() as chat:
        url = pacer.write("url", f"{chat.url}/services/T0/B0/hushhush\n")
        pacer.configure(f"[Subscriber ops]\nFormat=slack\nURLFile={url}\n")
        fail = "Command=echo '<!channel> & @here'; exit 1"
        pacer.add_job("mine", fail, "NotifyTo=data@example.com")
        pacer.add_job("ours", fail, "Notify=yes")
        for job in ("mine", "ours"):
            pacer("run", job, status=1)
        pacer("tick")
        shown = pacer("webhooks").stdout + pacer("outbox", "--json").stdout
    assert sorted((message["To"], message["Subject"].split()[2]) for message in mail.messages) == [
        ("admin@example.com", "ours"),
        ("data@example.com", "mine"),
    ]
    [post] = chat.requests
    assert post.path.endswith("hushhush") and "hushhush" not in shown + str(pacer.dump())
    assert post.json["text"].startswith(f"The job ours failed on {HOST}\n")
    assert "&lt;!channel&gt; &amp; @\u200bhere" in post.json["text"]


def test_check_names_recipients_who_cannot_be_told(pacer):
    pacer.add_job("export", "Command=true", "WarnAfter=1h")
    assert "nobody would get the alerts of export" in pacer("check").stdout
    for name, cause in [("opps", "no subscriber 'opps'"), ("https://a.example/x", "takes no URL")]:
        pacer.add_job("export", "Command=true", f"NotifyTo={name}")
        assert cause in pacer("check", status=2).stderr


def test_output_is_mailed_only_if_there_is_some(pacer, mail):
    pacer.add_job("report", "Notify=output", "Command=cat")
    pacer("run", "report")
    pacer("run", "report", "--payload", "42")
    pacer("tick")
    assert (subjects(mail), text(mail.messages[0]).strip()) == (["Output of the job report"], "42")


def test_on_failure_starts_a_job_with_the_facts_after_the_last_retry(pacer):
    pacer.add_job("export", "Command=echo broken; exit 3", "Retries=1", "OnFailure=page")
    pacer.add_job("page", "Command=cat > facts")
    pacer("tasks", "add", "export")
    pacer("tick")
    assert pacer.json("runs", "page") == []
    pacer("tick", "--now", "2027-01-10T12:05:00Z", status=1)
    facts = json.loads((pacer.folder / "facts").read_text())
    assert facts.items() >= dict(job="export", host=HOST, exit_status=3, output="broken\n").items()
    pacer.add_job("page", "Command=false", "OnFailure=export")
    assert "OnFailure= goes round in a cycle" in pacer("check", status=2).stderr


def test_promtool_passes_the_alert_rules():
    cases = ROOT / "Tests/EndToEnd/prometheus-cases.yml"
    done = subprocess.run(["promtool", "test", "rules", cases], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    rules = (ROOT / "docs/examples/prometheus-rules.yml").read_text()
    names = [line.split()[-1] for line in rules.splitlines() if "- alert:" in line]
    assert [name for name in names if f'alertname="{name}"' not in cases.read_text()] == []


def test_mail_shows_no_codes_for_colours(pacer, mail):
    pacer.add_job("red", r"Command=printf '\033[1;31mred\033[0m.'", "Notify=output")
    pacer("tasks", "add", "red")
    pacer("tick")
    assert "red." in text(mail.messages[0]) and "31m" not in text(mail.messages[0])
