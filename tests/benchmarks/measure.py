"""Runs horolog as a user would, and measures it with all its child processes."""

import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "iut_examples"
HOROLOG = ROOT / "build" / "bin" / "horolog"


@dataclass(frozen=True)
class Measurement:
    code: int
    output: str
    wall_s: float
    cpu_s: float

    @property
    def results(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.output.splitlines()]

    @property
    def events(self) -> int:
        return sum(result["inputs"] + result["outputs"] for result in self.results)


def measure(*arguments: object, expect: tuple[int, ...] = (0,)) -> Measurement:
    with tempfile.TemporaryDirectory() as folder:
        before, start = os.times(), time.perf_counter()
        run = subprocess.run(
            [str(HOROLOG), *map(str, arguments)], cwd=folder, stdout=subprocess.PIPE, text=True
        )
        wall_s, after = time.perf_counter() - start, os.times()
    if run.returncode not in expect:
        raise SystemExit(f"horolog exited with {run.returncode}:\n{run.stdout}")
    cpu_s = sum(after[2:4]) - sum(before[2:4])
    return Measurement(run.returncode, run.stdout, wall_s, cpu_s)


def median_of(count: int, *arguments: object) -> Measurement:
    runs = sorted((measure(*arguments) for _ in range(count)), key=lambda run: run.cpu_s)
    return runs[count // 2]


def peak_mb(*arguments: object) -> float:
    """The sum of the peak resident sizes of horolog and its children, shared pages counted twice.

    It reads /proc, since getrusage() would report the size of the Python that forked them.
    """
    peaks: dict[str, int] = {}
    command = [str(HOROLOG), *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            time.sleep(0.01)
            try:
                children = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()
                for pid in [str(run.pid), *children]:
                    for line in Path(f"/proc/{pid}/status").read_text().splitlines():
                        if line.startswith("VmHWM:"):
                            peaks[pid] = int(line.split()[1])
            except (FileNotFoundError, ProcessLookupError):
                continue
    return sum(peaks.values()) * 1024 / 1e6


def report(what: str, figure: str, met: bool = True) -> bool:
    print(f"{what:<58}{figure}{'' if met else '   BELOW TARGET'}", flush=True)
    return met
