"""Should these clusters be believed? Gaps say whether they are groups; stability, whether they last."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from covey.algorithms.base import Model
from covey.arrays import Flags, Floats, Ints
from covey.assess.sample import MOST_CLUSTERS, draw_sample
from covey.assess.sentences import Wording
from covey.assess.separation.adjacency import Ground, survey
from covey.assess.separation.gaps import ENOUGH_ROWS, Gaps, find_gaps
from covey.assess.separation.missed_gaps import Hint, look_elsewhere
from covey.assess.stability.bootstrap import RESAMPLES, STAGE, Bootstrap
from covey.assess.stability.branches import runs_of
from covey.assess.stability.rare import with_rare_groups
from covey.prepare.prepare import Prepared
from covey.work import Progress, Work, as_part

GAP_ROWS = 3000
_FEWEST_FOR_NONE = 120
DOUBTFUL_BELOW = 0.75
_RESAMPLES_A_PARTIAL = 25
_NO_COORDINATES = "No empty space parts these clusters, and distances alone allow no test for a subtler gap."

Structure = Literal["groups", "none", "unknown"]


@dataclass(frozen=True)
class Assessment:
    structure: Structure
    gaps: Gaps
    hint: Hint | None
    """A gap that the clusters do not follow."""
    obstacle: str | None
    """Why finding no gap would mean nothing here."""
    stability: list[float | None]
    """Each cluster's mean Jaccard over the resamples so far."""
    notes: list[str]
    resamples: int = 0
    confidence: Floats | None = None
    """For each point, the share of resamples that kept it in its cluster."""
    doubtful: Flags | None = None
    doubtful_count: int | None = None
    support: Floats | None = None
    """For each merge of a tree, its branch's mean Jaccard, or NaN."""
    done: bool = False
    headline: str = ""
    sentences: list[str] = field(default_factory=list)

    def worded(self, names: Sequence[str] = ()) -> "Assessment":
        """With the clusters called by the user's names."""
        say, gaps = Wording(names, self.stability), self.gaps
        if self.structure == "groups":
            whole = all(len(group) == 1 for group in gaps.groups) and not gaps.small
            headline = f"{'' if whole else 'At least '}{len(gaps.groups)} distinct groups"
            sentences = say.of_groups(gaps)
        elif self.structure == "none":
            headline, sentences = "No gap found", say.of_no_gap(gaps)
        elif self.hint:
            headline, sentences = "Groups may be hidden", say.of_hint(self.hint)
        elif self.obstacle:
            headline, sentences = "Cannot tell", [self.obstacle, *say.of_stability()]
        else:
            headline, sentences = "Only repeats a column", say.of_categories(gaps)
        return replace(self, headline=headline, sentences=sentences[:3])


def assess(prepared: Prepared, model: Model) -> Work[Assessment]:
    """Reports the gaps first, then the stability as it firms up, as partial answers."""
    labels, tree = model.labels, model.dendrogram
    verdict = yield from judge_gaps(prepared, labels)
    if not 0 < model.k <= MOST_CLUSTERS:
        return replace(verdict, done=True)
    sample = draw_sample(prepared, model.algorithm.resampled_rows, labels)
    verdict = replace(verdict, notes=[*verdict.notes, *sample.note("Stability")])
    yield Progress(STAGE, 0, verdict)
    runs = (yield from as_part(runs_of(tree.linkage), STAGE, 0, 0)) if tree else None
    bootstrap = Bootstrap(sample, replace(model, labels=labels[sample.points]), model.k, runs)
    while bootstrap.turns < RESAMPLES:
        yield from bootstrap.resample()
        if bootstrap.turns % _RESAMPLES_A_PARTIAL == 0:
            verdict = replace(verdict, stability=bootstrap.stability, resamples=bootstrap.turns).worded()
            yield Progress(STAGE, bootstrap.turns / RESAMPLES, verdict)
    confidence, notes = yield from bootstrap.confidence(labels)
    return replace(
        verdict,
        confidence=confidence,
        doubtful=confidence < DOUBTFUL_BELOW,
        doubtful_count=int(np.count_nonzero(confidence < DOUBTFUL_BELOW)),
        support=bootstrap.support,
        notes=[*verdict.notes, *notes],
        done=True,
    )


def judge_gaps(prepared: Prepared, labels: Ints) -> Work[Assessment]:
    """The verdict before any resampling. Its `structure` is final."""
    k = int(labels.max()) + 1
    unknown: list[float | None] = [None] * k
    if not 0 < k <= MOST_CLUSTERS:
        too_many = (
            f"There are too many clusters to check. Ask for {MOST_CLUSTERS} or fewer."
            if k
            else "Every row is noise."
        )
        return Assessment("unknown", Gaps([], [], [], False), None, too_many, unknown, []).worded()
    sample = draw_sample(prepared, GAP_ROWS)
    ground = yield from survey(sample)
    gaps = yield from find_gaps(ground, labels[sample.points], k)
    notes = sample.note("The gap test")
    if len(ground.kept) < len(sample):
        notes.append("The gap test counts each repeated row once.")
    if sample.partial:
        gaps = yield from with_rare_groups(prepared, labels, gaps)
    if gaps.found:
        return Assessment("groups", gaps, None, None, unknown, notes).worded()
    hint, obstacle = yield from doubts(ground, labels[sample.points], gaps, k)
    structure: Structure = "unknown" if hint or obstacle or gaps.has("category") else "none"
    return Assessment(structure, gaps, hint, obstacle, unknown, notes).worded()


def doubts(ground: Ground, labels: Ints, gaps: Gaps, k: int) -> Work[tuple[Hint | None, str | None]]:
    """Where no gap parts the clusters: a sign of one elsewhere, or else why finding none means little."""
    if gaps.has("category"):
        return None, None
    rows = len(ground.sample)
    if k > 1 and rows < max(_FEWEST_FOR_NONE, ENOUGH_ROWS * k):
        return None, f"{rows:,} rows are too few to tell whether there are gaps between {k} clusters."
    if gaps.has("unknown") and ground.space is None:
        return None, _NO_COORDINATES
    if gaps.has("unknown"):
        return (
            None,
            "These clusters are not round, so only wide empty space would show as a gap.",
        )
    if hint := (yield from look_elsewhere(ground, labels, gaps)):
        return hint, None
    if k == 1:
        return None, "All the rows are in one cluster, which has no neighbour to be tested against."
    if ground.space is None:
        return None, _NO_COORDINATES
    if not gaps.round:
        return (
            None,
            "Single linkage has only peeled stray rows off the bulk: there are no two groups to test.",
        )
    if gaps.has("bridged") or gaps.has("gap"):
        return None, (
            "The rows thin out in places, but no cluster is cut off from the rest. "
            "That happens along a curve, and where groups overlap."
        )
    return None, None
