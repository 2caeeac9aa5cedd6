#!/usr/bin/env python3
"""Runs a second with one job and with two. Exits 1 if a target is missed."""

import sys

from measure import EXAMPLES, measure, report

CAMPAIGNS = [("light", "1min", 2000), ("dimmer", "10min", 300), ("light/c.toml", "1h", 60)]


def main() -> int:
    met = []
    for bench, duration, runs in CAMPAIGNS:
        test = ("test", EXAMPLES / bench, "--seeds", f"1..{runs}", "--duration", duration)
        one, two = (
            runs / min(measure(*test, "--jobs", jobs).wall_s for _ in range(3)) for jobs in (1, 2)
        )
        figure = f"{one:,.0f} and {two:,.0f} runs a second: {two / one:.2f} times"
        met.append(report(f"{bench}, runs of {duration}", figure, two >= 1.8 * one))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
