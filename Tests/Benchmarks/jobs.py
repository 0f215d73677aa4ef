"""An admin's own jobs and commands beside an app, and within their resources."""

import contextlib
import json
import time
from concurrent.futures import ThreadPoolExecutor

from measuring import idle_share, judge, judge_waits, mebibytes, show, timed, timed_write
from stores import workplace

# isort: split
from api_client import Site
from harness import until
from mishaps import COUNT, with_descriptors

TASK_MS = 7
SECONDS = 20


@contextlib.contextmanager
def beside_an_app():
    with workplace() as pacer:
        pacer("init")
        with contextlib.closing(pacer.connect()) as app:
            app.executescript("PRAGMA synchronous = FULL; CREATE TABLE chat (body TEXT)")
            yield pacer, app


def write_while(app, condition):
    answers = []
    while condition():
        answers.append(timed_write(app))
        time.sleep(0.01)
    return answers


def work_of(milliseconds, app):
    """A query that takes this machine about that long."""
    query = COUNT + "SELECT count(*) FROM c"
    times = []
    for _ in range(20):
        began = time.perf_counter()
        app.execute(query.format(50_000)).fetchall()
        times.append(time.perf_counter() - began)
    return query.format(round(50 * milliseconds / sorted(times)[10]))


def backlog(concurrency):
    with beside_an_app() as (pacer, app):
        app.execute("CREATE TABLE done (n)")
        sql = f"SQL=INSERT INTO done {work_of(TASK_MS, app)}"
        pacer.add_job("task", sql, f"Concurrency={concurrency}")
        pacer.insert("tasks", times=5000, job="task")
        pacer("run", "inbox")
        # The app is silent at first, so it has to get in unannounced.
        pacer.serve()
        time.sleep(1)
        before, end = pacer.value("SELECT count(*) FROM done"), time.monotonic() + SECONDS
        answers = write_while(app, lambda: time.monotonic() < end)
        done = pacer.value("SELECT count(*) FROM done")
    assert done < 5000
    show(f"{TASK_MS} ms tasks, Concurrency={concurrency}", (done - before) / SECONDS, "/s")
    judge_waits(answers, p99=25, longest=250)


def retrying_all():
    with beside_an_app() as (pacer, app), ThreadPoolExecutor() as pool:
        app.execute(
            COUNT.format(200_000)
            + """INSERT INTO pacer_runs (job, trigger, state, scheduled_at, finished_at)
            SELECT 'task', 'task', 'failed', n, n FROM c"""
        )
        retry = pool.submit(timed, pacer, "tasks", "retry", "--all", "--json")
        answers = write_while(app, lambda: not retry.done())
    assert retry.result().json == {"retried": 200_000}
    show("retrying 200,000 tasks", retry.result().seconds, "s")
    judge_waits(answers, p99=25, longest=250)


def coach_slots():
    with beside_an_app() as (pacer, app), ThreadPoolExecutor() as pool:
        pacer.add_members("id,email,role", *(f"c{n},c{n}@example.com,coach" for n in range(100)))
        app.execute(
            """INSERT INTO pacer_availability (member, hours, slot_minutes, capacity, extends_at)
            SELECT key, 'mon-sun 06:00-22:00', 10, 1, 0 FROM pacer_members"""
        )
        tick = pool.submit(timed, pacer, "run", "coach-slots")
        answers = write_while(app, lambda: not tick.done())
    show("four weeks of 10-minute slots for 100 coaches", tick.result().seconds, "s")
    judge_waits(answers, p99=60, longest=250)


def many_jobs():
    with workplace() as pacer:
        pacer("init", "--sandbox", "--now", "2027-01-10T12:00:00Z")
        pacer.sql("CREATE TABLE done (run)")
        actions = ["Command=true", "SQL=INSERT INTO done VALUES (:run_id)"]
        for number in range(2000):
            pacer.add_job(f"job-{number}", "Schedule=0 13 * * *", actions[number % 2])
        pacer("tick")
        daemon = pacer.serve(preexec_fn=with_descriptors(1024))
        pacer.move_clock("2027-01-10T13:00:00Z")
        began = time.perf_counter()
        succeeded = "SELECT count(*) FROM pacer_run_attempts WHERE state = 'succeeded'"
        until(lambda: time.sleep(0.1) or pacer.value(succeeded) == 2000)
        show("2,000 jobs due at once, under 1,024 descriptors", time.perf_counter() - began, "s")
        judge("their memory", mebibytes(daemon), "MiB", below=64)
        judge("the share of a core when they are idle", idle_share(daemon), "%", below=0.2)


def large_requests():
    with workplace() as pacer:
        pacer("init")
        site = Site(pacer)
        site.join("a")
        body = json.dumps({"email": "a@example.com", "password": "x" * 1_048_000})
        with ThreadPoolExecutor(100) as pool:
            for _ in range(100):
                pool.submit(site.anyone.post, "/v1/auth/login", body, expect=None)
        pacer.sql(
            COUNT.format(150_000)
            + """INSERT INTO pacer_audit (at, actor, action, subject, member)
            SELECT unixepoch() * 1000, 'user:x', 'note', hex(zeroblob(450)), 1 FROM c"""
        )
        assert len(site.service.get("/v1/members/a/export").text) > 150_000_000
        judge(
            "memory: 100 bodies of 1 MiB, a 150 MB export", mebibytes(site.daemon), "MiB", below=64
        )


def main():
    for concurrency in (1, 4, 16, 64):
        backlog(concurrency)
    retrying_all()
    coach_slots()
    many_jobs()
    large_requests()
