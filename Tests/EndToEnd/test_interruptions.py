"""An attempt that the machine cuts short uses no retry. All on default settings."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from api_client import Site
from harness import BINARY, PATIENCE, until
from mail_server import SlowMailServer
from mishaps import ENDLESS, Counted, disk_full, locked, out_of_descriptors
from web_server import WebServer

KINDS = ["sql", "command", "url"]


@pytest.fixture
def jobs(pacer):
    with WebServer() as server:
        yield Counted(pacer, server, "Concurrency=16")


def states(pacer, job):
    return [run["state"] for run in pacer.json("runs", job)]


def history(pacer, run):
    return [attempt["state"] for attempt in pacer.json("runs", "show", run)["history"]]


@pytest.mark.slow
def test_tasks_that_were_claimed_outlast_a_held_lock(pacer, jobs):
    for job in KINDS:
        pacer.insert("tasks", times=200, job=job)
    daemon = pacer.serve()
    daemon.await_log("started")
    with locked(pacer):
        # Each of these comes after five seconds of waiting.
        daemon.await_log("will try again")
        pacer("pause", "sql", status=1)
    for job in KINDS:
        jobs.assert_each_ran_once(job, 200)
    assert pacer.sql("SELECT 1 FROM pacer_run_attempts WHERE state = 'interrupted'")


def test_tasks_outlast_a_full_disk(pacer, jobs):
    for job in KINDS:
        pacer.insert("tasks", times=200, job=job)
    daemon = pacer.serve()
    daemon.await_log("started")
    with disk_full(daemon):
        daemon.await_log("free space")
    for job in KINDS:
        jobs.assert_each_ran_once(job, 200)


@pytest.mark.parametrize("job", KINDS)
def test_tasks_wait_for_descriptors_and_show_in_status_meanwhile(pacer, jobs, job):
    pacer.insert("tasks", times=50, job=job)
    pacer("pause", job)
    daemon = pacer.serve()
    until(lambda: states(pacer, job))
    with out_of_descriptors(daemon):
        pacer("resume", job)
        daemon.await_log(f"interrupted job={job}")
        until(lambda: "waiting to start again" in pacer.problems())
        assert jobs.effects(job) == []
    jobs.assert_each_ran_once(job, 50)
    assert pacer.problems() == ""


def test_a_scheduled_sql_run_starts_again_after_a_kill(pacer):
    pacer.sql("CREATE TABLE notes (due)")
    pacer.sql("CREATE TABLE brake AS SELECT -1 AS rows")
    slow = ENDLESS.replace("-1", "(SELECT rows FROM brake)")
    sql = f"SQL=INSERT INTO notes VALUES (:scheduled_at); {slow}"
    pacer.add_job("note", "Schedule=0 13 * * *", sql)
    pacer("tick")
    daemon = pacer.serve("--now", "2027-01-10T13:00:00Z")
    daemon.await_log("started job=note")
    daemon.kill()
    assert f"Process {daemon.popen.pid} died with 1 run" in pacer.problems()
    pacer.sql("UPDATE brake SET rows = 1")
    # The next day's time is not skipped on account of it.
    pacer.tick("2027-01-11T13:00:00Z")
    assert states(pacer, "note") == ["succeeded", "succeeded"]
    assert pacer.sql("SELECT * FROM notes") == [(1799586000000,), (1799672400000,)]
    assert history(pacer, pacer.json("runs", "note")[1]["id"]) == ["interrupted", "succeeded"]


def test_a_run_that_keeps_killing_the_daemon_fails_in_the_end(pacer):
    pacer.add_job("fatal", f"SQL={ENDLESS}")
    task = pacer.json("tasks", "add", "fatal")["id"]
    for _ in range(6):
        daemon = pacer.serve()
        daemon.await_log("started job=fatal")
        daemon.kill()
    assert "died, as did the 5 before it" in pacer("tick", status=1).stderr
    assert history(pacer, task) == ["interrupted"] * 5 + ["failed"]


def test_a_url_that_had_begun_when_its_process_died_follows_retries(pacer):
    with WebServer(lambda request: daemon.kill() or 200) as server:
        pacer.add_job("post", f"URL={server.url}")
        daemon = pacer.serve()
        pacer("tasks", "add", "post")
        daemon.wait()
        assert "died" in pacer("tick", status=1).stderr
        assert (states(pacer, "post"), len(server.requests)) == (["failed"], 1)


@pytest.mark.slow
def test_tick_waits_out_a_long_lock_to_record_its_command(pacer):
    os.mkfifo(gate := pacer.folder / "gate")
    pacer.add_job("slow", f"Command=cat {gate}")
    pacer("tasks", "add", "slow")
    tick = pacer.start("tick")
    with gate.open("w") as words, locked(pacer):
        words.close()
        for _ in range(4):
            tick.await_log("will try again")
    assert tick.wait() == 0
    assert states(pacer, "slow") == ["succeeded"]


@pytest.mark.slow
def test_running_the_outbox_by_the_api_outlasts_a_long_lock(pacer):
    pacer("pause", "outbox")
    pacer.add_members("id,email", "a,a@example.com", options=["--invite"])
    with SlowMailServer() as server, ThreadPoolExecutor() as pool:
        pacer.env |= {"PACER_EMAIL_URL": server.url, "PACER_EMAIL_FROM": "coach@example.com"}
        site = Site(pacer)
        answer = pool.submit(site.admin.post, "/v1/admin/jobs/outbox/run")
        assert server.reached.wait(PATIENCE)
        with locked(pacer):
            server.release.set()
            for _ in range(4):
                site.daemon.await_log("work=outbox")
        assert answer.result()["items"] == 1
    assert [message["state"] for message in pacer.json("outbox")] == ["sent"]
    assert len(server.messages) == 1


def test_a_run_queued_by_the_api_survives_a_shutdown(pacer):
    pacer.add_job("twice", "Command=test -e second || { touch second; sleep 999; }")
    pacer.configure("[Runs]\nStopWait=0s")
    site = Site(pacer)
    site.admin.post("/v1/admin/jobs/twice/run")
    until((pacer.folder / "second").exists)
    assert site.daemon.stop() == 0
    pacer("tick")
    assert states(pacer, "twice") == ["succeeded"]


def test_a_process_in_another_pid_namespace_is_not_taken_for_dead(pacer):
    unshare = ["unshare", "--map-root-user", "--pid", "--mount-proc", "--kill-child"]
    if subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("this machine allows no new PID namespace")
    pacer.add_job("slow", "Command=touch begun; sleep 999")
    pacer("tasks", "add", "slow")
    container = subprocess.Popen([*unshare, BINARY, "serve"], cwd=pacer.folder, env=pacer.env)
    try:
        until((pacer.folder / "begun").exists)
        pacer("tick")
        assert states(pacer, "slow") == ["running"]
        assert pacer.json("status")["daemon"]["running"]
    finally:
        container.kill()
        container.wait()
    until(lambda: not pacer.json("status")["daemon"]["running"])
    assert "died" in pacer("tick", status=1).stderr


def test_status_names_a_held_lock(pacer):
    with locked(pacer):
        assert "The write lock has been held" in pacer.problems()
    assert pacer.problems() == ""


@pytest.mark.parametrize("retries", [0, 1])
@pytest.mark.parametrize("mishap", ["removed", "garbled"])
def test_a_crashed_command_keeps_its_retries_without_its_file(pacer, mishap, retries):
    lines = ["Command=test -e second || { touch second; sleep 999; }", f"Retries={retries}"]
    pacer.add_job("twice", *lines)
    daemon = pacer.serve()
    pacer("tasks", "add", "twice")
    until((pacer.folder / "second").exists)
    daemon.kill()
    [file] = pacer.folder.glob("*/twice.job")
    file.unlink() if mishap == "removed" else file.write_text("[Job\n")
    daemon = pacer.serve()
    daemon.await_log("failed job=twice")
    daemon.stop()
    assert states(pacer, "twice") == ["queued" if retries else "failed"]
    assert "twice " in pacer.problems()
    pacer.add_job("twice", *lines)
    pacer.tick("2027-01-10T13:00:00Z")
    assert states(pacer, "twice") == ["succeeded" if retries else "failed"]


def test_the_attempts_of_a_dead_process_are_counted(pacer):
    pacer.add_job("command", "Command=touch begun; sleep 999")
    pacer.add_job("query", f"SQL={ENDLESS}")
    daemon = pacer.serve()
    pacer("tasks", "add", "command")
    until((pacer.folder / "begun").exists)
    pacer("tasks", "add", "query")
    daemon.await_log("started job=query")
    daemon.kill()
    site = Site(pacer)
    for job, outcome in [("command", "failed"), ("query", "interrupted")]:
        line = f'pacer_runs_total{{job="{job}",job_name="{job}",outcome="{outcome}"}} 1'
        until(lambda line=line: line in site.anyone.get("/metrics").text)
