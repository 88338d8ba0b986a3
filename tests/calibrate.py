"""Measures how often the verdict says `groups`, on seeded tables whose answer is known.

    python tests/calibrate.py [--runs 5] [--seed 0] [--kinds A,B] [--ways A,B]

Each kind of structureless table is clustered in each way, so many times. Each kind with groups gets ten times
as many runs under k-means, Ward and Auto. Prints Markdown tables, and exits with 1 if a target is missed.
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "py"))

from assess.calibration import GROUPED, STRUCTURELESS, WAYS, verdict_of

MOST_FALSE, LEAST_POWER = 0.05, 0.9


def share(verdicts, field, value):
    return sum(getattr(verdict, field) == value for verdict in verdicts) / len(verdicts)


def print_table(title, verdicts, is_met):
    print(f"\n| {title} | Runs | `groups` | Better clusters exist |\n|---|--:|--:|--:|")
    for name, found in verdicts.items():
        rate = share(found, "structure", "groups")
        mark = "" if is_met(name, rate) else " **missed**"
        print(f"| {name} | {len(found)} | {rate:.1%}{mark} | {share(found, 'reason', 'missed'):.1%} |")
    return all(is_met(name, share(found, "structure", "groups")) for name, found in verdicts.items())


def names(text):
    return text.split(",")


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("--runs", type=int, default=5)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--kinds", type=names, default=[*STRUCTURELESS, *GROUPED])
parser.add_argument("--ways", type=names, default=list(WAYS))
options = parser.parse_args()

by_kind, by_way, grouped = defaultdict(list), defaultdict(list), defaultdict(list)
for kind in options.kinds:
    for way in options.ways:
        if kind in GROUPED and way in ("kmeans", "tree", "Auto"):
            grouped[kind] += [verdict_of(kind, way, run, options.seed) for run in range(10 * options.runs)]
        for run in range(options.runs if kind in STRUCTURELESS else 0):
            if verdict := verdict_of(kind, way, run, options.seed):
                by_kind[kind].append(verdict)
                by_way[way].append(verdict)
                if verdict.structure == "groups":
                    print(f"False groups: {kind}, {way}, run {run}", file=sys.stderr, flush=True)

met = [
    print_table("No groups: kind", by_kind, lambda _, rate: rate <= MOST_FALSE),
    print_table("No groups: clustered by", by_way, lambda _, rate: rate <= MOST_FALSE),
    print_table("With groups", grouped, lambda name, rate: rate >= LEAST_POWER or not name.startswith("two")),
]
sys.exit(not all(met))
