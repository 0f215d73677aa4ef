"""Every member's quota reset at one instant, beside huey, APScheduler and a bare loop."""

import contextlib
import glob
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import floor
from measuring import judge, judge_waits, show, timed, timed_write
from peers import APScheduler, Huey, drain
from stores import MILLION, STORM, STORM_MS, with_history

# isort: split
from harness import until

PEER_SAMPLE = 4000
LOCKOUTS = 100


def faster_peer():
    """Each takes a sample of the members, one job for each, with its best number of threads."""
    rates, first = {}, 1
    with with_history(MILLION) as pacer:
        local = threading.local()

        def reset(member):
            local.db = getattr(local, "db", None) or floor.connect(pacer.db)
            assert floor.reset(local.db, member, member) == 1

        for kind in (Huey, APScheduler):
            for threads in (1, 2, 4):
                members, first = range(first, first + PEER_SAMPLE), first + PEER_SAMPLE
                seconds = drain(kind, pacer.folder / f"{first}.db", threads, reset, members)
                rates[kind] = max(rates.get(kind, 0), PEER_SAMPLE / seconds)
            show(kind.name, rates[kind], "/s")
    return max(rates.values())


def bare_loop(batch=2000):
    with with_history(MILLION) as pacer, contextlib.closing(floor.connect(pacer.db)) as db:
        began = time.perf_counter()
        count = sum(floor.reset(db, n + 1, n + batch) for n in range(0, MILLION, batch))
        seconds = time.perf_counter() - began
    assert count == MILLION
    return MILLION / seconds


def storm(pacer, meanwhile):
    """Calls `meanwhile` every 10 ms during a tick. Returns the tick's run, and the answers."""
    answers = []
    with ThreadPoolExecutor() as pool:
        tick = pool.submit(timed, pacer, "tick", "--now", STORM, "--json")
        while not tick.done():
            answers.append(meanwhile())
            time.sleep(0.01)
    run = tick.result()
    assert {"job": "quota-reset", "runs": 1, "items": MILLION} in run.json["jobs"]
    return run, answers


def alone(peer):
    least = bare_loop()
    show("the floor", least, "/s")
    with with_history(MILLION) as pacer:
        log = pacer.folder / "pacer.db-wal"

        def log_size():
            with contextlib.suppress(FileNotFoundError):
                return log.stat().st_size
            return 0

        run, sizes = storm(pacer, log_size)
    rate = MILLION / run.seconds
    show("Pacer", rate, "/s")
    judge("times the faster peer", rate / peer, "x", at_least=40)
    judge("share of the floor", 100 * rate / least, "%", at_least=70)
    judge("memory", run.mebibytes, "MiB", below=64)
    judge("largest write-ahead log", max(sizes) / 2**20, "MiB", below=64)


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
        pacer.env |= {
            "LD_PRELOAD": glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")[0],
            "FAKETIME": "@2027-01-31 23:59:58",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "TZ": "UTC",
        }
        daemon = pacer.serve()
        until(lambda: time.sleep(0.2) or not pacer.sql("SELECT 1 FROM pacer_lockouts"))
        daemon.stop()
        assert pacer.sql("SELECT 1 FROM pacer_quotas WHERE ends_at = ? LIMIT 1", STORM_MS)
        late = pacer.sql(
            "SELECT at - due_at FROM pacer_events WHERE id > ? AND type = 'account.unlocked'", last
        )
    assert len(late) == LOCKOUTS
    judge(f"the latest of {LOCKOUTS} lockouts in the storm", max(late)[0], "ms", below=50)


def main():
    peer = faster_peer()
    alone(peer)
    beside_a_writer(peer)
    lockouts_in_the_storm()
