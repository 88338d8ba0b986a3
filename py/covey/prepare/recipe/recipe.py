"""Every choice about a clustering, as one small value."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, get_args

from covey.errors import CoveyError
from covey.prepare.recipe import parsers as spelling
from covey.tables.table import Reading, Role
from covey.wording import nearest_hint, shortened

ALGORITHMS = ("kmeans", "tree")
ROLES = get_args(Role)
BLANKS = ("fill", "drop", "pairwise")
SCALES = ("z", "none", "range", "robust")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The fields are the command's flags. Whatever is None is settled by looking at the table."""

    algorithm: str | None = None
    k: int | Literal["auto"] | None = None
    height: float | None = None
    linkage: str | None = None
    metric: str | None = None
    seed: int = 0

    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    header: int | None = None
    """The header's line in the file, from 1; 0 if there is none."""
    decimal: str | None = None
    strays: str | None = None

    columns: Sequence[str] | None = None
    """The features, exactly."""
    label: str | None = None
    roles: Mapping[str, str] | None = None
    """Corrections to the roles that were found automatically."""
    categories: Sequence[str] | None = None
    """Columns whose numbers are only codes, so that 1 is no nearer to 2 than to 7."""
    weights: Mapping[str, float] | None = None
    transpose: bool = False
    log: bool | Sequence[str] = False
    """Every numeric feature, or those named."""
    top: int | None = None
    row_z: bool = False
    blanks: str | None = None
    scale: str | None = None
    truth: str | None = None
    """A column of known classes to compare the clusters with. It is never a feature."""
    check: bool = False

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            try:
                tidy = field.default if value is None else _READERS[field.name](value)
            except spelling.Expected as expected:
                raise CoveyError(
                    f"{field.name} cannot be {shortened(repr(value))}: it must be {expected}."
                ) from None
            object.__setattr__(self, field.name, tidy)
        if self.k is not None and self.height is not None:
            raise CoveyError("A tree is cut either into k clusters or at a height. Give one, not both.")

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> "Recipe":
        """From JSON values, or from their spellings as text: "3", "a,b", "a=2", "true"."""
        for name in values:
            if name not in _READERS:
                raise CoveyError(
                    f"There is no setting called “{shortened(name)}”.{nearest_hint(name, list(_READERS))}"
                )
        return cls(**values)

    def to_values(self) -> dict[str, Any]:
        """The seed and every other choice that was made, as JSON values."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in values.items()
            if value is not None and value is not False
        }

    @property
    def reading(self) -> Reading:
        return Reading(**{field.name: getattr(self, field.name, None) for field in fields(Reading)})


def _count(value: object) -> int | str:
    is_auto = isinstance(value, str) and value.strip().lower() == "auto"
    return "auto" if is_auto else spelling.whole_from(1, ", or auto")(value)


_READERS: dict[str, Callable[[object], object]] = {
    "algorithm": spelling.one_of(*ALGORITHMS),
    "k": _count,
    "height": spelling.amount,
    "linkage": spelling.text,
    "metric": spelling.text,
    "seed": spelling.whole_from(0),
    "sheet": spelling.text,
    "separator": spelling.text,
    "encoding": spelling.text,
    "header": spelling.whole_from(0),
    "decimal": spelling.one_of(".", ","),
    "strays": spelling.one_of("refuse", "blank"),
    "columns": spelling.names,
    "label": spelling.text,
    "roles": spelling.by_name(spelling.one_of(*ROLES), "a=ignore"),
    "categories": spelling.names,
    "weights": spelling.by_name(spelling.amount, "a=2"),
    "transpose": spelling.switch,
    "log": spelling.switch_or_names,
    "top": spelling.whole_from(2),
    "row_z": spelling.switch,
    "blanks": spelling.one_of(*BLANKS),
    "scale": spelling.one_of(*SCALES),
    "truth": spelling.text,
    "check": spelling.switch,
}
