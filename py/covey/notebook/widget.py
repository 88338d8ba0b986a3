"""The kernel's end of the widget. `site/src/notebook/` is the other, which the build joins into widget.js."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets

from covey.analysis.cache import Cache
from covey.analysis.result import Result
from covey.engine import wire
from covey.engine.engine import Engine
from covey.engine.stages import HeldTable
from covey.prepare.recipe.recipe import Recipe
from covey.work import finish

# The engine works in turns that the page asks for, so the kernel needs no thread and cells run in between.
TURN_SECONDS = 0.1


class Widget(anywidget.AnyWidget):
    """What `show` returns. Each attribute can be watched with `observe`.

    Attributes
    ----------
    result : Result
        The clusters that are on the screen.
    selection : list of int
        The positions of the selected rows in `result.to_frame()`, from 0 and rising.
    names : list of str
        A name for each cluster, with "" for one that goes by its number.
    """

    _esm = Path(__file__).with_name("widget.js").read_text("utf-8")

    result = traitlets.Instance(Result, read_only=True)
    selection = traitlets.List(traitlets.Int(), read_only=True)
    names = traitlets.List(traitlets.Unicode(), read_only=True)

    _file = traitlets.Dict().tag(sync=True)
    # The page writes these two, and starts from them when it is drawn again.
    _choices = traitlets.Dict().tag(sync=True)
    _selected = traitlets.CBytes().tag(sync=True)

    def __init__(self, result: Result, cache: Cache, display: Mapping[str, object], names: Sequence[str]):
        self._held, self._engine = HeldTable(result, cache), Engine()
        super().__init__(
            _file={"name": result.table.name, "content": self._held.handle.decode()},
            _choices={"recipe": self._held.recipe.to_values(), "display": display, "names": list(names)},
        )
        self.on_msg(self._take_turn)

    def __repr__(self) -> str:
        return f"<Widget of {self.result!r}>"

    @traitlets.observe("_choices", "_selected")
    def _follow_page(self, _: object) -> None:
        result = finish(self._held.analyse(Recipe.from_values(self._choices["recipe"])))
        points = np.frombuffer(self._selected or bytes(len(result.labels)), np.bool_)
        rows = result.prepared.by_row(points, False)
        # Held, so that an observer of one never sees the others as they were.
        with self.hold_trait_notifications():
            self.set_trait("result", result)
            self.set_trait("selection", np.flatnonzero(rows).tolist())
            self.set_trait("names", [*self._choices["names"], *[""] * result.model.k][: result.model.k])

    def _take_turn(self, _: object, content: Mapping[str, Any], messages: Sequence[memoryview]) -> None:
        """Takes the page's messages, works for a moment, and says whether any work is left."""
        deadline = time.monotonic() + TURN_SECONDS
        try:
            for message in messages:
                self._engine.receive(bytearray(message), self._reply)
            while (is_busy := self._engine.step()) and time.monotonic() < deadline:
                pass
        except KeyboardInterrupt:
            self._engine = Engine()
            self.send({"turn": content["turn"], "interrupted": True})
        else:
            self.send({"turn": content["turn"], "busy": is_busy})

    def _reply(self, blocks: wire.Blocks) -> None:
        self.send({}, [b"".join(blocks)])
