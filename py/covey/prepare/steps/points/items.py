"""Who had what, as in baskets, ratings and votes: one row a subject, and one column an item."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from covey.arrays import Floats, Ints
from covey.prepare.draft import Draft
from covey.prepare.numerics import tally
from covey.prepare.steps.base import Words
from covey.prepare.steps.points.gathering import COUNT, SHARE, Gather, Groups, derived, ratio
from covey.tables.cells import distinct
from covey.wording import counted, quoted
from covey.work import PREPARING, Progress, Work

# Only the items that most subjects have are kept, so that a catalogue cannot fill the memory.
_MOST_ITEMS, _MOST_CELLS, _FEWEST_KEPT = 1000, 5_000_000, 20
LONGEST_SCALE = 11
"""Ratings run from 0 to 10 at most."""


class Items(Gather):
    subject: str
    across: str
    amount: str = COUNT
    """A column of numbers, or of answers such as yes and no, which then make an item each."""
    items: Sequence[str] = ()
    as_shares: bool = True
    """Otherwise each subject has one value for an item, such as a rating, which is kept as it is."""

    def fit(self, draft: Draft) -> Work[Self]:
        groups, names, codes, amounts = yield from self._lines(draft)
        pairs = distinct(codes * groups.count + groups.places)[0]
        holders = tally(codes[pairs], len(names))
        most = max(_FEWEST_KEPT, min(_MOST_ITEMS, _MOST_CELLS // groups.count))
        commonest = np.lexsort((np.array(names), -holders))[:most]
        if len(names) > most:
            draft.notes.append(
                f"Of {counted(len(names), 'item')}, the {most:,} that most subjects have are compared."
            )
        is_complete = len(pairs) > 0.9 * groups.count * len(names)
        is_rating = len(distinct(amounts)[0]) <= LONGEST_SCALE
        is_value = len(pairs) > 0.99 * len(codes) and (is_complete or is_rating)
        return replace(self, items=[names[place] for place in np.sort(commonest)], as_shares=not is_value)

    def apply(self, draft: Draft) -> Work[None]:
        groups, names, codes, amounts = yield from self._lines(draft)
        places = {item: place for place, item in enumerate(self.items)}
        # The last row takes the items that are not compared.
        rows = np.array([*(places.get(name, len(places)) for name in names), len(places)], np.intp)[codes]
        sums = np.bincount(rows * groups.count + groups.places, amounts, (len(places) + 1) * groups.count)
        totals: Floats = sums.reshape(-1, groups.count).astype(np.float64, copy=False)
        if self.as_shares:
            totals = np.maximum(totals, 0)  # A refund of something that was bought before the log began.
            totals = 100 * np.nan_to_num(ratio(totals, totals.cumsum(axis=0)[-1]))
        keys = [self.subject, self.across, self.amount]
        columns = [groups.label(*draft.columns([self.subject]))]
        for item, values in zip(self.items, totals, strict=False):
            yield Progress(PREPARING, 0)
            columns.append(derived(item + SHARE if self.as_shares else item, values))
        columns.append(derived("Lines", groups.sizes, is_feature=False))
        columns += (replace(column, role="describe") for column in self.carried(groups, keys))
        yield from self.finish(draft, groups, keys, columns)
        has_none = groups.total(rows < len(places)) == 0
        yield from draft.leave_out(has_none[draft.rows], "has none of the items that are compared")

    def _lines(self, draft: Draft) -> Work[tuple[Groups, list[str], Ints, Floats]]:
        """The subjects, the items' names, and each line's item and amount."""
        subject, item = draft.columns([self.subject, self.across])
        yield from subject.find_levels()
        groups, (names, codes) = Groups.by(draft.table, subject), (yield from item.find_levels())
        amounts = np.ones(len(codes))
        for column in draft.columns([self.amount] if self.amount != COUNT else []):
            column.check()
            if column.numbers is not None:
                amounts = np.nan_to_num(column.numbers)
                continue
            answers, given = column.levels()
            firsts, pairs = distinct(np.where((codes < 0) | (given < 0), -1, codes * len(answers) + given))
            names = [f"{names[codes[line]]}: {answers[given[line]]}" for line in firsts.tolist()]
            codes = np.where((codes < 0) | (given < 0), -1, pairs)
        return groups, names, codes[groups.lines], amounts[groups.lines]

    def describe(self, draft: Draft) -> Words:
        amount = "the lines" if self.amount == COUNT else quoted(self.amount)
        what = f"share of {amount}" if self.as_shares else "presence" if self.amount == COUNT else amount
        sentence = (
            f"The lines were gathered into one row for each {quoted(self.subject)}, with its {what} for each "
            f"{quoted(self.across)}, or 0 where it had none."
        )
        return Words([sentence], f"one point for each {quoted(self.subject)}, across {quoted(self.across)}")
