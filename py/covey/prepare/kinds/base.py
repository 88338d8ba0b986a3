"""What a kind of table declares. Every answer is a proposal, which a choice of the user's overrules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from covey.arrays import Ints
from covey.prepare.draft import LeftOut
from covey.prepare.kinds.evidence.statistics import Statistics
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.recipe.values import RecipeValues
from covey.tables.table import Table
from covey.work import Work

Choices = dict[str, Any]
"""Values for some of the Recipe's fields."""


@dataclass(frozen=True, eq=False)
class Shaped:
    """The table whose rows are clustered, beside the one that it was made from."""

    table: Table
    source: Table
    """The user's table, after any transposing. Its rows are what exports list."""
    owners: Ints | None = None
    """For each row of `source`, its row in `table`; None where they are the same rows."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """For a column that holds one time of a series, the column of `source` that it came from."""
    left_out: Sequence[LeftOut] = ()
    derived: bool = False
    """Whether some numbers are no longer what their cells say."""
    by_depth: bool = False
    """Whether the samples were normalised for depth."""
    filled: Ints | None = None
    """How many cells of each row were filled from the rest of that row."""
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Offer:
    """Another way to read the table, one click away."""

    title: str
    change: RecipeValues
    """None stands for a choice that is to be left open again."""


class Kind:
    """The defaults propose nothing."""

    name: ClassVar[str]
    title: ClassVar[str]
    """Completes "Read as ..."."""
    help: ClassVar[str]
    """For the page's menu."""
    aside: ClassVar[str] = ""
    """Why it lets some features only describe the clusters."""
    figure: ClassVar[str | None] = None
    """The first figure, where the algorithm's usual one would say less."""
    ordered: ClassVar[bool] = False
    """Whether figures keep the columns in their order."""

    def recognises(self, stats: Statistics, recipe: Recipe) -> bool:
        """Whether the evidence is strong enough to read the table this way unasked."""
        return False

    def could_be(self, stats: Statistics, recipe: Recipe) -> bool:
        """Whether the evidence is strong enough to offer this reading."""
        return self.recognises(stats, recipe)

    def arrange(self, stats: Statistics, recipe: Recipe) -> Choices:
        """The choices that concern the file's own columns, such as their roles."""
        return {}

    def before_transposing(self, table: Table, recipe: Recipe) -> Work[Table]:
        """Makes numbers of the features that are not, since only numbers can be transposed."""
        yield from ()
        return table

    def reshape(self, shaped: Shaped, recipe: Recipe, fitted: Table) -> Work[Shaped]:
        """Derives the columns to cluster. Whatever that must estimate, it takes from `fitted`."""
        yield from ()
        return shaped

    def propose(self, stats: Statistics, recipe: Recipe, shaped: Shaped) -> Choices:
        """The choices that concern the reshaped table, such as its logs and scaling."""
        return {}

    def steps(self, recipe: Recipe, shaped: Shaped) -> list[str]:
        """What is particular to this kind, for the line above the figure: "ticks as 0 and 1"."""
        return []

    def methods_text(self, recipe: Recipe, shaped: Shaped) -> list[str]:
        """Sentences on what `reshape` did, for the receipt and for a paper."""
        return []

    def offers(self, recipe: Recipe) -> list[Offer]:
        """Other readings within this kind."""
        return []
