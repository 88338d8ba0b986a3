import json

import pytest

from covey.engine import engine as engine_module
from covey.engine import wire
from covey.engine.engine import Engine, PackageNeeded, find
from covey.errors import CoveyError
from covey.wording import flag
from covey.work import Progress


class Bench:
    """An engine with a few toy operations, and a clock that moves only as they work."""

    def __init__(self):
        self.now, self.replies, self.closed = 0.0, [], []
        self.engine = Engine(clock=lambda: self.now)

    def count(self, steps, seconds=0.05):
        try:
            for step in range(steps):
                self.now += seconds
                yield Progress("Counting", step / steps, partial=step)
            return steps
        finally:
            self.closed.append(steps)

    def size(self, file):
        return len(file.content)

    def ask(self, id, name, background=False, **request):
        self.send(wire.encode({"id": id, "name": name, "request": request, "background": background}))

    def send(self, encoded):
        self.engine.receive(encoded, lambda reply: self.replies.append(wire.decode(b"".join(reply))[0]))

    def run(self, *kinds):
        while self.engine.step():
            pass
        return [reply for reply in self.replies if reply["kind"] in kinds]


@pytest.fixture
def bench(monkeypatch):
    bench = Bench()
    monkeypatch.setattr(engine_module, "find", lambda name: getattr(bench, name))
    return bench


def test_foreground_work_interrupts_background_work_and_keeps_its_own_order(bench):
    bench.ask("verdict", "count", background=True, steps=3)
    bench.engine.step()
    bench.ask("long", "count", steps=9)
    bench.ask("short", "count", steps=1)
    assert [reply["id"] for reply in bench.run("answer")] == ["long", "short", "verdict"]


def test_a_message_for_the_page_names_no_flag(bench):
    bench.advise = lambda: f"Choose another{flag('--encoding')}."
    bench.ask("a", "advise")
    assert bench.run("answer")[0]["value"] == "Choose another."


def test_a_cancelled_job_is_closed_and_says_no_more(bench):
    bench.ask("a", "count", steps=100)
    bench.engine.step()
    bench.replies.clear()
    bench.send(wire.encode({"id": "a", "cancel": True}))
    assert not bench.engine.step()
    assert (bench.closed, bench.replies) == ([100], [{"id": "a", "kind": "cancelled"}])


def test_a_second_of_busy_reporting_sends_few_messages(bench):
    bench.ask("a", "count", steps=1000, seconds=0.001)
    assert 10 <= len(bench.run("progress")) <= 20
    assert 3 <= len(bench.run("partial")) <= 5
    assert bench.replies[-1] == {"id": "a", "kind": "answer", "value": 1000}


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (CoveyError("No rows."), {"kind": "error", "message": "No rows."}),
        (MemoryError(), {"kind": "exhausted"}),
        (PackageNeeded("chardet"), {"kind": "need", "package": "chardet"}),
    ],
)
def test_failures_come_back_as_values_and_later_work_goes_on(bench, error, expected):
    def fail():
        yield Progress("Failing", 0)
        raise error

    bench.fail = fail
    bench.ask("a", "fail")
    bench.ask("b", "count", steps=1)
    assert [reply["id"] for reply in bench.run("answer")] == ["b"]
    assert {"id": "a", **expected} in bench.replies


@pytest.mark.parametrize("faulty", [lambda: 1 / 0, lambda: {"no form on the wire"}, lambda absent: 0])
def test_a_fault_of_the_engines_own_is_reported_with_its_traceback(bench, faulty):
    bench.faulty = faulty
    bench.ask("a", "faulty")
    (reply,) = bench.run("error")
    assert "fault of its own" in reply["message"]
    assert reply["traceback"].startswith("Traceback")


def by_key(key):
    """A request as the page sends it once it thinks that the engine has the file."""
    value = {"id": key, "name": "size", "request": {"file": None}}
    part = {"path": ["request", "file"], "kind": "file", "name": "x.csv", "key": key}
    header = json.dumps({"value": value, "parts": [part]}).encode()
    return len(header).to_bytes(4, "little") + header


@pytest.mark.parametrize(("bound", "most"), [("KEPT_FILE_BYTES", 25), ("KEPT_FILES", 2)])
def test_files_are_kept_within_a_bound_and_asked_for_again_after(bench, monkeypatch, bound, most):
    monkeypatch.setattr(engine_module, bound, most)
    for key in "abcd":
        bench.ask(key, "size", file=wire.File("x.csv", bytes(10), key))
    assert [reply["value"] for reply in bench.run("answer")] == [10] * 4
    bench.replies.clear()
    bench.send(by_key("c"))
    bench.send(by_key("a"))
    assert bench.run("need", "answer") == [
        {"id": "a", "kind": "need", "files": ["a"]},
        {"id": "c", "kind": "answer", "value": 10},
    ]


@pytest.mark.parametrize("name", ["arrays._rows", "arrays.build_tree", "nowhere.x", "..engine.find", ""])
def test_only_marked_functions_are_operations(name):
    with pytest.raises(CoveyError, match="no operation"):
        find(name)
