"""The cost for each member, with ten times the members."""

import subprocess
import time

from measuring import judge, show, timed
from stores import MILLION, STORM, member_list, sandbox, with_history


def run_job(pacer, job, now, at_least):
    run = timed(pacer, "run", job, "--now", now, "--json")
    assert run.json["jobs"][0]["items"] >= at_least
    return run.seconds


def seconds_for(count):
    seconds = {}
    with sandbox() as pacer:
        members = member_list(pacer, count, plans=True)
        seconds["import"] = timed(pacer, "members", "import", members).seconds
        ratio = seconds["import"] / shell_load(pacer, members)
        judge(f"import of {count:,}, times the sqlite3 shell's", ratio, "x", below=6)
        timed(pacer, "run", "plan-generation")
        seconds["plan refresh"] = run_job(pacer, "plan-refresh", "2027-01-24T00:00:00Z", count)
    with with_history(count) as pacer:
        seconds["quota reset"] = run_job(pacer, "quota-reset", STORM, count)
        # The oldest month's events, one for each member, have had their thirteen months.
        seconds["retention"] = run_job(pacer, "retention", "2027-03-20T00:00:00Z", count)
    return seconds


def shell_load(pacer, path):
    """How long the sqlite3 shell takes to load the list into a table with two unique indexes."""
    script = f"""PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
CREATE TABLE members (id TEXT UNIQUE, email TEXT UNIQUE, timezone, gender, goal, location);
.import --csv --skip 1 {path} members
"""
    began = time.perf_counter()
    command = ["sqlite3", "-bail", pacer.folder / "shell.db"]
    subprocess.run(command, input=script, text=True, check=True, capture_output=True)
    return time.perf_counter() - began


def main():
    small, large = seconds_for(MILLION // 10), seconds_for(MILLION)
    for work in small:
        show(f"{work}, {MILLION // 10:,} members", MILLION // 10 / small[work], "/s")
        show(f"{work}, {MILLION:,} members", MILLION / large[work], "/s")
        judge(f"{work}, growth in cost", large[work] / small[work] / 10, "x", below=1.3)
