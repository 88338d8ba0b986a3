"""Measures Auto, told nothing, on tables whose classes are known.

    python tests/labelled.py FOLDER [--steady] [FAMILY...]

FOLDER has a folder of CSV files for each family. The classes are in a column `truth`. Or they are in
`truth1`, `truth2` and so on, as in Gagolewski's suite: there 0 is noise, and the best match counts.
Prints each table's adjusted Rand index, and a Markdown table of the means.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

sys.path.insert(0, str(Path(__file__).parents[1] / "py"))

import covey

KEPT = 0.9


def clustered(frame, path, **choices):
    frame.to_csv(path, index=False)
    return covey.cluster(path, **choices)


def clusters(result):
    """Rows in no cluster count as one more."""
    return np.array([cluster or 0 for cluster in result.clusters])


def score(result, truths):
    scored = {name: (truths[name] != "0") | (name == "truth") for name in truths}
    return max(
        adjusted_rand_score(truths[name][rows], clusters(result)[rows]) for name, rows in scored.items()
    )


def measure(source, path, steady):
    frame = pd.read_csv(source, dtype=str, keep_default_na=False)
    # At either end of a file, a row of blanks is read as an empty line.
    frame = frame[frame.filter(regex=r"^(?!truth\d*$)").ne("").any(axis=1)].reset_index(drop=True)
    truths = frame.filter(regex=r"^truth\d*$")
    frame = frame.drop(columns=truths.columns)
    result = clustered(frame, path)
    changes = [each.change for each in result.auto.runners_up] if result.auto else []
    others = [covey.analyse(path, result.asked.changed(change)) for change in changes]
    scores = [score(each, truths) for each in (result, *others)]
    line = {"Auto": scores[0], "Best on offer": max(scores)}
    variations = {
        "Kept: other order": (frame.sample(frac=1, random_state=1), {}),
        "Kept: other seed": (frame, {"seed": 1}),
        "Kept: 1% fewer rows": (frame.drop(frame.index[::100]), {}),
    }
    for name, (other, choices) in variations.items() if steady else ():
        again = clusters(clustered(other, path, **choices))
        line[name] = adjusted_rand_score(clusters(result)[other.index], again) >= KEPT
    return line


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("folder", type=Path)
parser.add_argument("families", nargs="*")
parser.add_argument(
    "--steady", action="store_true", help="Also the share of answers that survive each change."
)
options = parser.parse_intermixed_args()

lines = {}
with tempfile.TemporaryDirectory() as scratch:
    for source in sorted(options.folder.glob("*/*.csv*")):
        if source.parent.name in (options.families or [source.parent.name]):
            line = measure(source, Path(scratch, "table.csv"), options.steady)
            lines[source.parent.name, source.name] = line
            print(source.parent.name, source.name, *(f"{value:.2f}" for value in line.values()), flush=True)
if not lines:
    sys.exit(f"No tables were found in the folders of {options.folder}.")
means = pd.DataFrame(lines).T.astype(float).groupby(level=0).mean()
means.loc["Mean"] = means.mean()
print("\n| | " + " | ".join(means.columns) + " |\n|---|" + "--:|" * len(means.columns))
for family, row in means.iterrows():
    print(f"| {family} | " + " | ".join(f"{value:.3f}" for value in row) + " |")
