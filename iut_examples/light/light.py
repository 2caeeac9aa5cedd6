"""The lamp as an ordinary program: a line `touch` on stdin is answered by a level on stdout."""

import os
import sys
import time

FAULT = os.environ.get("fault", "none")
UNIT_NS = int(os.environ.get("unit_ms", "1000")) * 1_000_000
QUICK_TOUCH_NS = (5 if FAULT == "off-by-one" else 4) * UNIT_NS
IDLE_NS = 20 * UNIT_NS


class Light:
    def __init__(self) -> None:
        self.level = "off"
        self.last_touch_ns = time.monotonic_ns()

    def touch(self) -> str:
        now_ns = time.monotonic_ns()
        gap_ns, self.last_touch_ns = now_ns - self.last_touch_ns, now_ns
        quick = gap_ns < QUICK_TOUCH_NS
        if self.level == "off":
            self.level = "bright" if gap_ns >= IDLE_NS and FAULT != "never-idle" else "dim"
        elif self.level == "dim":
            self.level = "bright" if quick else "off"
        else:
            self.level = "off" if quick else "dim"
        if self.level == "bright" and FAULT == "late":
            time.sleep(UNIT_NS / 1e9)
        return self.level


def main() -> None:
    light = Light()
    for line in sys.stdin:
        if line.strip() == "touch":
            print(light.touch(), flush=True)


if __name__ == "__main__":
    main()
