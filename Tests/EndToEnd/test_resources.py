"""Descriptors, memory and the write lock are shared out, whatever the load."""

import contextlib
import http.client
import itertools
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from api_client import Client, Site
from harness import PATIENCE, until
from mishaps import SLOW, with_descriptors


@pytest.mark.slow
def test_two_thousand_jobs_due_at_once_all_run_within_1024_descriptors(pacer):
    pacer.sql("CREATE TABLE done (run)")
    actions = ["Command=true", "SQL=SELECT 1"] + ["SQL=INSERT INTO done VALUES (:run_id)"] * 2
    for number in range(2000):
        pacer.add_job(f"job-{number}", "Schedule=0 13 * * *", actions[number % 4])
    pacer("tick")
    daemon = pacer.serve("--now", "2027-01-10T13:00:00Z", preexec_fn=with_descriptors(1024))
    attempts = "SELECT state, count(*) FROM pacer_run_attempts GROUP BY 1"
    until(lambda: sum(count for _, count in pacer.sql(attempts)) >= 2000)
    assert pacer.sql(attempts) == [("succeeded", 2000)]
    assert pacer.value("SELECT count(DISTINCT run) FROM done") == 1000
    Client(re.search(r"listen=(\S+)", daemon.ready)[1]).get("/readyz")


def test_backlogs_leave_room_for_a_job_that_has_nothing_going(pacer):
    pacer.configure("[Runs]\nConcurrency=6\n")
    pacer.add_job("hog", "Command=sleep 999", "Concurrency=64")
    pacer.add_job("small", "Command=true")
    pacer.insert("tasks", times=20, job="hog")
    daemon = pacer.serve()
    daemon.await_log("started job=hog")
    pacer("tasks", "add", "small")
    daemon.await_log("succeeded job=small")
    assert len(pacer.json("runs", "hog", "--state", "running")) == 4


def test_the_app_gets_the_lock_between_slow_sql_jobs(pacer):
    pacer.sql("CREATE TABLE turns (who)")
    for number in range(6):
        sql = f"SQL=INSERT INTO turns VALUES ('job'); {SLOW}"
        pacer.add_job(f"slow-{number}", "Schedule=0 13 * * *", sql, "Timeout=1m")
    pacer("tick")
    pacer.serve("--now", "2027-01-10T13:00:00Z")
    with contextlib.closing(pacer.connect()) as app:
        app.execute(f"PRAGMA busy_timeout = {PATIENCE * 1000}")
        done = "SELECT count(*) FROM turns WHERE who = 'job'"
        until(
            lambda: app.execute("INSERT INTO turns VALUES ('app')").execute(done).fetchall()
            == [(6,)]
        )
    order = [who for (who,) in pacer.sql("SELECT who FROM turns ORDER BY rowid")]
    # On a busy machine the app may oversleep one gap.
    assert list(itertools.pairwise(order)).count(("job", "job")) <= 1


def test_retrying_many_tasks_takes_many_commits(pacer):
    pacer.add_job("job", "Command=true")
    pacer.insert("tasks", times=5000, job="job")
    pacer("run", "inbox")
    pacer.sql("UPDATE pacer_runs SET state = 'failed', run_at = NULL WHERE job = 'job'")
    # A trigger that refuses the last one shows what had been committed before it.
    pacer.sql(
        """CREATE TRIGGER last BEFORE UPDATE ON pacer_runs
        WHEN new.id = (SELECT max(id) FROM pacer_runs WHERE job = 'job')
        BEGIN SELECT raise(ABORT, 'refused'); END"""
    )
    pacer("tasks", "retry", "--all", status=1)
    queued = pacer.value("SELECT count(*) FROM pacer_view_tasks WHERE state = 'queued'")
    assert 3000 <= queued < 5000
    pacer.sql("DROP TRIGGER last")
    assert pacer.json("tasks", "retry", "--all")["retried"] == 5000 - queued


def test_the_slots_of_many_coaches_take_many_commits(pacer):
    pacer.add_members("id,email,role", *(f"c{n},c{n}@example.com,coach" for n in range(12)))
    pacer.sql(
        """INSERT INTO pacer_availability (member, hours, slot_minutes, capacity, extends_at)
        SELECT key, 'mon-sun 00:00-24:00', 10, 1, 1799600000000 FROM pacer_members"""
    )
    site = Site(pacer)
    site.travel("2027-01-11")
    batches = re.search(
        r'lateness_seconds_count\{job="coach-slots",.*\} (\d+)', site.anyone.get("/metrics").text
    )
    assert int(batches[1]) >= len(pacer.events("slots.added")) >= 12


def test_the_longest_idle_connection_gives_way_to_a_new_one(pacer):
    site = Site(pacer)
    with contextlib.ExitStack() as stack:
        connections = []
        for _ in range(600):
            connection = http.client.HTTPConnection(site.anyone.address, timeout=PATIENCE)
            connections.append(stack.enter_context(contextlib.closing(connection)))
            connection.request("GET", "/healthz")
            assert connection.getresponse().read() == b'{"status":"ok"}'
        site.anyone.get("/healthz")
        assert connections[0].sock.recv(1) == b""
        connections[-1].request("GET", "/healthz")
        assert connections[-1].getresponse().status == 200
    site.daemon.await_log("closing idle connections")


def test_large_bodies_share_a_budget(pacer):
    site = Site(pacer)
    body = json.dumps({"email": "a@example.com", "password": "x" * 1_000_000})
    before = site.daemon.peak_mebibytes()
    with ThreadPoolExecutor(100) as pool:
        logins = [
            pool.submit(site.anyone.post, "/v1/auth/login", body, expect=None) for _ in range(100)
        ]
    assert {login.result().status for login in logins} - {503} == {400}
    assert site.daemon.peak_mebibytes() - before < 50


def test_an_export_is_not_held_in_memory(pacer):
    pacer.add_members("id,email", "a,a@example.com")
    pacer.sql(
        """WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT 400)
        INSERT INTO pacer_audit (at, actor, action, subject, member)
        SELECT 1799582400000, 'user:x', 'note', hex(zeroblob(50000)), 1 FROM c"""
    )
    site = Site(pacer)
    before = site.daemon.peak_mebibytes()
    export = site.service.get("/v1/members/a/export")
    assert len(export["data"]["audit"]) == 401 and len(export.text) > 40_000_000
    assert site.daemon.peak_mebibytes() - before < 20
    assert not list(pacer.folder.glob(".pacer-spool*"))
