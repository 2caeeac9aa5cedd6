#!/usr/bin/env python3
"""Speed of supervised programs, start-up included. Exits 1 if a target is missed."""

import sys

from measure import EXAMPLES, median_of, report

WAKER = "import time\nfor _ in range(3600): time.sleep(1)"


def main() -> int:
    test = ("test", "--seed", 1, "--duration", "1h")
    met = []
    for what, arguments, target in [
        ("Python that wakes once a second", ("exec", "--", "/usr/bin/python3", "-c", WAKER), 5000),
        ("test of mosquitto, with a Python client", (*test, EXAMPLES / "mqtt"), 1000),
        ("test of the light in C", (*test, EXAMPLES / "light" / "c.toml"), 0),
    ]:
        speed = 3600 / median_of(5, *arguments).wall_s
        met.append(report(what, f"{speed:,.0f} virtual s a wall s", speed >= target))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
