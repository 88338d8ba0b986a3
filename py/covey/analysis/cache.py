"""Remembers the stages of recent work, so that changing one choice redoes only what depends on it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from covey.tables.table import Table
from covey.work import T, Work

_MOST_ENTRIES = 8
_CELLS_A_STAGE = 6_000_000


@dataclass
class _Entry:
    room: float
    work: Work[Any] | None
    """None once it has ended."""
    value: Any = None
    error: BaseException | None = None
    waiting: int = 0


class Cache:
    """Each stage keeps several small answers or one big one, dropping the least recently used."""

    def __init__(self) -> None:
        self._stages: dict[str, dict[Hashable, _Entry]] = {}

    def get(self, stage: str, key: Hashable, cells: int, make: Callable[[], Work[T]]) -> Work[T]:
        """The answer for `key`, which keeps about `cells` numbers in memory.

        Requests that want it at the same time share one run, which ends when the last is cancelled.
        """
        entries = self._stages.setdefault(stage, {})
        entry = entries.pop(key, None) or _Entry(max(1 / _MOST_ENTRIES, cells / _CELLS_A_STAGE), make())
        # Making room first means that two big answers are never held at once.
        while entries and entry.room + sum(other.room for other in entries.values()) > 1:
            del entries[next(iter(entries))]
        entries[key] = entry
        entry.waiting += 1
        try:
            while entry.work is not None:
                try:
                    progress = next(entry.work)
                except StopIteration as end:
                    entry.work, entry.value = None, end.value
                except BaseException as error:
                    entry.work, entry.error = None, error
                else:
                    yield progress
            if entry.error is not None:
                raise entry.error
        finally:
            entry.waiting -= 1
            if entry.error is not None or (entry.work is not None and not entry.waiting):
                if entries.get(key) is entry:
                    del entries[key]
                if entry.work is not None:
                    entry.work.close()
                if not entry.waiting:
                    # Its traceback leads back here: a cycle, which would keep the failed work's arrays.
                    entry.error = None
        value: T = entry.value
        return value


def cells_of(table: Table) -> int:
    return table.row_count * len(table.columns)
