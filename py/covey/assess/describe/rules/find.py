"""Rules for the clusters: fitted on three rows in four, and scored on the rest."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from covey.arrays import Floats, Ints
from covey.assess.describe.measures import (
    MOST_DESCRIBED,
    SortedRows,
    compares_patterns,
    described_columns,
    measure_columns,
)
from covey.assess.describe.phrases import percent
from covey.assess.describe.rules.conditions import Condition
from covey.assess.describe.rules.tree import STAGE, fit_tree
from covey.labels import NOISE, cluster_count
from covey.prepare.prepare import Prepared
from covey.randomness import Random
from covey.tables.table import Column
from covey.wording import counted, named
from covey.work import Progress, Work, as_part

MOST_RULES = 12
"""About as many as anyone reads. Over six clusters may have two each."""
_HELD_OUT = 4  # One row in so many.
_TRAINING_ROWS, _ROWS_A_CLUSTER, _MOST_COLUMNS = 4000, 50, 60
# A small cluster counts as this share of the rows, or ten times its own if that is less, so it gets a rule.
_LEAST_SHARE, _MOST_BOOST = 0.02, 10
_POOR_ACCURACY = 0.75
_STREAM = 16
_SCREENFUL = 1200  # Characters.


@dataclass(frozen=True)
class Rule:
    """If all its conditions hold, a row is taken to be in `cluster`. Every row meets exactly one rule."""

    cluster: int | None
    """From 1. None is noise."""
    conditions: list[str]
    rows: int
    """How many of the clustered rows meet it."""
    coverage: float | None
    """The share of the held-out rows that meet it."""
    accuracy: float | None
    """Of those, the share that are in `cluster`. None if there are none."""

    @property
    def premise(self) -> str:
        return " and ".join(self.conditions) or "any row"

    def __str__(self) -> str:
        outcome = f"Cluster {self.cluster}" if self.cluster else "no cluster"
        sentence = f"If {self.premise}, then {outcome}" if self.conditions else f"Every row: {outcome}"
        if self.coverage is None or self.accuracy is None:
            return f"{sentence}."
        return f"{sentence} (covers {percent(self.coverage)} of rows, {percent(self.accuracy)} right)."


@dataclass(frozen=True, repr=False)
class Rules:
    """A sequence of rules, by cluster. `str` gives them as sentences."""

    rules: list[Rule]
    accuracy: float | None
    """The share of the held-out rows that the rules put in their own cluster."""
    held_out: int
    notes: list[str]
    """How well the rules do, and then any caveats."""

    def __len__(self) -> int:
        return len(self.rules)

    def __iter__(self) -> Iterator[Rule]:
        return iter(self.rules)

    def __getitem__(self, index: int) -> Rule:
        return self.rules[index]

    def __str__(self) -> str:
        return "\n".join([*map(str, self.rules), *self.notes])

    def __repr__(self) -> str:
        lengths = np.cumsum([len(str(rule)) for rule in self.rules])
        shown = self.rules[: min(MOST_RULES, int(np.count_nonzero(lengths <= _SCREENFUL)))]
        rest = len(self.rules) - len(shown)
        more = [f"And {counted(rest, 'more rule')}: print them to see all."] if rest else []
        return "\n".join([*map(str, shown), *more, *self.notes])


@dataclass(frozen=True)
class FittedRules:
    rules: Rules
    conditions: list[list[Condition]]
    """Each rule's, to be applied to a table."""


def find_rules(prepared: Prepared, labels: Ints) -> Work[FittedRules]:
    """The rules use the features or, for a table of distances, the columns that describe."""
    k, columns = min(cluster_count(labels), MOST_DESCRIBED), described_columns(prepared)
    columns = [column for column in columns if column.role == "feature"] or columns
    if prepared.texts or prepared.shaped.links:
        cause = "texts go by their meaning" if prepared.texts else "nodes go by their links"
        return FittedRules(Rules([], None, 0, [f"There are no rules, since {cause}."]), [])
    if not columns or not k:
        cause = "the table has no column but the distances" if k else "there are no clusters"
        return FittedRules(Rules([], None, 0, [f"There are no rules, since {cause}."]), [])
    columns = _as_in_the_file(prepared, columns)
    # Noise is one more class. Clusters past the largest are not learnt, so their rows count as mistakes.
    classes = np.where(labels == NOISE, k, np.where(labels < k, labels, -1))
    points, weights = _training_points(classes, prepared.recipe.seed)
    columns = yield from _most_telling(prepared, columns, points, classes[points])
    fitting = fit_tree(columns, prepared.rows[points], classes[points], weights, max(MOST_RULES, 2 * k))
    leaves = yield from as_part(fitting, STAGE, 0.1, 0.9)

    is_held_out = np.ones(len(labels), bool)
    is_held_out[points] = False
    held_out, right, found = int(is_held_out.sum()), 0, []
    for leaf in leaves:
        members, texts = np.arange(len(labels)), []
        for condition in leaf.conditions:
            yield Progress(STAGE, 0.9)
            members = members[condition.holds(prepared.rows[members])]
            texts.append(condition.text(prepared.rows))
        tested = classes[members[is_held_out[members]]] == leaf.label
        right += int(tested.sum())
        scores = len(tested) / held_out if held_out else None, float(tested.mean()) if len(tested) else None
        found.append((Rule(leaf.label + 1 if leaf.label < k else None, texts, len(members), *scores), leaf))
    found.sort(key=lambda each: (each[1].label, -each[0].rows))
    rules = Rules([rule for rule, _ in found], right / held_out if held_out else None, held_out, [])
    rules = replace(rules, notes=_notes(rules, prepared, cluster_count(labels)))
    return FittedRules(rules, [leaf.conditions for _, leaf in found])


def _as_in_the_file(prepared: Prepared, columns: list[Column]) -> list[Column]:
    """Whoever applies a rule has neither normalised the counts nor interpolated the blanks."""
    shaped = prepared.shaped
    if shaped.owners is not None or not (shaped.by_depth or shaped.filled is not None):
        return columns
    return [prepared.source.named.get(column.name, column) for column in columns]


def _training_points(classes: Ints, seed: int) -> tuple[Ints, Floats]:
    """A sample of each class, weighted to stand for all of it."""
    shuffled = Random(seed, _STREAM).permutation(len(classes))
    order, points, weights = classes[shuffled], [], []
    for each in range(int(classes.max()) + 1):
        members = shuffled[order == each]
        share = len(members) / len(classes)
        most = max(_ROWS_A_CLUSTER, round(_TRAINING_ROWS * share))
        points.append(members[: min(len(members) - len(members) // _HELD_OUT, most)])
        weight = max(share, min(_LEAST_SHARE, _MOST_BOOST * share)) * _TRAINING_ROWS
        weights.append(np.full(len(points[-1]), weight / len(points[-1])))
    return np.concatenate(points), np.concatenate(weights)


def _most_telling(
    prepared: Prepared, columns: list[Column], points: Ints, classes: Ints
) -> Work[list[Column]]:
    """Of a wide table, the columns that set some class furthest apart, judged on the training rows alone."""
    if len(columns) <= _MOST_COLUMNS:
        return columns
    groups = SortedRows(prepared.rows[points], np.bincount(classes.astype(np.intp)).astype(np.int64))
    names = {column.name for column in columns}
    measures = [m for m in (yield from measure_columns(prepared, groups, by_row=False)) if m.column in names]
    ranks = np.argsort(-abs(np.array([m.effects for m in measures])).round(9), axis=0, kind="stable")
    chosen = set(
        list(dict.fromkeys(measures[line].column for line in ranks.ravel().tolist()))[:_MOST_COLUMNS]
    )
    return [column for column in columns if column.name in chosen]


def _notes(rules: Rules, prepared: Prepared, k: int) -> list[str]:
    if rules.accuracy is None:
        notes = ["There are too few rows to hold any out, so the rules are untested."]
    else:
        subject = "This rule puts" if len(rules) == 1 else f"These {len(rules)} rules put"
        tested = counted(rules.held_out, "held-out row")
        notes = [f"{subject} {percent(rules.accuracy)} of {tested} in the right cluster."]
        if rules.accuracy < _POOR_ACCURACY:
            what = "the rows' patterns" if compares_patterns(prepared) else "these clusters"
            notes.append(f"A few thresholds cannot capture {what}. To place new rows, use Assign instead.")
    if missed := sorted(set(range(1, k + 1)) - {rule.cluster or 0 for rule in rules}):
        notes.append(f"No rule picks out {named('cluster', missed)}.")
    return notes
