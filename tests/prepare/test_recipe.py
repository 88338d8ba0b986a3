import json

import pytest

from covey import CoveyError, Recipe
from prepare.preparing import analysed, noise, prepared, said


def test_a_recipe_is_the_same_from_values_and_from_their_text():
    recipe = Recipe(k=4, columns=["a", "b, c"], weights={"a": 2}, log=["a"], row_z=True, seed=7)
    spelt = {"k": "4", "columns": 'a,"b, c"', "weights": "a=2", "log": "a", "row_z": "true", "seed": "7"}
    assert (
        Recipe.from_values(spelt) == recipe == Recipe.from_values(json.loads(json.dumps(recipe.to_values())))
    )


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"k": 0}, "a whole number, 1 or more, or auto"),
        ({"k": 2.5}, "a whole number"),
        ({"k": 2, "height": 1}, "Give one, not both"),
        ({"weights": "a=-1"}, "a number, 0 or more"),
        ({"weights": {"a": "nan"}}, "a number, 0 or more"),
        ({"scale": "huge"}, "one of z typed none range robust"),
        ({"metrik": "x"}, "Did you mean “metric”"),
        ({"columns": "a,bb"}, "no column “bb”. Did you mean “b”"),
        ({"columns": "a", "truth": "a"}, "both a feature and the truth"),
        ({"weights": "a=0,b=0"}, "No column is left"),
        ({"algorithm": "kmeans", "metric": "pearson"}, "only with Euclidean"),
        ({"algorithm": "kmeans", "blanks": "pairwise"}, "cannot skip blanks"),
        ({"columns": "a", "row_z": True}, "needs two columns"),
    ],
)
def test_a_choice_that_cannot_be_followed_is_refused_with_the_remedy(values, message):
    with pytest.raises(CoveyError, match=message):
        prepared(noise(5, 2), **vars(Recipe.from_values(values)))


def test_a_choice_that_does_not_apply_is_noted():
    assert "linkage setting was not used" in said(analysed(noise(5, 2), algorithm="kmeans", linkage="single"))
    assert "“b” got none" in said(prepared(noise(5, 2), columns="a", weights="b=2"))


def test_the_truth_and_a_column_of_weight_zero_are_not_features():
    ready = prepared(noise(5, 3), truth="a", weights="c=0")
    assert [feature.name for feature in ready.features] == ["b"]
