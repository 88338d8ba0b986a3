"""What each column is for. A number stays a feature unless `role_rules` has a reason against it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from covey.tables.cells import columns_a_report
from covey.tables.families import OUTSIDE, find_family
from covey.tables.infer import headings
from covey.tables.infer import role_rules as rules
from covey.tables.infer.notation import PLAIN
from covey.tables.infer.numbers import STAGE
from covey.tables.infer.plain import Summary
from covey.tables.table import Column, Origin, Role
from covey.work import Progress, Work

PADDED = "looks like a code, with leading zeros or over 15 digits"
CATEGORIES = "holds categories, which describe the clusters"
CATEGORICAL = (CATEGORIES, PADDED)
FREE_TEXT = "holds free text"
_TWIN = "repeats an ID"
_TEXT_REASONS = {"category": CATEGORIES, "date": "holds dates or times of day", "text": "holds text"}
_PICTURE = re.compile(
    r"data:image/.*|.*\.(png|jpe?g|gif|webp|svg|avif|bmp)([?#].*)?", re.IGNORECASE | re.DOTALL
)
# The share of a column's values that must differ for it to name the rows: at best, and at all.
_DISTINCT, _REPEATED = 0.8, 0.5
# A lineage or a DNA sequence names the rows only if nothing shorter does.
_LONG_NAME = 100
# More columns than this whose numbers never repeat are rankings.
_MOST_SERIALS = 3


def find_roles(
    columns: Sequence[Column], summaries: Mapping[int, Summary], origin: Origin
) -> Work[list[Column]]:
    """The columns with their roles, and why each that is no feature was set aside.

    `summaries` are those that are already known. The roles that the file settled stand.
    """
    table, fixed = rules.RoleRules(columns, origin.names), origin.roles
    words, placed, step = table.words, [], columns_a_report(columns[0].cells)
    for place, column in enumerate(columns):
        if column.numbers is None or not place % step:
            yield Progress(STAGE, place / len(columns))
        if place in fixed:
            role, reason = fixed[place], None
        elif column.numbers is None:
            role, reason = _text_role(column, words[place], table)
            if reason == FREE_TEXT:  # However many of its cells say "Great!", it is no category.
                column = replace(column, kind="text")
        else:
            reason = next(table.reasons(place, summaries.get(place)), None)
            role = rules.role_for(reason)
        placed.append(column if role == "feature" else replace(column, role=role, aside=reason))

    free = [place for place in range(len(placed)) if place not in fixed]
    serials = [place for place in free if placed[place].aside == rules.SERIAL]
    for place in serials if len(serials) > _MOST_SERIALS else ():
        placed[place] = columns[place]
    for place in _twins_of_ids(placed, free):
        placed[place] = replace(placed[place], role="ignore", aside=_TWIN)
    yield Progress(STAGE, 1)
    numbers = {p: c.numbers for p in free if (c := placed[p]).role == "feature" and c.numbers is not None}
    if family := find_family(numbers, words):
        for place in set(free) - family:
            if placed[place].role == "feature" or placed[place].aside in CATEGORICAL:
                placed[place] = replace(placed[place], role="describe", aside=OUTSIDE)
    if not any(column.role == "feature" for column in placed):
        for place in _last_resort(placed, words, free):
            placed[place] = columns[place]
    if not any(column.role == "label" for column in placed):
        preferred = table.program.label if table.program else None
        ranks = [(_label_rank(placed[p], words[p], p, preferred), p) for p in free]
        if ranked := [(rank, place) for rank, place in ranks if rank is not None]:
            label = placed[place := min(ranked)[1]]
            reason = (
                None if label.aside in (*_TEXT_REASONS.values(), rules.BOOKKEEPING, OUTSIDE) else label.aside
            )
            placed[place] = replace(label, role="label", aside=reason)
    return _with_declared_categories(placed, origin.categories)


def _with_declared_categories(columns: list[Column], orders: Mapping[int, tuple[str, ...]]) -> list[Column]:
    """The numbers of a categorical column are only codes."""
    has_others = any(column.role == "feature" and place not in orders for place, column in enumerate(columns))
    for place, order in orders.items():
        column = columns[place]
        if column.numbers is not None and column.role == "feature":
            role: Role = "describe" if has_others else "feature"
            column = replace(column, kind="category", role=role, numbers=None, notation=PLAIN)
        columns[place] = replace(column, order=order)
    return columns


def _text_role(column: Column, name: str, table: rules.RoleRules) -> tuple[Role, str | None]:
    texts = [text.strip() for text in column.cells[column.cells.lengths > 4].sample(20)]
    hinted = headings.PICTURE_NAME.fullmatch(name)
    pictures = sum(bool(_PICTURE.fullmatch(t) or (hinted and re.match("https?://", t))) for t in texts)
    if pictures and pictures >= 0.8 * len(texts):
        return "picture", None
    if table.is_bookkeeping(name):
        return "ignore", rules.BOOKKEEPING
    if name in table.added:
        return "ignore", rules.RESULT
    if column.is_free_text:
        return "ignore", FREE_TEXT
    is_postcode = headings.POSTCODE.fullmatch(name)
    is_category = column.kind == "category" and not (is_postcode or headings.ID.fullmatch(name))
    if column.kind != "date" and all(text.strip().isdigit() for text in column.cells.sample(10)):
        reason = rules.POSTCODE if is_postcode else PADDED
    elif not column.cells.lengths.any():
        reason = "is empty"
    else:
        reason = _TEXT_REASONS["text" if column.kind == "category" and not is_category else column.kind]
    return "describe" if is_category else "ignore", reason


def _twins_of_ids(columns: Sequence[Column], free: list[int]) -> list[int]:
    reasons = (rules.ID, rules.COUNTER, rules.SERIAL)
    ids = [column.numbers for column in columns if column.aside in reasons and column.numbers is not None]
    return [
        place
        for place in free
        if columns[place].role == "feature" and (numbers := columns[place].numbers) is not None
        if any(own[-1] == numbers[-1] and np.array_equal(own, numbers, equal_nan=True) for own in ids[:10])
    ]


def _last_resort(columns: Sequence[Column], words: list[str], free: list[int]) -> list[int]:
    """The features of a table that has no measurements."""
    categories = [
        place
        for place in free
        if columns[place].kind == "category"
        and columns[place].role == "describe"
        and columns[place].missing * 2 <= len(columns[place].cells)
    ]
    numbers = {p: columns[p].aside for p in free if columns[p].numbers is not None}
    return (
        [place for place, reason in numbers.items() if reason == rules.ESTIMATE]
        or [place for place in categories if not headings.CLASS.fullmatch(words[place])]
        or [place for place, reason in numbers.items() if reason in (rules.CLASS, rules.DATE)]
        or [place for place, reason in numbers.items() if reason not in (rules.SPARSE, rules.RESULT)]
        or categories
    )


def _label_rank(column: Column, name: str, place: int, preferred: str | None) -> float | None:
    """How well the column would name the rows, from 0 for best; None for not at all.

    Names beat other texts and IDs, which beat dates, names that repeat, and lastly counters.
    """
    unfit = (rules.CLASS, rules.SPARSE, rules.POSTCODE, rules.POSITION, rules.RESULT, rules.ESTIMATE)
    if column.role in ("feature", "picture") or column.aside in (*unfit, FREE_TEXT, rules.RESTARTS):
        return None
    if column.aside == OUTSIDE and column.numbers is not None:
        return None
    texts = [text.strip() for text in column.cells.sample(500)]
    distinct = len(set(texts) - {""}) / len(texts)
    if distinct < _DISTINCT:
        is_name = headings.REPEATING_NAME.fullmatch(name) and distinct > _REPEATED / 2
        is_leading = (not place or headings.NAME.fullmatch(name)) and distinct > _REPEATED
        is_text = column.numbers is None and column.kind != "date"
        return 4.5 if is_text and (is_name or is_leading) else None
    if preferred and re.fullmatch(preferred, name):
        return 0
    if column.aside == rules.BOOKKEEPING or np.median([len(text) for text in texts]) > _LONG_NAME:
        return None if column.numbers is not None else 4.8
    if column.kind == "date" or column.aside == rules.DATE:
        return 4
    if column.numbers is not None:
        return 5 if column.aside == rules.COUNTER else 3 if (np.diff(column.numbers) == 1).all() else 2
    is_id = bool(headings.ID.fullmatch(name))
    rank = 1 if not place or headings.NAME.fullmatch(name) else 2 if place < 3 or is_id else 3.5
    return rank + 0.4 if is_id or column.aside == PADDED else rank
