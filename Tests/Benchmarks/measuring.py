"""What the benchmarks share: a store to work on, and a way to time the binary."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "EndToEnd"))
from harness import BINARY, START, Pacer  # noqa: E402

ZONES = ["Asia/Riyadh", "Africa/Cairo", "Europe/Istanbul"]


@contextlib.contextmanager
def sandbox():
    with tempfile.TemporaryDirectory(prefix="pacer-bench-") as folder:
        pacer = Pacer(Path(folder))
        pacer("init", "--sandbox", "--now", START)
        try:
            yield pacer
        finally:
            for process in pacer.processes:
                process.kill()


def member_list(pacer, count):
    path = pacer.folder / "members.csv"
    with path.open("w") as file:
        file.write("id,email,timezone\n")
        for n in range(count):
            file.write(f"{uuid.uuid4()},member{n}@example.com,{ZONES[n % len(ZONES)]}\n")
    return path


def timed(pacer, *words):
    """Runs a command to its end. Returns its seconds and its peak memory in MiB."""
    with tempfile.NamedTemporaryFile("r") as report:
        # A child forked from Python would be charged with Python's memory too.
        command = ["/usr/bin/time", "-f", "%M", "-o", report.name, BINARY, *map(os.fspath, words)]
        began = time.perf_counter()
        subprocess.run(command, env=pacer.env, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - began, int(report.read()) / 1024
