import re
import signal

import pytest
from harness import START, is_running, until
from mishaps import SLOW
from standardwebhooks import Webhook
from web_server import WebServer

# Leaves the pids of a command and of its child, neither of which heeds SIGTERM.
STUBBORN = "Command=trap '' TERM; sleep 999 & echo $$ $! > pids.part; mv pids.part pids; wait"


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


# Each leaves the pid of a descendant that has slipped out of the command's process group.
NOTE = "sh -c 'echo $$ > pids.part; mv pids.part pids; exec sleep 999'"
ESCAPES = [f"timeout 999 {NOTE}", f"(setsid env -i {NOTE} > /dev/null 2>&1 &)"]
AWAIT_NOTE = "until [ -e pids ]; do sleep 0.01; done"


@pytest.mark.parametrize("escape", ESCAPES)
@pytest.mark.parametrize("end", ["exit", "timeout", "cancel", "death"])
def test_no_descendant_outlives_its_run(pacer, escape, end):
    rest = AWAIT_NOTE if end == "exit" else "sleep 999"
    timeout = ["Timeout=1s"] if end == "timeout" else []
    pacer.add_job("escape", f"Command={escape} & {rest}", *timeout)
    running = pacer.start("run", "escape")
    if end in ("exit", "timeout"):
        assert running.wait() == (end == "timeout")
        assert not any(map(is_running, take_pids(pacer)))
        return
    pids = take_pids(pacer)
    running.kill() if end == "death" else pacer("cancel", "escape")
    await_death(pids)


def test_a_descendant_in_another_session_is_asked_to_stop_first(pacer):
    tidy = "trap 'touch tidied; exit' TERM; touch ready; sleep 999 & wait"
    pacer.add_job("tidy", f'Command=setsid sh -c "{tidy}" & wait')
    running = pacer.start("run", "tidy")
    until((pacer.folder / "ready").exists)
    pacer("cancel", "tidy")
    assert running.wait() == 1
    assert (pacer.folder / "tidied").exists()


def test_a_command_that_kills_its_supervisor_still_ends(pacer):
    pacer.add_job("rogue", f"Command={NOTE} & {AWAIT_NOTE}; kill -9 $PPID; wait")
    assert "signal 9" in pacer("run", "rogue", status=1).stderr
    await_death(take_pids(pacer))


def test_a_continued_line_is_never_a_comment(pacer):
    pacer.add_job("both", "Command=echo a \\", "; touch b")
    assert pacer("run", "both").stdout == "a\n"
    assert (pacer.folder / "b").exists()


@pytest.mark.slow
def test_a_gigabyte_of_output_leaves_memory_flat(pacer):
    pacer.add_job("loud", "Command=head -c 1000000000 /dev/zero | tr '\\0' x; echo END")
    daemon = pacer.serve()
    before = daemon.peak_mebibytes()
    task = pacer.json("tasks", "add", "loud")["id"]
    daemon.await_log("succeeded job=loud")
    assert daemon.peak_mebibytes() - before < 16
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
    pacer.configure("[Runs]\nStopWait=0s")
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


@pytest.mark.parametrize(("setting", "orphans"), [([], 0), (["ForeignKeys=no"], 1)])
def test_sql_honours_foreign_keys_unless_told_not_to(pacer, setting, orphans):
    pacer.sql("CREATE TABLE parent (id INTEGER PRIMARY KEY)")
    pacer.sql("CREATE TABLE child (parent REFERENCES parent ON DELETE CASCADE)")
    pacer.add_job("fill", "SQL=INSERT INTO parent VALUES (1); INSERT INTO child VALUES (1)")
    pacer.add_job("prune", "SQL=DELETE FROM parent", "After=fill", *setting)
    pacer("tasks", "add", "fill")
    pacer("tick")
    assert pacer.sql("SELECT * FROM parent") == []
    assert pacer.value("SELECT count(*) FROM child") == orphans


def test_a_deferred_foreign_key_fails_the_run_at_its_commit(pacer):
    pacer.sql("CREATE TABLE parent (id INTEGER PRIMARY KEY)")
    pacer.sql("CREATE TABLE child (parent REFERENCES parent DEFERRABLE INITIALLY DEFERRED)")
    pacer.add_job("orphan", "SQL=INSERT INTO child VALUES (7)")
    assert "FOREIGN KEY" in pacer("run", "orphan", status=1).stderr
    assert pacer.sql("SELECT * FROM child") == []


def test_what_sql_leaves_on_its_connection_reaches_no_later_run(pacer):
    pacer.sql("CREATE TABLE notes (n)")
    scratch = "CREATE TEMP TABLE scratch AS SELECT 1; INSERT INTO notes SELECT * FROM scratch"
    pacer.add_job("temporary", f"SQL={scratch}")
    pacer.insert("tasks", times=3, job="temporary")
    pacer("tick")
    assert pacer.value("SELECT count(*) FROM notes") == 3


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


@pytest.mark.parametrize("verdict", ["", "not found", "rate limited"])
def test_a_ping_that_the_monitor_drops_is_a_warning(pacer, verdict):
    with WebServer(lambda request: (200, f"OK ({verdict})" if verdict else "OK")) as server:
        pacer.add_job("watched", "Command=true", f"Ping={server.url.replace('//', '//me:pw@')}/p")
        log = pacer("run", "watched").stderr
    assert ("cannot ping the monitor" in log) == bool(verdict) and verdict in log
    assert [got.headers["authorization"] for got in server.requests] == ["Basic bWU6cHc="] * 2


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


def test_sql_that_writes_finishes_when_its_work_does(bare):
    bare("init")
    bare.sql("CREATE TABLE times (at)")
    clock = "INSERT INTO times VALUES (CAST((julianday() - 2440587.5) * 864e5 AS INTEGER) - 1)"
    bare.add_job("slow", f"SQL={clock}; {SLOW}; {clock}", "Timeout=1m")
    bare("run", "slow")
    finished = bare.value("SELECT finished_at FROM pacer_view_runs WHERE job = 'slow'")
    assert finished >= bare.value("SELECT max(at) FROM times")
