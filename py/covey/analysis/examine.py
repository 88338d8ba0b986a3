"""The library's way to all six checks."""

from typing import TYPE_CHECKING

from covey.analysis.result import Result
from covey.work import finish

if TYPE_CHECKING:
    from covey.assess.evidence import Evidence


def examine(result: Result) -> "Evidence":
    """The verdict on a result from `analyse`, with all its evidence."""
    # Imported on first use, so that the page does not wait for it before its first result.
    from covey.assess.evidence import gather_evidence

    return finish(gather_evidence(result.prepared, result.model, result.checked))
