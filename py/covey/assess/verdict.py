"""Should these clusters be believed? Gaps say whether they are groups; stability, whether they last."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from covey.algorithms.base import Model
from covey.arrays import Flags, Floats
from covey.assess.findings import Findings, Structure, find_structure
from covey.assess.sample import draw_sample
from covey.assess.separation.sample import DensitySample, density_sample
from covey.assess.stability.bootstrap import STAGE, Bootstrap
from covey.assess.stability.branches import runs_of
from covey.assess.wording import Remedy, Wording, remedies
from covey.prepare.prepare import Prepared
from covey.work import Progress, Work, as_part

DOUBTFUL_BELOW = 0.75
_RESAMPLES_A_PARTIAL = 25
_MERGED = "In each resample, the clusters most like those that were merged by hand were merged too."


@dataclass(frozen=True, kw_only=True)
class Assessment(Findings):
    structure: Structure
    distinct: list[bool]
    """For each cluster, whether it is one whole group."""
    remedies: list[Remedy]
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

    @classmethod
    def of(cls, findings: Findings, notes: Sequence[str] = ()) -> "Assessment":
        """The verdict before any resampling. Its `structure` is final."""
        return cls(
            **vars(findings),
            structure="groups"
            if findings.gaps.found
            else "none"
            if findings.reason == "cloud"
            else "unknown",
            distinct=[standing == "distinct" for standing in findings.standings],
            remedies=remedies(findings),
            stability=[None] * len(findings.standings),
            notes=list(notes),
        ).worded()

    def worded(self, names: Sequence[str] = ()) -> "Assessment":
        """With the clusters called by the user's names."""
        wording = Wording(self, self.stability, names)
        return replace(self, headline=wording.headline(), sentences=wording.sentences())

    def __repr__(self) -> str:
        return f"<Verdict: {self.headline}. {' '.join(self.sentences)}>"


def assess(prepared: Prepared, model: Model, tested: DensitySample | None = None) -> Work[Assessment]:
    """Reports the gaps first, then the stability as it firms up, as partial answers."""
    labels, tree = model.labels, model.dendrogram
    tested = tested or (yield from density_sample(prepared))
    verdict = Assessment.of((yield from find_structure(prepared, labels, tested)), tested.notes)
    if verdict.reason == "untested":
        return replace(verdict, done=True)
    sample = draw_sample(prepared, model.algorithm.resampled_rows, labels)
    verdict = replace(verdict, notes=[*verdict.notes, *sample.note("Stability")])
    if model is not model.unmerged:
        verdict = replace(verdict, notes=[*verdict.notes, _MERGED])
    yield Progress(STAGE, 0, verdict)
    runs = (yield from as_part(runs_of(tree.linkage), STAGE, 0, 0)) if tree else None
    found = replace(model.unmerged, labels=model.unmerged.labels[sample.points])
    bootstrap = Bootstrap(sample, found, model.unmerged.k, runs, (labels[sample.points], model.k))
    while bootstrap.turns < bootstrap.planned:
        yield from bootstrap.resample()
        if bootstrap.turns % _RESAMPLES_A_PARTIAL == 0:
            verdict = replace(verdict, stability=bootstrap.stability, resamples=bootstrap.turns).worded()
            yield Progress(STAGE, bootstrap.turns / bootstrap.planned, verdict)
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
