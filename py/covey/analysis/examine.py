"""All six checks together, for the library and the command."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from covey.analysis.result import Result
from covey.assess.describe.profiles import Profiles, describe
from covey.assess.judge.survey import survey_table
from covey.assess.judge.sweep import Sweep, suggest_k
from covey.assess.scores.external import Truth, compare
from covey.assess.scores.internal import Scores, score
from covey.assess.sensitivity import Settings, try_settings
from covey.assess.verdict import Assessment
from covey.assess.wording import GAP_WORDING, cluster_name
from covey.errors import CoveyError
from covey.reprs import Brief
from covey.work import Work, finish

_MOST_LINES = 12


@dataclass(frozen=True)
class Evidence(Brief):
    verdict: Assessment
    settings: Settings
    sweep: Sweep
    scores: Scores
    truth: Truth
    profiles: Profiles

    def sections(self, names: Sequence[str] = ()) -> dict[str, list[str]]:
        """What the gap test, the other settings and the sweep found, as lines of text under a title."""
        gaps = [
            f"{cluster_name(names, gap.first)} and {cluster_name(names, gap.second)}: "
            + GAP_WORDING[gap.finding].lower()
            for gap in self.verdict.gaps.pairs
        ]
        scores = {"Mean silhouette": self.scores.silhouette, "Cophenetic correlation": self.scores.cophenetic}
        return {
            "Are there gaps?": _few(gaps),
            "Does it survive other choices?": [*self.settings.worded(names).sentences, *self.settings.notes],
            "How many clusters?": [
                self.sweep.sentence,
                *(f"{name}: {value:.2f}" for name, value in scores.items() if value is not None),
                *self.scores.notes,
            ],
        }

    def to_values(self) -> dict[str, Any]:
        """The same and the profiles, as strict JSON. Clusters are numbered from 1."""
        return {
            "gaps": [
                {
                    "clusters": [gap.first + 1, gap.second + 1],
                    "finding": gap.finding,
                    "strength": gap.strength,
                }
                for gap in self.verdict.gaps.pairs
            ],
            "settings": [
                {name: getattr(setting, name) for name in ("title", "change", "agreement")}
                for setting in self.settings.tried
            ],
            "suggested_k": self.sweep.k if self.sweep.natural else None,
            "sweep": [asdict(trial) for trial in self.sweep.trials],
            "silhouette": self.scores.silhouette,
            "cophenetic": self.scores.cophenetic,
            "profiles": [asdict(profile) for profile in self.profiles.clusters],
        }


def examine(result: Result) -> Evidence:
    """Run every check on a result.

    Parameters
    ----------
    result : Result
        From `cluster` or `analyse`.

    Returns
    -------
    Evidence
        With `verdict` (gaps and stability), `settings` (other choices), `sweep` (other values of k),
        `scores` (silhouettes), `truth` (a match with a known column) and `profiles`.

    See Also
    --------
    Result.verdict : The verdict alone, which is quicker.

    Examples
    --------
    >>> import covey
    >>> evidence = covey.examine(covey.cluster({"x": [1, 2, 8, 9, 10]}, k=2))
    >>> round(evidence.scores.silhouette, 2)
    0.84
    """
    if not isinstance(result, Result):
        raise CoveyError("examine takes a Result. Pass your data to covey.cluster first.")
    return finish(run_checks(result))


def run_checks(result: Result) -> Work[Evidence]:
    prepared, model = result.prepared, result.model
    survey = result.survey or (yield from survey_table(prepared.dataset))
    scores = yield from score(prepared, model)
    return Evidence(
        (yield from replace(result, survey=survey).assess()),
        (yield from try_settings(prepared, model)),
        (yield from suggest_k(survey, model.algorithm)),
        scores,
        (yield from compare(prepared, model.labels)),
        (yield from describe(prepared, model.labels, scores.typical)),
    )


def _few(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_LINES
    return lines if rest <= 1 else [*lines[:_MOST_LINES], f"and {rest:,} more"]
