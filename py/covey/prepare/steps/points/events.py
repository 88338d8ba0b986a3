"""A log of who did something, when, and for how much, rolled up into one row a subject."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace
from typing import Self

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError
from covey.prepare.draft import Draft
from covey.prepare.steps.base import Words
from covey.prepare.steps.encoders.text import is_text
from covey.prepare.steps.points.clock import clock_of, is_date
from covey.prepare.steps.points.gathering import (
    SHARE,
    Gather,
    Groups,
    derived,
    is_whole,
    ratio,
    repeats,
    size_of,
)
from covey.tables.cells import Cells, distinct
from covey.tables.dates import as_date
from covey.tables.programs import heading_words
from covey.tables.table import Column, Table
from covey.wording import counted, quoted, quoted_list, were
from covey.work import PREPARING, Progress, Work

_SHOP = re.compile(r"order|invoice|purchase|basket|receipt|customer|client|kunde|household|price|sales")
_FACTORS = ("quantity|qty|units|menge|anzahl", "(unit |item )?price|(einzel)?preis")
TRAITS = {
    "Orders": ("frequent", "rare"),
    "Events": ("frequent", "rare"),
    "Days since last": ("lapsed", "recent"),
    "Days from first to last": ("long-standing", "brief"),
}
"""What to call the subjects that are high in each, and those that are low."""
_MOST_SHARES, _FEWEST_FOR_SHARES = 12, 3
# Below this, nine tenths of which level an event gets has nothing to do with its subject.
_LEAST_KAPPA = 0.1
# Where more lines than this are negative, the column is a gain or a loss rather than a sale or its refund.
_MOST_REFUNDS = 0.15


class Events(Gather):
    subject: str
    time: Sequence[str] = ()
    invoice: str | None = None
    """The column that tells which lines are one event."""
    amounts: Sequence[str] = ()
    """The main one first. The others' totals mostly repeat its total, so they only describe."""
    product: Sequence[str] = ()
    """A quantity and a price, which together make what was spent."""
    refunds: str | None = None
    """The amount whose negative lines are refunds. They count towards totals, but are no events."""
    shares: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The levels of each category that changes within a subject."""
    habits: Sequence[str] = ()
    """The categories in which subjects plainly differ. The others' shares are luck, and only describe."""
    texts: Sequence[str] = ()
    """A subject's texts are read as one."""
    counted_as: str = "Events"
    period: Sequence[float] = ()
    """The first and the last time in the log."""

    def fit(self, draft: Draft) -> Work[Self]:
        table, (subject,), clock = draft.table, draft.columns([self.subject]), self._clock(draft)
        yield from subject.find_levels()
        groups, skipped = Groups.by(table, subject), {self.subject, *self.time, *self.kept}
        others = [c for c in table.columns if c.name not in skipped and c.kind != "date"]
        varying = [c for c in others if (c.role == "feature" or repeats(c)) and not groups.fixes(c)]
        amounts = _amounts([c for c in varying if c.role == "feature" and c.numbers is not None], clock)
        factors = [[c.name for c in amounts if re.fullmatch(f, heading_words(c.name))] for f in _FACTORS]
        product = [names[0] for names in factors] if all(factors) else []
        is_shop = any(_SHOP.search(column.name.lower()) for column in table.columns)
        signed = (draft.columns(product[:1]) or amounts[:1]) if is_shop else []
        categories = [c for c in varying if c.kind == "category" and size_of(c) <= _MOST_SHARES]
        invoice = next((c for c in varying if self.time and _is_invoice(c, subject, clock, table)), None)
        return replace(
            self,
            invoice=invoice.name if invoice else None,
            amounts=[column.name for column in amounts],
            product=product,
            refunds=next((c.name for c in signed if 0 < _negative(c) < _MOST_REFUNDS), None),
            shares={c.name: c.levels()[0] for c in categories if c.role != "ignore"},
            habits=[c.name for c in categories if c.role == "feature" or _is_habit(c, groups, invoice)],
            texts=[column.name for column in varying if column.role == "feature" and is_text(column)],
            counted_as="Orders" if is_shop else "Events",
            period=[float(np.nanmin(clock)), float(np.nanmax(clock))] if self.time else (),
        )

    def apply(self, draft: Draft) -> Work[None]:
        used = [self.subject, *self.time, *self.amounts, *self.shares, *self.texts]
        lines = replace(draft.table, columns=draft.columns({*used, self.invoice or self.subject}))
        (subject,) = draft.columns([self.subject])
        yield from subject.find_levels()
        groups, columns = Groups.by(draft.table, subject), []
        log = self._with_history(Groups(lines, groups.owners, groups.count), self._clock(draft), draft)
        for column in self._summaries(*log, draft.notes):
            yield Progress(PREPARING, 0)
            columns.append(column)
        columns = [groups.label(subject), *columns, *self.carried(groups, used)]
        yield from self.finish(draft, groups, used, columns)

    def _clock(self, draft: Draft) -> Floats:
        clock = clock_of(draft.columns(self.time)) if self.time else np.zeros(draft.table.row_count)
        if np.isnan(clock).all():
            raise CoveyError(f"{quoted(self.time[0])} holds no readable times. Write them like 2024-03-31.")
        return clock

    def _with_history(self, new: Groups, clock: Floats, draft: Draft) -> tuple[Groups, Floats, float]:
        """The lines, their times and the present.

        A log that follows the old one is too short to compare, so each subject's earlier lines join it.
        """
        (start, end), latest = self.period or (0, 0), float(np.nanmax(clock))
        if draft.earlier is None or np.nanmin(clock) < end - 1 or latest <= end:
            return new, clock, max(end, latest) if latest > start else latest
        old = draft.earlier.named
        places = {name: at for at, name in enumerate(draft.columns([self.subject])[0].levels()[0])}
        (levels, codes), before = old[self.subject].levels(), clock_of([old[name] for name in self.time])
        owners = np.array([*(places.get(level, -1) for level in levels), -1], np.int64)[codes]
        # The period moves on, and keeps its length.
        owners[before < start + latest - end] = owners[sorted(draft.earlier.left_out)] = -1
        known = counted(len(np.unique(owners[owners >= 0])), "subject")
        draft.notes.append(f"This log follows the first, so the earlier lines of {known} count too.")
        joined = replace(
            new.table, columns=[_joined(column, old[column.name]) for column in new.table.columns]
        )
        return Groups(joined, np.append(new.owners, owners), new.count), np.append(clock, before), latest

    def _summaries(self, groups: Groups, clock: Floats, now: float, notes: list[str]) -> Iterator[Column]:
        columns = groups.table.named
        amounts = {name: np.asarray(columns[name].numbers)[groups.lines] for name in self.amounts}
        is_refund = amounts[self.refunds] < 0 if self.refunds else np.zeros(len(groups.lines), bool)
        is_event = ~is_refund
        if self.invoice:
            invoices = columns[self.invoice].levels()[1][groups.lines]
            keys = np.where(is_refund, -1, invoices * groups.count + groups.places)
            is_event &= (invoices < 0) | (np.bincount(distinct(keys)[0], minlength=len(keys)) > 0)
            notes.append(f"Lines that share their {quoted(self.invoice)} are counted once.")
        # To name some of the log's columns, but not who or when, is to want just what those hold.
        is_timed = columns.keys().isdisjoint(self.asked) or not {self.subject, *self.time}.isdisjoint(
            self.asked
        )
        count = groups.sizes if is_event.all() else groups.total(is_event)
        yield derived(self.counted_as, count, is_timed)
        if self.time:
            (first, last), unit = groups.extent(clock[groups.lines]), "Time"
            if is_date(columns[self.time[0]]):
                unit = "Days"
                if self.period[1] - self.period[0] > 30:  # Over less, the hours matter.
                    first, last, now = np.floor(first), np.floor(last), np.floor(now)
                notes.append(f"“Days since last” are counted up to {as_date(now)}.")
            yield derived(f"{unit} since last", now - last, is_timed)
            yield derived(f"{unit} from first to last", last - first, is_timed)
        if self.product:
            amounts = {"spend": amounts[self.product[0]] * amounts.pop(self.product[1]), **amounts}
        for place, (name, values) in enumerate(amounts.items()):
            blank = np.isnan(values)
            known = groups.total(is_event & ~blank) if blank.any() and not self.invoice else count
            total = groups.total(np.where(blank, 0, values))
            if self.refunds and name in (self.refunds, "spend"):
                # The purchase may have come before the log began.
                total, known = np.maximum(total, 0), np.maximum(known, 1)
            yield derived(f"Total {name}", total, is_feature=place == 0)
            yield derived(f"Mean {name}", ratio(total, known))
        if self.refunds:
            notes.append(
                f"{were(int(is_refund.sum()), 'line')} taken as refunds, which only lower the totals."
            )
            yield derived("Refunds", groups.total(is_refund), is_feature=False)
        for name, levels in self.shares.items():
            own, codes = columns[name].levels()
            known = groups.total(codes[groups.lines] >= 0)
            for level in levels:
                times = groups.total(codes[groups.lines] == (own.index(level) if level in own else -2))
                yield derived(f"{name}: {level}{SHARE}", 100 * ratio(times, known), name in self.habits)
        for name in self.texts:
            lines = groups.lines[np.argsort(groups.places, kind="stable")]
            each = np.split(np.array(columns[name].texts(lines), object), groups.sizes.cumsum()[:-1])
            yield Column(
                name, Cells.of(["\n".join(filter(None, texts)) for texts in each]), "text", "feature"
            )

    def describe(self, draft: Draft) -> Words:
        parts = {
            f"the number of {self.counted_as.lower()}": True,
            "the time since the last, and from the first to the last": self.time,
            f"the total and the mean of {quoted_list(self.amounts)}": self.amounts,
            f"spend, as {' times '.join(map(quoted, self.product))}": self.product,
            f"the shares of {quoted_list(list(self.shares))}": self.shares,
            f"all of {quoted_list(self.texts)} as one text": self.texts,
        }
        held, each = "; ".join(filter(parts.get, parts)), f"for each {quoted(self.subject)}"
        sentence = f"The lines were rolled up into one row {each}: {held}."
        return Words([sentence], f"one point {each}, from its {self.counted_as.lower()}")


def are_mostly_single(subjects: Table) -> bool:
    """Whether most rows of a table that `Events` made stand for just one event."""
    counts = next((c.numbers for c in subjects.columns if c.name in ("Orders", "Events")), None)
    return counts is not None and bool(np.median(counts) <= 1)


def _amounts(numbers: list[Column], clock: Floats) -> list[Column]:
    """Money has the most distinct values, so those lead. A week's number, which seldom falls, is none."""
    if len(numbers) > 1:
        step = 1 + len(clock) // 20_000
        in_order = step * np.unique(clock[::step], return_index=True)[1]
        changes = {column: np.diff(np.asarray(column.numbers)[in_order]) for column in numbers}
        numbers = [c for c in numbers if 4 * np.sum(changes[c] < 0) + 4 > np.sum(changes[c] > 0)]
        numbers.sort(key=lambda c: (_negative(c) > _MOST_REFUNDS, -len(distinct(np.asarray(c.numbers))[0])))
    for column in numbers:
        column.check()
    return numbers


def _is_habit(column: Column, groups: Groups, invoice: Column | None) -> bool:
    """Whether most subjects have several events, and two of one's own agree more than by chance (kappa)."""
    levels, codes = column.levels()
    lines = groups.lines if invoice is None else groups.lines[distinct(invoice.levels()[1][groups.lines])[0]]
    lines = lines[codes[lines] >= 0]
    counts = np.zeros((groups.count, len(levels)), np.int64)
    np.add.at(counts, (groups.owners[lines], codes[lines]), 1)
    if np.median(sizes := counts.sum(axis=1)) < _FEWEST_FOR_SHARES:
        return False
    agree = (counts * (counts - 1)).sum() / (sizes * (sizes - 1)).sum()
    by_chance = (counts.sum(axis=0) ** 2).sum() / len(lines) ** 2
    return bool(agree - by_chance > _LEAST_KAPPA * (1 - by_chance))


def _negative(column: Column) -> float:
    return float(np.mean(np.asarray(column.numbers) < 0))


def _is_invoice(column: Column, subject: Column, clock: Floats, table: Table) -> bool:
    """Whether it is a code whose lines share a subject and a day."""
    if not is_whole(column) or not size_of(subject) < size_of(column) < table.row_count - column.missing:
        return False
    groups = Groups.by(table, column)
    # Codes that hardly ever repeat would pass on the strength of their single lines.
    slack = 0.02 * (1 - groups.count / len(groups.lines))
    return groups.fixes(subject, slack) and groups.fixes(np.floor(clock), slack)


def _joined(new: Column, old: Column) -> Column:
    both = None if new.numbers is None or old.numbers is None else np.append(new.numbers, old.numbers)
    return replace(new, cells=Cells.join([new.cells, old.cells]), numbers=both)
