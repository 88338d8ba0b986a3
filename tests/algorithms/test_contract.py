"""What every registered algorithm must do. tests/browser/test_algorithms.py has the page's half."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.metrics import adjusted_rand_score

import covey
from covey.algorithms.registry import ALGORITHMS
from covey.cli.main import main
from covey.engine import wire
from covey.engine.operations import results
from covey.metrics.dataset import Dataset
from covey.prepare.recipe.recipe import CHOICES
from covey.work import finish
from export.helpers import as_csv, column, csv_rows, data, distances, shoppers

GROUPS = np.repeat([0, 1, 2], [60, 50, 40])
BLOBS = np.random.default_rng(0).normal(size=(150, 4)) + 12 * np.eye(4)[GROUPS]


@pytest.fixture(params=ALGORITHMS)
def name(request):
    return request.param


def analysed(rows, name, **choices):
    table = covey.read_table(rows if isinstance(rows, np.ndarray) else as_csv(rows).encode())
    return covey.analyse(table, covey.Recipe(algorithm=name, **choices))


def test_its_parameters_are_choices_of_the_recipe(name):
    assert set(ALGORITHMS[name].parameters()) <= set(CHOICES)


@pytest.mark.parametrize("k", [None, 3, "auto"])
def test_it_finds_plain_groups_and_its_recipe_finds_them_again(name, k):
    result = analysed(BLOBS, name, k=k, scale="none")
    assert adjusted_rand_score(GROUPS, result.labels) > 0.95
    assert result.recipe.algorithm == name and result.sizes == sorted(result.sizes, reverse=True)
    assert covey.analyse(result.table, result.recipe).clusters == result.clusters


@pytest.mark.parametrize("k", [1, 2, 5])
def test_a_k_gives_exactly_that_many_clusters(name, k):
    sizes = analysed(BLOBS, name, k=k).sizes
    assert len(sizes) == k and min(sizes) > 0


def test_it_takes_row_weights_and_leaves_its_input_alone(name):
    matrix = BLOBS.copy()
    model = finish(ALGORITHMS[name](k=3).refit(Dataset(matrix, counts=1 + np.arange(150) % 3), turn=0))
    assert adjusted_rand_score(GROUPS, model.labels) > 0.95 and np.array_equal(matrix, BLOBS)


def test_each_metric_is_taken_or_refused_by_name(name):
    ticks = (BLOBS > 1) * 1.0
    ticks[~ticks.any(axis=1) | ticks.all(axis=1)] = [0, 0, 0, 1]
    for metric in set(covey.metrics.registry.METRICS) - {"precomputed"}:
        if metric in ALGORITHMS[name].metrics:
            result = analysed(ticks if metric == "jaccard" else BLOBS, name, metric=metric, k=3)
            assert len(result.sizes) == 3 and result.recipe.metric == metric
        elif "euclidean" not in metric:
            with pytest.raises(covey.CoveyError, match=metric):
                analysed(BLOBS, name, metric=metric)


def test_a_matrix_of_distances_is_taken_or_refused_with_a_remedy(name):
    if "precomputed" in ALGORITHMS[name].metrics:
        assert analysed(distances(), name, k=2).clusters == [1, 1, 2, 2]
    else:
        with pytest.raises(covey.CoveyError, match="Use a tree"):
            analysed(distances(), name)


def test_the_command_saves_a_project_that_opens_whole_and_takes_new_rows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(as_csv(shoppers(90)))

    def run(line):
        outcome = CliRunner().invoke(main, line.split(), catch_exceptions=False)
        assert outcome.exit_code == 0, outcome.output
        return outcome.output

    found = json.loads(
        run(f"cluster t.csv --algorithm {name} --k 3 --json -o p.covey -o o.csv -o o.xlsx -o m.txt")
    )
    clusters = found["clusters"]
    assert clusters == analysed(shoppers(90), name, k=3).clusters
    assert column(csv_rows((tmp_path / "o.csv").read_bytes()), "cluster") == [str(c or "") for c in clusters]
    assert "3 clusters" in (tmp_path / "m.txt").read_text() and "3 clusters" in run("cluster p.covey")
    monkeypatch.setattr(ALGORITHMS[name], "fit", None)
    assert json.loads(run("cluster p.covey --json")) == found
    assert json.loads(run("assign p.covey t.csv --json"))["clusters"] == clusters


def test_new_rows_join_their_groups_and_far_ones_are_named(name):
    result = analysed(BLOBS[::2], name, k=3, scale="none")
    assigned = covey.assign(result, covey.read_table(BLOBS[1::2]))
    assert adjusted_rand_score(GROUPS[1::2], assigned.labels) > 0.9
    far = covey.assign(result, covey.read_table(BLOBS[:2] * 1000))
    assert far.unfamiliar == [True, True]


def test_new_rows_with_categories_in_another_order_keep_their_clusters(name):
    rows = shoppers(60)
    result = analysed(rows, name, k=3, roles={"plan": "feature"})
    backwards = [rows[0], *(row for row in rows[:0:-1] if row[4] != "free")]
    assigned = covey.assign(result, covey.read_table(as_csv(backwards).encode()))
    expected = dict(zip(result.names, result.clusters, strict=True))
    assert assigned.clusters == [expected[row] for row in assigned.names]


def test_the_verdict_refits_it_and_not_another(name, monkeypatch):
    refits, refit = [], ALGORITHMS[name].refit
    monkeypatch.setattr(ALGORITHMS[name], "refit", lambda *given: refits.append(1) or refit(*given))
    result = analysed(BLOBS, name, k=3, scale="none", check=True)
    assert result.verdict.structure == "groups" and min(result.verdict.stability) > 0.9
    assert len(refits) >= result.verdict.resamples > 0
    assert covey.examine(result).scores.silhouette > 0.7


@pytest.mark.parametrize("columns", [90, 600])
def test_a_short_wide_table_gets_a_verdict(name, columns):
    random, groups = np.random.default_rng(0), np.arange(30) % 2
    rows = random.normal(size=(30, columns)) + 2 * random.normal(size=(2, columns))[groups]
    assert analysed(rows, name, k=2, check=True).verdict.distinct == [True, True]


def test_each_figure_has_its_arrays(name):
    subject = data(shoppers(60)), {"algorithm": name}
    assert wire.encode(finish(results.analyse(*subject)))
    for kind in ("scatter", "heatmap"):
        assert wire.encode(finish(results.figure(*subject, kind)))


@pytest.mark.parametrize(
    "values, k",
    [([5], None), ([5, 5, 5], None), ([0, 1], 2), ([1, 1, 1, 8, 8], 3), ([0, 10, 12], 3), ([0, 10, 12], 4)],
)
def test_degenerate_input_gives_k_clusters_or_a_plain_refusal(name, values, k):
    try:
        result = analysed(np.array(values, float)[:, None], name, k=k)
    except covey.CoveyError as error:
        assert "row" in str(error)
    else:
        assert len(result.clusters) == len(values) and (k is None or len(result.sizes) == k)


def test_a_large_offset_and_a_constant_column_change_nothing(name):
    moved = np.column_stack([BLOBS.round(2) + 1.7e9, np.full(150, 0.1)])
    table = covey.read_table({f"c{place}": values for place, values in enumerate(moved.T)})
    recipe = covey.Recipe(algorithm=name, k=3, scale="none", columns=[c.name for c in table.columns])
    assert adjusted_rand_score(GROUPS, covey.analyse(table, recipe).labels) > 0.95
