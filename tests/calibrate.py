"""Measures how often the verdict is right on tables whose answer is known. All of it is seeded.

    python tests/calibrate.py [--runs 400] [--seed 0] [--only KIND,KIND]

Prints a Markdown table, and exits with 1 if any target is missed.
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "py"))

from assess.calibration import HEADER, KINDS, calibrate

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("--runs", type=int, default=400)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--only", type=lambda text: text.split(","), default=list(KINDS))
options = parser.parse_args()

print(HEADER)
missed = False
for kind in options.only:
    outcome = calibrate(kind, options.runs, options.seed)
    print(outcome, flush=True)
    missed |= not outcome.passed
sys.exit(missed)
