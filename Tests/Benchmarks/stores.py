"""The stores that the benchmarks work on. Pacer itself makes them, and each use gets a copy."""

import contextlib
import os
import shutil
import tempfile
import uuid
from pathlib import Path

from measuring import timed

# isort: split
from harness import START, Pacer

ZONES = ["Asia/Riyadh", "Africa/Cairo", "Europe/Istanbul"]
MILLION = int(os.environ.get("BENCH_MEMBERS", 1_000_000))
STORM = "2027-02-01T00:00:00Z"
STORM_MS = 1_801_440_000_000

_scratch = tempfile.TemporaryDirectory(prefix="pacer-bench-")
SHELF = Path(os.environ.get("BENCH_STORES", _scratch.name))


@contextlib.contextmanager
def workplace():
    with tempfile.TemporaryDirectory(dir=_scratch.name) as folder:
        pacer = Pacer(Path(folder))
        try:
            yield pacer
        finally:
            for process in pacer.processes:
                process.kill()


@contextlib.contextmanager
def sandbox(now=START):
    with workplace() as pacer:
        pacer("init", "--sandbox", "--now", now)
        yield pacer


def member_list(pacer, count, plans=False, tiers=False):
    goals, places = ["lose weight", "build muscle", "stay fit"], ["home", "gym"]
    path = pacer.folder / "members.csv"
    with path.open("w") as file:
        file.write("id,email,timezone" + ",gender,goal,location" * plans + ",tier" * tiers + "\n")
        for n in range(count):
            intake = f",female,{goals[n // 3 % 3]},{places[n % 2]}" * plans
            tier = (",premium" if n % 3 == 2 else ",freemium") * tiers
            file.write(f"{uuid.uuid4()},member{n}@example.com,{ZONES[n % 3]}{intake}{tier}\n")
    return path


@contextlib.contextmanager
def with_history(count):
    """Members who have been through twelve resets, and whose next is at STORM."""
    original = SHELF / f"{count}.db"
    if not original.exists():
        with sandbox("2026-01-10") as pacer:
            timed(pacer, "members", "import", member_list(pacer, count))
            for month in range(1, 13):
                timed(pacer, "tick", "--now", f"{2026 + month // 12}-{month % 12 + 1:02}-01")
            pacer("tick", "--now", "2027-01-31T23:00:00Z")
            pacer.sql("PRAGMA wal_checkpoint(TRUNCATE)")
            shutil.move(f"{pacer.db}.key", f"{original}.key")
            shutil.move(pacer.db, original)
    with workplace() as pacer:
        shutil.copy(original, pacer.db)
        shutil.copy(f"{original}.key", f"{pacer.db}.key")
        os.sync()
        yield pacer
