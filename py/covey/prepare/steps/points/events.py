"""A log of who did something, when, and for how much, rolled up into one row a subject."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from covey.arrays import Flags, Floats
from covey.chunks import STAGE
from covey.errors import CoveyError
from covey.prepare.draft import Draft
from covey.prepare.numerics import mean_and_sd
from covey.prepare.steps.base import Words
from covey.prepare.steps.points.clock import clock_of, is_date
from covey.prepare.steps.points.gathering import (
    SHARE,
    Gather,
    Groups,
    derived,
    label_of,
    never_repeats,
    ratio,
)
from covey.tables.cells import Cells
from covey.tables.dates import as_date
from covey.tables.distinct import distinct
from covey.tables.programs import heading_words
from covey.tables.table import Column, Role, Table
from covey.wording import counted, quoted, quoted_list, were
from covey.work import Progress, Work

_SHOP = re.compile(r"order|invoice|purchase|basket|receipt|customer|client|kunde|household|price|sales")
_QUANTITY, _PRICE = (
    re.compile("quantity|qty|units|menge|anzahl"),
    re.compile("(unit |item )?price|(einzel)?preis"),
)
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
# At this correlation, one amount holds half the variance of another.
_ECHO = 0.7
# And at this one, it only tells the time.
_CLOCKLIKE = 0.99
# Where more lines than this are negative, the column is a gain or a loss rather than a sale or its refund.
_MOST_REFUNDS = 0.15


@dataclass(frozen=True, eq=False)
class Events(Gather):
    subject: str
    time: Sequence[str] = ()
    invoice: str | None = None
    """The column that tells which lines are one event."""
    amounts: Sequence[str] = ()
    """The main one first. The others' totals mostly repeat its total, so they only describe."""
    echoes: Sequence[str] = ()
    """Those that follow the main amount so closely that their means only describe too."""
    product: Sequence[str] = ()
    """A quantity and a price, which together make what was spent."""
    refunds: str | None = None
    """The amount whose negative lines are refunds. They count towards totals, but are no events."""
    shares: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The levels of each category that changes within a subject."""
    habits: Sequence[str] = ()
    """The categories in which subjects plainly differ. The others' shares are luck, and only describe."""
    counted_as: str = "Events"
    period: Sequence[float] = ()
    """The first and the last time in the log."""

    def fit(self, draft: Draft) -> Work[Self]:
        subject, *time = draft.columns([self.subject, *self.time])
        yield from subject.find_levels()
        groups, clock = Groups.by(draft.table, subject), _clock(time, draft.table)
        skipped = {self.subject, *self.time, *self.kept}
        others = [c for c in draft.table.columns if c.name not in skipped and c.kind != "date"]
        others = [column for column in others if column.role == "feature" or not never_repeats(column)]
        varying = [column for column in others if not groups.fixes(column)]
        amounts = _amounts(varying, clock, draft.table)
        named = (
            [c.name for c in amounts if hint.fullmatch(heading_words(c.name))] for hint in (_QUANTITY, _PRICE)
        )
        product = [names[0] for names in named if names]
        product = product if len(product) == 2 else []
        signed = draft.columns(product[:1]) or amounts[:1]
        categories = [c for c in varying if c.kind == "category" and c.role in ("describe", "feature")]
        is_shop = any(_SHOP.search(column.name.lower()) for column in draft.table.columns)
        categories = [column for column in categories if len(column.levels()[0]) <= _MOST_SHARES]
        invoice = next((c for c in varying if time and _is_invoice(c, subject, clock, draft.table)), None)
        return replace(
            self,
            invoice=invoice.name if invoice else None,
            amounts=[column.name for column in amounts],
            echoes=[
                c.name for c in amounts[1:] if _follows(np.asarray(c.numbers), np.asarray(amounts[0].numbers))
            ],
            product=product,
            refunds=next((c.name for c in signed if is_shop and 0 < _negative(c) < _MOST_REFUNDS), None),
            shares={c.name: c.levels()[0] for c in categories},
            habits=[column.name for column in categories if _is_habit(column, groups, invoice)],
            counted_as="Orders" if is_shop else "Events",
            period=[float(np.nanmin(clock)), float(np.nanmax(clock))] if time else (),
        )

    def apply(self, draft: Draft) -> Work[None]:
        (subject,), time = draft.columns([self.subject]), draft.columns(self.time)
        yield from subject.find_levels()
        groups, keys = Groups.by(draft.table, subject), [self.subject, *self.time]
        columns = [label_of(subject, groups)]
        for column in self._summaries(self._with_history(draft, _clock(time, draft.table)), draft.notes):
            yield Progress(STAGE, 0)
            columns.append(column)
        columns += self.carried(groups, used := [*keys, *self.amounts, *self.shares])
        used += (column.name for column in columns)
        if lost := [c.name for c in draft.table.columns if c.role == "feature" and c.name not in used]:
            draft.notes.append(f"{quoted_list(lost)} cannot be summed up for a subject, and so had no say.")
        yield from self.finish(draft, groups, keys, columns)

    def _with_history(self, draft: Draft, clock: Floats) -> "_Log":
        """A log that follows the old one is too short to compare, so each subject's earlier lines join it."""
        names = [self.subject, *self.time, *self.amounts, *self.shares, *filter(None, [self.invoice])]
        new = replace(draft.table, columns=draft.columns(dict.fromkeys(names)))
        groups = Groups.by(new, new.columns[0])
        if not self.period:
            return _Log(groups, clock, 0)
        (start, end), latest = self.period, float(np.nanmax(clock))
        if draft.earlier is None or np.nanmin(clock) < end - 1 or latest <= end:
            return _Log(groups, clock, max(end, latest) if latest > start else latest)
        old = {column.name: column for column in draft.earlier.columns}
        before = clock_of([old[name] for name in self.time])
        # The period moves on, and keeps its length.
        is_recent = before >= start + latest - end
        is_recent[sorted(draft.earlier.left_out)] = False
        joined = replace(new, columns=[_joined(c, old[c.name], is_recent) for c in new.columns])
        places = {name: place for place, name in enumerate(new.columns[0].levels()[0])}
        levels, codes = old[self.subject].levels()
        owners = np.array([*(places.get(level, -1) for level in levels), -1], np.int64)[codes[is_recent]]
        known = counted(len(np.unique(owners[owners >= 0])), "subject")
        draft.notes.append(f"This log follows the first, so the earlier lines of {known} count too.")
        return _Log(
            Groups(joined, np.append(groups.owners, owners), groups.count),
            np.append(clock, before[is_recent]),
            latest,
        )

    def _summaries(self, log: "_Log", notes: list[str]) -> Iterator[Column]:
        groups, columns = log.groups, {column.name: column for column in log.groups.table.columns}
        amounts = {name: np.asarray(columns[name].numbers)[groups.lines] for name in self.amounts}
        is_refund = amounts[self.refunds] < 0 if self.refunds else np.zeros(len(groups.lines), bool)
        is_event, clock = ~is_refund, log.clock[groups.lines]
        if self.invoice:
            invoices = columns[self.invoice].levels()[1][groups.lines]
            keys = np.where(is_refund, -1, invoices * groups.count + groups.places)
            is_event &= (invoices < 0) | (np.bincount(distinct(keys)[0], minlength=len(keys)) > 0)
            notes.append(f"Lines that share their {quoted(self.invoice)} are counted once.")
        count = groups.sizes if is_event.all() else groups.total(is_event)
        yield derived(self.counted_as, count)
        if self.time:
            first, last = groups.extent(clock)
            unit, now = "Time", log.now
            if is_date(columns[self.time[0]]):
                unit = "Days"
                if self.period[1] - self.period[0] > 30:  # Over less, the hours matter.
                    first, last, now = np.floor(first), np.floor(last), np.floor(now)
                notes.append(f"“Days since last” are counted up to {as_date(now)}.")
            yield derived(f"{unit} since last", now - last)
            yield derived(f"{unit} from first to last", last - first)
        if self.product:
            quantity, price = self.product
            amounts = {"spend": amounts[quantity] * amounts.pop(price), **amounts}
        for place, (name, values) in enumerate(amounts.items()):
            blank = np.isnan(values)
            known = groups.total(is_event & ~blank) if blank.any() and not self.invoice else count
            total = groups.total(np.where(blank, 0, values) if blank.any() else values)
            if self.refunds and name in (self.refunds, "spend"):
                # The purchase may have come before the log began.
                total, known = np.maximum(total, 0), np.maximum(known, 1)
            yield derived(f"Total {name}", total, "describe" if place else "feature")
            yield derived(
                f"Mean {name}", ratio(total, known), "describe" if name in self.echoes else "feature"
            )
        if is_refund.any():
            notes.append(
                f"{were(int(is_refund.sum()), 'line')} taken as refunds, which only lower the totals."
            )
        if self.refunds:
            yield derived("Refunds", groups.total(is_refund), "describe")
        for name, levels in self.shares.items():
            own, codes = columns[name].levels()
            codes = codes[groups.lines]
            known = groups.total(codes >= 0)
            role: Role = "feature" if name in self.habits else "describe"
            for level in levels:
                has_it = codes == (own.index(level) if level in own else -2)
                yield derived(f"{name}: {level}{SHARE}", 100 * ratio(groups.total(has_it), known), role)

    def describe(self, draft: Draft) -> Words:
        parts = [
            f"the number of {self.counted_as.lower()}",
            *(["the time since the last, and from the first to the last"] if self.time else []),
            *([f"the total and the mean of {quoted_list(self.amounts)}"] if self.amounts else []),
            *([f"the shares of {quoted_list(list(self.shares))}"] if self.shares else []),
        ]
        spend = [f"Spend is {' times '.join(map(quoted, self.product))}."] if self.product else []
        return Words(
            [
                f"The lines were rolled up into one row for each {quoted(self.subject)}: {'; '.join(parts)}.",
                *spend,
            ],
            f"one point for each {quoted(self.subject)}, from its {self.counted_as.lower()}",
        )


@dataclass(frozen=True, eq=False)
class _Log:
    groups: Groups
    clock: Floats
    now: float


def are_mostly_single(subjects: Table) -> bool:
    """Whether most rows of a table that `Events` made stand for just one event."""
    counts = next((c.numbers for c in subjects.columns if c.name in ("Orders", "Events")), None)
    return counts is not None and bool(np.median(counts) <= 1)


def _clock(time: Sequence[Column], table: Table) -> Floats:
    clock = clock_of(time) if time else np.zeros(table.row_count)
    if np.isnan(clock).all():
        raise CoveyError(
            f"{quoted(time[0].name)} holds no times that can be read. Write them like 2024-03-31."
        )
    return clock


def _amounts(varying: Sequence[Column], clock: Floats, table: Table) -> list[Column]:
    """Money has the most distinct values, so those come first. A week's number is no amount."""
    amounts = [column for column in varying if column.role == "feature" and column.numbers is not None]
    if len(amounts) > 1:
        firsts, days = distinct(np.floor(clock))
        if 1 < len(firsts) < len(days) / 3:
            by_day = Groups(table, days, len(firsts))
            amounts = [column for column in amounts if not by_day.fixes(column)]
        amounts = [
            column for column in amounts if not _follows(np.asarray(column.numbers), clock, _CLOCKLIKE)
        ]
        amounts.sort(key=lambda c: (_negative(c) > _MOST_REFUNDS, -len(distinct(np.asarray(c.numbers))[0])))
    for column in amounts:
        column.check()
    return amounts


def _is_habit(column: Column, groups: Groups, invoice: Column | None) -> bool:
    """Whether most subjects have several events, and two of one's own agree more than by chance (kappa)."""
    levels, codes = column.levels()
    lines = groups.lines if invoice is None else groups.lines[distinct(invoice.levels()[1][groups.lines])[0]]
    lines = lines[codes[lines] >= 0]
    cells = (groups.owners[lines] * len(levels) + codes[lines]).astype(np.intp)
    counts = (
        np.bincount(cells, minlength=groups.count * len(levels)).reshape(groups.count, -1).astype(np.int64)
    )
    sizes = counts.sum(axis=1)
    if np.median(sizes) < _FEWEST_FOR_SHARES:
        return False
    agree, by_chance = (
        (counts * (counts - 1)).sum() / (sizes * (sizes - 1)).sum(),
        (counts.sum(axis=0) ** 2).sum() / len(lines) ** 2,
    )
    return bool(agree - by_chance > _LEAST_KAPPA * (1 - by_chance))


def _negative(column: Column) -> float:
    return float(np.mean(np.asarray(column.numbers) < 0))


def _follows(one: Floats, other: Floats, correlation: float = _ECHO) -> bool:
    both = np.array([one, other])[:, :: 1 + len(one) // 20_000]
    mean, sd = mean_and_sd(both)
    products = (both[0] - mean[0]) * (both[1] - mean[1])
    return bool(mean_and_sd(products[None])[0][0] > correlation * sd[0] * sd[1])


def _is_invoice(column: Column, subject: Column, clock: Floats, table: Table) -> bool:
    """Whether it is a code whose lines share a subject and a day."""
    if column.kind == "date" or (column.numbers is not None and (column.numbers[:1000] % 1 > 0).any()):
        return False
    if not len(subject.levels()[0]) < len(column.levels()[0]) < table.row_count - column.missing:
        return False
    groups = Groups.by(table, column)
    # Codes that hardly ever repeat would pass on the strength of their single lines.
    slack = 0.02 * (1 - groups.count / len(groups.lines))
    return groups.fixes(subject, slack) and groups.fixes(np.floor(clock), slack)


def _joined(new: Column, old: Column, rows: Flags) -> Column:
    both = None if new.numbers is None or old.numbers is None else np.append(new.numbers, old.numbers[rows])
    return replace(new, cells=Cells.join([new.cells, old.cells[rows]]), numbers=both)
