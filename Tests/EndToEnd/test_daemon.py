"""What systemd sees of the daemon, and reloading."""

import json
import os
import signal
import subprocess
import time

import pytest
from harness import BINARY, PATIENCE, until
from mail_server import SlowMailServer
from systemd_socket import NotifySocket

FEBRUARY = "2027-02-01T00:00:00Z"


@pytest.mark.parametrize("path", [None, "notify"], ids=["abstract", "file"])
def test_systemd_hears_of_readiness_reloading_and_stopping(pacer, path):
    systemd = NotifySocket(pacer, path and pacer.folder / path)
    daemon = pacer.serve()
    before = time.monotonic_ns() // 1000
    daemon.reload()
    assert daemon.stop() == 0
    systemd.next_with("STOPPING")

    ready, reloading, ready_again, stopping = systemd.messages
    assert ready == ready_again == {"READY": "1", "STATUS": "Running"}
    assert reloading["RELOADING"] == stopping["STOPPING"] == "1"
    assert before <= int(reloading["MONOTONIC_USEC"]) <= time.monotonic_ns() // 1000


def test_a_daemon_that_cannot_start_never_says_it_is_ready(bare):
    systemd = NotifySocket(bare)
    bare("serve", status=2)
    bare("init")
    bare.serve().stop()
    systemd.next_with("STOPPING")
    assert sum("READY" in message for message in systemd.messages) == 1


def test_the_watchdog_is_fed_only_while_the_loop_turns(pacer):
    pacer.add_members("id,email", "a,a@example.com")
    systemd = NotifySocket(pacer)
    pacer.env["WATCHDOG_USEC"] = "20000"
    daemon = pacer.serve()
    for _ in range(3):
        assert systemd.next_with("WATCHDOG") == {"WATCHDOG": "1"}
    daemon.popen.send_signal(signal.SIGSTOP)
    pacer.move_clock(FEBRUARY)
    blocker = pacer.connect()
    blocker.execute("BEGIN IMMEDIATE")
    fed = len(systemd.messages)
    daemon.popen.send_signal(signal.SIGCONT)
    # The loop now waits five seconds for the lock, in which a timer would send 500 messages.
    stuck = systemd.next_with("STATUS", "Retrying")
    assert systemd.messages.index(stuck) - fed <= 3


def test_a_watchdog_meant_for_another_process_is_not_fed(pacer):
    systemd = NotifySocket(pacer)
    pacer.env |= {"WATCHDOG_USEC": "1", "WATCHDOG_PID": str(os.getpid())}
    daemon = pacer.serve()
    daemon.reload()
    daemon.stop()
    systemd.next_with("STOPPING")
    assert not any("WATCHDOG" in message for message in systemd.messages)


def test_a_notify_socket_that_is_gone_does_not_stop_the_work(pacer):
    pacer.add_members("id,email", "a,a@example.com")
    pacer.env["NOTIFY_SOCKET"] = str(pacer.folder / "gone")
    pacer.serve().await_log("cannot send to")
    pacer.move_clock(FEBRUARY)
    until(lambda: pacer.events("quota.reset"))


@pytest.mark.parametrize("is_journal", [True, False])
def test_priorities_lead_the_lines_only_on_the_journal_stream(pacer, is_journal):
    pacer.configure("")
    log = pacer.folder / "log"
    with log.open("w") as stream:
        info = os.fstat(stream.fileno())
        pacer.env["JOURNAL_STREAM"] = f"{info.st_dev}:{info.st_ino + (not is_journal)}"
        daemon = subprocess.Popen([BINARY, "serve"], env=pacer.env, stderr=stream)
    try:
        until(lambda: "ready" in log.read_text())
        pacer.configure("nonsense")
        daemon.send_signal(signal.SIGHUP)
        until(lambda: "keeping" in log.read_text())
    finally:
        daemon.terminate()
        daemon.wait(PATIENCE)
    ready, refused, *_ = log.read_text().splitlines()
    if is_journal:
        assert ready.startswith("<6>ready ") and refused.startswith("<3>keeping ")
    else:
        assert (ready.split()[1], refused.split()[1]) == ("info", "error")


def test_json_logs_are_one_object_a_line_and_outlast_a_refused_reload(pacer):
    pacer.add_job("quota-reset")
    pacer.configure("[Log]\nFormat=json\n")
    daemon = pacer.serve()
    pacer.configure("[Log]\nFormat=text\nLevel=error\n")
    pacer.add_job("quota-reset", "Enabled=maybe")
    daemon.reload("keeping")
    daemon.stop()
    lines = [json.loads(line) for line in daemon.log]
    assert [(line["level"], line["message"]) for line in lines] == [
        ("info", "ready"),
        ("error", "keeping the old configuration"),
        ("info", "stopping"),
        ("info", "stopped"),
    ]
    assert all(line["time"].endswith("Z") for line in lines)


@pytest.mark.parametrize(
    "name, text, place",
    [
        ("pacer.conf", "[Clock]\n\nLongestJump=soon\n", "pacer.conf:3"),
        ("pacer.conf", "[Store]\nKeyFile=other.key\n", "Restart the daemon"),
        ("jobs/outbox.job", "[Job]\nEnabeld=no\n", "outbox.job:2"),
        ("jobs/welcome.message", "[en]\nSubject: {unclosed\n\nHello\n", "welcome.message:"),
    ],
)
def test_a_bad_file_keeps_the_old_configuration_until_it_is_mended(pacer, name, text, place):
    pacer.configure("")
    pacer.add_job("quota-reset", "Enabled=no")
    pacer.add_members("id,email", "a,a@example.com")
    pacer.move_clock(FEBRUARY)
    systemd = NotifySocket(pacer)
    daemon = pacer.serve()
    systemd.next_with("READY")

    pacer.add_job("quota-reset", "Enabled=yes")
    bad = pacer.write(name, text)
    assert place in daemon.reload("keeping the old configuration")
    assert place in systemd.next_with("READY")["STATUS"]
    daemon.reload("keeping the old configuration")
    assert pacer.value("SELECT count(*) FROM pacer_events") == 0

    bad.unlink()
    pacer.configure("")
    daemon.reload()
    systemd.next_with("RELOADING")
    until(lambda: systemd.messages[-1] == {"READY": "1", "STATUS": "Running"})
    until(lambda: pacer.events("quota.reset"))


def test_a_send_in_flight_outlasts_reloads_and_the_next_uses_the_new_text(pacer):
    pacer.add_job("outbox")
    with SlowMailServer() as server:
        pacer.env |= {"PACER_EMAIL_URL": server.url, "PACER_EMAIL_FROM": "coach@example.com"}
        daemon = pacer.serve()
        pacer.add_members("id,email", "a,a@example.com", options=["--invite"])
        assert server.reached.wait(PATIENCE)
        pacer.write("jobs/welcome.message", "[en]\nSubject: New words\nShort: {link}\n\n{link}\n")
        daemon.reload()
        daemon.reload()
        server.release.set()
        until(lambda: pacer.events("message.sent"))
        pacer.add_members("id,email", "b,b@example.com", options=["--invite"])
        until(lambda: len(pacer.events("message.sent")) == 2)
        assert daemon.stop() == 0
    assert [message["Subject"][:7] for message in server.messages] == ["Welcome", "New wor"]
    assert pacer.value("SELECT count(*) FROM pacer_outbox_attempts") == 2


def test_a_running_command_outlasts_a_reload_that_removes_its_job(pacer):
    gate = pacer.folder / "gate"
    os.mkfifo(gate)
    job = pacer.add_job("slow", "Schedule=@daily", f"Command=/bin/cat {gate}")
    pacer("tick")
    daemon = pacer.serve()
    pacer.move_clock("2027-01-11T00:00:00Z")
    with gate.open("w") as words:
        job.unlink()
        daemon.reload()
        words.write("to the end")
    daemon.await_log("succeeded")
    assert pacer.sql("SELECT state, output FROM pacer_run_attempts") == [
        ("succeeded", "to the end")
    ]
