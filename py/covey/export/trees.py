"""A tree as Newick text, and as SciPy's linkage matrix."""

import re
from collections.abc import Sequence

import numpy as np

from covey.algorithms.hierarchy.walk import children_of, parents_of
from covey.arrays import Floats
from covey.work import Progress, Work

STAGE = "Writing the tree"
_BLOCK = 5_000
# R's ape keeps the quotes as part of a name, so only what would break the syntax is quoted.
_BARE = re.compile(r"[\w.|/+#@%&*-]+")


def newick(linkage: Floats, names: Sequence[str]) -> Work[bytes]:
    """A branch is half its difference in height, so the path between two leaves is their merge's height."""
    count, children = len(names), children_of(linkage)
    heights = np.concatenate([np.zeros(count), linkage[:, 2]])
    lengths = ((heights[parents_of(linkage)] - heights) / 2).tolist()
    firsts, seconds = children[:, 0].tolist(), children[:, 1].tolist()
    parts: list[str] = []
    pending: list[int | str] = [";\n", len(heights) - 1]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            parts.append(node)
        elif node < count:
            parts.append(f"{_label(names[node])}:{lengths[node]!r}")
        else:
            closing = f"):{lengths[node]!r}" if parts else ")"
            parts.append("(")
            pending += closing, seconds[node - count], ",", firsts[node - count]
        if len(parts) % _BLOCK == 0:
            yield Progress(STAGE, len(parts) / (4 * count))
    return "".join(parts).encode()


def _label(name: str) -> str:
    if _BARE.fullmatch(name):
        return name
    # Newick has no way to spell a line break.
    return "'" + " ".join(name.splitlines()).replace("'", "''") + "'"


def linkage_csv(linkage: Floats) -> Work[bytes]:
    lines = ["first,second,height,size\n"]
    for start in range(0, len(linkage), _BLOCK):
        merges = linkage[start : start + _BLOCK].tolist()
        lines += (
            f"{first:.0f},{second:.0f},{height!r},{size:.0f}\n" for first, second, height, size in merges
        )
        yield Progress(STAGE, start / len(linkage))
    return "".join(lines).encode()
