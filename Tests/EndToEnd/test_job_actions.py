import re
import signal
from pathlib import Path

import pytest
from harness import START, until
from standardwebhooks import Webhook
from web_server import WebServer

# Leaves the pids of a command and of its child, neither of which heeds SIGTERM.
STUBBORN = "Command=trap '' TERM; sleep 999 & echo $$ $! > pids.part; mv pids.part pids; wait"


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def take_pids(pacer):
    path = pacer.folder / "pids"
    until(path.exists, "the command to start")
    pids = path.read_text().split()
    path.unlink()
    return pids


def await_death(pids):
    until(lambda: not any(map(is_running, pids)), "the processes to end")


def test_run_streams_output_and_returns_the_result(pacer):
    pacer.add_job("greet", "Command=echo out; echo err >&2; exit 3", "Retries=5")
    done = pacer("run", "greet", status=1)
    assert done.stdout == "out\n"
    assert done.stderr.startswith("err\n") and "exit status 3" in done.stderr
    [attempt] = pacer.json("runs", "show", 1)["history"]
    assert (attempt["exit_status"], sorted(attempt["output"].split())) == (3, ["err", "out"])
    assert pacer.json("audit")[0]["action"] == "job.run"


def test_a_child_gets_its_folder_and_variables_but_no_secret(pacer):
    pacer.env |= {"PACER_EMAIL_PASSWORD": "hunter2", "CREDENTIALS_DIRECTORY": "/nowhere", "X": "y"}
    pacer.add_job(
        "show",
        "Command=env; ls /proc/$$/fd",
        "WorkingDirectory=/usr",
        'Environment=A=1 B="two words"',
        "PassEnvironment=X",
    )
    lines = pacer("run", "show").stdout.splitlines()
    assert {"PWD=/usr", "A=1", "B=two words", "X=y", f"PACER_SCHEDULED_AT={START}"} <= set(lines)
    assert not re.search("hunter2|CREDENTIALS", "".join(lines))
    assert [line for line in lines if line.isdigit()] == ["0", "1", "2"]


def test_a_hanging_command_and_its_children_are_killed(pacer):
    pacer.add_job("hang", STUBBORN, "Timeout=1s", "KillAfter=100ms")
    assert "timed out after 1s" in pacer("run", "hang", status=1).stderr
    await_death(take_pids(pacer))


def test_a_gigabyte_of_output_leaves_memory_flat(pacer):
    pacer.add_job("loud", "Command=head -c 1000000000 /dev/zero | tr '\\0' x; echo END")
    daemon = pacer.serve()

    def peak_kibibytes():
        status = Path(f"/proc/{daemon.popen.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s+(\d+)", status)[1])

    before = peak_kibibytes()
    task = pacer.json("tasks", "add", "loud")["id"]
    daemon.await_log("succeeded job=loud")
    assert peak_kibibytes() - before < 16 * 1024
    [attempt] = pacer.json("runs", "show", task)["history"]
    assert attempt["output"].endswith("xxEND\n") and len(attempt["output"]) < 17_000


def test_a_slow_job_delays_no_deadline_and_can_be_cancelled(pacer):
    pacer.add_members("id,email", "a,a@example.com")
    pacer.add_job("hang", STUBBORN, "KillAfter=0", "Retries=3")
    daemon = pacer.serve()
    pacer("tasks", "add", "hang")
    pids = take_pids(pacer)
    pacer.move_clock("2027-02-01")
    daemon.await_log("settled job=quota-reset")
    assert "still going" in pacer("run", "hang", status=1).stderr
    pacer("cancel", "hang")
    await_death(pids)
    until(lambda: pacer.json("tasks")[0]["state"] == "cancelled")


def test_a_run_whose_process_died_is_ended_marked_and_retried(pacer):
    pacer.add_job("hang", STUBBORN, "KillAfter=0", "Retries=1")
    pacer("tasks", "add", "hang")
    first = pacer.serve()
    pids = take_pids(pacer)
    second = pacer.serve()
    pacer.tick("2027-01-11")
    assert pacer.json("tasks")[0]["attempts"] == 1
    first.kill()
    await_death(pids)
    task = until(lambda: [t for t in pacer.json("tasks") if t["state"] == "queued"])[0]
    assert "died" in task["result"]
    pacer.move_clock(task["run_at"])
    pids = take_pids(pacer)
    assert second.stop() == 0
    await_death(pids)
    [task] = pacer.json("tasks")
    assert (task["state"], task["result"]) == ("queued", "interrupted by a shutdown")


def test_interrupting_run_stops_the_command(pacer):
    pacer.add_job("hang", STUBBORN, "KillAfter=0")
    running = pacer.start("run", "hang")
    pids = take_pids(pacer)
    running.popen.send_signal(signal.SIGINT)
    assert running.wait() == 1
    await_death(pids)


def test_sql_runs_in_one_transaction_with_its_times_bound(pacer):
    pacer.sql("CREATE TABLE notes (now, due)")
    insert = "INSERT INTO notes VALUES (:now, :scheduled_at)"
    pacer.add_job("note", "Schedule=30 12 * * *", f"SQL={insert}")
    pacer.add_job("broken", f"SQL={insert}; SELECT * FROM missing")
    pacer.add_job("commits", f"SQL={insert}; COMMIT")
    pacer("tick")
    pacer.tick("2027-01-10T12:31:00Z")
    assert "no such table: missing" in pacer("run", "broken", status=1).stderr
    assert "already one transaction" in pacer("run", "commits", status=1).stderr
    assert pacer.sql("SELECT * FROM notes") == [(1799584260000, 1799584200000)]


@pytest.mark.parametrize("verb", ["SELECT count(*)", "INSERT INTO notes SELECT max(n)"])
def test_endless_sql_times_out(pacer, verb):
    pacer.sql("CREATE TABLE notes (n)")
    endless = f"WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) {verb} FROM c"
    pacer.add_job("spin", f"SQL={endless}", "Timeout=200ms")
    assert "timed out after 200ms" in pacer("run", "spin", status=1).stderr
    assert pacer.sql("SELECT * FROM notes") == []


def test_a_url_job_is_signed_retried_with_one_id_and_pings_its_monitor(pacer):
    answers = [503, 204]
    with WebServer(lambda r: answers.pop(0) if r.path == "/hook" else 200) as server:
        pacer.add_job("post", f"URL={server.url}/hook", f"Ping={server.url}/ping", "Retries=1")
        pacer("tasks", "add", "post", "--payload", '{"order": 17}')
        pacer("tick")
        pacer.tick("2027-01-10T12:01:00Z")
    paths = [request.path.split("?")[0] for request in server.requests]
    assert paths == ["/ping/start", "/hook", "/ping/log", "/ping/start", "/hook", "/ping"]
    posts = [request for request in server.requests if request.path == "/hook"]
    verifier = Webhook(pacer.json("jobs", "secret")["secret"])
    assert [verifier.verify(p.body, p.headers)["payload"] for p in posts] == [{"order": 17}] * 2
    assert posts[0].headers["webhook-id"] == posts[1].headers["webhook-id"]


def test_a_final_failure_pings_fail_and_mails_admins_once(pacer):
    pacer.add_members("id,email,role", "boss,boss@example.com,admin")
    with WebServer() as server:
        pacer.add_job("fails", "Command=false", "Notify=yes", f"Ping={server.url}/p")
        pacer("tasks", "add", "fails")
        pacer("tasks", "add", "fails")
        assert "fails failed: exit status 1" in pacer("tick", status=1).stderr
    assert server.requests[-1].path.startswith("/p/fail?rid=")
    [mail] = pacer.folder.glob("*/*.eml")
    assert "The job fails failed" in mail.read_text()
