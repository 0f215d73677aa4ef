"""Backlogs of one-off tasks, beside the peers and xargs; and the fake clock past many runs."""

import contextlib
import http.client
import json
import statistics
import subprocess
import time

import floor
from delivery import NUMBERS, SECRET, fast_receiver
from measuring import judge, judge_waits, mebibytes, show, timed, timed_write
from peers import fastest
from stores import MILLION, sandbox, workplace

# isort: split
from api_client import Site
from harness import BINARY

BACKLOG = MILLION // 10
AT_ONCE = 16
NOTE = "INSERT INTO done VALUES (:run_id)"


@contextlib.contextmanager
def live_store():
    with workplace() as pacer:
        pacer("init")
        pacer.sql("CREATE TABLE done (run)")
        pacer.sql("CREATE TABLE chat (body TEXT)")
        yield pacer


def drain(pacer, count, *lines, meanwhile=lambda: None):
    """The rate from a daemon's start to the end of its last task. Its log goes to a file."""
    pacer.add_job("task", *lines)
    pacer.sql(
        f"""{NUMBERS} INSERT INTO pacer_inbox_tasks (job, payload)
        SELECT 'task', json_object('n', i) FROM n""",
        count,
    )
    timed(pacer, "run", "inbox")
    unfinished = """SELECT 1 FROM pacer_runs WHERE job = 'task' AND state = 'queued'
        UNION ALL SELECT 1 FROM pacer_runs WHERE state = 'running' AND owner NOT NULL LIMIT 1"""
    with (pacer.folder / "log").open("w") as log, contextlib.closing(pacer.connect()) as db:
        began = time.perf_counter()
        daemon = subprocess.Popen([BINARY, "serve"], env=pacer.env, stdout=log, stderr=log)
        try:
            while db.execute(unfinished).fetchall():
                assert daemon.poll() is None
                meanwhile()
                time.sleep(0.01)
            seconds = time.perf_counter() - began
            judge("memory", mebibytes(daemon), "MiB", below=64)
        finally:
            daemon.terminate()
            daemon.wait()
    done = "SELECT count(*) FROM pacer_view_tasks WHERE state = 'succeeded' AND attempts = 1"
    assert pacer.value(done) == count
    return count / seconds


def sql_tasks():
    with live_store() as pacer:
        peer = fastest(
            pacer.folder, lambda db, n: db.execute(NOTE, [n]), lambda: floor.connect(pacer.db)
        )
    with live_store() as pacer:
        rate = drain(pacer, BACKLOG, f"SQL={NOTE}")
        assert pacer.sql("SELECT count(*), count(DISTINCT run) FROM done") == [(BACKLOG, BACKLOG)]
    show(f"{BACKLOG:,} SQL= tasks", rate, "/s")
    judge("times the fastest peer", rate / peer, "x", at_least=10)
    with live_store() as pacer, contextlib.closing(pacer.connect()) as app:
        app.execute("PRAGMA synchronous = FULL")
        answers = []
        rate = drain(
            pacer, BACKLOG, f"SQL={NOTE}", meanwhile=lambda: answers.append(timed_write(app))
        )
    show("the same beside the app", rate, "/s")
    judge_waits(answers, p99=10, longest=250)


def url_tasks():
    """The peers' jobs keep their connections, and sign nothing."""

    def post(connection, number):
        body = {"job": "task", "run": number, "attempt": 1, "payload": {"n": number}}
        connection.request("POST", "/", json.dumps(body).encode())
        with connection.getresponse() as response:
            assert response.status == 204

    with live_store() as pacer, fast_receiver(pacer.folder) as url:
        host = url.removeprefix("http://")
        peer = fastest(
            pacer.folder, post, lambda: http.client.HTTPConnection(host), threads=(1, 4, AT_ONCE)
        )
        lines = [f"URL={url}", f"Secret={SECRET}", f"Concurrency={AT_ONCE}"]
        rate = drain(pacer, BACKLOG // 2, *lines)
    show(f"URL= tasks, {AT_ONCE} at once", rate, "/s")
    judge("times the fastest peer", rate / peer, "x", at_least=3)


def command_tasks():
    count, rates = BACKLOG // 10, []
    for words in (["true"], ["sh", "-c", "true"]):
        began = time.perf_counter()
        command = ["xargs", f"-P{AT_ONCE}", "-n1", *words]
        subprocess.run(command, input="x\n" * count, text=True, check=True)
        rates.append(count / (time.perf_counter() - began))
        show(f"xargs -P{AT_ONCE} {' '.join(words)}", rates[-1], "/s")
    with live_store() as pacer:
        rate = drain(pacer, count, "Command=true", f"Concurrency={AT_ONCE}")
    show(f"Command=true tasks, {AT_ONCE} at once", rate, "/s")
    judge("share of the faster xargs", 100 * rate / max(rates), "%", at_least=50)


def travel():
    with sandbox() as pacer:
        pacer.add_job("ping", "Schedule=*/5 * * * *", "SQL=SELECT 1")
        pacer("tick")
        site = Site(pacer)
        began = time.perf_counter()
        site.travel("2027-01-13T12:00:00Z")
        seconds = time.perf_counter() - began
        assert pacer.value("SELECT count(*) FROM pacer_runs WHERE job = 'ping'") == 1 + 864
    return seconds


def main():
    sql_tasks()
    url_tasks()
    command_tasks()
    seconds = statistics.median(travel() for _ in range(5))
    judge("the fake clock past 864 runs of SELECT 1", seconds, "s", below=0.433)
