"""Measures how often the verdict is right on tables whose answer is known. All of it is seeded.

    python tests/calibrate.py [--runs 400] [--seed 0] [--only KIND,KIND]

Prints a Markdown table, and exits with 1 if any target is missed. The further kinds, and the one that
tries every other setting, get a quarter of the runs.
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "py"))

from assess.calibration import FURTHER, HEADER, KINDS, calibrate

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("--runs", type=int, default=400)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--only", type=lambda text: text.split(","), default=list(KINDS))
options = parser.parse_args()
if unknown := [kind for kind in options.only if kind not in KINDS]:
    parser.error(f"no kind is called {unknown[0]!r}. There are: {', '.join(KINDS)}")

print(HEADER)
missed = False
for kind in options.only:
    fewer = kind in FURTHER or kind == "one column of 10"
    line, met = calibrate(kind, max(1, options.runs // 4) if fewer else options.runs, options.seed)
    print(line, flush=True)
    missed |= not met
sys.exit(missed)
