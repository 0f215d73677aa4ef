"""How late work starts, on the real clock."""

import contextlib
import random
import threading
import time

from measuring import judge, percentile, show
from peers import APScheduler, Huey
from stores import workplace

# isort: split
from harness import until

TIMERS = 500


def set_timers(add, ahead):
    gaps = random.Random(1)
    for _ in range(TIMERS):
        add(int(time.time() * 1000) + ahead)
        time.sleep(gaps.uniform(0.02, 0.08))


def of_peer(kind):
    """Its timers are set in its own process, since APScheduler cannot hear of another's."""
    late, done = [], threading.Semaphore(0)

    def note(due):
        late.append(time.time() * 1000 - due)
        done.release()

    with workplace() as place:
        peer = kind(place.folder / "peer.db", 1, note)
        with peer.running():
            set_timers(lambda due: peer.add(due, at=due / 1000), 1000)
            assert all(done.acquire(timeout=60) for _ in range(TIMERS))
    return percentile(late, 99)


def of_pacer(insertion, lateness, ahead):
    with workplace() as pacer:
        pacer("init")
        pacer.add_members("id,email", "a,a@example.com")
        pacer.sql("CREATE TABLE started (late INTEGER)")
        pacer.add_job("note", "SQL=INSERT INTO started VALUES (:now - :scheduled_at)")
        pacer.serve()
        with contextlib.closing(pacer.connect()) as app:
            set_timers(lambda due: app.execute(insertion, [due]), ahead)
        time.sleep(ahead / 1000 + 0.1)
        until(lambda: len(pacer.sql(lateness)) == TIMERS)
        # The store keeps whole milliseconds, so each figure is rounded up.
        return [late + 1 for (late,) in pacer.sql(lateness)]


LOCKOUT = (
    "INSERT INTO pacer_lockouts VALUES (random(), 'password', 1, 0, ?)",
    "SELECT at - due_at FROM pacer_events WHERE type = 'account.unlocked'",
)
TASK = ("INSERT INTO pacer_inbox_tasks (job, run_at) VALUES ('note', ?)", "SELECT * FROM started")


def main():
    show("huey, p99", of_peer(Huey), "ms")
    best = of_peer(APScheduler)
    show("APScheduler, p99", best, "ms")
    for name, kind in [("deadlines", LOCKOUT), ("tasks", TASK)]:
        late = percentile(of_pacer(*kind, ahead=1000), 99)
        judge(f"{name} set a second ahead, p99", late, "ms", below=5)
        judge(f"{name}, less APScheduler's", late - best, "ms", below=0)
    judge("the latest task inserted as due now", max(of_pacer(*TASK, ahead=0)), "ms", below=50)
