"""A rule file on a table of a million rows, beside the app that owns it."""

import contextlib
import datetime
import shutil
import statistics
import time

import floor
from measuring import beside, idle_share, judge, judge_waits, mebibytes, show, timed
from peers import fastest
from stores import MILLION, sandbox, workplace
from timers import TIMERS, set_timers

# isort: split
from harness import until
from measuring import percentile

CARTS = """CREATE TABLE carts (id INTEGER PRIMARY KEY, user_id TEXT, state TEXT, reminded INTEGER,
    updated_at TEXT)"""
# Times as Django writes them, a millisecond apart.
FILL = """WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n LIMIT ?)
    INSERT INTO carts SELECT id, 'm' || (id * 7919 % ?), 'open', 0,
    strftime('%Y-%m-%d %H:%M:%f000', 1799582400 + id / 1000.0, 'unixepoch') FROM n"""
REMIND = "UPDATE carts SET reminded = reminded + 1 WHERE id = :key"
RULE = ["Table=carts", "Due=updated_at + 2h", "Where=state = 'open'"]
ALL_DUE = "2027-01-10T15:00:00Z"
MEMBERS = MILLION // 10


@contextlib.contextmanager
def shop():
    with sandbox() as pacer:
        pacer.add_members("id,email", *(f"m{n},m{n}@example.com" for n in range(MEMBERS)))
        pacer.sql(CARTS)
        pacer.sql("CREATE TABLE chat (body TEXT)")
        pacer.sql(FILL, MILLION, MEMBERS)
        pacer("tick")
        yield pacer


@contextlib.contextmanager
def copy_of(original, *lines):
    with workplace() as pacer:
        for suffix in ("", ".key"):
            shutil.copy(f"{original.db}{suffix}", f"{pacer.db}{suffix}")
        pacer.add_job("cart", *RULE, f"SQL={REMIND}", *lines)
        yield pacer


def faster_peer(original):
    """Each runs the rule's statement, as one job for each row."""

    def remind(db, key):
        assert db.execute(REMIND, {"key": key}).rowcount == 1

    with copy_of(original) as pacer:
        return fastest(pacer.folder, remind, lambda: floor.connect(pacer.db))


def rebuild(pacer):
    """As a migration does, with a new time for every tenth row."""
    with contextlib.closing(pacer.connect()) as app:
        app.executescript(f"""BEGIN; {CARTS.replace("carts", "new_carts")};
            INSERT INTO new_carts SELECT * FROM carts; DROP TABLE carts;
            ALTER TABLE new_carts RENAME TO carts;
            UPDATE carts SET updated_at = '2027-01-10 12:30:00' WHERE id % 10 = 0; COMMIT;
            PRAGMA wal_checkpoint(TRUNCATE)""")


def stages(pacer):
    """The words of each tick, once the store is ready for it."""
    yield "first load", ["tick"]
    rebuild(pacer)
    yield "reconciling", ["tick"]
    yield "firing", ["tick", "--now", ALL_DUE]
    assert pacer.sql("SELECT reminded, count(*) FROM carts GROUP BY 1") == [(1, MILLION)]


def alone(original, *lines):
    """Returns the rate of firing."""
    with copy_of(original, *lines) as pacer:
        for name, words in stages(pacer):
            run = timed(pacer, *words)
            show(name, MILLION / run.seconds, "/s")
            judge(f"{name}, memory", run.mebibytes, "MiB", below=64)
    return MILLION / run.seconds


def beside_the_app(original, *lines):
    with copy_of(original, *lines) as pacer, contextlib.closing(pacer.connect()) as app:
        app.execute("PRAGMA synchronous = FULL")
        for name, words in stages(pacer):
            run, answers = beside(app, pacer, *words)
            show(f"{name}, beside the app", MILLION / run.seconds, "/s")
            judge_waits(answers, p99=10)


def cost_to_the_app(plain, watched):
    """The app updates a row in each commit, in turn with and without the triggers."""
    for mode in ("FULL", "NORMAL"):
        apps = [pacer.connect() for pacer in (plain, watched)]
        times = [[], []]
        for n in range(20_000):
            app = apps[n % 2]
            if n < 2:
                app.execute(f"PRAGMA synchronous = {mode}")
            # As a daemon would, which is left out so that only the triggers are measured.
            if n % 200 < 2:
                app.execute("DELETE FROM pacer_rule_changes")
                app.execute("PRAGMA wal_checkpoint")
            now = str(datetime.datetime.now())
            began = time.perf_counter()
            app.execute("UPDATE carts SET updated_at = ? WHERE id = ?", [now, n * 7919 % MILLION])
            times[n % 2].append(time.perf_counter() - began)
        without, with_triggers = (1e6 * statistics.median(each) for each in times)
        show(f"the app's commit at synchronous={mode}", without, "µs")
        show("with the rule's triggers", with_triggers, "µs")
        if mode == "FULL":
            judge("slower by", 100 * (with_triggers / without - 1), "%", below=10)
        for app in apps:
            app.close()


def idle(plain, watched):
    pairs = [[timed(pacer, "tick").seconds for pacer in (plain, watched)] for _ in range(31)]
    without, with_rule = (1000 * statistics.median(times) for times in zip(*pairs, strict=True))
    show("an empty tick without the rule", without, "ms")
    show("an empty tick with it", with_rule, "ms")
    for name, pacer in [("without the rule", plain), ("with it", watched)]:
        daemon = pacer.serve()
        judge(f"the idle daemon's share of a core, {name}", idle_share(daemon), "%", below=0.2)
        judge("its memory", mebibytes(daemon, "VmRSS"), "MiB", below=32)
        daemon.stop()


def lateness():
    """On the real clock, while every other row waits for a day that is far off."""
    with workplace() as pacer:
        pacer("init")
        pacer.sql(CARTS)
        pacer.sql(FILL.replace("1799582400", "4102444800"), MILLION, 1)
        pacer.add_job("cart", "Table=carts", "Due=updated_at", f"SQL={REMIND}")
        timed(pacer, "tick")
        pacer.serve()
        with contextlib.closing(pacer.connect()) as app:
            set_timers(
                lambda due: app.execute("INSERT INTO carts (updated_at) VALUES (?)", [due]), 1000
            )
        time.sleep(1.1)
        query = "SELECT at - due_at + 1 FROM pacer_events WHERE type = 'cart.due'"
        until(lambda: len(pacer.sql(query)) == TIMERS)
        late = percentile([late for (late,) in pacer.sql(query)], 99)
    judge("a deadline set a second ahead, p99", late, "ms", below=5)


def main():
    with shop() as original:
        peer = faster_peer(original)
        judge("firing, times the faster peer", alone(original) / peer, "x", at_least=25)
        beside_the_app(original)
        print("  With Member=, and the rows of each member far apart:")
        show("firing, times the faster peer", alone(original, "Member=user_id") / peer, "x")
        beside_the_app(original, "Member=user_id")
        with copy_of(original) as plain, copy_of(original) as watched:
            del plain.env["PACER_JOBS"]
            timed(watched, "tick")
            idle(plain, watched)
            cost_to_the_app(plain, watched)
    lateness()
