"""What it costs to have nothing to do."""

import statistics

from measuring import faked_time, idle_share, judge, mebibytes, show, timed
from stores import MILLION, with_history


def main():
    with with_history(200) as few, with_history(MILLION) as many:
        for command in ("status", "tick"):
            pairs = [[timed(pacer, command).seconds for pacer in (few, many)] for _ in range(31)]
            small, large = (1000 * statistics.median(times) for times in zip(*pairs, strict=True))
            show(f"{command}, 200 members", small, "ms")
            show(f"{command}, {MILLION:,} members", large, "ms")
            judge(f"{command}, the one over the other", large / small, "x", below=1.1)
        # On the real clock, with nothing due for as long as this takes.
        many.sql("DELETE FROM pacer_meta WHERE key = 'fake_now'")
        many.env |= faked_time("2027-01-31 23:01:00")
        for number in range(500):
            action = ["Command=true", "SQL=SELECT 1"][number % 2]
            many.add_job(f"job-{number}", f"Schedule={number % 60} {1 + number % 20} * * *", action)
        daemon = many.serve()
        judge("the daemon's share of a core, with 500 jobs", idle_share(daemon), "%", below=0.05)
        judge("its memory", mebibytes(daemon, "VmRSS"), "MiB", below=32)
