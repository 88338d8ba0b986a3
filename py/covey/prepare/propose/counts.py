"""Counts and intensities of genes, taxa or proteins: many things, each measured in several samples."""

import re

import numpy as np

from covey.arrays import Floats
from covey.kernels.arithmetic import log2
from covey.prepare.draft import Shaped
from covey.prepare.numerics import mean_and_sd
from covey.prepare.propose.base import Choices, Kind, Offer
from covey.prepare.propose.evidence.amounts import blanks_mean_absent, is_skewed, level_share, logged
from covey.prepare.propose.evidence.statistics import Statistics, quantile_of, within
from covey.prepare.propose.evidence.times import time_columns
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.steps.depth import FEWEST_THINGS
from covey.tables.programs import heading_words
from covey.tables.table import Table

_THING = re.compile(
    r"\b(genes?|geneid|transcripts?|ensembl|entrez|probes?|probeset|id ref|proteins?|peptides?|metabolites?"
    r"|otus?|asvs?|taxon|taxa|taxonomy|clade|mirna|feature id|target id|tracking id)\b"
)
_IDENTIFIER = re.compile(
    r"ENS[A-Z]*[GTP]\d{6}|FBgn\d|WBGene\d|AT\dG\d|Y[A-P][LR]\d{3}|(?i:otu|asv)_?\d|[kd]__|\d+_(\w_)?at$"
)
# The samples of one experiment differ in depth by less than this; columns in different units, by more.
_DEPTHS = 25
# Between the 5th percentile of the things' totals and the 95th.
_ABUNDANCES = 20
# With no names to go by, it takes this many things, each abundant or rare in most samples alike.
_MANY_THINGS, _LEVEL_SHARE = 500, 0.7
_SPARSE_COLUMNS = 15
_TOP = 1000
# A Poisson count of this size has an SD of 12%, about that of well-counted genes between replicates.
_LARGEST_PSEUDOCOUNT = 64
_MEAN_BINS, _NEARLY_LEVEL = 8, 1.2


class Counts(Kind):
    name = "counts"
    title = "counts"
    help = "Genes, taxa or proteins: evened out for depth, logged, and compared by pattern."
    figure = "heatmap"

    def recognises(self, stats: Statistics, recipe: Recipe) -> bool:
        stats = _measured(stats)
        if len(stats.names) < 3:
            return False
        named = _lists_biology(stats)
        if not named and time_columns(stats):
            return False
        if _samples_in_rows(stats):
            return True
        if len(stats.rows) < FEWEST_THINGS:
            return False
        numbered = sum(bool(re.search(r"\d", name)) for name in stats.names) >= 0.8 * len(stats.names)
        if named and numbered and stats.low.min() >= 0 and is_skewed(stats.pooled):
            return True
        if not _are_amounts(stats):
            return named and _are_logs(stats)
        if named or (numbered and _is_sparse(stats) and len(stats.rows) > len(stats.names)):
            return True
        plenty = stats.table.row_count >= _MANY_THINGS
        hinted = (numbered and (plenty or stats.whole.all())) or (plenty and stats.whole.all())
        return len(stats.names) > 3 and bool(hinted) and level_share(logged(stats)) >= _LEVEL_SHARE

    def could_be(self, stats: Statistics, recipe: Recipe) -> bool:
        stats = _measured(stats)
        return len(stats.names) > 2 and (_are_amounts(stats) or _lists_biology(stats))

    def arrange(self, stats: Statistics, recipe: Recipe) -> Choices:
        stats = _measured(stats)
        if not stats.names or stats.low.min() < 0 or _are_logs(stats):
            return {}
        choices = {"depth": "rows" if _samples_in_rows(stats) else "columns"}
        # What was not detected is left blank by some programs, and written as 0 by others.
        undetected = stats.low.min() > 0 and (stats.filled < len(stats.rows)).mean() > 0.5
        return choices | {"blanks": "zero"} if undetected else choices

    def propose(self, stats: Statistics, recipe: Recipe, shaped: Shaped) -> Choices:
        if not stats.names:
            return {}
        choices: Choices = {"scale": "none", "log": bool(stats.low.min() >= 0) and not _is_narrow(stats)}
        if choices["log"] and recipe.depth:
            are_samples_across = recipe.transpose == (recipe.depth == "rows")
            choices["pseudocount"] = _pseudocount(stats.values.T if are_samples_across else stats.values)
        if recipe.transpose and recipe.depth != "rows":
            return choices | {"top": _TOP if len(stats.names) > _TOP else None}
        if recipe.depth == "rows" and not recipe.transpose:
            return choices
        # After transposing, `row_z` is the other side's.
        return choices | {"row_z": len(stats.names) > 2 and not recipe.transpose}

    def offers(self, recipe: Recipe) -> list[Offer]:
        samples_now = recipe.transpose != (recipe.depth == "rows")
        title = "Cluster what was counted" if samples_now else "Cluster the samples"
        return [Offer(title, {"transpose": not recipe.transpose or None})]


def _pseudocount(counts: Floats) -> float | None:
    """The least power of 2 at which rare things vary no more, in logs, than abundant ones. None if that is 1.

    Such a shifted log stabilises the variance much as DESeq2's transform does. `counts` is things by samples.
    """
    means = mean_and_sd(counts)[0]
    order = np.argsort(means)[np.sort(means) > 0]
    if len(order) < _MEAN_BINS * FEWEST_THINGS or np.min(counts[counts > 0]) > _LARGEST_PSEUDOCOUNT:
        return None
    some = order[:: -(-len(order) // (100 * _MEAN_BINS))]
    shift, most = 1, min(_LARGEST_PSEUDOCOUNT, quantile_of(means[order], 0.9))
    while 2 * shift <= most:
        *rarer, abundant = map(
            np.median, np.array_split(mean_and_sd(log2(counts[some] + shift))[1], _MEAN_BINS)
        )
        if max(rarer) <= _NEARLY_LEVEL * abundant:
            break
        shift *= 2
    return shift if shift > 1 else None


def has_sample_sheet(table: Table, side: str) -> bool:
    """Whether a second table was added that describes the "rows", or the "columns"."""
    return any((name in table.column_annotations) == (side == "columns") for name in table.annotation_names)


def _measured(stats: Statistics) -> Statistics:
    return (stats if blanks_mean_absent(stats) else stats.features).varying


def _lists_biology(stats: Statistics) -> bool:
    table = stats.table
    for column in [column for column in table.columns if column.role != "feature"][:12]:
        if column is table.label or column is table.columns[0]:
            texts = column.texts(stats.rows[:50])
            if 2 * sum(bool(_IDENTIFIER.match(text)) for text in texts) > len(texts):
                return True
        if column.kind == "text" and _THING.search(heading_words(column.name)):
            return True
    return table.label is not None and bool(_THING.search(heading_words(table.label.name)))


def _are_amounts(stats: Statistics) -> bool:
    """Whether the columns add up to about the same, and the rows to anything."""
    if stats.low.min() < 0 or not is_skewed(stats.pooled):
        return False
    values = np.nan_to_num(stats.values)
    totals = np.sort(mean_and_sd(values.T)[0])
    totals = totals[totals > 0]
    spread = quantile_of(totals, 0.95) >= _ABUNDANCES * quantile_of(totals, 0.05)
    return spread and within(mean_and_sd(values)[0], _DEPTHS)


def _is_narrow(stats: Statistics) -> bool:
    """No log₂ of an intensity reaches 40."""
    return bool(stats.high.max() < 40 and not stats.whole.all() and not is_skewed(stats.pooled))


def _are_logs(stats: Statistics) -> bool:
    """Whether these are intensities that were logged already."""
    if len(stats.names) < 4 or not _is_narrow(stats):
        return False
    mean, sd = mean_and_sd(stats.values)
    return bool(np.ptp(mean) <= 2 * np.median(sd)) and level_share(stats.values) >= _LEVEL_SHARE


def _is_sparse(stats: Statistics) -> bool:
    present = np.count_nonzero(stats.values > 0)
    return len(stats.names) >= _SPARSE_COLUMNS and int(present) < 0.6 * stats.values.size


def _samples_in_rows(stats: Statistics) -> bool:
    """Whether the things run across, as ecologists have their species and single-cell tools their genes."""
    if stats.low.min() < 0 or not is_skewed(stats.pooled):
        return False
    if 2 * sum(bool(_IDENTIFIER.match(name)) for name in stats.names[:50]) > len(stats.names[:50]):
        return True
    is_wide = len(stats.names) > max(FEWEST_THINGS, stats.table.row_count) and not _lists_biology(stats)
    if is_wide and has_sample_sheet(stats.table, "rows") and not has_sample_sheet(stats.table, "columns"):
        return True
    if not stats.whole.all() or not (_is_sparse(stats) or (is_wide and len(stats.names) >= _MANY_THINGS / 2)):
        return False
    values = np.nan_to_num(stats.values)
    depths, abundances = mean_and_sd(values.T)[0], mean_and_sd(values)[0]
    # In a table of mixed units, one column would hold nearly everything.
    shared = abundances.max() < 0.5 * len(abundances) * mean_and_sd(abundances[None])[0][0]
    return bool(shared) and within(depths, _DEPTHS) and _spread(abundances) > 2 * _spread(depths)


def _spread(totals: np.ndarray) -> float:
    ranked = np.sort(totals[totals > 0])
    return quantile_of(ranked, 0.9) / quantile_of(ranked, 0.1)
