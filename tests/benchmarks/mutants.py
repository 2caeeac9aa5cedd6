#!/usr/bin/env python3
"""How many inputs each strategy needs to kill the examples' mutants. Exits 1 if a target is missed.

Uniform testing draws each delay evenly from up to twice the model's largest bound. The ratio counts
only the mutants that it kills at all, as the rest would make any figure as good as one likes.
"""

import sys
from collections import Counter
from typing import Any

from measure import EXAMPLES, measure, report

# With the longest uniform delay, and a duration that gives each seed a few hundred inputs.
BENCHES = {
    "light": ("40s", "1h"),
    "coffee": ("100s", "8h"),
    "dimmer": ("2s", "5min"),
    "cooling": ("12h", "70d"),
    "shutter": ("4s", "10min"),
}
FIRST_SEEDS = (1, 101, 201)


def fates(example: str, strategy: str, first_seed: int) -> list[dict[str, Any]]:
    seeds = f"{first_seed}..{first_seed + 3}"
    flags = ("--strategy", strategy, "--duration", BENCHES[example][1], "--seeds", seeds)
    run = measure("mutate", EXAMPLES / example, *flags, "--jobs", "all", "--json")
    return [each for each in run.results[0]["results"] if each["fate"] != "broken"]


def main() -> int:
    inputs: Counter[str] = Counter()
    kills: Counter[str] = Counter()
    survivors: Counter[tuple[str, str]] = Counter()
    for example, (longest_delay, _) in BENCHES.items():
        own: Counter[str] = Counter()
        strategies = {"guided": "guided", "edges": "edges", "uniform": f"bounded:{longest_delay}"}
        for seed in FIRST_SEEDS:
            for row in zip(*(fates(example, each, seed) for each in strategies.values())):
                by_strategy = dict(zip(strategies, row))
                kills["all"] += 1
                kills.update(name for name, each in by_strategy.items() if each["fate"] == "killed")
                if by_strategy["uniform"]["fate"] == "killed":
                    own.update({name: each["inputs"] for name, each in by_strategy.items()})
                if row[0]["fate"] != "killed":
                    survivors[row[0]["fate"], row[0]["mutant"].replace(f"{EXAMPLES}/", "")] += 1
        report(f"{example}: inputs", ", ".join(f"{name} {own[name]:,}" for name in strategies))
        inputs += own

    for (fate, mutant), count in sorted(survivors.items()):
        print(f"{fate}, {count} of {len(FIRST_SEEDS)} times: {mutant}")
    report("kills", ", ".join(f"{name} {count}" for name, count in kills.items()))
    ratio = inputs["guided"] / inputs["uniform"]
    report("inputs of edges to those of uniform", f"{inputs['edges'] / inputs['uniform']:.2f}")
    met = report("inputs of guided to those of uniform", f"{ratio:.2f}", ratio <= 1 / 3)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
