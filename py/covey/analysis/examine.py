"""The library's way to all six checks."""

from dataclasses import replace
from typing import TYPE_CHECKING

from covey.analysis.result import Result
from covey.errors import CoveyError
from covey.work import Work, finish

if TYPE_CHECKING:
    from covey.assess.evidence import Evidence


def examine(result: Result) -> "Evidence":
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


def run_checks(result: Result) -> Work["Evidence"]:
    # Imported on first use, so that the page does not wait for it before its first result.
    from covey.assess.evidence import gather_evidence
    from covey.assess.judge.survey import survey_table

    survey = result.survey or (yield from survey_table(result.prepared.dataset))
    verdict = yield from replace(result, survey=survey).assess()
    return (yield from gather_evidence(result.prepared, result.model, survey, verdict))
