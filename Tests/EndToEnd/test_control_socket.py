"""The daemon answers for itself: reloads, runs by hand, stops, and who it runs as."""

import contextlib
import json
import os
import shutil
import signal
import socket
import struct
import subprocess
import tempfile
from pathlib import Path

import pytest
from aiosmtpd.smtp import AuthResult
from harness import BINARY, Pacer, until
from mail_server import MailServer
from systemd_socket import NotifySocket

NOBODY = 65534
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="it needs a second user")


@pytest.fixture
def gate(pacer):
    os.mkfifo(pacer.folder / "gate")
    return pacer.folder / "gate"


@pytest.fixture
def nobodys(new_sandbox):
    """A store of another user's, in a folder which that user can reach."""
    with tempfile.TemporaryDirectory() as name:
        pacer = Pacer(Path(name) / "store")
        shutil.copytree(new_sandbox, pacer.folder)
        pacer.add_job("who", "Command=id -u; echo $HOME")
        for path in [name, pacer.folder, *pacer.folder.rglob("*")]:
            os.chown(path, NOBODY, NOBODY)
        yield pacer


def attempts(pacer):
    return [attempt["state"] for attempt in pacer.json("runs", "show", 1)["history"]]


def test_reload_gives_the_daemons_verdict_and_not_the_callers(pacer):
    pacer.add_job("outbox")
    assert "no daemon is running" in pacer("reload", status=1).stderr
    password = pacer.write("credentials/email-password", "hunter22")
    pacer.configure("[Email]\nURL=smtp://127.0.0.1:1\nUsername=coach\n")
    runtime = {"RUNTIME_DIRECTORY": str(pacer.folder / "credentials")}
    pacer.serve(env=pacer.env | runtime | {"CREDENTIALS_DIRECTORY": str(password.parent)})
    pacer("check", status=2)
    assert pacer("reload").stdout == "Reloaded. Running.\n"
    pacer.add_job("outbox", "Enabled=perhaps")
    # As systemd runs it: without the credentials, or the daemon's own options.
    told = pacer("reload", env=runtime | {"MAINPID": "1"}, cwd="/", status=2).stderr
    assert "keeps its old configuration" in told and "outbox.job:2" in told


def test_a_run_has_the_daemons_surroundings_and_streams_to_the_caller(pacer, gate):
    command = "Command=echo $WHOSE $PWD; echo note >&2; cat - gate; exit 3"
    job = ["show", command, "PassEnvironment=WHOSE"]
    pacer.add_job("other", "Command=true")
    pacer.serve(env=pacer.env | {"WHOSE": "daemon"})
    pacer.add_job(*job)
    pacer("pause", "show")
    pacer.env |= {"WHOSE": "caller", "SUDO_USER": "sam"}
    run = pacer.start("run", "show", "--payload", "-", stdin=subprocess.PIPE, cwd="/")
    run.popen.stdin.write("[1]\n")
    run.popen.stdin.close()
    assert run.popen.stdout.readline() == f"daemon {pacer.folder}\n"
    assert run.popen.stdout.readline() == "[1]\n"
    gate.write_text("")
    assert run.wait() == 1 and run.log[0] == "note\n" and "exit status 3" in run.log[1]
    assert pacer.json("audit")[0]["actor"] == "user:sam"

    pacer.add_job("show", "Command=echo $WHOSE", "PassEnvironment=WHOSE")
    assert pacer.json("run", "show")["history"][0]["output"] == "daemon\n"
    assert pacer("run", "show", "--here").stdout == "caller\n"
    elsewhere = shutil.copytree(pacer.folder / "jobs", pacer.folder / "drafts")
    done = pacer("run", "show", "--jobs", elsewhere)
    assert done.stdout == "caller\n" and "The daemon does not use" in done.stderr
    assert "unknown job" in pacer("run", "nothing", status=2).stderr


@pytest.mark.parametrize("end", ["interrupt", "kill the caller", "kill the daemon"])
def test_a_run_through_the_daemon_ends_with_either_side(pacer, end):
    pacer.add_job("long", "Command=echo $$; exec sleep 999")
    daemon = pacer.serve()
    run = pacer.start("run", "long")
    command = Path(f"/proc/{run.popen.stdout.readline().strip()}")
    victim = daemon if end == "kill the daemon" else run
    victim.popen.send_signal(signal.SIGINT if end == "interrupt" else signal.SIGKILL)
    assert run.wait() == (-9 if end == "kill the caller" else 1)
    until(lambda: not command.exists(), "the command to end")
    if victim is daemon:
        pacer.serve()
    assert until(lambda: attempts(pacer)) == ["failed" if victim is daemon else "cancelled"]
    assert len(pacer.events("job.failed")) == (victim is daemon)


@pytest.mark.parametrize("place", [[], ["--here"]])
def test_a_run_under_nohup_outlives_its_terminal(pacer, gate, place):
    pacer.add_job("long", "Command=echo begun; cat gate")
    pacer.serve()
    ignoring = {"preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)}
    run = pacer.start("run", "long", *place, **ignoring)
    assert run.popen.stdout.readline() == "begun\n"
    run.popen.send_signal(signal.SIGHUP)
    status = Path(f"/proc/{run.popen.pid}/status")
    until(lambda: "ShdPnd:\t0000000000000000" in status.read_text(), "the signal to be taken")
    with gate.open("w") as writer:
        writer.write("ended\n")
    assert (run.popen.stdout.readline(), run.wait()) == ("ended\n", 0)


@pytest.mark.parametrize("end", ["cancel", "interrupt", "stop the daemon"])
def test_a_caller_who_stops_reading_holds_up_no_end(pacer, end):
    pacer.configure("[Runs]\nStopWait=0s")
    pacer.add_job("flood", "Command=exec yes")
    daemon = pacer.serve()
    run = pacer.start("run", "flood")
    log = pacer.folder / "pacer.db-logs/flood/1.1.log"
    sizes = [0]

    def is_stalled():
        sizes.append(log.stat().st_size if log.exists() else 0)
        return sizes[-1] > 150_000 and sizes[-5:] == [sizes[-1]] * 5

    until(is_stalled, "the pipes to fill")
    if end == "cancel":
        pacer("cancel", "flood")
    else:
        (run if end == "interrupt" else daemon).popen.send_signal(signal.SIGTERM)
    assert until(lambda: attempts(pacer)) == ["cancelled"]
    assert daemon.stop() == 0
    run.popen.stdout.read()
    assert run.wait() == 1
    assert end != "stop the daemon" or "cut short" in run.log[-1]


@pytest.mark.parametrize("place", [[], ["--here"]])
def test_output_that_cannot_be_written_is_an_error_but_a_closed_pipe_is_not(pacer, place):
    pacer.add_job("some", "Command=seq 100000")
    pacer.serve()
    with open("/dev/full", "w") as full:
        run = pacer.start("run", "some", *place, stdout=full)
        assert run.wait() == 1 and "no space left" in run.log[-1]
    run = pacer.start("run", "some", *place)
    run.popen.stdout.close()
    assert run.wait() == 0


def test_a_stopping_daemon_is_not_taken_for_none(pacer, gate):
    pacer.add_job("gated", "Command=cat gate")
    pacer.add_job("quick", "Command=true")
    pacer("tasks", "add", "gated")
    daemon = pacer.serve()
    with gate.open("w"):
        daemon.popen.terminate()
        until(lambda: not (pacer.folder / "pacer.db-control").exists())
        assert "is stopping" in pacer("reload", status=1).stderr
        assert "so this runs here" in pacer("run", "quick").stderr
    assert daemon.wait() == 0


@pytest.mark.parametrize(
    "asked", [{"command": "run", "options": {"jobs": ["/tmp"]}}, {"command": "uninstall"}]
)
def test_the_socket_takes_no_file_and_no_other_command(pacer, asked):
    pacer.serve()
    request = {"operands": ["backup"], "options": {}, "input": "", "person": "app"} | asked
    body = json.dumps(request).encode()
    with socket.socket(socket.AF_UNIX) as client, contextlib.chdir(pacer.folder):
        client.connect("pacer.db-control")
        client.sendall(struct.pack(">BI", 0, len(body)) + body)
        assert b"does not take that command" in client.makefile("rb").read()
    assert (pacer.folder / "pacer.db-control").stat().st_mode & 0o007 == 0


@pytest.mark.parametrize("way", ["serve", "tick", "run"])
def test_a_stop_lets_a_command_finish(pacer, gate, way):
    pacer.add_job("slow", "Command=cat gate")
    systemd = NotifySocket(pacer)
    if way != "run":
        pacer("tasks", "add", "slow")
    process = pacer.start("tick") if way == "tick" else pacer.serve()
    by_hand = way == "run" and pacer.start("run", "slow")
    with gate.open("w"):
        process.popen.terminate()
        process.await_log("stopping")
    assert process.wait() == 0 and attempts(pacer) == ["succeeded"]
    assert not by_hand or by_hand.wait() == 0
    assert way == "tick" or int(systemd.next_with("STOPPING")["EXTEND_TIMEOUT_USEC"]) > 60e6
    assert not (pacer.folder / "pacer.db-control").exists()


@pytest.mark.slow
def test_a_command_that_outlasts_the_wait_starts_again_whatever_its_kill_after(pacer):
    pacer.add_job("deaf", "Command=trap '' TERM; echo up; sleep 999", "KillAfter=5m")
    pacer("tasks", "add", "deaf")
    daemon = pacer.serve()
    until(lambda: pacer("logs", "deaf").stdout)
    assert daemon.stop() == 0
    assert (attempts(pacer), pacer.json("runs")[0]["state"]) == (["interrupted"], "queued")


def test_a_second_signal_ends_the_wait(pacer):
    pacer.configure("[Runs]\nStopWait=1h\n")
    pacer.add_job("long", "Command=echo up; sleep 999")
    pacer("tasks", "add", "long")
    daemon = pacer.serve()
    until(lambda: pacer("logs", "long").stdout)
    daemon.popen.terminate()
    daemon.await_log("stopping")
    assert daemon.stop() == 0 and attempts(pacer) == ["interrupted"]


def test_typed_commands_do_without_a_credential_and_the_daemon_sends_the_test(pacer):
    def authenticate(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == b"hunter22")

    password = pacer.write("credentials/smtp", "hunter22\n")
    with MailServer(authenticator=authenticate, auth_required=True, auth_require_tls=False) as mail:
        pacer.configure(
            f"[Email]\nURL={mail.url}\nUsername=coach\nPasswordFile=%d/smtp\n"
            "[Push]\nProvider=fcm\nServiceAccountFile=%d/firebase\n"
            "[Subscriber ops]\nFormat=slack\nURLFile=%d/chat\nHeaderFile=%d/headers\n"
        )
        for words in (["check"], ["outbox"], ["keys"], ["run", "quota-reset"]):
            pacer(*words)
        for words in (["tick"], ["serve"], ["run", "outbox"], ["outbox", "test", "a@example.com"]):
            assert "only the service has the credential" in pacer(*words, status=2).stderr
        service = pacer.env | {"CREDENTIALS_DIRECTORY": str(password.parent)}
        assert "started without the credential" in pacer("serve", env=service, status=2).stderr
        pacer.configure(f"[Email]\nURL={mail.url}\nUsername=coach\nPasswordFile=%d/smtp\n")
        pacer.serve(env=service)
        pacer("outbox", "test", "a@example.com")
    assert len(mail.messages) == 1


def test_a_taken_port_is_a_finding(pacer):
    del pacer.env["PACER_API_LISTEN"]
    systemd = NotifySocket(pacer)
    with contextlib.ExitStack() as stack:
        # Some other program may have the port already, which does as well.
        with contextlib.suppress(OSError):
            stack.enter_context(socket.create_server(("127.0.0.1", 8080)))
        pacer.serve()
        assert "has no API" in systemd.next_with("READY")["STATUS"]
        assert "another program is listening on 127.0.0.1:8080" in pacer.problems()


def test_a_start_that_cannot_mend_itself_exits_2_and_is_an_error_in_the_journal(pacer):
    log = pacer.folder / "log"
    with log.open("w") as stream:
        info = os.fstat(stream.fileno())
        env = pacer.env | {"JOURNAL_STREAM": f"{info.st_dev}:{info.st_ino}"}
        words = [BINARY, "serve", "--listen", "unix:missing/api.sock"]
        assert subprocess.run(words, env=env, cwd=pacer.folder, stderr=stream).returncode == 2
    assert log.read_text().startswith("<3>pacer: cannot listen on unix:missing/api.sock")


@as_root
def test_root_becomes_the_stores_user_unless_it_means_to_stay(nobodys):
    assert nobodys("run", "who", "--as-root").stdout.startswith("0\n")
    assert {path.stat().st_uid for path in nobodys.folder.glob("pacer.db-logs/**/*")} == {NOBODY}
    assert nobodys("run", "who", cwd=Path.home()).stdout == f"{NOBODY}\n/nonexistent\n"
    for more, user in [({"SUDO_USER": "sam"}, NOBODY), ({"SUDO_USER": ""}, 0)]:
        nobodys("tasks", "add", "who")
        nobodys("tick", env=nobodys.env | more, stdin=subprocess.DEVNULL)
        assert nobodys("logs", "who").stdout.startswith(f"{user}\n")


@as_root
def test_another_user_reads_roots_pipe_and_is_told_of_a_closed_folder(nobodys):
    with open(BINARY, "rb") as binary:
        # By its descriptor, since the folder that it is in may be closed to them.
        program = {"executable": f"/proc/self/fd/{binary.fileno()}", "pass_fds": [binary.fileno()]}
        rows = "id,email\na,a@example.com\n"
        done = nobodys.json("members", "import", "-", input=rows, user=NOBODY, **program)
        assert done["created"] == 1
        (nobodys.folder / "closed").mkdir(mode=0o700)
        unmounted = {"CREDENTIALS_DIRECTORY": str(nobodys.folder / "closed")}
        nobodys("tick", user=NOBODY, env=nobodys.env | unmounted, **program)
        told = nobodys("status", user=NOBODY - 1, cwd="/", status=2, **program).stderr
    assert "permission denied" in told and "init" not in told
