"""What it costs to have nothing to do."""

import statistics

from measuring import idle_share, judge, mebibytes, show, timed
from stores import MILLION, with_history


def main():
    with with_history(200) as few, with_history(MILLION) as many:
        for command in ("status", "tick"):
            pairs = [[timed(pacer, command).seconds for pacer in (few, many)] for _ in range(31)]
            small, large = (1000 * statistics.median(times) for times in zip(*pairs, strict=True))
            show(f"{command}, 200 members", small, "ms")
            show(f"{command}, {MILLION:,} members", large, "ms")
            judge(f"{command}, the one over the other", large / small, "x", below=1.1)
        daemon = many.serve()
        judge("the daemon's share of a core", idle_share(daemon), "%", below=0.2)
        judge("its memory", mebibytes(daemon, "VmRSS"), "MiB", below=32)
