"""Purges beside an app, in stores of two sizes; and the time of a refused sign-in."""

import contextlib
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from measuring import judge, judge_waits, show, timed, timed_write
from stores import sandbox, with_history

# isort: split
from api_client import Site, bcrypt

PURGES = 1000
NOW = 1_801_436_400_000
MANY = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {})"


def add_history(pacer):
    """Beside a year of resets: for each member, messages, workouts and audit entries."""
    each = "FROM n, pacer_members"
    for statement in (
        f"""{MANY.format(5)} INSERT INTO pacer_outbox
            (id, kind, channel, route, member, data, state, created_at, due_at, finished_at)
        SELECT hex(randomblob(16)), 'custom', 'email', 'email', key,
            '{{"body":"See you in a day or two"}}', 'sent', {NOW}, {NOW}, {NOW} {each}""",
        f"""{MANY.format(10)} INSERT INTO pacer_activity_log (member, kind, id, at)
        SELECT key, 'workout', i, {NOW} - i * 86400000 {each}""",
        f"""{MANY.format(2)} INSERT INTO pacer_audit (at, actor, action, subject, member)
        SELECT {NOW}, 'key:backend', 'member.edit', 'tier', key {each}""",
        "PRAGMA wal_checkpoint(TRUNCATE)",
    ):
        pacer.sql(statement)


def delete(pacer, ids):
    pacer.env["PACER_PRIVACY_PURGE_AFTER"] = "1m"
    site = Site(pacer)
    for id in ids:
        site.service.delete(f"/v1/members/{id}")
    site.daemon.stop()
    pacer.move_clock("2027-01-31T23:01:00Z")


def purge(pacer, count, is_beside_app):
    waits = []
    with contextlib.closing(pacer.connect()) as app, ThreadPoolExecutor() as pool:
        app.executescript("PRAGMA synchronous = FULL; CREATE TABLE chat (body TEXT)")
        job = pool.submit(timed, pacer, "run", "account-purge", "--json")
        while is_beside_app and not job.done():
            waits.append(timed_write(app))
            time.sleep(0.01)
    assert job.result().json["jobs"][0]["items"] == count
    return job.result(), waits


def purge_many(members, is_beside_app=False):
    with with_history(members) as pacer:
        add_history(pacer)
        ids = pacer.sql("SELECT id FROM pacer_members WHERE key % ? = 0", members // PURGES)
        delete(pacer, [id for (id,) in ids])
        return purge(pacer, PURGES, is_beside_app)


def purge_a_busy_coach():
    with with_history(100_000) as pacer:
        coach = pacer.value("SELECT id FROM pacer_members WHERE key = 1")
        pacer("members", "edit", coach, "role=coach", "name=a")
        add_history(pacer)
        pacer.sql("UPDATE pacer_members SET coach = 1 WHERE key > 1")
        pacer.sql(
            f"""INSERT INTO pacer_rating_prompts (member, coach, source, occasion, prompted_at)
            SELECT key, 1, 'call', 'one', {NOW} FROM pacer_members"""
        )
        pacer.sql(
            f"""INSERT INTO pacer_events (type, member, due_at, at, data)
            SELECT 'rating.prompted', key, {NOW}, {NOW}, json_object('coach', ?)
            FROM pacer_members""",
            coach,
        )
        delete(pacer, [coach])
        return purge(pacer, 1, is_beside_app=True)


def refusal_times():
    with sandbox() as pacer:
        pacer.env |= {"PACER_ACCOUNTS_PASSWORD_COST": "10", "PACER_ACCOUNTS_LOCK_AFTER": "100"}
        site, seconds = Site(pacer), {"nobody": [], "costly": []}
        site.join("costly", password=None, password_hash=bcrypt("imported", cost=12))
        for id in [*seconds] * 9:
            began = time.perf_counter()
            assert site.tries(f"{id}@example.com", "wrong") == 401
            seconds[id].append(time.perf_counter() - began)
    return [statistics.median(times) for times in seconds.values()]


def main():
    rounds = [[purge_many(size)[0].seconds for size in (10_000, 100_000)] for _ in range(3)]
    small, large = map(statistics.median, zip(*rounds, strict=True))
    show(f"{PURGES:,} purges among 10,000 members", small, "s")
    show(f"{PURGES:,} purges among 100,000 members", large, "s")
    judge("growth in their cost", large / small, "x", below=1.5)
    for name, (run, waits) in {
        "the same beside an app": purge_many(100_000, is_beside_app=True),
        "a coach of 100,000, with a prompt each": purge_a_busy_coach(),
    }.items():
        show(name, run.seconds, "s")
        judge("its memory", run.mebibytes, "MiB", below=64)
        judge_waits(waits, p99=60, longest=250)
    nobody, costly = refusal_times()
    judge("a refusal with a costly hash, against none", costly / nobody, "x", below=1.1)
