"""Ways to time the binary, and to hold a figure to its target."""

import glob
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "EndToEnd"))
from harness import BINARY  # noqa: E402

missed = []


@dataclass
class Run:
    seconds: float
    mebibytes: float
    output: str

    @property
    def json(self):
        return json.loads(self.output)


def timed(pacer, *words):
    """Runs a command to its end."""
    with tempfile.NamedTemporaryFile("r") as report:
        # A child forked from Python would be charged with Python's memory too.
        command = ["/usr/bin/time", "-f", "%M", "-o", report.name, BINARY, *map(os.fspath, words)]
        began = time.perf_counter()
        output = subprocess.check_output(command, env=pacer.env, text=True)
        return Run(time.perf_counter() - began, int(report.read()) / 1024, output)


def faked_time(start):
    """The environment for a clock that runs on from that time."""
    return {
        "LD_PRELOAD": glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")[0],
        "FAKETIME": f"@{start}",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "TZ": "UTC",
    }


def mebibytes(process, field="VmHWM"):
    status = Path(f"/proc/{getattr(process, 'popen', process).pid}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+)", status)[1]) / 1024


def idle_share(daemon, seconds=30):
    """Of one core, in percent."""

    def processor_seconds():
        threads = Path(f"/proc/{daemon.popen.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    time.sleep(11)
    before = processor_seconds()
    time.sleep(seconds)
    return 100 * (processor_seconds() - before) / seconds


def percentile(values, rank):
    return sorted(values)[min(len(values) - 1, len(values) * rank // 100)]


def timed_write(app):
    """Commits a row as an app would. Returns its wait for the lock in ms, or None if it gave up."""
    began = time.perf_counter()
    try:
        app.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError:
        return None
    waited = time.perf_counter() - began
    app.execute("INSERT INTO chat VALUES ('hello')")
    app.execute("COMMIT")
    return waited * 1000


def beside(app, pacer, *words):
    """Runs a command while the app commits every 10 ms. Returns its run, and the app's waits."""
    answers = []
    with ThreadPoolExecutor() as pool:
        command = pool.submit(timed, pacer, *words)
        while not command.done():
            answers.append(timed_write(app))
            time.sleep(0.01)
    return command.result(), answers


def judge_waits(answers, *, p99, longest=None):
    waits = [wait for wait in answers if wait is not None]
    judge(f"p99 wait of the app's {len(answers):,} writes", percentile(waits, 99), "ms", below=p99)
    if longest:
        judge("its longest wait", max(waits), "ms", below=longest)
    else:
        show("its longest wait", max(waits), "ms")
    judge("its SQLITE_BUSY errors", len(answers) - len(waits), "", below=1)


def show(name, value, unit, note=""):
    figure = f"{value:,.0f}" if value >= 100 or isinstance(value, int) else f"{value:.3g}"
    print(f"  {name:<52}{figure:>10} {unit:<4} {note}".rstrip(), flush=True)


def judge(name, value, unit, *, below=None, at_least=None):
    is_met = value < below if at_least is None else value >= at_least
    target = f"under {below:,g}" if at_least is None else f"at least {at_least:,g}"
    show(name, value, unit, f"{'met' if is_met else 'MISSED'}: {target}")
    if not is_met:
        missed.append(name)
