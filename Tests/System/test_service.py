"""The daemon under its unit, and the other two ways to run."""

import manual
import pytest
from machines import DATA

PASSWORD = "correct-horse-4821"


@pytest.fixture
def with_credential(host):
    host.start_mail_server()
    host.write("/etc/credstore/pacer.email-password", PASSWORD, mode="600")
    host.configure("[Email]\nUsername=coach@example.com\nPasswordFile=%d/email-password")
    return host


def test_the_mail_server_gets_the_credential_and_a_reload_succeeds(with_credential):
    host = with_credential
    host.pacer("check")
    manual.start_daemon(host)
    host(manual.command("systemctl reload"))
    host.pacer("outbox test typed@example.com")
    columns = "pacer_inbox_messages (address, subject, body)"
    host.sql(f"INSERT INTO {columns} VALUES ('queued@example.com', 'Hello', 'Hello')")
    host.until("grep -q queued@ /var/mail/smtp", "the queued message")
    login = ["coach@example.com", PASSWORD]
    assert [(mail["to"], mail["login"]) for mail in host.mail()] == [
        (["typed@example.com"], login),
        (["queued@example.com"], login),
    ]


def test_a_job_that_prints_the_credentials_shows_no_password(with_credential):
    host = with_credential
    host.add_job("peek", "Journal=yes", "Command=echo before; cat /run/credentials/*/*; echo after")
    manual.start_daemon(host)
    assert host("cat /run/credentials/pacer.service/email-password") == PASSWORD
    host.pacer("tasks add peek")
    shown = [host.pacer(f"runs show {host.finished_run('peek')['id']}"), host.journal()]
    shown += [host.pacer("logs peek"), host("sudo pacer run peek 2>&1")]
    for text in shown:
        assert "before" in text and "after" in text
        assert PASSWORD not in text
    assert host.attempt(f"grep -rl {PASSWORD} {DATA}").out == ""


def test_a_reload_applies_a_good_file_and_fails_on_a_bad_one(host):
    def greeting():
        """By a task, since `pacer run` reads the file as it is now."""
        host.pacer("tasks add greet")
        host.until(lambda: host.json("runs --job greet")[0]["finished_at"], "the task")
        return host.pacer("logs greet")

    reload = manual.command("systemctl reload")
    manual.start_daemon(host)
    started = host.show("InvocationID")
    host.add_job("greet", "Command=echo first")
    host(reload)
    assert greeting() == "first"

    host.add_job("greet", "Command=echo second", "Timeout=soon")
    host.refuses(reload)
    assert "greet.job" in host.journal("-p warning")
    assert "greet.job" in host.refuses("sudo pacer reload")
    assert greeting() == "first"

    host.add_job("greet", "Command=echo third")
    host(reload)
    assert greeting() == "third"
    assert host.show("InvocationID") == started


def test_the_watchdog_leaves_an_idle_daemon_and_restarts_a_stalled_one(host):
    host.drop_in("[Service]\nWatchdogSec=6\n")
    manual.start_daemon(host)
    ready = int(host.show("ActiveEnterTimestampMonotonic"))
    host.until(
        lambda: int(host.show("WatchdogTimestampMonotonic")) > ready + 7e6, "a later sign of life"
    )
    assert host.show("NRestarts") == "0"
    host("systemctl kill --kill-whom=main --signal=STOP pacer")
    host.until(
        lambda: (host.show("NRestarts"), host.show("SubState")) == ("1", "running"), "the restart"
    )
    assert "Failed with result 'watchdog'" in host.journal()
    assert host.json("status")["daemon"]["pid"] == int(host.show("MainPID"))


def test_a_run_by_root_has_the_services_user_and_sandbox(host):
    host("install -d -o pacer /srv/open; echo private > /home/note")
    probes = ["id -un", "grep NoNewPrivs /proc/self/status", "touch /srv/open/x", "cat /home/note"]
    host.add_job("probe", f"Command={'; '.join(probes)}; true")
    manual.start_daemon(host)
    inside = host("sudo pacer run probe 2>&1")
    assert inside.splitlines()[:2] == ["pacer", "NoNewPrivs:\t1"]
    assert "Read-only file system" in inside and "private" not in inside
    assert not host.exists("/srv/open/x")

    assert "private" in host.pacer("run probe --here")
    assert host.exists("/srv/open/x")


def test_without_a_daemon_root_runs_a_job_as_pacer_unless_it_insists(host):
    host.add_job("who", "Command=id -un; id -Gn; echo $HOME $USER")
    assert host("sudo pacer run who").splitlines() == ["pacer", "pacer", f"{DATA} pacer"]
    assert host(f"find {DATA} ! -user pacer") == ""
    assert host("sudo pacer run who --as-root").splitlines()[0] == "root"
    # What root's run left behind must not shut the service out.
    manual.start_daemon(host)
    assert host("sudo pacer run who").splitlines()[0] == "pacer"
    assert host.pacer("logs who").splitlines()[0] == "pacer"


def test_a_backup_outside_the_sandbox_fails_until_the_drop_in_allows_it(host):
    def backup_levels():
        return {f["level"] for f in host.json("doctor")["findings"] if f["check"] == "backup"}

    host("install -d -o pacer -g pacer /srv/app/data")
    host.configure("[Backup]\nFolder=/srv/app/data")
    manual.start_daemon(host)
    assert "read-only file system" in host.refuses("sudo pacer run backup").lower()
    assert host("ls -A /srv/app/data") == ""
    assert backup_levels() in ({"warn"}, {"fail"})

    host.drop_in(manual.block("ini", "ReadWritePaths="))
    host("systemctl restart pacer; sudo pacer run backup")
    assert host("stat -c %U /srv/app/data/*.db") == "pacer"
    assert backup_levels() == {"ok"}


def test_the_drop_in_lets_a_job_use_a_script_in_a_home_and_the_apps_group(host):
    host.write("/home/app/report", "#!/bin/sh\necho reported\n", mode="750")
    host("chown app: /home/app/report; mkdir -p /srv/app/data")
    host.add_job("report", "Command=/home/app/report")
    manual.start_daemon(host)
    assert "Permission denied" in host.refuses("sudo pacer run report")
    host.drop_in(manual.block("ini", "ReadWritePaths="))
    assert host("systemctl restart pacer; sudo pacer run report") == "reported"


def test_a_list_is_imported_from_another_users_pipe(host):
    host.write("/root/a.csv", "id,email\nlayla,layla@example.com\n")
    host("cat /root/a.csv | sudo -u pacer pacer members import -")
    assert host.json("status")["members"] == 1


def test_a_user_outside_the_group_is_told_that_permission_is_denied(host):
    complaint = host.refuses("sudo -u stranger pacer status")
    assert "permission denied" in complaint.lower()
    assert "init" not in complaint
    host("sudo -u app pacer status")


def test_the_api_listens_on_a_socket_in_the_runtime_folder(host):
    host.configure("[API]\nListen=unix:/run/pacer/api.sock")
    ask = "sudo -u app curl --fail --silent --unix-socket /run/pacer/api.sock http://pacer/readyz"
    manual.start_daemon(host)
    host(ask)
    host(f"systemctl restart pacer; {ask}")


def test_a_taken_port_is_a_finding_until_it_is_free(host):
    host("systemd-run --unit=rival python3 -m http.server --bind 127.0.0.1 8080")
    host.until("curl --silent http://127.0.0.1:8080", "the rival")
    manual.start_daemon(host)
    assert "8080" in "\n".join(host.json("status")["problems"])
    host("systemctl stop rival; systemctl restart pacer")
    assert host.json("status")["problems"] == []


@pytest.mark.parametrize("fault", ["no store", "a bad setting"])
def test_a_fatal_start_is_an_error_in_the_journal_and_is_not_retried(bare, fault):
    manual.install(bare)
    if fault == "a bad setting":
        manual.create_store(bare)
        bare.configure("[Accounts]\nLockFor=soon")
    bare.refuses(manual.way("The daemon"))
    assert (bare.show("SubState"), bare.show("ExecMainStatus")) == ("failed", "2")
    trouble = bare(f"journalctl --sync; {manual.command('-p warning')}")
    assert {"no store": "pacer init", "a bad setting": "LockFor"}[fault] in trouble


def test_only_a_job_that_asks_has_its_output_in_the_journal(host):
    host.add_job("quiet", "Command=echo $((1111 * 3))")
    host.add_job("loud", "Journal=yes", "Command=echo $((1111 * 4)); echo $((1111 * 5)) >&2")
    manual.start_daemon(host)
    for job in ["quiet", "loud"]:
        host.pacer(f"tasks add {job}")
        assert host.finished_run(job)["state"] == "succeeded"
    journal = host.journal()
    assert "4444" in journal and "5555" in journal and "3333" not in journal
    assert host.pacer("logs quiet") == "3333"


def test_pacer_inside_a_job_is_quiet(host):
    host.add_job("nested", "Command=pacer clock > /dev/null")
    manual.start_daemon(host)
    host.pacer("run nested")
    assert not host.finished_run("nested")["history"][0]["output"]


@pytest.mark.parametrize(("way", "unit"), [("A timer", "pacer-tick"), ("Cron", "cron")])
def test_due_work_is_done_without_a_daemon(host, way, unit):
    host("cp /opt/guest/sendmail /usr/sbin; systemctl restart cron")
    host.add_job("where", "Command=id -un; cat /proc/self/cgroup")
    host.pacer("tasks add where")
    host(manual.way(way))
    (attempt,) = host.finished_run("where")["history"]
    assert attempt["output"].startswith("pacer\n")
    assert f"/{unit}.service" in attempt["output"]
    host.until("! pgrep -u pacer", "the end of the tick")
    assert host.show("Result", "pacer-tick") == "success"
    assert host("find /var/tmp -name 'cron-mail.*' -o -name 'draft.*' | xargs -r cat") == ""
