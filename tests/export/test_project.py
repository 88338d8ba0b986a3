"""A project reopens as it was saved, now and in later releases, and a bad one is refused."""

import gzip
import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import covey
from covey import limits
from covey.algorithms.hierarchy import algorithm as hierarchy
from covey.algorithms.kmeans import algorithm as kmeans
from covey.analysis import analyse
from covey.engine import wire
from covey.engine.operations import exports, results
from covey.export.formats import FORMATS, Export
from covey.export.script import Source
from covey.project.file import read_project
from covey.work import finish
from export.helpers import (
    HOSTILE,
    RECIPES,
    analysed,
    column,
    csv_rows,
    data,
    distances,
    download,
    file,
    hostile_table,
    shoppers,
)

EXAMPLES = Path(__file__).with_name("examples")
SVG = b'<svg xmlns="http://www.w3.org/2000/svg"/>'


def saved(recipe=None, given=None, **presentation):
    return download(given or data(shoppers()), "covey", recipe, with_confidence=False, **presentation).content


def reopened(content):
    """As the page does it: the data and the Recipe that it then asks about."""
    given = data(content, "p.covey")
    return given, finish(exports.open_project(given["file"])).recipe


def on_screen(given, recipe):
    """All that the page is told, but for the key of its tree and how its method came to be chosen."""
    answer = finish(results.analyse(given, recipe))
    # A project holds the table as it was read, so it offers no other reading of the file.
    answer = replace(answer, auto=None, figures=sorted(answer.figures), read_as=answer.read_as.sentence)
    answer = replace(answer, tree=answer.tree and replace(answer.tree, key=""))
    figure = finish(results.figure(given, recipe, "scatter"))
    return wire.encode({"answer": answer, "x": figure.x, "y": figure.y})


def as_table(given, recipe):
    return finish(FORMATS["csv"].content(Export(analysed(given, recipe), Source(""))))


def rewritten(content, change):
    """`change` is given the index and the other members, and alters them in place."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    members = {name: archive.read(name) for name in archive.namelist()}
    index = json.loads(members.pop("covey.json"))
    change(index, members)
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in {"covey.json": json.dumps(index), **members}.items():
            archive.writestr(name, member)
    return out.getvalue()


def forbid(monkeypatch, *names):
    for name in names:
        home = {"build_tree": hierarchy, "fit_kmeans": kmeans}.get(name, analyse)
        monkeypatch.setattr(home, name, lambda *_, name=name, **__: pytest.fail(f"{name} was called"))


CASES = {name: (shoppers(), recipe) for name, recipe in RECIPES.items()} | {
    "distances": (distances(), {}),
    "hostile": (hostile_table(), {}),
    "european": (";a;a\nx;1,5;2\ny;2,5;3\nz;7,5;1\nw;8,5;0\n", {"k": 2}),
}


@pytest.mark.parametrize("table, recipe", CASES.values(), ids=CASES)
def test_it_reopens_identical_without_deciding_anything_again(table, recipe, monkeypatch):
    given = data(table)
    content, before = saved(recipe, given), on_screen(given, recipe)
    table_before = as_table(given, recipe)
    forbid(monkeypatch, "prepare", "build_tree", "fit_kmeans")
    given, recipe = reopened(content)
    assert on_screen(given, recipe) == before
    assert as_table(given, recipe) == table_before
    assert saved(recipe, given) == content


def test_it_keeps_edits_annotations_pictures_names_and_the_figure():
    table = shoppers()
    rows = file(
        [["shopper", "town"], *([row[0], "AB"[n % 2]] for n, row in enumerate(table[1:]))], "rows.csv"
    )
    columns = file([["column", "kind"], ["age", "person"], ["spend", "money"]], "columns.csv")
    edits = [
        {"kind": "set", "row": 0, "column": 0, "text": "Zoë"},
        {"kind": "leave_out", "row": 1, "out": True},
    ]
    given = data(table, edits=edits, annotations=[rows, columns])
    pictures, display = (
        [file(SVG, "Zoë.svg"), file(b"\x89PNG", "../S002.html")],
        {"figure": "heatmap", "flipped": [40]},
    )
    content = saved({}, given, names=HOSTILE[7:10], pictures=pictures, display=display)
    opened = finish(exports.open_project(file(content, "renamed.zip")))
    assert (opened.names, opened.display) == (HOSTILE[7:10], display)
    assert [(p.name, p.type, p.content) for p in opened.pictures] == [
        ("Zoë.svg", "image/svg+xml", SVG),
        ("../S002.html", "image/png", b"\x89PNG"),
    ]
    assert on_screen(*reopened(content)) == on_screen(given, {})
    assert analysed(*reopened(content)).table.column_annotations["kind"]["spend"] == "money"


def test_defaults_stay_defaults_so_that_a_later_change_settles_them_afresh():
    given, recipe = reopened(saved({"algorithm": "tree"}))
    settled = analysed(given, recipe | {"metric": "pearson"}).recipe
    assert (settled.linkage, settled.scale) == ("average", "z")


def test_another_cut_a_comparison_or_an_annotation_keeps_the_saved_tree(monkeypatch):
    given, recipe = reopened(saved({"algorithm": "tree"}))
    expected = analysed(data(shoppers()), {"algorithm": "tree", "k": 5}).clusters
    forbid(monkeypatch, "prepare", "build_tree")
    given["annotations"] = [file([["shopper", "town"], ["S001", "A"], ["S002", "B"]], "rows.csv")]
    result = analysed(given, recipe | {"k": 5, "truth": "plan"})
    assert (result.clusters, result.prepared.table.columns[-1].name) == (expected, "town")


@pytest.mark.parametrize(
    "change, edits",
    [
        ({"k": 5}, []),
        ({"scale": "none"}, []),
        ({"truth": "age"}, []),
        ({"algorithm": "tree"}, []),
        ({}, [{"kind": "leave_out", "row": 0, "out": True}]),
        ({}, [{"kind": "set", "row": 0, "column": 2, "text": "1e6"}]),
    ],
)
def test_any_other_change_is_clustered_as_the_table_itself_would_be(change, edits):
    given, recipe = reopened(saved({"k": 3}))
    result, expected = (
        analysed(given | {"edits": edits}, recipe | change),
        analysed(
            data(shoppers(), edits=edits), {"algorithm": recipe["algorithm"], "k": recipe["k"]} | change
        ),
    )
    assert (result.clusters, result.inertia) == (expected.clusters, expected.inertia)


@pytest.mark.parametrize("name", ["format-1-kmeans", "format-1-tree"])
def test_a_project_from_the_first_release_opens_whole(name, tmp_path):
    """Never remake these files: they stand for what users have saved."""
    project = covey.open_project(EXAMPLES / f"{name}.covey")
    covey.save(project.result, tmp_path / "table.csv", project.names)
    expected = csv_rows((EXAMPLES / f"{name}.csv").read_bytes())
    assert [row[: len(expected[0])] for row in csv_rows((tmp_path / "table.csv").read_bytes())] == expected
    assert [picture.content for picture in project.presentation.pictures] == [SVG]
    assert project.presentation.display == {"figure": "heatmap"}
    assert project.table.column_annotations["kind"]["spend"] == "money"
    if project.result.linkage is None:
        assigned = covey.assign(project.result, project.table).clusters
        assert [str(cluster or "") for cluster in assigned] == column(expected, "cluster")
    else:
        assert np.array_equal(
            project.result.linkage, np.loadtxt(EXAMPLES / f"{name}.linkage.csv", delimiter=",", skiprows=1)
        )


def test_a_link_that_gives_few_choices_or_none_gets_the_rest_from_the_project():
    recipe = RECIPES["weights and a category"]
    for choices in ({}, {"k": 2}):
        from_link = analysed(data(saved(recipe), "p.covey"), choices)
        assert from_link.recipe == analysed(data(shoppers()), recipe | choices).recipe


def test_a_link_can_hold_one():
    assert on_screen(*reopened(gzip.compress(saved()))) == on_screen(data(shoppers()), {})


def test_a_newer_format_is_refused_and_an_unknown_key_is_not():
    newer = rewritten(saved(), lambda index, members: (index.update(version=99, table=None), members.clear()))
    with pytest.raises(covey.CoveyError, match=r"newer Covey, in format 99.*Update"):
        reopened(newer)
    added = rewritten(saved(), lambda index, members: (index.update(later=1), members.update(later=b"")))
    assert on_screen(*reopened(added)) == on_screen(data(shoppers()), {})


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b"PK\x05\x06" + bytes(18), b"\x1f\x8b\x08"])
def test_another_file_under_that_name_is_refused(content):
    with pytest.raises(covey.CoveyError, match="damaged, or is not a Covey project"):
        reopened(content)


def test_a_file_cut_short_or_with_a_changed_byte_is_refused_or_still_the_same():
    content, random = saved(), np.random.default_rng(0)
    for stop in range(0, len(content), 97):
        with pytest.raises(covey.CoveyError, match="damaged"):
            finish(read_project(content[:stop], "p.covey"))
    refused = 0
    for place in random.choice(len(content), 300, replace=False):
        changed = bytearray(content)
        changed[place] ^= 1 << random.integers(8)
        try:
            given, recipe = reopened(bytes(changed))
        except covey.CoveyError:
            refused += 1
        else:
            assert saved(recipe, given) == content
    assert refused > 200


def places(value, path=()):
    """The path to every value in the index, but only to the first item of a list."""
    inner = (
        value.items() if isinstance(value, dict) else enumerate(value[:1]) if isinstance(value, list) else ()
    )
    for key, item in inner:
        yield (*path, key)
        yield from places(item, (*path, key))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["weights and a category", "gower"])
def test_any_wrong_value_in_the_index_is_refused_plainly_or_does_no_harm(name):
    content = saved(RECIPES[name], data(shoppers(12)), names=["A"], pictures=[file(SVG, "a.svg")])
    index = json.loads(zipfile.ZipFile(io.BytesIO(content)).read("covey.json"))
    refused = 0
    for *parents, last in places(index):
        for wrong in (None, -1, "x", {"a": []}, float("nan")):

            def change(holder, _, parents=parents, last=last, wrong=wrong):
                for key in parents:
                    holder = holder[key]
                holder[last] = wrong

            try:
                given, recipe = reopened(rewritten(content, change))
                wire.encode({"value": finish(results.analyse(given, recipe))})
                covey.methods_text(analysed(given, recipe))
            except covey.CoveyError:
                refused += 1
    assert refused > 150


@pytest.mark.parametrize(
    "recipe, member, change",
    [
        ({}, "cells.txt", lambda old: old[:-1]),
        ({}, "cells.txt", lambda old: b"\xff" + old[1:]),
        ({}, "cells.txt", lambda old: old[:3] + "é".encode() + old[5:]),
        ({}, "lengths.u32", lambda old: b"\xff" * len(old)),
        ({}, "clusters.i32", lambda old: old[4:]),
        ({}, "clusters.i32", lambda old: b"\xff\xff\xff\x7f" + old[4:]),
        ({"k": 3}, "centroids.f64", lambda old: b"\xff" * len(old)),
        ({"k": 3}, "centroids.f64", lambda old: old[24:]),
        ({"algorithm": "tree"}, "linkage.f64", lambda old: old[-32:] + old[:-32]),
        ({"algorithm": "tree"}, "clusters.i32", lambda old: old[4:8] + old[4:]),
    ],
)
def test_arrays_that_do_not_fit_are_refused(recipe, member, change):
    with pytest.raises(covey.CoveyError, match=r"p\.covey is damaged"):
        reopened(
            rewritten(saved(recipe), lambda _, members: members.update({member: change(members[member])}))
        )


def test_a_picture_that_claims_to_be_a_page_is_refused():
    content = saved(pictures=[file(b"<script>alert(1)</script>", "a.png")])
    with pytest.raises(covey.CoveyError, match="not a picture"):
        reopened(rewritten(content, lambda index, _: index["pictures"][0].update(type="text/html")))


def test_one_that_unpacks_past_the_limit_is_refused_at_once_and_never_written(monkeypatch):
    swollen = rewritten(saved(), lambda _, members: members.update({"cells.txt": bytes(300_000)}))
    monkeypatch.setattr(limits, "current", lambda: replace(limits.TAB, file_bytes=100_000))
    with pytest.raises(covey.CoveyError, match="Unpacked, this project is over"):
        next(read_project(swollen, "p.covey"))
    with pytest.raises(covey.CoveyError, match="This project is over"):
        saved(pictures=[file(np.random.default_rng(0).bytes(150_000), "a.png")])
