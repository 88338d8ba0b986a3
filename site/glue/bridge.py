"""Joins the engine to a web worker's messages."""

import asyncio
import gc
import sys
from collections.abc import Callable
from typing import Any

import js
import precompiled  # noqa: F401  It must come before Covey.

from covey.engine.engine import Engine, PackageNeeded
from covey.engine.wire import Blocks


class AbsentPackages:
    """The last import finder: what it is asked for is not installed, and the page may have it."""

    def find_spec(self, name: str, *_: object) -> None:
        if name in js.coveyPackages:
            raise PackageNeeded(name)


class Bridge:
    def __init__(self, post: Callable[[Any, Any], None]) -> None:
        self._post = post
        self._engine = Engine()
        self._running: asyncio.Future[None] | None = None
        sys.meta_path.append(AbsentPackages())
        # `sitecustomize.py` turned the collector off for the start. What that made is never garbage.
        gc.freeze()
        gc.enable()

    def receive(self, event: Any) -> None:
        try:
            if hasattr(event.data, "archive"):
                js.coveyInstall(event.data.archive)
                return
            encoded = bytearray(event.data.byteLength)
            event.data.assign_to(encoded)
            self._engine.receive(encoded, self._reply)
        except MemoryError:
            js.coveyCrashed("it ran out of memory")
        if self._running is None or self._running.done():
            self._running = asyncio.ensure_future(self._run())

    async def _run(self) -> None:
        # Each pause lets in the messages that are waiting: a cancellation, or a more urgent job.
        while self._engine.step():
            await asyncio.sleep(0)

    def _reply(self, blocks: Blocks) -> None:
        copy, start = js.Uint8Array.new(sum(map(len, blocks))), 0
        for block in filter(len, blocks):
            copy.subarray(start, start + len(block)).assign(block)
            start += len(block)
        self._post(copy.buffer, js.Array.of(copy.buffer))
