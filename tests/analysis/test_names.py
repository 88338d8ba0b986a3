"""A name follows its cluster: by rows, or by centre where the rows are new. If none matches, it is spare."""

import numpy as np
import pytest

from covey.engine.operations.names import place
from covey.work import finish
from export.helpers import analysed, data

CENTRES = {"low": (0, 0, 5), "high": (9, 1, 5), "odd": (1, 9, 0)}


def rows_of(sizes, seed=0, first_id=0):
    random = np.random.default_rng(seed)
    groups = random.permutation(np.repeat(list(CENTRES), sizes))
    return [
        [f"item {first_id + row}", *random.normal(CENTRES[group], 0.8).round(2).tolist(), str(group)]
        for row, group in enumerate(groups)
    ]


def table(rows, labelled=True, **more):
    return data([row[0 if labelled else 1 :] for row in [["name", "a", "b", "c", "group"], *rows]], **more)


def groups_of(given, recipe):
    """The commonest true group in each cluster."""
    result = analysed(given, recipe)
    groups = np.array(result.table.columns[-1].texts(result.prepared.rows))
    members = [groups[result.labels == cluster].tolist() for cluster in range(len(result.sizes))]
    return [max(set(own), key=own.count) for own in members]


def detached(given, recipe, linked=False):
    """Each cluster named for its group, as the page or a link hands the names to the next result."""
    naming = finish(place(given, recipe, groups_of(given, recipe), [], []))
    anchors = [anchor.split(".")[0] if linked else anchor for anchor in naming.anchors]
    return [{"text": text, "anchor": anchor} for text, anchor in zip(naming.names, anchors, strict=True)]


def placed(given, recipe, spares):
    naming = finish(place(given, recipe, [], [], spares))
    return naming.names, sorted(spare["text"] for spare in naming.spare_names)


THREE = {"k": 3, "columns": ["a", "b", "c"]}
ROWS = rows_of([33, 30, 20])
CHANGES = {
    "two rows left out": (ROWS, [{"kind": "leave_out", "row": row, "out": True} for row in (0, 1)], {}),
    "a cell edited": (ROWS, [{"kind": "set", "row": 3, "column": 2, "text": "1"}], {}),
    "a weight halved": (ROWS, [], {"weights": {"a": 0.5}}),
    "another method and column": (ROWS, [], {"algorithm": "tree", "columns": ["a", "b"]}),
    "six more rows, which swap the sizes": ([*rows_of([0, 6, 0], 1, 100), *ROWS], [], {}),
    "the rows sorted": (sorted(ROWS, key=lambda row: row[2]), [], {}),
    "half the rows gone": (ROWS[::2], [], {}),
    "all new rows": (rows_of([40, 70, 55], 2, 100), [], {}),
    "the same names on other rows": (rows_of([20, 30, 33], 3), [], {}),
}


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("labelled", [True, False])
@pytest.mark.parametrize("change", CHANGES)
def test_each_name_stays_on_its_group(change, labelled, linked):
    rows, edits, choices = CHANGES[change]
    after, recipe = table(rows, labelled, edits=edits), THREE | choices
    spares = detached(table(ROWS, labelled), THREE, linked)
    assert placed(after, recipe, spares) == (groups_of(after, recipe), [])


@pytest.mark.parametrize("rows", [rows_of([30, 30, 30]), rows_of([30, 30, 30], 4, 100)], ids=["same", "new"])
def test_clusters_that_merge_lose_their_names_and_get_them_back(rows):
    spares, after = detached(table(rows_of([30, 30, 30])), THREE), table(rows)
    assert placed(after, THREE | {"k": 1}, spares) == ([], sorted(CENTRES))
    naming = finish(place(after, THREE | {"k": 2}, [], [], spares))
    assert (naming.names, len(naming.spare_names)) == (["", groups_of(after, THREE | {"k": 2})[1]], 2)
    again = [{"text": naming.names[1], "anchor": naming.anchors[1]}, *naming.spare_names]
    assert placed(after, THREE, again) == (groups_of(after, THREE), [])


def test_a_group_that_has_left_the_table_gives_its_name_to_no_other():
    after, recipe = table(rows_of([40, 0, 30], 5, 100)), THREE | {"k": 2}
    assert placed(after, recipe, detached(table(ROWS), THREE)) == (["low", "odd"], ["high"])


@pytest.mark.parametrize("seed", range(6))
def test_in_an_unchanged_table_names_go_by_the_jaccard_similarity(seed):
    random = np.random.default_rng(seed)
    given = data([["x", "y"], *random.normal(size=(150, 2)).round(3).tolist()])
    before, after = {"k": int(random.integers(2, 7))}, {"algorithm": "tree", "k": int(random.integers(2, 7))}
    old, new = (analysed(given, recipe).labels for recipe in (before, after))
    origins = [{"subject": {"data": given, "recipe": before}, "cluster": c} for c in range(before["k"])]
    names, _ = placed(given, after, [{"text": str(o["cluster"]), "anchor": "", "origin": o} for o in origins])
    expected = {
        j: str(i)
        for i in range(before["k"])
        for j in range(after["k"])
        if ((old == i) & (new == j)).sum() / ((old == i) | (new == j)).sum() >= 0.6
    }
    assert {cluster: name for cluster, name in enumerate(names) if name} == expected


def test_a_long_table_a_transposed_one_and_distances_keep_their_names():
    long = rows_of([3000, 2990, 1000])
    after = table([*long, *rows_of([0, 20, 0], 1, 10_000)])
    assert placed(after, THREE, detached(table(long), THREE, linked=True)) == (["high", "low", "odd"], [])
    square = [
        ["", *"abcde"],
        *(
            [x, *(abs(i - j) for j in (0, 1, 2, 20, 21))]
            for x, i in zip("abcde", (0, 1, 2, 20, 21), strict=True)
        ),
    ]
    for given, recipe in [
        (data(square), {"k": 2}),
        (table(ROWS), {"k": 2, "transpose": True, "scale": "none"}),
    ]:
        naming = finish(place(given, recipe, ["", "second"], [], []))
        spares = [{"text": "second", "anchor": naming.anchors[1]}]
        assert placed(given, recipe | {"seed": 1}, spares) == (["", "second"], [])


def test_a_damaged_anchor_and_a_name_too_many_are_kept_as_spare():
    given = table(ROWS)
    [first, *_] = detached(given, THREE, linked=True)
    assert len(first["anchor"]) < 200
    for anchor in (first["anchor"][:9], "é?", "A" * 120, ""):
        assert placed(given, THREE, [{"text": "cut", "anchor": anchor}]) == ([], ["cut"])
    naming = finish(place(given, THREE, ["a", "", "c", "d"], [], []))
    assert (naming.names, naming.spare_names) == (["a", "", "c"], [{"text": "d", "anchor": ""}])
