"""What the page is told of a Result, whichever figure it shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from covey.analysis.auto.choice import AutoChoice
from covey.analysis.cache import Cache
from covey.analysis.figures.dendrogram import Tree, drawn_tree
from covey.analysis.figures.registry import figures_of
from covey.analysis.read_as import ReadAs, read_as
from covey.analysis.result import Result
from covey.arrays import Ints
from covey.assess.describe.topics import find_topics, openings_of
from covey.labels import cluster_sizes
from covey.prepare.prepare import Prepared
from covey.prepare.receipt import Receipt
from covey.prepare.recipe.recipe import RecipeValues
from covey.prepare.steps.encoders.answers import Answers
from covey.tables.infer.faults import OddCell, first_odd_cell
from covey.tables.table import Column, Role
from covey.work import Progress, Work, in_parts

STAGE = "Getting the result ready"
# Counting distinct rows any further would only lengthen a slider.
_MOST_LEVELS = 20
_MOST_K = 200


@dataclass(frozen=True)
class Clusters:
    """Flat arrays, since a cut can make a cluster of every row. A cluster's number is its index plus one."""

    count: int
    sizes: Ints
    colours: Ints
    """Indices into the palette."""
    noise: int
    """How many points are in no cluster."""
    medoids: Ints | None = None
    """The point that stands for each cluster."""


def drawn_clusters(result: Result) -> Clusters:
    model, sizes = result.model, cluster_sizes(result.labels)
    colours = np.arange(model.k, dtype=np.int64) if model.colours is None else model.colours
    return Clusters(len(sizes), sizes, colours, len(model.labels) - int(sizes.sum()), model.medoids)


@dataclass(frozen=True)
class Texts:
    """Strings laid end to end, so that a million cost the page no parsing. It reads one with `textAt`."""

    utf8: bytes
    ends: Ints
    """Where each string stops in `utf8`."""


def packed_texts(read: Callable[[Ints], list[str]], rows: Ints) -> Work[Texts]:
    blocks, lengths = [], np.empty(len(rows), np.int64)

    def pack(part: slice) -> None:
        encoded = [text.encode(errors="replace") for text in read(rows[part])]
        blocks.append(b"".join(encoded))
        lengths[part] = list(map(len, encoded))

    yield from in_parts(len(rows), 20, pack, STAGE)
    return Texts(b"".join(blocks), lengths.cumsum())


@dataclass(frozen=True)
class ColumnUse:
    """A column of the table as it was clustered: after any transposing, with the Recipe's roles."""

    name: str
    role: Role
    numeric: bool
    levels: Sequence[str] = ()
    """For a feature of a few worded answers, which can be rearranged. They rise, if it is `numeric`."""


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """A "point" is a row that was clustered. Arrays have one entry a point."""

    recipe: RecipeValues
    """With its defaults filled in."""
    row_count: int
    """All the table's rows, clustered or not."""
    rows: Ints
    """Each point's row in the table, rising."""
    labels: Ints
    """Each point's index in `clusters`, or -1 for noise."""
    clusters: Clusters
    tree: Tree | None
    has_features: bool
    """False for a distance matrix, whose columns are not features."""
    notes: Sequence[str]
    receipt: Receipt
    noun: str = "row"
    """What a row of the table is in the user's file: "subject" or "day", say."""
    read_as: ReadAs | None = None
    odd_cell: OddCell | None = None
    columns: Sequence[ColumnUse] = ()
    figures: Sequence[str] = ()
    """Those that suit the result. The one to show, unless the user chose, comes first."""
    names: Texts | None = None
    """Absent if the table has no label: a point then goes by its row, counted from 1."""
    pictures: Texts | None = None
    """The cells of the picture column."""
    texts: Texts | None = None
    """The opening of each point's free text, if that was clustered."""
    topics: Sequence[str] = ()
    """If so, a suggested name for each of the largest clusters."""
    max_k: int = 0
    inertia: float | None = None
    auto: AutoChoice | None = None
    """If Auto chose the method: why, and the runners-up."""
    auto_sentence: str | None = None
    """A project has just this much of that."""


def summarise(result: Result, cache: Cache) -> Work[Analysis]:
    prepared = result.prepared
    columns, names, pictures, max_k = yield from cache.get(
        "about",
        (prepared.table, result.key, result.recipe.algorithm),
        prepared.matrix.size,
        lambda: _describe_table(prepared),
    )
    reading = yield from cache.get(
        "read as", (prepared.table, result.key, repr(result.asked)), 0, lambda: read_as(result)
    )
    clusters = drawn_clusters(result)
    tree = yield from drawn_tree(result, cache)
    figures = yield from figures_of(result, cache)
    texts, topics = (yield from _about_texts(result)) if prepared.texts else (None, [])
    yield Progress(STAGE, 1)
    return Analysis(
        recipe=result.recipe.to_values(),
        row_count=prepared.table.row_count,
        rows=prepared.rows,
        labels=result.labels,
        clusters=clusters,
        tree=tree,
        has_features=bool(prepared.features),
        notes=result.notes,
        receipt=prepared.receipt,
        noun=prepared.noun,
        read_as=reading,
        odd_cell=first_odd_cell(
            result.table, {c.name for c in prepared.source.columns if c.role == "feature"}
        ),
        columns=columns,
        figures=figures,
        names=names,
        pictures=pictures,
        texts=texts,
        topics=topics,
        max_k=max(max_k, clusters.count),
        inertia=result.inertia,
        auto=result.auto,
        auto_sentence=result.auto_sentence,
    )


def _about_texts(result: Result) -> Work[tuple[Texts, list[str]]]:
    texts = yield from packed_texts(partial(openings_of, result.prepared), result.prepared.rows)
    return texts, [topic.name for topic in (yield from find_topics(result.prepared, result.labels))]


def _levels(prepared: Prepared, column: Column) -> list[str]:
    scored = [step.scores.get(column.name) for step in prepared.plan.steps if isinstance(step, Answers)]
    scores = scored[0] if scored else None
    levels = sorted(scores, key=scores.__getitem__) if scores else column.levels()[0]
    return levels if 2 < len(levels) <= _MOST_LEVELS else []


def _describe_table(prepared: Prepared) -> Work[tuple[list[ColumnUse], Texts | None, Texts | None, int]]:
    """The columns, names, pictures and largest k, which k and the cut leave alone."""
    table, columns = prepared.table, list[ColumnUse]()
    worded = {c.name for c in prepared.source.columns if c.kind == "category" and c.role == "feature"}

    def describe(part: slice) -> None:
        columns.extend(
            ColumnUse(c.name, c.role, c.numbers is not None, _levels(prepared, c) if c.name in worded else ())
            for c in table.columns[part]
        )

    yield from in_parts(len(table.columns), table.row_count + 50, describe, STAGE)
    picture = next((column for column in table.columns if column.role == "picture"), None)
    names = (yield from packed_texts(table.label.texts, prepared.rows)) if table.label else None
    pictures = (yield from packed_texts(picture.texts, prepared.rows)) if picture else None
    max_k = prepared.recipe.method.most_clusters(prepared.dataset, _MOST_K)
    return columns, names, pictures, max_k
