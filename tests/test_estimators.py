"""covey.estimators, under scikit-learn's own checks and inside its tools."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from sklearn import cluster, mixture
from sklearn.datasets import load_wine, make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import covey
from covey import estimators
from covey.algorithms.registry import ALGORITHMS
from covey.estimators import HDBSCAN, Agglomerative, AutoCluster, GaussianMixture, KMeans, KMedoids, Leiden

ALL = [getattr(estimators, name) for name in estimators.__all__]
X, TRUTH = make_blobs(160, centers=[[0, 0], [9, 0], [0, 9], [9, 9]], random_state=0)


@pytest.mark.parametrize("estimator", ALL)
def test_it_passes_scikit_learns_checks(estimator):
    outcomes = check_estimator(estimator(), on_fail=None, on_skip=None)
    assert [(each["check_name"], each["exception"]) for each in outcomes if each["status"] == "failed"] == []
    assert "check_clustering" in {each["check_name"] for each in outcomes}


@pytest.mark.parametrize("name", ALGORITHMS)
def test_each_algorithm_has_a_class_with_all_its_parameters(name):
    (estimator,) = (each for each in ALL if each._algorithm == name)
    offered = {estimators._RECIPE_NAMES.get(each, each) for each in estimator().get_params()}
    assert offered == {*ALGORITHMS[name].parameters(), *["metric"][: len(ALGORITHMS[name].metrics)]}


@pytest.mark.parametrize("estimator", ALL)
def test_after_a_scaler_it_gives_the_clusters_of_analyse(estimator):
    wine = load_wine(as_frame=True).data
    pipeline = make_pipeline(StandardScaler(), estimator(n_clusters=3))
    recipe = covey.Recipe(algorithm=estimator._algorithm, k=3, kind="plain")
    expected = covey.analyse(covey.read_table(wine), recipe).labels
    assert pipeline.fit_predict(wine).tolist() == expected.tolist() == pipeline.predict(wine).tolist()


@pytest.mark.parametrize("scoring", [None, "adjusted_rand_score"])
@pytest.mark.parametrize("estimator", [KMeans, Agglomerative, GaussianMixture, KMedoids])
def test_a_grid_search_finds_the_number_of_blobs(estimator, scoring):
    name = f"{estimator.__name__.lower()}__n_clusters"
    pipeline, folds = make_pipeline(StandardScaler(), estimator()), KFold(2, shuffle=True, random_state=0)
    search = GridSearchCV(
        pipeline, {name: np.array([2, 4, 6])}, scoring=scoring, cv=folds, error_score="raise"
    )
    assert search.fit(X, TRUTH if scoring else None).best_params_ == {name: 4}


def test_auto_finds_the_moons_and_says_how_even_beside_a_constant_column():
    moons, truth = make_moons(400, noise=0.05, random_state=0)
    moons = np.column_stack([moons, np.ones(400)])
    auto = AutoCluster().fit(moons[:300])
    assert adjusted_rand_score(truth, auto.predict(moons)) > 0.95
    assert auto.algorithm_ != "kmeans" and "2 clusters" in auto.explanation_


def test_the_fitted_attributes_are_those_of_the_references():
    ours, theirs = KMeans(4).fit(X), cluster.KMeans(4, n_init=5, random_state=0).fit(X)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert ours.cluster_centers_[ours.labels_] == pytest.approx(theirs.cluster_centers_[theirs.labels_])
    assert ours.score(X) == pytest.approx(silhouette_score(X, ours.labels_))
    tree = Agglomerative(distance_threshold=5, linkage="average").fit(X)
    assert tree.linkage_matrix_ == pytest.approx(linkage(X, "average"))
    assert (tree.n_clusters_, hasattr(tree, "cluster_centers_")) == (4, False)
    chances = mixture.GaussianMixture(4, random_state=0).fit(X).predict_proba(X + 3)
    ours = GaussianMixture(4, covariance_type="full").fit(X).predict_proba(X + 3)
    assert np.sort(ours) == pytest.approx(np.sort(chances), abs=0.01)
    dense = cluster.HDBSCAN(10, min_samples=5, copy=True).fit_predict(X)
    assert adjusted_rand_score(dense, HDBSCAN(10, min_samples=5).fit_predict(X)) == 1


@pytest.mark.parametrize("estimator", [AutoCluster, Agglomerative, HDBSCAN, KMedoids, Leiden])
def test_distances_can_stand_for_the_rows(estimator):
    distances, given = squareform(pdist(X, "cityblock")), estimator(n_clusters=4, metric="precomputed")
    assert adjusted_rand_score(TRUTH, given.fit_predict(distances)) > 0.95
    assert adjusted_rand_score(TRUTH, estimator(n_clusters=4, metric="manhattan").fit_predict(X)) > 0.95
    assert not hasattr(given, "predict")
    with pytest.raises(covey.CoveyError, match="similarities"):
        given.fit(np.exp(-distances))


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (KMeans(0), "^n_clusters cannot be 0"),
        (KMeans("auto"), "^n_clusters must be .* use AutoCluster"),
        (KMeans(500), "only 160 distinct rows"),
        (HDBSCAN(min_samples=-1), "^min_samples cannot be -1"),
        (Agglomerative(linkage="ward", metric="cosine"), "Ward"),
    ],
)
def test_a_bad_parameter_is_named(estimator, message):
    with pytest.raises(covey.CoveyError, match=message):
        estimator.fit(X)


def test_columns_in_another_order_are_refused():
    frame = pd.DataFrame(X, columns=["a", "b"])
    with pytest.raises(ValueError, match="same order"):
        KMeans().fit(frame).predict(frame[["b", "a"]])


def test_covey_works_without_scikit_learn_and_the_estimators_ask_for_it():
    code = "import sys; sys.modules['sklearn'] = None; import covey; print('ok'); import covey.estimators"
    code = f"import sys; sys.path[:] = {sys.path!r}; {code}"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout.strip(), "needs scikit-learn" in done.stderr) == ("ok", True)


def test_covariances_go_by_scikit_learns_name():
    ours = GaussianMixture(4, covariance_type="diag").fit(X)
    theirs = mixture.GaussianMixture(4, covariance_type="diag", random_state=0).fit_predict(X)
    assert ours.model_.algorithm.covariance == "diagonal" and adjusted_rand_score(theirs, ours.labels_) == 1


@pytest.mark.parametrize("threshold", [0, 1, 2, 2.5, 4])
def test_a_merge_at_exactly_the_threshold_is_not_made(threshold):
    rows, options = [[0], [0], [1], [3], [7]], {"distance_threshold": threshold, "linkage": "single"}
    theirs = cluster.AgglomerativeClustering(None, **options).fit_predict(rows)
    assert adjusted_rand_score(theirs, Agglomerative(**options).fit_predict(rows)) == 1


def test_where_hdbscan_finds_nothing_every_row_is_noise():
    cloud = np.random.default_rng(0).normal(size=(60, 2))
    ours = HDBSCAN(min_cluster_size=25).fit(cloud)
    theirs = cluster.HDBSCAN(min_cluster_size=25, copy=True).fit_predict(cloud)
    assert ours.labels_.tolist() == ours.predict(cloud).tolist() == theirs.tolist() == [-1] * 60
    assert ours.n_clusters_ == 0
