"""A free text becomes the direction of its words' vectors, so that like topics lie together."""

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError
from covey.prepare.draft import Draft, Feature
from covey.prepare.numerics import measured, total, unit_rows
from covey.prepare.steps.base import BY_COLUMN, Step, Words
from covey.tables.table import Column
from covey.wording import all_of, quoted, quoted_list
from covey.work import Work

# With more different values than this, and few repeats, a column is of no use as a category.
_MOST_LEVELS = 20
# The centre is rounded to so many steps, so that the order of the rows cannot reach its last bits.
_CENTRE_STEPS = 2.0**20
ONLY_A_MAP = (
    "This link holds the map and topics of its texts, but not the texts, so they cannot be clustered "
    "again or checked. Open the table that it was made from."
)


def is_text(column: Column) -> bool:
    """Whether, as a feature, it is compared by meaning."""
    return column.kind == "text" and (column.is_free_text or len(column.levels()[0]) > _MOST_LEVELS)


class Embed(Step):
    """Each text ends at a distance of 1 from the origin, so a column counts as much as a z-scored one."""

    columns: Sequence[str] = field(metadata=BY_COLUMN)
    folder: str | None = None
    checksum: int = 0
    """Of the model, since another would put new texts anywhere."""
    centres: Mapping[str, Floats] = field(default_factory=dict, metadata=BY_COLUMN)
    """What all of a column's texts have in common."""
    directions: Mapping[str, str] = field(default_factory=dict, metadata=BY_COLUMN, repr=False)
    """Those of the table's rows, in base 64, so that a project opens without the model."""

    def fit(self, draft: Draft) -> Work[Self]:
        from covey.prepare.text.model import directions_of, load_model

        folder = self.folder and str(Path(self.folder).expanduser().absolute())
        model, centres, directions = load_model(folder), {}, {}
        for column in draft.columns(self.columns):
            found = yield from directions_of(column, model)
            # A text counts once, however often it is repeated.
            distinct = found[draft.rows[np.unique(column.levels()[1][draft.rows], return_index=True)[1]]]
            if not len(distinct := distinct[distinct.any(axis=1)]):
                raise CoveyError(f"{quoted(column.name)} has no words. Leave it out, or make it a category.")
            mean = total(unit_rows(distinct.astype(np.float64)), 0) / len(distinct)
            centres[column.name] = np.rint(mean * _CENTRE_STEPS) / _CENTRE_STEPS
            directions[column.name] = b64encode(found.tobytes()).decode()
        return replace(self, folder=folder, checksum=model.checksum, centres=centres, directions=directions)

    def apply(self, draft: Draft) -> Work[None]:
        from covey.prepare.text.model import directions_of, load_model

        if draft.is_new and load_model(self.folder).checksum != self.checksum:
            raise CoveyError("The text model is not the one that found these clusters. Cluster them again.")
        for column in draft.columns(self.columns):
            if draft.is_new:
                found = yield from directions_of(column, load_model(self.folder))
            else:
                found = np.frombuffer(b64decode(self.directions[column.name]), np.int8)
            centred = partial(_centred, centre=self.centres[column.name])
            values = yield from measured(found.reshape(len(column.cells), -1), centred)
            draft.add([Feature(column.name, part=part) for part in range(len(values))], values)

    def describe(self, draft: Draft) -> Words:
        model = Path(self.folder).name if self.folder else "WordLlama l2_supercat"
        width = len(self.centres[self.columns[0]])
        sentence = (
            f"Each text ({all_of(list(self.columns))}) became the mean of its tokens' vectors in a static "
            f"embedding ({model}, {width} dimensions), centred and scaled to count as one column."
        )
        return Words([sentence], f"{quoted_list(self.columns)} compared by meaning")


class TextMap(Step):
    """What a packed link has in place of `Embed`. A text's words could be worked out from its vector."""

    columns: Sequence[str] = field(metadata=BY_COLUMN)
    width: int
    places: Sequence[Floats]
    """Each row's x on the map, and then each one's y."""
    words: Sequence[Sequence[str]]
    texts: Sequence[Sequence[str]]
    """With `words`, what is shown of each cluster."""
    sentences: Sequence[str]

    def apply(self, draft: Draft) -> None:
        if draft.is_new:
            raise CoveyError(ONLY_A_MAP)
        for name in self.columns:
            # A Model that was saved has this many features.
            values = np.resize(self.places, (self.width, draft.table.row_count))
            draft.add([Feature(name, part=part) for part in range(self.width)], values)

    def describe(self, draft: Draft) -> Words:
        return Words(self.sentences, f"{quoted_list(self.columns)} compared by meaning")


def _centred(directions: np.ndarray, centre: Floats) -> Floats:
    """Dimensions by rows. A text with no words is a blank."""
    rows = unit_rows(unit_rows(directions.astype(np.float64)) - centre)
    return np.where(directions.any(axis=1), rows.T, np.nan)
