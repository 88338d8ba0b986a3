"""`covey.show` from Python's side, and the example notebook in a real kernel."""

import gc
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

import covey
from covey.engine import stages, wire
from covey.engine.engine import Engine

ROOT = Path(__file__).parents[2]
PENGUINS = ROOT / "site/samples/penguins.csv"

pytestmark = pytest.mark.usefixtures("built_site")


def ask(widget, name, **request):
    """Plays the page: asks for turns until the work is done. Returns every message from the kernel."""
    heard, about = [], widget.get_state()["_file"]
    widget.send = lambda content, buffers=(): heard.append(wire.decode(buffers[0])[0] if buffers else content)
    data = {"file": wire.File(about["name"], about["content"].encode(), "key")}
    buffers = [wire.encode({"id": "1", "name": name, "request": {"data": data, **request}})]
    while not heard or heard[-1].get("busy"):
        widget._handle_custom_msg({"turn": "mine"}, buffers)
        buffers = []
    return heard


def answer(widget, name, **request):
    return next(each["value"] for each in ask(widget, name, **request) if each.get("kind") == "answer")


def test_the_result_is_there_before_anything_is_drawn_and_no_cell_leaves_the_kernel():
    widget = covey.show(pd.read_csv(PENGUINS), k=3, names=["Small"])
    assert widget.result.clusters == covey.cluster(PENGUINS, k=3).clusters
    assert (widget.selection, widget.names) == ([], ["Small", "", ""])
    assert "Torgersen" not in str(widget.get_state())
    assert repr(widget).startswith("<Widget of <Result: 342 of 344 rows in 3 clusters")


def test_a_result_is_shown_with_its_own_clusters_and_its_choices_can_be_changed():
    found = covey.cluster(PENGUINS, k=3, columns=["Bill length (mm)", "Body mass (g)"], check=True)
    # As an earlier Covey might have saved them: not what would be found today.
    saved = replace(found, model=replace(found.model, labels=found.labels[::-1].copy()))
    widget = covey.show(saved)
    recipe = widget.get_state()["_choices"]["recipe"]
    assert widget.result is saved and "check" not in recipe
    assert answer(widget, "results.analyse", recipe=recipe)["labels"].tolist() == saved.labels.tolist()
    changed = covey.show(saved, k=2).result
    assert (len(changed.sizes), changed.recipe.columns) == (2, found.recipe.columns)


def test_a_result_that_auto_chose_opens_under_auto():
    result = covey.cluster({"x": [1, 2, 3, 11, 12, 13, 30]}, algorithm="auto", k=2)
    assert covey.show(result).get_state()["_choices"]["recipe"] == {"algorithm": "auto", "k": 2, "seed": 0}


def test_selected_points_become_the_rows_of_the_table():
    widget, seen = covey.show({"a": [1, None, 2, 8, 9], "b": [1, None, 3, 9, 7]}, k=2), []
    widget.observe(lambda change: seen.append((change.new, widget.result.sizes)), "selection")
    choices = {"recipe": {"k": 3}, "display": {}, "names": []}
    widget.set_state({"_selected": bytes([0, 1, 0, 1]), "_choices": choices})
    assert seen == [([2, 4], [2, 1, 1])]


def test_long_work_is_done_in_turns_and_an_interrupt_is_reported(monkeypatch):
    widget = covey.show(PENGUINS, k=3)
    monkeypatch.setattr("covey.notebook.widget.TURN_SECONDS", 0)
    monkeypatch.setattr("covey.engine.engine.SLICE_SECONDS", 0)
    turns = [each["busy"] for each in ask(widget, "results.analyse", recipe={"k": 4}) if "turn" in each]
    assert len(turns) > 2 and turns == [True] * (len(turns) - 1) + [False]

    def interrupt(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Engine, "step", interrupt)
        assert ask(widget, "results.analyse", recipe={"k": 5}) == [{"turn": "mine", "interrupted": True}]
    assert answer(widget, "results.analyse", recipe={"k": 5})["clusters"]["count"] == 5


def test_a_closed_widget_lets_go_of_its_table():
    widget = covey.show({"x": [1, 2, 9]}, k=2)
    handle = widget.get_state()["_file"]["content"].encode()
    assert handle in stages._held
    widget.close()
    del widget
    gc.collect()
    assert handle not in stages._held


def test_mistakes_are_raised_in_the_cell(monkeypatch):
    with pytest.raises(covey.CoveyError, match=r"no figure called “pie”.*“describe”"):
        covey.show(PENGUINS, figure="pie")
    with pytest.raises(covey.CoveyError, match="Did you mean “Body mass"):
        covey.show(PENGUINS, columns=["Body mass"])
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(covey.CoveyError, match="pip install anywidget"):
        covey.show(PENGUINS)


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    for path in ("docs/examples/penguins.ipynb", "site/samples/penguins.csv"):
        (tmp_path / path).parent.mkdir(parents=True)
        shutil.copy(ROOT / path, tmp_path / path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "py"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(tmp_path / "docs/examples/penguins.ipynb", 4)
    NotebookClient(notebook, timeout=120).execute(cwd=tmp_path / "docs/examples")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {output.output_type for output in outputs} == {"execute_result"}
    assert "distinct group" in str(outputs[0].data["text/html"])
    assert any("application/vnd.jupyter.widget-view+json" in output.data for output in outputs)
