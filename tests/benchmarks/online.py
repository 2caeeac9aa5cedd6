#!/usr/bin/env python3
"""Speed and memory of online testing on the light. Exits 1 if a target is missed."""

import sys
import tempfile
from pathlib import Path

from measure import EXAMPLES, median_of, peak_mb, report

LIGHT = EXAMPLES / "light"
TEST = ("test", LIGHT, "--seed", 1, "--json")


def main() -> int:
    met = []
    for kind, iut in [("C++", ()), ("model", ("--iut-model", LIGHT / "model.xml"))]:
        run = median_of(3, *TEST, *iut, "--duration", "100d")
        speed = run.events / run.cpu_s
        figure = f"{speed:,.0f} events a CPU second"
        met.append(report(f"test, {kind} IUT, {run.events:,} events", figure, speed >= 300_000))

    short, long = (peak_mb(*TEST, "--duration", days) for days in ("20d", "400d"))
    figure = f"{short:.1f} MB and {long:.1f} MB"
    met.append(report("peak memory, 20 and 400 days", figure, long < min(50, short + 1)))

    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder) / "trace.jsonl"
        median_of(1, *TEST, "--duration", "60d", "--trace", trace)
        run = median_of(3, "check", LIGHT, trace, "--json")
    report(f"check, {run.events:,} events", f"{run.events / run.cpu_s:,.0f} events a CPU second")

    run = median_of(3, "test", LIGHT, "--seeds", "1..1000", "--duration", "60s", "--json")
    report("1,000 runs of one virtual minute", f"{1000 / run.cpu_s:,.0f} runs a CPU second")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
