"""Shares a loop's rows among the cores. Each row's answer is its own, so threads change no result."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from covey.work import Progress, Work

# Fewer rows than this do not repay starting a thread.
_LEAST_SHARE = 512


def thread_count() -> int:
    """Every core that this process may use, or OMP_NUM_THREADS, which schedulers and joblib set."""
    if sys.platform == "emscripten":
        return 1
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal():
        return max(1, int(asked))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_stints(do: Callable[[int, int], int], count: int, *, shared: bool = True) -> Iterator[int]:
    """Goes through `count` rows, on several threads if `shared`, and yields how many are done.

    `do(first, stop)` does one report's worth of the rows from `first`, and returns where it stopped.
    No thread is at work while this is suspended.
    """
    threads = _threads_for(count) if shared else 1
    left = [(0, count)] if count else []
    with _mapper(threads) as run:
        while left:
            # Threads that have finished take over parts of the longest stretch.
            first, stop = longest = max(left, key=lambda stretch: stretch[1] - stretch[0])
            parts = max(1, min(threads - len(left) + 1, stop - first))
            left.remove(longest)
            left += pairwise(first + (stop - first) * part // parts for part in range(parts + 1))
            reached = list(run(do, *zip(*left, strict=True)))
            left = [(at, stop) for at, (_, stop) in zip(reached, left, strict=True) if at < stop]
            yield count - sum(stop - first for first, stop in left)


def in_steps(
    do: Callable[[int, int], object], count: int, step: int, stage: str, *, shared: bool = False
) -> Work[None]:
    """Calls `do(first, stop)` on `step` rows at a time, on several threads if `shared`."""
    threads = _threads_for(count) if shared else 1
    with _mapper(threads) as run:
        for first in range(0, count, step * threads):
            stop = min(first + step * threads, count)
            firsts = range(first, stop, step)
            list(run(do, firsts, [*firsts[1:], stop]))
            yield Progress(stage, stop / count)


def _threads_for(rows: int) -> int:
    return max(1, min(thread_count(), rows // _LEAST_SHARE))


@contextmanager
def _mapper(threads: int) -> Iterator[Callable[..., Iterator[Any]]]:
    if threads == 1:
        yield map
        return
    from concurrent.futures import ThreadPoolExecutor

    # A pool that outlived the work would hang a forked process.
    with ThreadPoolExecutor(threads) as pool:
        yield pool.map
