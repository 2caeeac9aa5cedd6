#!/usr/bin/env python3
"""Verdicts on the wall clock while every core is busy, and lateness while none is.

Exits 1 if a target is missed. It takes about three minutes.
"""

import os
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from measure import EXAMPLES, measure, report

TEST = ("test", EXAMPLES / "light" / "python.toml", "--json", "--clock", "wall", "--unit", "100ms")
LIGHT = (*TEST, "--iut-set", "unit_ms=100")


@contextmanager
def every_core_busy() -> Iterator[None]:
    spin = [sys.executable, "-c", "while True: pass"]
    spinners = [subprocess.Popen(spin) for _ in os.sched_getaffinity(0)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def verdicts(*flags: object) -> tuple[Counter[str], str]:
    results = measure(*LIGHT, *flags, expect=(0, 1, 3)).results
    counts = Counter(result["verdict"] for result in results)
    return counts, ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())


def main() -> int:
    idle = measure(*LIGHT, "--seed", 1, "--duration", "10s").results[0]
    median, p99, worst = (idle[f"lateness_{key}_ns"] / 1000 for key in ("median", "p99", "worst"))
    figure = f"{median:.0f} us, {p99:.0f} us, {worst:.0f} us"
    met = [report("idle: median, 99th percentile and worst lateness", figure, median < 100)]

    settings = ("--duration", "5s", "--jobs", 2)
    with every_core_busy():
        counts, figure = verdicts(*settings, "--seeds", "1..50")
        met.append(report("busy: the correct light", figure, counts["fail"] == 0))
        counts, figure = verdicts(*settings, "--seeds", "1..20", "--iut-set", "fault=off-by-one")
        met.append(report("busy: a bound that is off by 100 ms", figure, counts["fail"] > 0))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
