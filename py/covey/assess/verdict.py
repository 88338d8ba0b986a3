"""Should these clusters be believed? Gaps say whether they are groups; stability, whether they last."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from covey.algorithms.base import Candidate, Model
from covey.arrays import Flags, Floats
from covey.assess.judge.findings import Findings, Standing, Structure, weigh
from covey.assess.judge.rule import change_to, choose, offered
from covey.assess.judge.survey import Survey, survey_table
from covey.assess.sample import draw_sample
from covey.assess.scores.agreement import agreement
from covey.assess.separation.gaps import find_gaps
from covey.assess.stability.bootstrap import RESAMPLES, STAGE, TRUSTED, Bootstrap
from covey.assess.wording import Remedy, Wording, remedies
from covey.prepare.prepare import Prepared
from covey.work import Progress, Work

DOUBTFUL_BELOW = 0.75
_MERGED = "In each resample, the clusters most like those that were merged by hand were merged too."


@dataclass(frozen=True, kw_only=True)
class Assessment(Findings):
    structure: Structure
    distinct: list[bool]
    """For each cluster, whether it is one whole group."""
    remedies: list[Remedy]
    stability: list[float | None]
    """Each cluster's mean Jaccard over the resamples."""
    notes: list[str]
    noun: str = "row"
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
    def of(
        cls, findings: Findings, remedies: Sequence[Remedy] = (), notes: Sequence[str] = (), noun: str = "row"
    ) -> "Assessment":
        """The verdict before any resampling. Its `structure` is final."""
        without_gaps: Structure = "none" if findings.reason == "cloud" else "unknown"
        return cls(
            **vars(findings),
            structure="groups" if findings.gaps.found else without_gaps,
            distinct=[standing == "distinct" for standing in findings.standings],
            remedies=list(remedies),
            stability=[None] * len(findings.standings),
            notes=list(notes),
            noun=noun,
        ).worded()

    def with_stability(self, stability: list[float | None]) -> "Assessment":
        """A cluster that often falls apart is not endorsed, whatever gaps surround it."""
        standings: list[Standing] = [
            "unstable" if standing == "distinct" and (value or 0) < TRUSTED else standing
            for standing, value in zip(self.standings, stability, strict=True)
        ]
        distinct = [standing == "distinct" for standing in standings]
        return replace(
            self, standings=standings, distinct=distinct, stability=stability, resamples=RESAMPLES
        ).worded()

    def worded(self, names: Sequence[str] = ()) -> "Assessment":
        """With the clusters called by these names."""
        wording = Wording(self, self.stability, names, self.noun)
        return replace(self, headline=wording.headline(), sentences=wording.sentences())

    def __repr__(self) -> str:
        return f"<Verdict: {self.headline}. {' '.join(self.sentences)}>"


def assess(
    prepared: Prepared, model: Model, survey: Survey | None = None, is_auto: bool = False
) -> Work[Assessment]:
    """Reports the gaps first, then the stability, as partial answers."""
    labels = model.labels
    survey = survey or (yield from survey_table(prepared.dataset))
    findings, rows = (yield from weigh(prepared, survey, labels)), len(survey.sample)
    better = (yield from _better(prepared, survey, model)) if findings.clusters("several", "cuts") else None
    if better and not is_auto:
        findings = replace(findings, reason="missed")
    tested = [f"The gap test uses {rows:,} of the {len(labels):,} rows, and each repeated row once."]
    verdict = Assessment.of(
        findings, remedies(findings, better, prepared.recipe), tested * (rows < len(labels)), prepared.noun
    )
    if verdict.reason == "untested":
        return replace(verdict, done=True)
    sample = draw_sample(prepared, model.algorithm.resampled_rows, labels)
    merged = [] if model is model.unmerged else [_MERGED]
    verdict = replace(verdict, notes=[*verdict.notes, *sample.note("Stability"), *merged])
    yield Progress(STAGE, 0, verdict)
    bootstrap = Bootstrap(sample, model)
    for turn in range(RESAMPLES):
        yield from bootstrap.resample(turn)
    verdict = verdict.with_stability(bootstrap.stability)
    yield Progress(STAGE, 1, verdict)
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


def _better(prepared: Prepared, survey: Survey, model: Model) -> Work[Candidate | None]:
    """Auto's choice, if it is another, gaps part it, and it follows the table's gaps more closely."""
    options = offered(survey, prepared.recipe)
    if not options:
        return None
    best = choose(survey, options)
    if change_to(best.algorithm, prepared.recipe) == change_to(model.algorithm, prepared.recipe):
        return None
    labels, own = survey.labels(best), agreement(model.labels[survey.sample.rows], survey.groups)
    is_closer = agreement(labels, survey.groups) > own
    return best if is_closer and (yield from find_gaps(survey.sample, labels)).found else None
