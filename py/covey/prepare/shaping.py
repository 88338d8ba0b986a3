"""From the user's table to the one whose rows are clustered, as its kind and the Recipe say."""

from dataclasses import replace

import numpy as np

from covey.arrays import Floats
from covey.chunks import in_parts
from covey.errors import CoveyError
from covey.prepare.chosen_rows import with_chosen_rows
from covey.prepare.depth import normalised_for_depth
from covey.prepare.kinds.base import Choices, Shaped
from covey.prepare.kinds.evidence.statistics import mostly_blank, summarise
from covey.prepare.kinds.registry import KINDS, kind_of, recognise, with_proposal
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.roles import named_in, require_names, with_numbers, with_role, with_roles
from covey.tables.table import Table
from covey.tables.transpose import transposed
from covey.wording import counted, flag, quoted_list, were
from covey.work import Work


def settle_kind(table: Table, recipe: Recipe) -> Work[tuple[Recipe, list[str]]]:
    """The Recipe with its kind, and with what that proposes for the file's own columns; and notes."""
    table = with_roles(table, recipe)
    if recipe.kind != "plain":
        stats = yield from summarise(table, recipe)
        kind = KINDS[recipe.kind] if recipe.kind else recognise(stats, recipe)
        choices = kind.arrange(stats, recipe)
    else:
        kind, choices = kind_of(recipe), {}
    if kind.name != "series" and (recipe.subject or recipe.time or recipe.blanks == "interpolate"):
        raise CoveyError(
            f"Only series have a subject, a time or interpolated blanks. Read the table as series"
            f"{flag('--kind series')}, or drop that choice."
        )
    roles = choices.pop("roles", {})
    proposed = with_proposal(recipe, {"kind": kind.name} | choices)
    if proposed.blanks == "zero":
        roles |= {
            c.name: "feature" for c in table.columns if c.numbers is not None and mostly_blank(c, recipe)
        }

    # To give a column a weight or a log, or to call it a category, is to want it as it is.
    spoken_for = {*named_in(recipe), *(recipe.weights or ()), *recipe.logged}
    now = {column.name: column.role for column in table.columns}
    roles = {name: role for name, role in roles.items() if name not in spoken_for and now[name] != role}
    if recipe.columns is not None or not roles or "feature" not in (now | roles).values():
        return proposed, []
    keys = (proposed.subject, *(proposed.time or ()))
    aside = [name for name, role in roles.items() if role == "describe" and name not in keys]
    verbs = "describes the clusters, and is no feature" if len(aside) == 1 else "only describe the clusters"
    notes = [f"{quoted_list(aside)} {verbs}: {kind.aside}."] if aside else []
    return replace(proposed, roles=roles | dict(recipe.roles or {})), notes


def shape(table: Table, recipe: Recipe) -> Work[Shaped]:
    """A name in the Recipe may be a column of the file, or else one of the table that is made from it."""
    known = [column.name for column in table.columns]
    pending = set(named_in(recipe)).difference(known)
    source = with_roles(table, recipe)
    if recipe.transpose and not table.is_distances:
        source = with_roles((yield from turned(source, recipe)), recipe, pending)
    shaped = yield from reshaped(source, recipe, source)
    require_names(sorted(pending), [*known, *(column.name for column in shaped.table.columns)])
    if pending and not recipe.transpose:
        shaped = replace(shaped, table=with_roles(shaped.table, recipe, pending))
    return with_chosen_rows(shaped, recipe)


def turned(table: Table, recipe: Recipe) -> Work[Table]:
    """`table`, which has its roles, transposed."""
    return (yield from transposed((yield from kind_of(recipe).before_transposing(table, recipe))))


def reshaped(source: Table, recipe: Recipe, fitted: Table) -> Work[Shaped]:
    """`source` has its roles. It is `fitted` itself, or new rows that are to be treated as that was."""
    shaped = Shaped(source, source)
    if recipe.blanks == "zero" and not recipe.subject:
        shaped = yield from _blanks_as_zeros(shaped)
    if recipe.depth not in (None, "none"):
        reference = shaped.table if fitted is source else fitted
        if recipe.blanks == "zero" and fitted is not source:
            reference = (yield from _blanks_as_zeros(Shaped(fitted, fitted))).table
        by_column = (recipe.depth == "columns") != recipe.transpose
        table = yield from normalised_for_depth(shaped.table, reference, by_column=by_column)
        shaped = replace(shaped, table=table, by_depth=True)
    shaped = yield from kind_of(recipe).reshape(shaped, recipe, fitted)
    if recipe.blanks == "zero" and recipe.subject:
        shaped = yield from _blanks_as_zeros(shaped)
    if recipe.blanks == "interpolate":
        shaped = yield from _interpolated(shaped)
    return replace(shaped, derived=shaped.table is not source)


def already_shaped(recipe: Recipe) -> Recipe:
    """The Recipe that does the rest of what `recipe` does, to a table that has just the rows it clusters."""
    spent: Choices = {"transpose": False, "top": None, "subject": None, "time": None}
    spent |= {"leave_out": None, "only": None, "merge": recipe.merge}
    if recipe.depth:
        spent["depth"] = "none"
    if recipe.blanks in ("zero", "interpolate"):
        spent["blanks"] = "fill"
    return recipe.changed(spent | ({"kind": "measurements"} if recipe.kind == "places" else {}))


def with_used_columns(shaped: Shaped, table: Table) -> Shaped:
    """`table` is the shaped one with fewer features. A later file need not have the others."""
    before, after = ({c.name for c in each.columns if c.role == "feature"} for each in (shaped.table, table))
    # A sample's depth is a matter of all its counts, whether they are clustered on or not.
    source = shaped.source if shaped.by_depth else with_role(shaped.source, before - after, "describe")
    return replace(shaped, table=table, source=source)


def shaping_steps(recipe: Recipe, shaped: Shaped) -> list[str]:
    """What `reshaped` did, for the receipt and for a paper."""
    steps = ["Blanks were read as 0."] if recipe.blanks == "zero" else []
    if recipe.depth not in (None, "none"):
        steps.append(
            f"Each sample (the file's {recipe.depth}) was divided by a size factor: the interquartile mean "
            "of its ratios to the average sample or, where few things occur in all, its relative total."
        )
    steps += kind_of(recipe).methods_text(recipe, shaped)
    if shaped.filled is not None and recipe.blanks == "interpolate":
        steps.append(
            f"{were(int(shaped.filled.sum()), 'missing value')} interpolated linearly between the "
            "neighbouring times, or at either end taken from the nearest."
        )
    return steps


def by_feature(recipe: Recipe, shaped: Shaped) -> Recipe:
    """The log or the weight of a long table's variable is that of each of its times."""
    if not shaped.variables:
        return recipe
    times: dict[str, list[str]] = {}
    for name, variable in shaped.variables.items():
        times.setdefault(variable, []).append(name)
    log = [each for name in recipe.logged for each in times.get(name, [name])] or recipe.log
    weights = {each: w for name, w in (recipe.weights or {}).items() for each in times.get(name, [name])}
    return replace(recipe, log=log, weights=weights or None)


def _blanks_as_zeros(shaped: Shaped) -> Work[Shaped]:
    features = [c for c in shaped.table.columns if c.role == "feature" and c.numbers is not None]
    zeroed, counts = {}, []

    def fill(part: slice) -> None:
        for column in features[part]:
            absent = column.blank.copy()
            if column.notation.marks or column.notation.codes:
                # A value that was withheld, as ** or -999, is not nothing.
                texts = map(str.strip, column.texts(np.flatnonzero(absent)))
                absent[absent] = [t not in column.notation.marks and not t[-1:].isdigit() for t in texts]
            if absent.any():
                zeroed[column.name] = np.where(absent, 0, np.asarray(column.numbers))
                counts.append(int(np.count_nonzero(absent)))

    yield from in_parts(len(features), shaped.table.row_count + 200, fill)
    if not counts:
        return shaped
    note = f"A blank was taken to mean none, so 0 stands in for {counted(sum(counts), 'blank')}."
    return replace(shaped, table=with_numbers(shaped.table, zeroed), notes=[*shaped.notes, note])


def _interpolated(shaped: Shaped) -> Work[Shaped]:
    """A blank lies on the line between its neighbours in time, or level with the only one that it has."""
    columns, series = shaped.table.columns, dict[str | None, list[str]]()
    features = {c.name: c.numbers for c in columns if c.role == "feature" and c.numbers is not None}
    for name in features:
        series.setdefault(shaped.variables.get(name), []).append(name)
    filled, counts = dict[str, Floats](), np.zeros(shaped.table.row_count, np.int64)
    for names in series.values():
        values = np.array([features[name] for name in names])
        gappy = np.flatnonzero(np.isnan(values).any(axis=0) & ~np.isnan(values).all(axis=0))

        def fill(part: slice, values: Floats = values, gappy: np.ndarray = gappy) -> None:
            block = values[:, gappy[part]]
            counts[gappy[part]] += np.count_nonzero(np.isnan(block), axis=0)
            values[:, gappy[part]] = _between_neighbours(block)

        yield from in_parts(len(gappy), 4 * len(names), fill)
        filled |= dict(zip(names, values, strict=True)) if len(gappy) else {}
    if not filled:
        return shaped
    note = (
        f"The neighbouring times filled {counted(int(counts.sum()), 'blank')} "
        f"in {counted(int(np.count_nonzero(counts)), 'row')}."
    )
    table = with_numbers(shaped.table, filled)
    return replace(shaped, table=table, filled=counts, notes=[*shaped.notes, note])


def _between_neighbours(values: Floats) -> Floats:
    times, known = np.arange(len(values))[:, None], ~np.isnan(values)
    before = np.maximum.accumulate(np.where(known, times, -1))
    after = np.minimum.accumulate(np.where(known, times, len(values))[::-1])[::-1]
    before, after = np.where(before < 0, after, before), np.where(after == len(values), before, after)
    first, last = (np.take_along_axis(values, index, axis=0) for index in (before, after))
    line: Floats = first + (last - first) * ((times - before) / np.maximum(1, after - before))
    return line
