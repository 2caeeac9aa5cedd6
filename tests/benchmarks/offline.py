#!/usr/bin/env python3
"""Time and memory of verify on four protocols, and of generate. Exits 1 if a count is wrong."""

import sys
import tempfile
from pathlib import Path

from measure import EXAMPLES, ROOT, median_of, peak_mb, report

MODELS = ROOT / "tests" / "engine" / "models"
PROTOCOLS = [
    ("fischer", 10, 260_998),
    ("csmacd", 10, 86_028),
    ("fddi", 12, 96),
    ("train_gate", 5, 215_375),
]


def main() -> int:
    right = []
    for name, size, states in PROTOCOLS:
        count = ("verify", MODELS / f"{name}.xml", "--set", f"N={size}", "--count", "--json")
        run = median_of(3, *count)
        result = run.results[0]
        figure = (
            f"{run.cpu_s:.2f} CPU s, {peak_mb(*count):.0f} MB, "
            f"{result['zones']:,} zones, {result['steps']:,} steps"
        )
        is_right = result["discrete_states"] == states
        right.append(report(f"verify --count, {name} {size}", figure, is_right))
    with tempfile.TemporaryDirectory() as folder:
        for example in ("light", "cooling", "audio_bus"):
            suite = Path(folder) / "suite.jsonl"
            cover = ("generate", EXAMPLES / example, "--cover", "edges", "-o", suite, "--json")
            run = median_of(3, *cover)
            result = run.results[0]
            quality = "optimal" if result["optimal"] else "past its budget"
            figure = f"{run.cpu_s:.2f} CPU s, {quality}"
            is_whole = result["covered"] == result["total"]
            right.append(report(f"generate --cover edges, {example}", figure, is_whole))
    return 0 if all(right) else 1


if __name__ == "__main__":
    sys.exit(main())
