"""One message in, its replies out. The caller decides when the work runs, by calling `step`.

In:  {id, name, request, background} asks for an operation, and {id, cancel} withdraws it.
Out: {id, kind, ...}: any number of "progress" and "partial", and then one of "answer", "error",
     "cancelled", "exhausted" (out of memory) or "need" (ask again, with these files or this package).
"""

import importlib
import importlib.util
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from covey.engine import wire
from covey.errors import CoveyError
from covey.wording import shown_in
from covey.work import Progress, Work, as_work

Reply = Callable[[wire.Blocks], object]

SLICE_SECONDS = 0.02
PROGRESS_SECONDS = 0.06
PARTIAL_SECONDS = 0.25
KEPT_FILES = 8
KEPT_FILE_BYTES = 100_000_000
Function = TypeVar("Function", bound=Callable[..., object])

_PACKAGE = "covey.engine.operations"
_operations: dict[str, Callable[..., object]] = {}


class PackageNeeded(BaseException):
    """Raised by an import that the page must supply. No `except Exception` on the way up hides it."""


@dataclass(eq=False)
class Job:
    id: str
    work: Work[object]
    background: bool
    reply: Reply
    progress_due: float
    partial_due: float = 0.0
    partial: object = None


class Engine:
    """Runs jobs in order of arrival, background ones only while no other waits."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._jobs: dict[str, Job] = {}
        self._files: dict[str, wire.File] = {}

    def receive(self, encoded: bytes | bytearray, reply: Reply) -> Job | None:
        """Takes one message. Returns its job, if it starts one."""
        message, keys = wire.decode(encoded, self._files)
        if message.get("cancel"):
            self.cancel(message["id"])
            # Answered even if the job had ended, so that the page knows the engine is not stuck.
            reply(wire.as_blocks({"id": message["id"], "kind": "cancelled"}))
            return None
        missing = [key for key in keys if key not in self._files]
        self._evict_files(keep=keys)
        if missing:
            reply(wire.as_blocks({"id": message["id"], "kind": "need", "files": missing}))
            return None
        work = _run(message["name"], message["request"])
        job = Job(message["id"], work, bool(message.get("background")), reply, self._clock())
        self._jobs[job.id] = job
        return job

    def cancel(self, job_id: str) -> None:
        if job := self._jobs.pop(job_id, None):
            job.work.close()

    def is_running(self, job: Job) -> bool:
        return self._jobs.get(job.id) is job

    def step(self) -> bool:
        """Works for a moment on the most urgent job. Returns whether any job is left."""
        if not self._jobs:
            return False
        job = min(self._jobs.values(), key=lambda job: job.background)
        try:
            with shown_in("page"):
                self._advance(job)
        except CoveyError as error:
            self._end(job, "error", message=str(error))
        except PackageNeeded as needed:
            self._end(job, "need", package=str(needed))
        except MemoryError:
            self._end(job, "exhausted")
        except Exception as error:
            message = (
                f"Covey met a fault of its own ({type(error).__name__}: {error}). Your data is unchanged."
            )
            self._end(job, "error", message=message, traceback=traceback.format_exc())
        return bool(self._jobs)

    def _advance(self, job: Job) -> None:
        deadline = self._clock() + SLICE_SECONDS
        try:
            while True:
                self._report(job, next(job.work))
                if self._clock() >= deadline:
                    return
        except StopIteration as end:
            self._end(job, "answer", value=end.value)

    def _report(self, job: Job, progress: Progress) -> None:
        now = self._clock()
        if now >= job.progress_due:
            job.progress_due = now + PROGRESS_SECONDS
            _send(job, "progress", stage=progress.stage, fraction=progress.fraction)
        if progress.partial is not None:
            job.partial = progress.partial
        if job.partial is not None and now >= job.partial_due:
            _send(job, "partial", value=job.partial)
            job.partial, job.partial_due = None, now + PARTIAL_SECONDS

    def _end(self, job: Job, kind: str, **fields: object) -> None:
        job.work.close()
        # Sent first: if the answer cannot be encoded, the job is still here to report that.
        _send(job, kind, **fields)
        del self._jobs[job.id]

    def _evict_files(self, keep: list[str]) -> None:
        """Drops the files that have gone unused the longest. The page sends them again when asked."""
        in_use = {key: self._files.pop(key) for key in keep if key in self._files}
        cached_bytes = sum(len(file.content) for file in self._files.values())
        while cached_bytes > KEPT_FILE_BYTES or len(self._files) > KEPT_FILES:
            cached_bytes -= len(self._files.pop(next(iter(self._files))).content)
        self._files.update(in_use)


def _run(name: str, request: wire.Message) -> Work[object]:
    return (yield from as_work(find(name)(**request)))


def _send(job: Job, kind: str, **fields: object) -> None:
    job.reply(wire.as_blocks({"id": job.id, "kind": kind, **fields}))


def operation(function: Function) -> Function:
    """Offers `function` as "area.name". It takes the request's fields and returns a value or `Work`.

    The build makes the page's types from its annotations, so an answer with fields is a dataclass.
    """
    _operations[f"{function.__module__.rpartition('.')[2]}.{function.__name__}"] = function
    return function


def find(name: str) -> Callable[..., object]:
    """The operation called `name`. Its area is imported on first use, which keeps start-up short."""
    area = name.partition(".")[0]
    if area.isidentifier() and importlib.util.find_spec(f"{_PACKAGE}.{area}"):
        importlib.import_module(f"{_PACKAGE}.{area}")
    if found := _operations.get(name):
        return found
    raise CoveyError(f'The engine has no operation "{name}". Reload the page: it may be out of date.')


def all_operations() -> dict[str, Callable[..., object]]:
    """Every operation by its name, with all areas imported."""
    import pkgutil

    for area in pkgutil.iter_modules(importlib.import_module(_PACKAGE).__path__):
        importlib.import_module(f"{_PACKAGE}.{area.name}")
    return dict(sorted(_operations.items()))
