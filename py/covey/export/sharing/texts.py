"""For a packed link, the texts give way to what is shown of them: the map, the words and the typical few."""

from dataclasses import replace

import numpy as np

from covey.analysis.cache import Cache
from covey.analysis.figures.scatter import projected
from covey.analysis.result import Result
from covey.assess.describe.topics import find_topics
from covey.prepare.draft import Draft
from covey.prepare.plan import Plan
from covey.prepare.steps.encoders.text import Embed, TextMap
from covey.tables.cells import Cells
from covey.tables.table import Column
from covey.work import Work

# Finer than a screen's pixels, and short to write.
_MAP_STEPS = 4000


def without_texts(shared: Result, original: Result, cache: Cache) -> Work[Result]:
    """`shared` has just the rows that `original` clustered."""
    prepared = shared.prepared
    if not (embed := next((step for step in prepared.plan.steps if isinstance(step, Embed)), None)):
        return shared
    topics = yield from find_topics(original.prepared, original.labels)
    points = (yield from projected(original, cache, as_map=True)).points
    shown = TextMap(
        embed.columns,
        len(embed.centres[embed.columns[0]]),
        list(np.rint(points * _MAP_STEPS / (np.ptp(points) or 1)).T),
        [topic.words for topic in topics],
        [topic.texts for topic in topics],
        embed.describe(Draft(prepared.shaped)).sentences,
        is_fitted=True,
    )
    blank = Cells.of([""] * len(points))
    columns = [
        Column(column.name, blank, "text", "feature") if column.name in embed.columns else column
        for column in shared.table.columns
    ]
    table = replace(shared.table, columns=columns)
    plan = Plan([shown if step is embed else step for step in prepared.plan.steps])
    return replace(shared, table=table, prepared=replace(prepared, table=table, plan=plan))
