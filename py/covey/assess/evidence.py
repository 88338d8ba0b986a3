"""All six checks together, for the library, the command and the report."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from covey.arrays import Floats, Ints
from covey.assess.choose_k import Sweep, suggest_k
from covey.assess.gaps import Gap
from covey.assess.profiles import Profiles, describe
from covey.assess.scores import Scores, score
from covey.assess.sentences import cluster_name
from covey.assess.settings import Settings, try_settings
from covey.assess.truth import Truth, compare
from covey.assess.verdict import Assessment, assess
from covey.prepare.prepare import Prepared
from covey.prepare.wording import counted, listed, quoted
from covey.work import Work

_MOST_LINES = 12
_FINDINGS = {
    "none": "no gap found",
    "scant": "no gap found, among few rows",
    "bridged": "no gap found (the rows go round the valley)",
    "aside": "no gap found (the valley is inside one of them)",
    "unknown": "cannot tell",
}


@dataclass(frozen=True)
class Evidence:
    verdict: Assessment
    settings: Settings
    sweep: Sweep
    scores: Scores
    truth: Truth
    profiles: Profiles

    def lines(self, names: Sequence[str] = ()) -> list[str]:
        """The verdict and its evidence as plain text."""
        verdict, match = self.verdict.worded(names), self.truth.match
        gaps = [
            f"{cluster_name(names, gap.first)} and {cluster_name(names, gap.second)}: {_finding(gap)}"
            for gap in verdict.gaps.pairs
        ]
        stability = [
            f"{cluster_name(names, cluster)}: {value:.2f}"
            for cluster, value in enumerate(verdict.stability)
            if value is not None
        ]
        doubtful = [] if verdict.doubtful is None else [f"Doubtful rows: {verdict.doubtful_count:,}"]
        scores = {"Mean silhouette": self.scores.silhouette, "Cophenetic correlation": self.scores.cophenetic}
        sections = {
            "Are there gaps?": _few(gaps),
            "Is each cluster stable? (0.85 highly stable, 0.75 stable, under 0.6 not to be trusted)": [
                *_few(stability),
                *doubtful,
            ],
            "Does it survive other choices?": self.settings.sentences,
            "How many clusters?": [
                self.sweep.sentence,
                *(f"{name}: {value:.2f}" for name, value in scores.items() if value is not None),
            ],
            "Does it match what you know?": [match.sentence] if match else [self.truth.problem or ""],
            "What is each cluster?": self._profile_lines(names),
            "Notes": [*verdict.notes, *self.settings.notes, *self.sweep.notes, *self.scores.notes],
        }
        lines = [f"Verdict: {verdict.headline}", *(f"  {sentence}" for sentence in verdict.sentences)]
        for title, body in sections.items():
            if any(body):
                lines += ["", title, *(f"  {line}" for line in body)]
        return lines

    def to_values(self) -> dict[str, Any]:
        """Strict JSON. Clusters are numbered from 1, and `confidence` has one entry a clustered row."""
        verdict, match = self.verdict, self.truth.match
        values = {
            "structure": verdict.structure,
            "sentences": verdict.sentences,
            "stability": verdict.stability,
            "confidence": verdict.confidence,
            "gaps": [
                {"clusters": [gap.first + 1, gap.second + 1], "finding": gap.finding, "p": gap.chance}
                | {"column": gap.column}
                for gap in verdict.gaps.pairs
            ],
            "settings": [
                {name: getattr(setting, name) for name in ("title", "change", "agreement", "has_gap")}
                for setting in self.settings.tried
            ],
            "suggested_k": self.sweep.k if self.sweep.natural else None,
            "sweep": [asdict(trial) for trial in self.sweep.trials],
            "silhouette": self.scores.silhouette,
            "cophenetic": self.scores.cophenetic,
            "truth": match
            and {name: getattr(match, name) for name in ("column", "levels", "counts", "adjusted_rand")},
            "profiles": [asdict(profile) for profile in self.profiles.clusters],
            "notes": [*verdict.notes, *self.settings.sentences],
        }
        return {name: _plain(value) for name, value in values.items()}

    def _profile_lines(self, names: Sequence[str]) -> list[str]:
        lines = []
        for cluster, profile in enumerate(self.profiles.clusters[:_MOST_LINES]):
            typical = f", such as {listed(profile.typical[:3])}" if profile.typical else ""
            lines.append(f"{cluster_name(names, cluster)}: {counted(profile.size, 'row')}{typical}")
            lines += [f"  {trait.text}" for trait in profile.traits]
        return lines


def examine(
    prepared: Prepared, labels: Ints, linkage: Floats | None = None, verdict: Assessment | None = None
) -> Work[Evidence]:
    """Pass `verdict` if it is at hand, to save working it out again."""
    verdict = verdict or (yield from assess(prepared, labels, linkage))
    scores = yield from score(prepared, labels, linkage)
    return Evidence(
        verdict,
        (yield from try_settings(prepared, labels, verdict.gaps.found)),
        (yield from suggest_k(prepared, linkage)),
        scores,
        (yield from compare(prepared, labels)),
        (yield from describe(prepared, labels, scores.typical)),
    )


def _finding(gap: Gap) -> str:
    if gap.finding == "gap":
        return "a gap (p < 0.001)" if gap.chance < 0.001 else f"a gap (p = {gap.chance:.3f})"
    if gap.finding == "category":
        return f"only the categories of {quoted([gap.column or ''])}"
    return _FINDINGS[gap.finding]


def _few(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_LINES
    return lines if rest <= 1 else [*lines[:_MOST_LINES], f"and {rest:,} more"]


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
