"""Rows that have the table's shape, but are not to be clustered with the rest. They come back in exports."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from covey.tables.cells import Cells, has_byte
from covey.tables.layout.skipped import Use, overruled
from covey.tables.programs import REJECTS, find_bookkeeping, heading_words, names_proteins
from covey.tables.table import Origin, Reading

_RANKS = {"d": "domain", "k": "kingdom", "p": "phylum", "c": "class", "o": "order", "f": "family"}
_RANKS |= {"g": "genus", "s": "species"}
_LINEAGE = re.compile(r"(.*)[|;] ?([^|;]+)")


def find_rows_aside(columns: Sequence[Cells], origin: Origin, reading: Reading) -> dict[str, frozenset[int]]:
    """For each reason, its rows. A line that the user called a row stays in."""
    found = _other_ranks(columns[0])
    found["marked as a decoy or a contaminant"] = _rejects(columns, origin.names)
    if origin.lines is None:  # In a file, these lines were skipped.
        rows = np.arange(len(columns[0]))
        found["a program's bookkeeping"] = rows[find_bookkeeping(columns[0], rows)].tolist()
    elif reading.lines:
        uses = overruled(np.full(len(origin.lines), Use.CHOSEN, np.uint8), origin.lines, reading.lines)
        found = {reason: [row for row in own if uses[row] != Use.ROW] for reason, own in found.items()}
    some = {reason: frozenset(rows) for reason, rows in found.items() if 0 < len(rows) < len(columns[0])}
    return {**origin.set_aside, **some}


def _rejects(columns: Sequence[Cells], names: Sequence[str]) -> list[int]:
    words = list(map(heading_words, names))
    marks = [cells for cells, name in zip(columns, words, strict=True) if REJECTS.fullmatch(name)]
    if not marks or not names_proteins(words):
        return []
    return np.flatnonzero(np.any([has_byte(cells, 0, b"+Tt") for cells in marks], axis=0)).tolist()


def _other_ranks(names: Cells) -> dict[str, list[int]]:
    """A taxonomy counts each organism again at every rank, so only the rank with most rows is kept."""
    some = names.sample(20)
    if sum("|" in name or ";" in name for name in some) * 2 < len(some):
        return {}
    lineages = [name.strip() for name in names.texts()]
    known, steps = set(lineages), [_LINEAGE.fullmatch(name) for name in lineages]
    if sum(bool(step and step[1] in known) for step in steps) * 2 < len(steps):
        return {}
    ranks = [
        _RANKS.get(step[2].partition("__")[0]) or f"level {len(re.split('[|;]', name))}" if step else "top"
        for name, step in zip(lineages, steps, strict=True)
    ]
    # Strains come below species, but are seldom what is meant.
    kept = "species" if ranks.count("species") > 2 else Counter(ranks).most_common(1)[0][0]
    return {f"of another rank than {kept}": [row for row, rank in enumerate(ranks) if rank != kept]}
