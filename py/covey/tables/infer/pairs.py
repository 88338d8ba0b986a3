"""Values for pairs of items that are not laid out as a square: a list, or a triangle with no diagonal."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from covey.arrays import Ints
from covey.tables.cells import Cells
from covey.tables.grid import check_cells
from covey.tables.infer.decimal_mark import find_decimal
from covey.tables.infer.matrix import asymmetric, bare_name, pairs_by_diagonal
from covey.tables.infer.numbers import is_number, read_numbers
from covey.tables.infer.spelling import usual_spellings
from covey.tables.table import Located, Origin, Reading, distinct_names, tidy
from covey.wording import counted, flag, quoted
from covey.work import Work

PAIRS_HINT = "choose whether it holds distances or similarities"
_MEASURES = {
    "distances": re.compile(
        r"\bdist(ances?|anz|ancia)?\b|dissimilar|divergence|\b(km|miles|snps?|fst|rmsd)\b"
    ),
    "similarities": re.compile(
        r"\bsimilar|\b(sim|cor|corr|correlation|r|rho|ani|identity|pident|affinity)\b"
    ),
}
_BYPRODUCT = re.compile(r"|[pqn]|[pq] ?(val|value|adj)|fdr|se|sd|(shared|matching) hashes|fragments|sites")
# Tools add a few columns, such as a p-value, to the two names and the value.
_MOST_COLUMNS = 8
# Lists of similarities often leave out the weak pairs. With less than this share, they are a network.
_LEAST_COVERAGE = 0.5


def as_square(
    columns: list[Cells], origin: Origin, reading: Reading
) -> Work[tuple[list[Cells], Origin, Reading]]:
    """The table with a row and a column for each item, if it holds pairs. Otherwise as it came."""
    if reading.pairs != "no" and not origin.set_aside:
        if len(columns) == len(columns[0]) + 1 > 2 and (whole := _with_diagonal(columns, origin)):
            return *whole, reading
        if 3 <= len(columns) <= _MOST_COLUMNS:
            return (yield from _from_list(columns, origin, reading))
    return columns, origin, reading


def _with_diagonal(columns: list[Cells], origin: Origin) -> Located | None:
    """R prints the distances between A, B and C as the rows B and C of the columns A and B."""
    rows, heads = columns[0].texts(), list(origin.names[1:])
    down, across, size = list(map(bare_name, rows)), list(map(bare_name, heads)), len(rows)
    if down == across or not all(across):
        return None
    is_lower = down[:-1] == across[1:]
    if not is_lower and down[1:] != across[:-1]:
        return None
    values = Cells.join([*columns[1:], Cells.of([""])])
    places = np.arange(size * size).reshape(size, size).T
    if any(map(is_number, values[places[np.triu_indices(size, 1)[:: 1 if is_lower else -1]]].texts())):
        return None
    places = np.pad(places, ((1, 0), (0, 1)) if is_lower else ((0, 1), (1, 0)), constant_values=-1)
    return _square([heads[0], *rows] if is_lower else [*rows, heads[-1]], values, places, origin)


def _from_list(
    columns: list[Cells], origin: Origin, reading: Reading
) -> Work[tuple[list[Cells], Origin, Reading]]:
    """Two columns name the items, and another holds their value."""
    unchanged = columns, origin, reading
    start = int(any(origin.names) and not origin.names[0].strip() and len(columns) > 3)  # A saved index.
    words = [re.sub(r"[\W_]+", " ", name).lower() for name in origin.names]
    order = [*range(start + 2, len(columns)), start, start + 1]
    named = (
        (place, pairs) for place in order for pairs, found in _MEASURES.items() if found.search(words[place])
    )
    holds_numbers = (
        each for each in named if each[0] > start + 1 or all(map(is_number, columns[each[0]].sample(20)))
    )
    place, by_name = next(holds_numbers, (start + 2, None))
    one, other, *later = (each for each in range(start, len(columns)) if each != place)
    first, second = columns[one], columns[other]
    # Numbers may be coordinates, and only a name can say that they stand for items.
    if not (pairs := reading.pairs or by_name) and all(map(is_number, first.sample(50))):
        return unchanged
    if set(map(tidy, first.sample(2000))).isdisjoint(map(tidy, second.sample(2000))):
        return unchanged

    items, a, b = _items(first, second)
    size = len(items)
    if size < 3 or "" in items or len(np.unique(a * size + b)) < len(a):
        return unchanged
    possible = size * (size - 1) // 2
    absent = possible - len(np.unique((np.minimum(a, b) * size + np.maximum(a, b))[a != b]))
    if not reading.pairs and absent > (possible * (1 - _LEAST_COVERAGE) if pairs == "similarities" else 0):
        if pairs and absent <= possible * (1 - _LEAST_COVERAGE):
            note = (
                f"This looks like a list of {pairs} between {size:,} items, but it lacks "
                f"{counted(absent, 'pair')}, so its lines were read as rows. Check the names' spelling."
            )
            return columns, origin.noting(note), reading
        return unchanged
    check_cells(size * size)
    mark = origin.decimal or find_decimal([columns[place]]) or "."
    numbers = (yield from read_numbers(columns[place], mark))[0]
    matrix = np.full((size, size), np.nan)
    matrix[a, b] = numbers
    if np.isnan(numbers).mean() > _LEAST_COVERAGE or asymmetric(matrix, is_exact=False).any():
        return unchanged
    if not pairs and ((a == b).any() or not any(origin.names)):
        pairs = pairs_by_diagonal(matrix)
    # Beside other measurements, such as each route's traffic, the lines may well be the things to cluster.
    others = (each for each in later if not _BYPRODUCT.fullmatch(words[each].strip()))
    if not reading.pairs and any(any(map(is_number, columns[each].sample(20))) for each in others):
        pairs = None
    if not pairs:
        note = (
            f"{quoted(origin.names[place])} has a value for each pair of {size:,} items. To cluster those, "
            f"{PAIRS_HINT}{flag('--pairs')}."
        )
        return columns, origin.noting(note), reading

    values = Cells.join([columns[place], Cells.of(["0" if pairs == "similarities" else "", ""])])
    places = np.full((size, size), -2, np.int64)
    np.fill_diagonal(places, -1)
    places[b, a] = np.arange(len(a))
    places[a, b] = np.arange(len(a))
    column = f", with the values of {quoted(origin.names[place])}" if origin.names[place] else ""
    note = f"The {len(a):,} lines were read as pairs of {size:,} items{column}."
    if absent and pairs == "similarities":
        note += f" It leaves out {counted(absent, 'pair')}, which got a similarity of 0."
    square, origin = _square(items, values, places, origin.noting(note))
    return square, origin, replace(reading, pairs=pairs)


def _items(first: Cells, second: Cells) -> tuple[list[str], Ints, Ints]:
    """The items, and each line's two places among them. Two spellings are one item unless they meet."""
    texts = [tidy(text) for pair in zip(first.texts(), second.texts(), strict=True) for text in pair]
    codes: dict[str, int] = {}
    a, b = np.array([codes.setdefault(text, len(codes)) for text in texts], np.int64).reshape(-1, 2).T
    merged: dict[str, int] = {}
    into = np.array([merged.setdefault(name, len(merged)) for name in usual_spellings(codes).values()])
    if ((into[a] == into[b]) & (a != b)).any():
        return list(codes), a, b
    return list(merged), into[a], into[b]


def _square(items: Sequence[str], values: Cells, places: Ints, origin: Origin) -> Located:
    """`places` has the index into `values` of each row's cell in each column."""
    names = [distinct_names([*items, "Name"])[-1], *items]
    columns = [Cells.of(items), *(values[column] for column in places.T)]
    commas = frozenset(range(1, len(names))) if origin.decimal_commas else frozenset[int]()
    return columns, replace(
        origin, names=names, roles={}, lines=None, places=(), decimal_commas=commas, formats={}
    )
