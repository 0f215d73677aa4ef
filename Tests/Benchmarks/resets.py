"""Every member's quota reset at one instant, beside the peers and a bare loop."""

import contextlib
import functools
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import floor
from measuring import beside, faked_time, judge, judge_waits, show, timed, timed_write
from peers import fastest
from stores import MILLION, STORM, STORM_MS, member_list, sandbox, with_history

# isort: split
from harness import until

LOCKOUTS = 100


@functools.cache
def faster_peer():
    """Each resets a sample of the members, as one job for each."""

    def reset(db, member):
        assert floor.reset(db, member, member) == 1

    with with_history(MILLION) as pacer:
        return fastest(pacer.folder, reset, lambda: floor.connect(pacer.db))


def bare_loop(batch=2000):
    with with_history(MILLION) as pacer, contextlib.closing(floor.connect(pacer.db)) as db:
        began = time.perf_counter()
        count = sum(floor.reset(db, n + 1, n + batch) for n in range(0, MILLION, batch))
        seconds = time.perf_counter() - began
    assert count == MILLION
    return MILLION / seconds


def storm(pacer, meanwhile=lambda: None, now=STORM):
    """Calls `meanwhile` every 10 ms during a tick. Returns the tick's run, and the answers."""
    answers = []
    with ThreadPoolExecutor() as pool:
        tick = pool.submit(timed, pacer, "tick", "--now", now, "--json")
        while not tick.done():
            answers.append(meanwhile())
            time.sleep(0.01)
    run = tick.result()
    assert [job["items"] for job in run.json["jobs"] if job["job"] == "quota-reset"] == [MILLION]
    return run, answers


def watching_the_log():
    with with_history(MILLION) as pacer:
        log = pacer.folder / "pacer.db-wal"

        def log_size():
            with contextlib.suppress(FileNotFoundError):
                return log.stat().st_size
            return 0

        return storm(pacer, log_size)


def alone(peer):
    """The floor and Pacer take turns, and each is given its median of three."""
    rounds = [(bare_loop(), *watching_the_log()) for _ in range(3)]
    floors, runs, sizes = zip(*rounds, strict=True)
    least, seconds = statistics.median(floors), statistics.median(run.seconds for run in runs)
    show("the floor", least, "/s")
    show("Pacer", MILLION / seconds, "/s")
    judge("times the faster peer", MILLION / seconds / peer, "x", at_least=100)
    judge("share of the floor", 100 * MILLION / seconds / least, "%", at_least=90)
    judge("memory", max(run.mebibytes for run in runs), "MiB", below=64)
    judge("largest write-ahead log", max(map(max, sizes)) / 2**20, "MiB", below=64)
    return seconds


def out_of_step(usual):
    """A paused job's deadline stays overdue for as long as its member is not reached."""
    with with_history(MILLION) as pacer:
        pacer("pause", "lockout-expiry")
        pacer.sql(
            """INSERT INTO pacer_lockouts SELECT key, 'password', key, 0, ? FROM pacer_members
            WHERE key % 1000 = 0""",
            STORM_MS - 1000,
        )
        run, _ = storm(pacer)
        judge("with earlier deadlines overdue, times as long", run.seconds / usual, "x", below=1.5)
    for weeks, now in [(3, "2027-02-22"), (6, "2027-03-15")]:
        with with_history(MILLION) as pacer:
            run, _ = storm(pacer, now=now)
        judge(f"{weeks} weeks late, times as long", run.seconds / usual, "x", below=1.5)


def after_an_outage():
    """Every member has a reset and a plan refresh due, and a third of them a renewal."""
    count = MILLION // 10
    with sandbox("2027-01-01") as pacer, contextlib.closing(pacer.connect()) as app:
        timed(pacer, "members", "import", member_list(pacer, count, plans=True, tiers=True))
        timed(pacer, "tick", "--now", "2027-01-20")
        pacer("pause", "outbox")
        app.executescript("PRAGMA synchronous = FULL; CREATE TABLE chat (body TEXT)")
        run, answers = beside(app, pacer, "tick", "--now", "2027-02-01T09:00:00Z", "--json")
    done = {job["job"]: job.get("items") for job in run.json["jobs"]}
    assert done["quota-reset"] == done["plan-refresh"] == count
    assert done["subscription-renewal"] == count // 3
    show(f"a month's start after an outage, {count:,} members", run.seconds, "s")
    judge("its memory", run.mebibytes, "MiB", below=64)
    judge_waits(answers, p99=10, longest=100)


def beside_a_writer(peer):
    with with_history(MILLION) as pacer, contextlib.closing(pacer.connect()) as app:
        app.executescript("PRAGMA synchronous = FULL; CREATE TABLE chat (body TEXT)")
        run, answers = storm(pacer, lambda: timed_write(app))
    show("Pacer, beside another writer", MILLION / run.seconds, "/s")
    judge("times the faster peer, beside it", MILLION / run.seconds / peer, "x", at_least=20)
    judge_waits(answers, p99=10)


def lockouts_in_the_storm():
    """On a running clock, and with no other writer to make Pacer's batches small."""
    with with_history(MILLION) as pacer:
        pacer.sql("DELETE FROM pacer_meta WHERE key = 'fake_now'")
        spacing = MILLION // 30_000 + 1
        for n in range(1, LOCKOUTS + 1):
            pacer.sql(
                "INSERT INTO pacer_lockouts VALUES (?, 'password', ?, 0, ?)",
                *(f"s{n}", MILLION - n, STORM_MS + n * spacing),
            )
        last = pacer.value("SELECT max(id) FROM pacer_events")
        pacer.env |= faked_time("2027-01-31 23:59:58")
        daemon = pacer.serve()
        until(lambda: time.sleep(0.2) or not pacer.sql("SELECT 1 FROM pacer_lockouts"))
        daemon.stop()
        assert pacer.sql("SELECT 1 FROM pacer_quotas WHERE ends_at = ? LIMIT 1", STORM_MS)
        late = pacer.sql(
            "SELECT at - due_at FROM pacer_events WHERE id > ? AND type = 'account.unlocked'", last
        )
    assert len(late) == LOCKOUTS
    judge(f"the latest of {LOCKOUTS} lockouts in the storm", max(late)[0], "ms", below=25)


def main():
    peer = faster_peer()
    out_of_step(alone(peer))
    beside_a_writer(peer)
    lockouts_in_the_storm()
    after_an_outage()
