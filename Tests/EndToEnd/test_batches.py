"""Each path that does many rows or runs at once gives what doing them one by one gives."""

import itertools
import json
import random
import shutil

import pytest
from harness import START, Pacer, ms, until
from web_server import HANG_UP, LAST_WORD, WebServer

NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT ?)"
NOTE = "INSERT INTO done VALUES (:payload ->> 'n')"


def twin_of(pacer, tmp_path_factory):
    twin = Pacer(tmp_path_factory.mktemp("twin"))
    for suffix in ("", ".key"):
        shutil.copy(f"{pacer.db}{suffix}", f"{twin.db}{suffix}")
    return twin


def queue_tasks(pacer, count, job="task"):
    pacer.sql(
        f"""{NUMBERS} INSERT INTO pacer_inbox_tasks (job, payload, unique_key)
        SELECT ?, json_object('n', i), i FROM n""",
        *(count, job),
    )


def tick_sharing(pacer):
    """Returns whether any runs shared a commit."""
    return " runs=" in pacer("tick", env=pacer.env | {"PACER_LOG_LEVEL": "info"}).stderr


@pytest.mark.parametrize("now", ["2027-02-01", "2027-02-24", "2027-05-12"])
def test_a_sweep_gives_what_each_members_own_agenda_does(pacer, tmp_path_factory, now):
    kinds = itertools.product(
        ["Asia/Riyadh", "America/Santiago"],
        ["utc,1", "local,31", "local,1"],
        ["freemium,,,", "premium,female,stay fit,home"],
    )
    rows = [f"m{n},m{n}@example.com,{','.join(kind)}" for n, kind in enumerate([*kinds] * 2)]
    pacer.add_members("id,email,timezone,quota_anchor,anchor_day,tier,gender,goal,location", *rows)
    for n in range(0, len(rows), 5):
        pacer.insert("usage", member=f"m{n}", kind="message", amount=n + 1)
        pacer.insert("activity", member=f"m{n + 1}", kind="workout")
    pacer("tick")
    pacer("pause", "outbox")
    # Two for each, either side of the reset.
    for end in ("2027-01-31T23:00:00Z", "2027-02-01T01:00:00Z"):
        pacer.sql(
            """INSERT INTO pacer_overrides (member, kind, amount, granted_at, expires_at)
            SELECT key, 'messages', key, ?, ? FROM pacer_members WHERE key % 7 < 2""",
            *(ms(START), ms(end)),
        )
    twin = twin_of(pacer, tmp_path_factory)
    pacer("run", "quota-reset", "--now", now)
    pacer("tick")
    for n in range(len(rows)):
        twin("members", "show", f"m{n}", "--now", now)

    def outcome(pacer):
        tables = "members quotas quota_history plans plan_rhythms subscriptions streaks overrides"
        return [sorted(pacer.sql(f"SELECT * FROM pacer_{name}")) for name in tables.split()] + [
            pacer.sql("SELECT member, type, due_at, data FROM pacer_events ORDER BY member, id"),
            pacer.sql("SELECT member, kind, data FROM pacer_outbox ORDER BY member, key"),
            pacer.sql(
                """SELECT job, sum(items) FROM pacer_runs
                WHERE trigger IN ('deadline', 'manual') GROUP BY job"""
            ),
        ]

    assert len(pacer.events("quota.reset")) >= len(rows) / 2
    assert outcome(pacer) == outcome(twin)


SCRIPTS = {
    "a failure": "INSERT INTO done VALUES (nullif(:payload ->> 'n', 70))",
    "a rollback": "INSERT OR ROLLBACK INTO done VALUES (nullif(:payload ->> 'n', 70))",
    "half a failure": "INSERT OR FAIL INTO done VALUES (0), (nullif(:payload ->> 'n' % 50, 0))",
    "a deferred key": f"{NOTE}; INSERT INTO kids SELECT -1 WHERE :payload ->> 'n' IN (9, 10, 99)",
    "output": f"""{NOTE}; SELECT hex(zeroblob(iif(n = 40, 9000, n / 7))) AS a
        FROM (SELECT :payload ->> 'n' AS n)""",
    "a slow run": f"""{NOTE}; WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n
        LIMIT iif(:payload ->> 'n' = 60, 1000000, 1)) INSERT INTO done SELECT -count(*) FROM n""",
    "a cancel": f"""{NOTE}; INSERT INTO pacer_inbox_tasks (job, action, unique_key)
        SELECT 'task', 'cancel', :payload ->> 'n' + 1 WHERE :payload ->> 'n' % 30 = 0""",
}


@pytest.mark.parametrize("script", SCRIPTS)
def test_runs_that_share_commits_end_as_if_each_had_its_own(pacer, tmp_path_factory, script):
    pacer.sql("CREATE TABLE done (n NOT NULL)")
    pacer.sql("CREATE TABLE parents (id INTEGER PRIMARY KEY)")
    pacer.sql("CREATE TABLE kids (parent REFERENCES parents DEFERRABLE INITIALLY DEFERRED)")
    twin, sql = twin_of(pacer, tmp_path_factory), " ".join(SCRIPTS[script].split())
    # A job under a lock shares no commit.
    for each, lines in [(pacer, []), (twin, ["Lock=alone"])]:
        each.add_job("task", f"SQL={sql}", "Retries=1", "RetryDelay=1d", *lines)
        each.add_job("next", "SQL=SELECT :payload AS p", "After=task", "Backlog=1000", "Lock=next")
        queue_tasks(each, 120)
        each("run", "inbox")
    assert tick_sharing(pacer) and not tick_sharing(twin)

    def outcome(pacer):
        runs = """SELECT job, payload, r.state, run_at, r.attempt, items, r.result, a.state,
            a.started_at, a.finished_at, output FROM pacer_runs r
            LEFT JOIN pacer_run_attempts a ON run = id WHERE payload NOT NULL ORDER BY 1, 2"""
        others = ["SELECT * FROM done", "SELECT * FROM kids", "SELECT bytes FROM pacer_run_logs"]
        return [pacer.sql(query) for query in [runs, *others]]

    assert outcome(pacer) == outcome(twin)
    assert pacer.value("SELECT count(*) FROM done") > 110


def test_sql_that_reads_the_history_sees_its_own_run_going(pacer):
    pacer.sql("CREATE TABLE done (n)")
    pacer.add_job(
        "task", "SQL=INSERT INTO done SELECT state FROM pacer_view_tasks WHERE id=:run_id"
    )
    queue_tasks(pacer, 20)
    assert not tick_sharing(pacer)
    assert pacer.sql("SELECT n, count(*) FROM done GROUP BY n") == [("running", 20)]


def test_a_backlog_starves_no_other_job(pacer):
    pacer.sql("CREATE TABLE done (n)")
    for job, count in [("a", 5000), ("b", 5000), ("c", 20)]:
        pacer.add_job(job, f"SQL=INSERT INTO done VALUES ('{job}')")
        queue_tasks(pacer, count, job)
    pacer("run", "inbox")
    assert tick_sharing(pacer)
    last = dict(pacer.sql("SELECT n, max(rowid) FROM done GROUP BY n"))
    assert last["c"] < min(last["a"], last["b"])


def test_rivals_killed_at_random_do_each_task_once_and_in_order(pacer):
    tasks, chance, kills_mid_backlog = 8000, random.Random(1), 0
    pacer.sql("CREATE TABLE done (n)")
    pacer.add_job("task", f"SQL={NOTE}")
    queue_tasks(pacer, tasks)
    pacer("run", "inbox")

    def count():
        return pacer.value("SELECT count(*) FROM done")

    for _ in range(3):
        rivals = [pacer.start("tick"), pacer.start("serve")]
        goal = min(tasks, count() + chance.randrange(1, tasks // 8))
        until(lambda goal=goal: count() >= goal, "more tasks")
        for rival in rivals:
            rival.kill()
        kills_mid_backlog += count() < tasks
        assert count() == pacer.value(
            "SELECT count(*) FROM pacer_view_tasks WHERE state = 'succeeded'"
        )
    pacer("tick")
    assert kills_mid_backlog > 0
    assert pacer.sql("SELECT n FROM done") == [(n + 1,) for n in range(tasks)]


def post_all(pacer, server, count, status=0):
    pacer.add_job("task", f"URL={server.url}")
    queue_tasks(pacer, count)
    pacer("tick", status=status)
    assert [request.json["payload"]["n"] for request in server.requests] == [*range(1, count + 1)]
    return pacer.sql("SELECT payload, result FROM pacer_view_tasks WHERE state != 'succeeded'")


def test_a_request_on_a_kept_connection_is_not_sent_twice(pacer):
    ports, dropped = set(), []

    def answer(request):
        if request.port in ports and not dropped:
            dropped.append(request.json["payload"])
            return HANG_UP
        ports.add(request.port)
        return 200

    with WebServer(answer) as server:
        [(payload, result)] = post_all(pacer, server, 500, status=1)
    assert [json.loads(payload)] == dropped and "closed without an answer" in result


def test_a_server_that_closes_without_notice_fails_no_run(pacer):
    with WebServer(lambda request: LAST_WORD) as server:
        assert post_all(pacer, server, 200) == []
