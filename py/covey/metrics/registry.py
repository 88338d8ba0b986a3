"""The table of metrics."""

from dataclasses import dataclass

from covey.errors import CoveyError
from covey.kernels.distances import Formula


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    """For a sentence: "Pearson distance"."""
    label: str
    """For the page's menu, with `help` under it."""
    help: str
    formula: Formula
    z_scored: bool = False
    """Whether columns are z-scored unless the user says otherwise."""
    angular: bool = False
    """Whether only a row's direction counts, so that a row of zeros has no distance to any other."""
    centred: bool = False
    """Whether a row's level does not count either, so that a flat row has no distance to any other."""
    ranked: bool = False
    """Whether it compares the ranks of a row's values."""
    mixed: bool = False
    """Whether it takes categories as codes, scales numbers by their range, and always skips blanks."""
    binary: bool = False
    """Whether it takes only 0s and 1s."""
    in_time: bool = False
    """Whether the columns are times in order, and it measures the motifs of a row besides its values."""
    definition: str = ""
    """For a paper, where the title could mean two things."""

    @property
    def precomputed(self) -> bool:
        return self.formula == Formula.GIVEN

    @property
    def sum_of_squares(self) -> bool:
        """Whether it is Euclidean distance or its square, between the rows as they stand."""
        return self.formula in (Formula.EUCLIDEAN, Formula.SQUARES) and not self.in_time

    @property
    def weighted(self) -> bool:
        """Whether it weighs each column's say, where the others take columns multiplied by their weights."""
        return self.mixed or self.binary

    @property
    def formal_name(self) -> str:
        return f"{self.title} ({self.definition})" if self.definition else self.title


METRICS = {
    metric.name: metric
    for metric in [
        Metric(
            "euclidean",
            "Euclidean distance",
            "Straight line (Euclidean)",
            "The distance that a ruler would measure.",
            Formula.EUCLIDEAN,
            z_scored=True,
        ),
        Metric(
            "sqeuclidean",
            "squared Euclidean distance",
            "Squared Euclidean",
            "Squaring makes large differences count for much more.",
            Formula.SQUARES,
            z_scored=True,
        ),
        Metric(
            "manhattan",
            "Manhattan distance",
            "City block (Manhattan)",
            "Adds up the differences, so one wild column matters less.",
            Formula.MANHATTAN,
            z_scored=True,
        ),
        Metric(
            "chebyshev",
            "Chebyshev distance",
            "Largest difference (Chebyshev)",
            "Only the column where two rows differ most counts.",
            Formula.CHEBYSHEV,
            z_scored=True,
        ),
        Metric(
            "cosine",
            "cosine distance",
            "Direction (cosine)",
            "Compares proportions, and ignores overall size.",
            Formula.COSINE,
            definition="1 − the cosine",
            angular=True,
        ),
        Metric(
            "pearson",
            "Pearson distance",
            "Shape (Pearson)",
            "1 − r: rows that rise and fall together are close.",
            Formula.PEARSON,
            definition="1 − r",
            angular=True,
            centred=True,
        ),
        Metric(
            "spearman",
            "Spearman distance",
            "Rank order (Spearman)",
            "Pearson on ranks, so extreme values matter less.",
            Formula.SPEARMAN,
            definition="1 − ρ",
            ranked=True,
            angular=True,
            centred=True,
        ),
        Metric(
            "motifs",
            "motif distance",
            "Values and motifs (series)",
            "Also compares rises, peaks and bends, wherever in time they fall.",
            Formula.EUCLIDEAN,
            definition="Euclidean, on the values and on their differences pooled over time at each scale",
            in_time=True,
        ),
        Metric(
            "jaccard",
            "Jaccard distance",
            "Shared traits (Jaccard)",
            "For 0/1 columns. A trait that both rows lack does not count.",
            Formula.JACCARD,
            binary=True,
        ),
        Metric(
            "gower",
            "Gower distance",
            "Mixed columns (Gower)",
            "For numbers and categories together. Blanks are skipped.",
            Formula.GOWER,
            mixed=True,
        ),
        Metric(
            "precomputed",
            "the given distances",
            "As given in the table",
            "The table is itself a matrix of distances.",
            Formula.GIVEN,
        ),
    ]
}
SCIPY_SPELLINGS = {"cityblock": "manhattan", "correlation": "pearson"}


def metric_named(name: str) -> Metric:
    metric = METRICS.get(SCIPY_SPELLINGS.get(name, name)) if isinstance(name, str) else None
    if metric is None:
        raise CoveyError(f"There is no metric called {name!r}. Choose from: {', '.join(METRICS)}.")
    return metric
