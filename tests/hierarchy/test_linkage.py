"""Trees against SciPy where there are no ties, and against a replay where there are."""

import heapq
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata

import covey
from covey.algorithms.hierarchy import build, centres, matrix
from covey.metrics.dataset import Dataset
from covey.neighbours import kd_tree
from covey.work import finish
from hierarchy.replay import ON_SQUARES, assert_each_merge_is_a_closest_pair

LINKAGES = ["single", "complete", "average", "weighted", *ON_SQUARES]
SCIPY = {"manhattan": "cityblock", "pearson": "correlation"}
SMOOTH = ["euclidean", "sqeuclidean", "manhattan", "chebyshev", "cosine", "pearson"]
VALID = [(m, metric) for m in LINKAGES for metric in SMOOTH if m not in ON_SQUARES or metric == "euclidean"]
BY_CENTRES = [(m, "euclidean") for m in ("single", *ON_SQUARES)]
BY_CENTRES += [
    (m, metric) for m in ("average", "weighted") for metric in ("sqeuclidean", "cosine", "pearson")
]


def reference(X, metric):
    if metric == "spearman":
        return pdist(rankdata(X, axis=1), "correlation").clip(0)
    if metric == "gower":
        return pdist(X / np.ptp(X, axis=0), "cityblock") / X.shape[1]
    return pdist(X, SCIPY.get(metric, metric)).clip(0)


def blobs(rows, columns, seed=0):
    random = np.random.default_rng(seed)
    return random.normal(size=(rows, columns)) + 4 * random.normal(size=(6, columns))[np.arange(rows) % 6]


def assert_same_tree(ours, theirs):
    np.testing.assert_array_equal(ours[:, [0, 1, 3]], theirs[:, [0, 1, 3]])
    np.testing.assert_allclose(ours[:, 2], theirs[:, 2], rtol=1e-9, atol=1e-14)


@pytest.fixture(params=["matrix", "reordered matrix", "k-d tree"])
def either_path(request, monkeypatch):
    """Sends a small table down each path that its method has, in the shortest steps."""
    few = 0 if request.param == "k-d tree" else 10**6
    monkeypatch.setattr(build, "_CACHED_ROWS", 10**6 if request.param == "matrix" else 0)
    monkeypatch.setattr(build, "_FEW_ROWS", few)
    monkeypatch.setattr(build, "_PAIR", 10**5)
    for module, step in [(matrix, "_STEP"), (centres, "_MERGE_CELLS"), (kd_tree, "_BUILD_CELLS")]:
        monkeypatch.setattr(module, step, 1000)


@pytest.mark.parametrize(("method", "metric"), [*VALID, ("average", "gower"), ("single", "gower")])
def test_each_method_and_metric_equals_scipy(method, metric):
    for rows in 2, 3, 16, 17, 33, 150, 700:
        X = blobs(rows, 5, rows)
        if metric != "gower" or rows > 3:  # Fewer rows tie, once each column runs from 0 to 1.
            expected = hierarchy.linkage(reference(X, metric), method)
            assert_same_tree(covey.linkage(X, method, metric), expected)


@pytest.mark.parametrize(("method", "metric"), BY_CENTRES)
@pytest.mark.parametrize("columns", [1, 3, 30])
def test_the_k_d_tree_equals_scipy_in_few_columns_and_many(method, metric, columns):
    X = blobs(1500, columns if metric.endswith("euclidean") else columns + 3)
    assert_same_tree(covey.linkage(X, method, metric), hierarchy.linkage(reference(X, metric), method))


@pytest.mark.parametrize("method", LINKAGES)
def test_given_distances_equal_scipy_square_or_condensed_and_are_untouched(method):
    given = pdist(blobs(120, 4))
    given.flags.writeable = False
    for form in given, squareform(given):
        assert_same_tree(covey.linkage(form, method, "precomputed"), hierarchy.linkage(given, method))


@pytest.mark.parametrize("method", LINKAGES)
def test_widening_gaps_that_stall_the_rounds_equal_scipy(method, either_path):
    X = np.random.default_rng(0).permutation(1.03 ** np.arange(600))[:, None]
    assert_same_tree(covey.linkage(X, method), hierarchy.linkage(X, method))


@pytest.mark.parametrize("method", LINKAGES)
@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
def test_rows_with_sizes_join_as_scipy_joins_that_many_copies(method, metric):
    X, sizes = blobs(90, 4), np.random.default_rng(0).integers(1, 5, 90)
    given = X if metric == "euclidean" else pdist(X)
    ours = finish(build.build_tree(replace(Dataset.of(given, metric), counts=sizes), method))
    theirs = squareform(hierarchy.cophenet(hierarchy.linkage(X.repeat(sizes, axis=0), method)))
    copy = sizes.cumsum() - 1
    np.testing.assert_allclose(squareform(hierarchy.cophenet(ours)), theirs[np.ix_(copy, copy)], rtol=1e-9)


def tied_table(seed):
    random = np.random.default_rng(seed)
    rows = int(random.integers(2, 130))
    return [
        random.integers(0, 4, (rows, 3)) * 1.0,
        random.integers(0, 9, (rows, 2)) / 10,
        random.permutation(np.indices((11, 11)).reshape(2, -1).T * 0.3),
        np.arange(rows)[:, None] * 0.1,
        np.eye(rows % 30 + 2) * 0.7 + 0.1,
        random.integers(0, 2, (rows, 7)) * 0.7,
        np.ones((rows, 2)),
    ][seed % 7]


@pytest.mark.parametrize(("method", "metric"), [pair for pair in VALID if pair[1].endswith("euclidean")])
def test_with_ties_each_merge_is_a_closest_pair(method, metric, either_path):
    for seed in range(21):
        X = tied_table(seed)
        assert_each_merge_is_a_closest_pair(covey.linkage(X, method, metric), reference(X, metric), method)


@pytest.mark.parametrize("method", ["single", "complete", "average", "weighted"])
@pytest.mark.parametrize(
    "metric", ["manhattan", "chebyshev", "cosine", "pearson", "spearman", "jaccard", "gower"]
)
def test_with_ties_each_merge_is_a_closest_pair_in_every_metric(method, metric, either_path):
    X = np.random.default_rng(0).integers(0, 2 if metric == "jaccard" else 3, (130, 6)) * 1.0
    X = X[np.ptp(X, axis=1) > 0]
    assert_each_merge_is_a_closest_pair(covey.linkage(X, method, metric), reference(X, metric), method)


@pytest.mark.parametrize(
    ("method", "metric"), [pair for pair in VALID if pair[1] in ("euclidean", "manhattan")]
)
def test_many_copies_of_a_few_rows_weigh_as_they_do_in_scipy(method, metric):
    X = blobs(40, 3)[np.random.default_rng(0).integers(0, 40, 500)]
    ours, theirs = covey.linkage(X, method, metric), hierarchy.linkage(reference(X, metric), method)
    np.testing.assert_allclose(hierarchy.cophenet(ours), hierarchy.cophenet(theirs), rtol=1e-9)


def test_rounding_never_sorts_a_merge_before_its_parts(either_path):
    for seed in range(30):
        random = np.random.default_rng(seed)
        X = np.vstack([np.eye(5) * random.random() + random.random(5), random.normal(size=(3, 5)) * 3])
        tree = covey.linkage(X, "weighted", "sqeuclidean")
        assert_each_merge_is_a_closest_pair(tree, reference(X, "sqeuclidean"), "weighted")


@pytest.mark.parametrize("method", ["single", "average"])
def test_blanks_are_skipped_pair_by_pair(method):
    X = blobs(60, 6)
    X[np.arange(0, 60, 3), np.arange(20) % 6] = np.nan
    assert_same_tree(
        finish(build.build_tree(Dataset(X), method)), hierarchy.linkage(covey.distances(X), method)
    )


def test_a_pair_with_no_column_in_common_is_named():
    with pytest.raises(covey.CoveyError, match=r"no distance between row 0 .* and row 1"):
        finish(build.build_tree(Dataset.of([[1, np.nan], [np.nan, 2], [4, 6]], "euclidean"), "average"))


@pytest.mark.parametrize("method", ["ward", "centroid", "single", "average"])
def test_a_large_offset_costs_no_precision(method, either_path):
    X = np.random.default_rng(0).integers(0, 2**20, (300, 2)) / 2**10
    assert_same_tree(covey.linkage(X + 1.7e9, method), hierarchy.linkage(X, method))


@pytest.mark.parametrize(
    ("X", "method", "heights"),
    [
        ([0, 1, 4, 12], "single", [1, 3, 8]),
        ([0, 1, 4, 12], "complete", [1, 4, 12]),
        ([0, 1, 4, 12], "average", [1, 3.5, 31 / 3]),
        ([0, 1, 4, 12], "weighted", [1, 3.5, 9.75]),
        ([0, 2, 10], "ward", [2, 10.392305]),
        ([0, 2, 4, 7], "complete", [2, 3, 7]),
        ([(0, 0), (10, 0), (5, 9)], "centroid", [10, 9]),
    ],
)
def test_small_trees_have_the_heights_worked_out_by_hand(X, method, heights):
    assert covey.linkage(X, method)[:, 2] == pytest.approx(heights)


def test_a_distance_matrix_is_not_taken_for_rows():
    assert covey.linkage([[0, 3, 10], [3, 0, 8], [10, 8, 0]], "average", "precomputed")[:, 2].tolist() == [
        3,
        9,
    ]


def test_distances_given_as_rows_are_refused_with_the_remedy():
    apart = covey.distances([0, 1, 4, 12])
    with pytest.raises(covey.CoveyError, match='metric="precomputed"'):
        covey.linkage(apart, "single")
    assert covey.linkage(apart, "single", "precomputed")[:, 2].tolist() == [1, 3, 8]


def test_a_cluster_that_absorbs_every_row_leaves_the_heap_in_linear_work(monkeypatch):
    pops, pop = [], heapq.heappop
    monkeypatch.setattr(heapq, "heappop", lambda heap: pops.append(1) or pop(heap))
    X = np.random.default_rng(3).normal(size=(1000, 34))
    assert_same_tree(covey.linkage(X, "centroid"), hierarchy.linkage(X, "centroid"))
    assert len(pops) < 5 * len(X)


def test_squares_make_one_long_chain():
    tree = covey.linkage(np.arange(3000) ** 2, "single")
    assert tree[:, 2].tolist() == list(range(1, 5998, 2))
    assert tree[:, 3].tolist() == list(range(2, 3001))


def test_the_default_is_ward_for_euclidean_distance_and_otherwise_average():
    X = blobs(20, 3)
    assert_same_tree(covey.linkage(X), hierarchy.linkage(X, "ward"))
    for metric in "cityblock", "correlation":
        assert_same_tree(covey.linkage(X, metric=metric), hierarchy.linkage(X, "average", metric))


def test_layout_and_type_do_not_matter_and_the_input_is_untouched(either_path):
    X = np.random.default_rng(0).integers(100, 150, (60, 3)).astype(float)
    X.flags.writeable = False
    for same in np.asfortranarray(X), X.astype(np.int16), X.astype(np.float32), X.tolist(), pd.DataFrame(X):
        assert (covey.linkage(same) == covey.linkage(X)).all()


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        ([1], {}, "at least two rows"),
        ([], {}, "no rows"),
        ([0, 1, np.inf], {}, "Row 2, column 0"),
        ([0, 1, np.nan], {}, "Row 2, column 0"),
        ([0, 1e200], {}, "Scale the data"),
        ([[0, 1], [2]], {}, "rows of numbers"),
        ([0, 1], {"method": "ward", "metric": "manhattan"}, "needs Euclidean distance, not Manhattan"),
        ([0, 1], {"method": "centroid", "metric": "sqeuclidean"}, "needs Euclidean"),
        ([0, 1], {"method": "wards"}, "no linkage called 'wards'"),
        (np.zeros(10**6), {"method": "complete"}, "needs no such matrix"),
    ],
)
def test_an_impossible_tree_is_refused_with_its_cause(X, options, message):
    with pytest.raises(covey.CoveyError, match=message):
        covey.linkage(X, **options)
