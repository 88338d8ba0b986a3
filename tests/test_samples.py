import csv
import json
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from sklearn.metrics import adjusted_rand_score

import covey
from browser.helpers import ROOT

CATALOGUE = {
    entry["id"]: entry for entry in json.loads((ROOT / "site/samples/catalogue.json").read_text("utf-8"))
}


@pytest.fixture(scope="module")
def folder(built_site):
    return next(built_site.rglob("dragons.csv")).parent


def opened(folder, sample):
    recipe = covey.Recipe.from_values(CATALOGUE[sample].get("recipe", {}))
    return covey.analyse(covey.read_table(folder / f"{sample}.csv"), recipe)


@pytest.mark.parametrize(
    ("sample", "rows", "features", "algorithm"),
    [
        ("iris", 150, 4, "kmeans"),
        ("penguins", 344, 4, "kmeans"),
        ("wine", 178, 13, "kmeans"),
        ("countries", 48, 6, "tree"),
        ("digits", 160, 64, "tree"),
        ("dragons", 60, 16, "tree"),
        ("genes", 240, 12, "kmeans"),
        ("survey", 180, 11, "kmeans"),
        ("lifespans", 142, 12, "kmeans"),
        ("orders", 2380, 5, "kmeans"),
    ],
)
def test_each_sample_opens_with_all_its_rows_and_measurements(folder, sample, rows, features, algorithm):
    result = opened(folder, sample)
    assert (len(result.clusters), len(result.prepared.features)) == (rows, features)
    assert result.recipe.algorithm == algorithm


@pytest.mark.parametrize(
    ("sample", "kind", "least"),
    [
        ("dragons", "Family", 1),
        ("digits", "Digit", 0.8),
        ("genes", "Response", 0.9),
        ("survey", "Segment", 0.9),
    ],
)
def test_relatives_sit_together(folder, sample, kind, least):
    result = opened(folder, sample)
    kinds = next(column for column in result.table.columns if column.name == kind)
    assert kinds.role == "describe"
    assert adjusted_rand_score(kinds.texts(), result.clusters) >= least


def test_every_dragon_has_a_well_formed_portrait_of_its_own(folder):
    with (folder / "dragons.csv").open(encoding="utf-8", newline="") as file:
        portraits = {unquote(row["Portrait"].partition(",")[2]) for row in csv.DictReader(file)}
    assert len(portraits) == 60
    assert {ElementTree.fromstring(portrait).tag for portrait in portraits} == {
        "{http://www.w3.org/2000/svg}svg"
    }


def test_fishers_iris_has_the_known_objective(folder):
    result = covey.analyse(covey.read_table(folder / "iris.csv"), covey.Recipe(k=3, scale="none"))
    assert result.inertia == pytest.approx(78.851441)
