"""What a prompt and a notebook print for the library's values."""

import dataclasses
import re
from pathlib import Path

import numpy as np
import pytest

import covey

SAMPLES = Path(__file__).parents[2] / "site/samples"


def test_a_result_shows_its_verdict_unasked_but_exports_stay_as_asked():
    result = covey.cluster(SAMPLES / "penguins.csv", k=3)
    checked = covey.cluster(SAMPLES / "penguins.csv", k=3, check=True)
    text = re.sub("<[^>]+>", " ", result._repr_html_())
    assert checked.verdict.headline in text and checked.verdict.sentences[0] in text
    assert re.search(rf"2 +123 +yes +{checked.verdict.stability[1]:.2f} +Flipper", text)
    assert result.verdict.distinct == checked.verdict.distinct == [False, True, False]
    assert repr(result).startswith("<Result: 342 of 344 rows in 3 clusters. Method: k-means")
    assert "cluster_confidence" in set(checked.to_frame().columns) - set(result.to_frame().columns)


def test_the_summary_is_short_and_keeps_the_users_text_as_text():
    values = np.repeat(np.arange(30) * 10.5, 4) + np.arange(120) % 4 / 7
    html = covey.cluster({"<img src=x>": values}, k=30)._repr_html_()
    assert "<img" not in html and "&lt;img src=x&gt;" in html
    assert html.count("<tr>") == 12 and "20 more" in html


def parts(value):
    fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
    fields = [field for field in fields if field.repr or field.name in ("table", "prepared", "model", "auto")]
    return [each for field in fields if dataclasses.is_dataclass(each := getattr(value, field.name))]


@pytest.mark.parametrize("choices", [{}, {"algorithm": "tree", "k": 30}])
def test_every_repr_fits_a_screen(choices, tmp_path):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(150, 40)) + 5 * rng.integers(0, 3, (150, 1))
    result = covey.cluster(X, columns=[f"Column {n}" for n in range(1, 41)], **choices)
    covey.save(result, tmp_path / "saved.covey")
    values = [
        *(result, result.verdict, result.rules, result.recipe, result.table.columns[0]),
        *(covey.examine(result), covey.assign(result, X), covey.open_project(tmp_path / "saved.covey")),
        *(covey.kmeans(X, 20), covey.hdbscan(X)),
    ]
    for value in [*values, *(part for whole in values for part in parts(whole))]:
        assert sum(len(line) // 110 + 1 for line in repr(value).splitlines()) <= 24, type(value)
