"""Long work is a generator of progress, so that a caller can show it, cancel it or just wait."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from itertools import count
from typing import TypeVar

import numpy as np

T = TypeVar("T")
PREPARING = "Preparing the table"
_CELLS_A_STEP = 200_000


@dataclass(frozen=True)
class Progress:
    """A report from running work, due every 50-100 ms. Reporting more often is cheap."""

    stage: str
    """What is going on, in words for the user: "Building the tree"."""
    fraction: float
    """How much of the stage is done, from 0 to 1."""
    partial: object = None
    """An early version of the answer, from work that refines it as it goes."""


Work = Generator[Progress, None, T]


def finish(work: Work[T]) -> T:
    """Runs `work` to its end and returns its answer."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        answer: T = end.value
        return answer


def as_work(answer: T | Work[T]) -> Work[T]:
    """Lets what is quick be a plain function, where others of its kind report progress."""
    return (yield from answer) if isinstance(answer, Generator) else answer


def relayed(work: Work[T], change: Callable[[Progress], Progress]) -> Work[T]:
    """Runs `work`, passing each of its reports through `change`."""
    try:
        while True:
            yield change(next(work))
    except StopIteration as end:
        answer: T = end.value
        return answer
    finally:
        work.close()


def as_part(work: Work[T], stage: str, start: float, stop: float) -> Work[T]:
    """Runs `work` as the stretch from `start` to `stop` of a larger stage."""
    return relayed(work, lambda report: Progress(stage, start + (stop - start) * report.fraction))


def in_parts(lines: int, width: int, do: Callable[[slice], object], stage: str = PREPARING) -> Work[None]:
    """Calls `do` on slices that cover so many `lines`, of `width` cells each."""
    step = max(1, _CELLS_A_STEP // max(1, width))
    for start in range(0, lines, step):
        # Overflow is found in the result, where the column can be named.
        with np.errstate(all="ignore"):
            do(slice(start, min(lines, start + step)))
        yield Progress(stage, min(1, (start + step) / lines))


def stretch(work: Work[T], start: float, stop: float, stage: str = PREPARING) -> Work[T]:
    """Runs work of several passes, each reporting from 0 to 1, as progress that only ever rises."""
    rising = (start + (stop - start) * reports / (reports + 20) for reports in count(1))
    return relayed(work, lambda _: Progress(stage, next(rising)))
