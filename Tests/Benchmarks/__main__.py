"""Runs the benchmarks that are named, or all of them. Fails if a target is missed."""

import importlib
import sys

from measuring import missed

ALL = [
    *"tasks resets deadlines meters scaling timers jobs rules following idle".split(),
    *"delivery api simulate privacy sizing".split(),
]

for name in sys.argv[1:] or ALL:
    if name not in ALL:
        raise SystemExit(f"There is no benchmark {name!r}. Choose from: {', '.join(ALL)}.")
    benchmark = importlib.import_module(name)
    print(f"{name}: {benchmark.__doc__}", flush=True)
    benchmark.main()
if missed:
    raise SystemExit("Missed: " + "; ".join(missed))
