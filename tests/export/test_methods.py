"""The methods paragraph names every choice that was made, and no other."""

import pytest

import covey
from export.helpers import RECIPES, analysed, data, distances, download, shoppers

SAYS = {
    "defaults": ["35 of the 36 rows", "(age, spend and visits)", "5 missing values", "z-scored", "seed 0"],
    "auto": ["Covey's suggestion"],
    "weights and a category": ["(plan) was one-hot", "age by 2", "seed 5", "4 clusters"],
    "logs, robust": [
        "spend were transformed to log2(x)",
        "interquartile",
        "5 rows were left out (has a blank)",
    ],
    "row z-scores of the top rows": ["All values", "The 20 rows", "Each row was z-scored", "not scaled"],
    "numbers as codes": ["(visits) was one-hot"],
    "transposed": ["3 columns of", "transposed", "The 12 features"],
    "ward at a height": ["Ward linkage (ward.D2 in R) on Euclidean", "height of 2.5"],
    "gower": ["average linkage (UPGMA) on Gower", "neither had a missing value"],
    "pairwise": ["complete linkage on Manhattan", "neither had a missing value"],
    "pearson": ["Pearson distance (1 − r)", "into 2 clusters"],
    "centroid": ["centroid linkage", "from 0 to 1"],
}


@pytest.mark.parametrize("name", RECIPES)
def test_it_names_each_choice(name):
    text = covey.methods_text(analysed(data(shoppers()), RECIPES[name]))
    assert [words for words in SAYS[name] if words not in text] == []
    for words, true_of in (("log2", "log"), ("transposed", "transpose"), ("We weighted", "weights")):
        assert (words in text) == (true_of in RECIPES[name])
    assert "bootstrap" not in text


def test_from_the_page_it_reports_the_checks_too():
    assert "Over 25 bootstrap resamples" in download(data(shoppers()), "methods").content.decode()


def test_given_distances_are_not_said_to_be_scaled():
    text = covey.methods_text(analysed(data(distances())))
    assert "on the given distances" in text and "scale" not in text and "feature" not in text


def test_it_counts_the_cells_that_really_changed_and_the_rows_added_and_a_project_remembers():
    typed = [(0, 1, "30"), (0, 1, "31"), (1, 2, "5000"), (3, 4, shoppers()[4][4]), (36, 1, "50")]
    edits = [{"kind": "add_row"}, *({"kind": "set", "row": r, "column": c, "text": t} for r, c, t in typed)]
    given = data(shoppers(), edits=edits)
    for each in (given, data(download(given, "covey").content, "t.covey")):
        assert "2 cells were edited by hand. 1 row was added by hand." in covey.methods_text(analysed(each))
    assert "by hand" not in covey.methods_text(analysed(data(shoppers())))
