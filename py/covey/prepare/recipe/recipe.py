"""Every choice about a clustering, as one small value. Each is declared here, and nowhere else."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin

from covey.algorithms.base import Algorithm
from covey.algorithms.hierarchy.linkages import LINKAGES
from covey.algorithms.mixture.gaussians import CRITERIA, FORMS
from covey.algorithms.registry import ALGORITHMS
from covey.errors import CoveyError
from covey.metrics.registry import METRICS, SCIPY_SPELLINGS, Metric
from covey.prepare.recipe import parsers, row_sets
from covey.prepare.recipe.parsers import count_or_auto, one_of
from covey.reprs import brief
from covey.tables.table import Reading, Role
from covey.wording import nearest_hint, shortened

ROLES = get_args(Role)
AUTO = "auto"
SERIES = ("series", "resampled", "stretched")
"""The values of `points` under which each point is a series."""
GATHERING = ("points", "subject", "time", "across", "amount", "fold")
"""The fields that say what one point is."""

KindName = Literal["mixed", "measurements", "counts", "survey", "series", "pairs", "places", "text", "plain"]
Stage = Literal["read", "prepare", "fit", "cut", "assess"]
"""The first step that a change of a choice reaches. The steps before it need not be done again."""


@dataclass(frozen=True)
class Choice:
    """How a field of the Recipe is read from a value or from text, and how the command offers it."""

    stage: Stage
    parse: Callable[[object], object]
    metavar: str | None
    """None for a switch."""
    help: str
    label: str | None = None
    """With this, the page's Method panel has a control for it, under the algorithms that take it."""
    options: Sequence[tuple[str, str]] = ()
    """For that control: each value with its title, the default first."""
    form: str = "text"
    """How it is spelt in a flag or a link, which follows from its type."""
    names_columns: bool = False


def _choice(stage: Stage, help: str, metavar: str | None = None, default: object = None, **more: Any) -> Any:
    """`more` are further fields of `Choice`. Without `parse`, that follows from the field's type."""
    return field(default=default, metadata={"stage": stage, "help": help, "metavar": metavar, **more})


_read, _prepare = partial(_choice, "read"), partial(_choice, "prepare")
_columns = partial(_prepare, names_columns=True)


def _menu(label: str, options: Sequence[str], titles: Sequence[str], help: str) -> Any:
    titled = list(zip(options, titles, strict=True))
    return _choice("fit", help, "|".join(options), parse=one_of(*options), label=label, options=titled)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Every choice about a clustering. Whatever is None gets its default from the table.

    The fields are the command's flags, and a link's. An algorithm's parameters are those of its fields that
    have the same names.

    Examples
    --------
    >>> Recipe(algorithm="tree", k=4, log=["income"]).to_values()
    {'algorithm': 'tree', 'k': 4, 'seed': 0, 'log': ['income']}
    """

    algorithm: str | None = _prepare(
        "How to find the clusters. With auto, Covey chooses by the evidence.",
        "|".join([AUTO, *ALGORITHMS]),
        parse=one_of(AUTO, *ALGORITHMS),
    )
    k: int | Literal["auto"] | None = _choice(
        "cut", "How many clusters. With auto, as many as the gaps suggest.", "K|auto", parse=count_or_auto
    )
    height: float | None = _choice(
        "cut", "Cut the tree at this height, instead of into k clusters.", "H", label="Cut at height"
    )
    linkage: str | None = _prepare(
        f"{', '.join(LINKAGES)}. Default: ward if Euclidean, else average.", "L", parse=one_of(*LINKAGES)
    )
    metric: str | None = _prepare(
        f"{', '.join(METRICS)}. Default: euclidean.", "M", parse=one_of(*METRICS, **SCIPY_SPELLINGS)
    )
    min_cluster_size: int | None = _choice(
        "fit", "A dense region with fewer rows is no cluster.", "N", least=2, label="Smallest cluster"
    )
    neighbours: int | None = _choice(
        "fit", "How many near rows count. More gives broader clusters.", "N", least=1, label="Neighbours"
    )
    density: str | None = _menu(
        "Each cluster is",
        ["hdbscan", "peaks"],
        ["A dense core (HDBSCAN)", "A whole hill (density peaks)"],
        "HDBSCAN keeps the dense cores, and leaves more as noise. Peaks take in their slopes too.",
    )
    resolution: float | None = _choice(
        "fit", "Higher gives more, smaller clusters.", "R", label="Detail (resolution)"
    )
    covariance: str | None = _menu(
        "Shape (covariance)",
        ["auto", *FORMS],
        [
            "Whichever fits best",
            "Round (spherical)",
            "Along the columns (diagonal)",
            "One oval for all (tied)",
            "Any oval (full)",
        ],
        "The shape of a mixture's clusters. A freer one needs more rows.",
    )
    criterion: str | None = _menu(
        "Prefer",
        CRITERIA,
        ["Less overlap (ICL)", "The best fit (BIC)"],
        "What chooses k and the shape. ICL prefers clusters that overlap less.",
    )
    merge: str | None = _choice(
        "cut", "Join these clusters, as they are numbered without any merge.", "1+3", parse=parsers.merges
    )
    seed: int = _choice("fit", "For all that is random. Default: 0.", "S", default=0)

    sheet: str | None = _read("The sheet of a workbook.", "NAME")
    separator: str | None = _read("What separates the cells.", "CHAR")
    encoding: str | None = _read("The text encoding, such as utf-8 or cp1252.", "NAME")
    header: int | None = _read("The header's line, from 1; 0 for none.", "LINE")
    decimal: Literal[".", ","] | None = _read("The decimal mark.")
    locale_decimal: Literal[".", ","] | None = _read(
        "The decimal mark, where no number shows the file's own."
    )
    range: str | None = _read("The cells in which to look for the table.", "B2:F40")
    hidden: Literal["leave-out", "include"] | None = _read(
        "For the rows and columns that a workbook hides. Default: leave-out."
    )
    pairs: Literal["distances", "similarities", "no"] | None = _read(
        "What a square, a triangle or a list of pairs holds."
    )
    strays: Literal["refuse", "blank"] | None = _read("For a word among numbers. Default: blank.")
    blank_codes: Literal["blank", "keep"] | None = _read(
        "For a code such as -999, far outside its column. Default: blank."
    )
    lines: Mapping[str, Literal["row", "annotation", "skip"]] | None = _read(
        "Make a line of the file, or a range such as 2-5, a row or an annotation, or skip it.", "14=row"
    )

    kind: KindName | None = _prepare(  # noqa: RUF009
        "What sort of table it is, which sets the defaults below. Default: found from the table."
    )
    columns: Sequence[str] | None = _columns("The features, exactly. Default: found from the table.", "A,B")
    label: str | None = _columns("The column that names the rows.", "COL")
    roles: Mapping[str, Role] | None = _columns(f"Correct a role: {', '.join(ROLES)}.", "A=ROLE")
    categories: Sequence[str] | None = _columns("Columns whose numbers are only codes for categories.", "A,B")
    text_model: str | None = _prepare(
        "A static text model in Model2Vec's layout, for another language.", "FOLDER", parse=parsers.path
    )
    levels: Mapping[str, Sequence[str]] | None = _columns("Put a column's answers in order.", "A=LOW|HIGH")
    cycles: Mapping[str, float] | None = _columns(
        "The period at which a column wraps round; 0 for none.", "A=24"
    )
    weights: Mapping[str, float] | None = _columns("Multiply a column after scaling.", "A=2")
    points: Literal["rows", "events", "items", "series", "resampled", "stretched", "network"] | None = (
        _prepare("What the lines are gathered as; with rows, each is a point. Default: found from the table.")
    )
    subject: str | None = _columns("Make one point for each value of this column.", "COL")
    time: Sequence[str] | None = _columns("When each line happened.", "COL")
    across: str | None = _columns("The item on each line, or a link's other end.", "COL")
    amount: str | None = _prepare("How much of the item, or the link's weight.", "COL|count")
    fold: Literal["day", "week", "year"] | None = _prepare(
        "Cut a long series into one point for each such period."
    )
    transpose: bool = _prepare("Cluster the columns instead of the rows.", default=False)
    leave_out: str | None = _prepare(
        "Leave out these rows, counted from 1 after any transposing.", "3,7-9", parse=row_sets.parse
    )
    only: str | None = _prepare("Cluster only these rows, counted likewise.", "1-50", parse=row_sets.parse)
    depth: Literal["columns", "rows", "none"] | None = _prepare(
        "Which side of the file has samples to even out for depth."
    )
    log: bool | Sequence[str] | None = _columns("Take log2 of the features. Default: of skewed amounts.")
    pseudocount: float | None = _prepare(
        "Added before the log. With 0, only a column with zeros gets a small one.", "C"
    )
    wild: Literal["limit", "keep"] | None = _prepare("For a value so far out that it would take a cluster.")
    top: int | None = _prepare("Keep only the file's N most variable rows.", "N", least=2)
    row_z: bool | None = _prepare("Z-score each row of the file, to compare patterns.")
    blanks: Literal["fill", "zero", "interpolate", "drop", "pairwise"] | None = _prepare(
        "Fill with the median, with 0 or along a series; drop the row; or skip pair by pair."
    )
    scale: Literal["z", "typed", "none", "range", "robust", "rank"] | None = _prepare(
        "Default: z for amounts, typed beside other columns, none in one unit."
    )
    truth: str | None = _columns("Compare the clusters with this column. It is no feature.", "COL")
    check: bool = _choice("assess", "Say whether to believe the clusters.", default=False)

    def __post_init__(self) -> None:
        for name, choice in CHOICES.items():
            value = getattr(self, name)
            try:
                parsed = getattr(Recipe, name) if value is None else choice.parse(value)
            except parsers.Expected as expected:
                raise CoveyError(f"{name} cannot be {parsers.shown(value)}: it must be {expected}.") from None
            object.__setattr__(self, name, parsed)
        if self.k is not None and self.height is not None:
            raise CoveyError("A tree is cut either into k clusters or at a height. Give one, not both.")

    def __repr__(self) -> str:
        return brief("Recipe", self.to_values())

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> "Recipe":
        """From JSON values, or from their spellings as text: "3", "a,b", "a=2", "true"."""
        for name in values:
            if name not in CHOICES:
                hint = nearest_hint(name, list(CHOICES))
                raise CoveyError(f"There is no setting called “{shortened(name)}”.{hint}")
        return cls(**values)

    def to_values(self) -> dict[str, Any]:
        """The seed and every other choice that was made, as JSON values."""
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in vars(self).items()
            if value is not None and (value is not False or getattr(Recipe, name) is None)
        }

    def changed(self, change: Mapping[str, Any]) -> "Recipe":
        """With these choices, and without those of its own that they leave no room for."""
        dropped = ["k", "height"] if "k" in change or "height" in change else []
        if algorithm := ALGORITHMS.get(change.get("algorithm") or ""):
            dropped += self.unsuited_to(algorithm)
        elif change.get("algorithm") == AUTO:
            dropped += {name for each in ALGORITHMS.values() for name in each.parameters()} - {"seed"}
        changed = Recipe.from_values(self.to_values() | dict.fromkeys(dropped) | dict(change))
        # A merge goes by the clusters' numbers, which would stand for other clusters now.
        is_stale = "merge" not in change and replace(changed, check=self.check, truth=self.truth) != self
        return replace(changed, merge=None) if is_stale else changed

    def unsuited_to(self, algorithm: type[Algorithm]) -> list[str]:
        """The choices that were made, and that `algorithm` cannot take."""
        found = [name for name in foreign_parameters(algorithm) if getattr(self, name) is not None]
        if self.metric and self.metric not in algorithm.metrics:
            found.append("metric")
        if self.blanks == "pairwise" and not algorithm.skips_blanks:
            found.append("blanks")
        return found

    def choices_after(self, stage: Stage) -> dict[str, Any]:
        later = get_args(Stage)[get_args(Stage).index(stage) + 1 :]
        return {name: getattr(self, name) for name, choice in CHOICES.items() if choice.stage in later}

    def up_to(self, stage: Stage) -> "Recipe":
        """Without the choices that only later steps use."""
        return Recipe.from_values(vars(self) | dict.fromkeys(self.choices_after(stage)))

    @property
    def reading(self) -> Reading:
        return Reading(**{each.name: getattr(self, each.name, None) for each in fields(Reading)})

    @property
    def distance(self) -> Metric:
        """The entry of `metric`. An algorithm that takes no metric works with Euclidean distance."""
        return METRICS[self.metric or "euclidean"]

    @property
    def logged(self) -> Sequence[str]:
        """The columns that `log` names one by one."""
        return self.log if isinstance(self.log, tuple) else ()

    @property
    def merged(self) -> list[list[int]]:
        """The groups that `merge` names."""
        return [list(map(int, group.split("+"))) for group in self.merge.split(",")] if self.merge else []

    @property
    def skips_blanks(self) -> bool:
        """Whether two rows are compared on just the columns that both have."""
        return self.blanks == "pairwise" or self.distance.mixed

    @property
    def method(self) -> Algorithm:
        """The Algorithm that `algorithm` names, with its parameters. A k of "auto" is left open."""
        algorithm = ALGORITHMS[str(self.algorithm)]
        values = {name: getattr(self, name) for name in algorithm.parameters()}
        return algorithm(**values | ({"k": None} if self.k == "auto" else {}))


RecipeValues = Annotated[Mapping[str, Any], Recipe]
"""Any of the Recipe's fields, as `Recipe.to_values` gives them. In TypeScript this is `Recipe`."""


def _declared(kind: Any, metavar: str | None, parse: Any = None, least: int = 0, **more: Any) -> Choice:
    """The Choice of a field of this type."""
    if get_args(kind)[1:] == (NoneType,):
        kind = get_args(kind)[0]
    form, usual = parsers.for_type(kind, metavar or "", least)
    if get_origin(kind) is Literal:
        metavar = "|".join(get_args(kind))
    return Choice(parse=parse or usual, metavar=metavar, form=form, **more)


CHOICES: dict[str, Choice] = {each.name: _declared(each.type, **each.metadata) for each in fields(Recipe)}


def foreign_parameters(algorithm: type[Algorithm]) -> list[str]:
    """Those that only other algorithms have. The seed is no such one, since the verdict uses it too."""
    others = {name for other in ALGORITHMS.values() for name in other.parameters()}
    return [name for name in CHOICES if name in others - {*algorithm.parameters(), "seed"}]
