"""Choices follow their columns when the table changes, and a refused Recipe has a way on."""

import pytest

from covey.engine.operations.recipes import carry, repair
from covey.work import finish
from export.helpers import analysed, as_csv, data, file

ROWS = [["Ort", "Größe", "Höhe"], *([f"Süd {row}", row % 5 * 1.5, row * row % 7 + 1] for row in range(12))]
RECIPE = {"k": 2, "columns": ["Größe", "Höhe"], "weights": {"Größe": 2}, "log": ["Höhe"], "label": "Ort"}


def carried(given, recipe, before, before_recipe=None, shown=()):
    before = {"data": before, "recipe": before_recipe or recipe}
    named = [field for field in recipe if recipe[field] != before["recipe"].get(field)]
    return finish(carry(given, recipe, {"strips": list(shown)}, [], before, named))


def test_choices_follow_a_renamed_column_there_and_back():
    plain = data(ROWS)
    renamed = plain | {"edits": [{"kind": "rename", "column": 1, "name": "size"}]}
    there = carried(renamed, RECIPE, plain)
    assert there.recipe == RECIPE | {"columns": ["size", "Höhe"], "weights": {"size": 2}}
    assert (carried(plain, there.recipe, renamed).recipe, there.note) == (RECIPE, None)


@pytest.mark.parametrize(
    "more", [{}, {"transpose": True, "columns": None, "log": None, "weights": {"Süd 3": 2}}]
)
def test_choices_and_figures_follow_names_that_another_encoding_spells_differently(more):
    given, recipe = data(ROWS), RECIPE | more
    garbled = carried(given, recipe | {"encoding": "cp1252"}, given, recipe, shown=["Höhe"])
    assert garbled.recipe["weights"] == {name.encode().decode("cp1252"): 2 for name in recipe["weights"]}
    assert garbled.display == {"strips": ["HÃ¶he"]}
    assert analysed(given, garbled.recipe).clusters == analysed(given, recipe).clusters


def test_an_edit_keeps_the_choices_about_columns_that_only_the_reshaped_table_has():
    rows = [
        [f"land {land}", year, land * (year - 1990) + land % 3]
        for land in range(9)
        for year in range(2000, 2006)
    ]
    plain = data([["country", "year", "output"], *rows])
    [first, *_] = (feature.column for feature in analysed(plain, {"k": 2}).prepared.features)
    edited, recipe = (
        plain | {"edits": [{"kind": "set", "row": 0, "column": 2, "text": "1"}]},
        {"weights": {first: 2}},
    )
    assert "2000" in first and carried(edited, recipe, plain).recipe == recipe


def test_choices_about_a_removed_annotation_go_aloud_and_never_to_its_successor():
    plain, recipe = data(ROWS), {"roles": {"mayor": "feature"}, "weights": {"Höhe": 3, "mayor": 2}}
    mayors, rivers = (file(as_csv([["Ort", name], ["Süd 1", "A"]])) for name in ("mayor", "river"))
    for after in (plain, plain | {"annotations": [rivers]}):
        answer = carried(after, recipe, plain | {"annotations": [mayors]})
        assert (answer.recipe, "“mayor”" in answer.note) == ({"weights": {"Höhe": 3}}, True)


@pytest.mark.parametrize(
    ("bad", "dropped"),
    [
        ({"k": "many"}, "the choice of k"),
        ({"k": 99}, "the choice of k"),
        ({"truth": "gone", "categories": ["lost"]}, "“lost” and “gone”"),
        ({"header": 900}, "the choice of header"),
        ({"metric": "jaccard"}, "the choice of metric"),
        ({"columns": []}, "the choice of columns"),
    ],
)
def test_a_refused_recipe_loses_only_the_choice_at_fault(bad, dropped):
    good = {"algorithm": "tree", "scale": "range", "weights": {"Höhe": 3}}
    repaired = finish(repair(data(ROWS), good | bad))
    assert (repaired.recipe, repaired.dropped) == (good, dropped)


def test_no_repair_is_offered_where_the_table_is_at_fault():
    assert finish(repair(data("just,words\n"), {"k": 2})) is None
