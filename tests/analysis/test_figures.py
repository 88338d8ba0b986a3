"""What the figures are fed, and which comes first."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

import covey
from covey.analysis.cache import Cache
from covey.analysis.figures.heatmap import heatmap
from covey.analysis.figures.lines import lines
from covey.analysis.figures.registry import draw, figures_of
from covey.analysis.figures.scatter import scatter
from covey.export.tables.columns import column_sheet
from covey.projections.linear import principal_components
from covey.work import finish
from prepare.preparing import _, analysed, noise, said

X = noise(80, 5) * [1, 2, 3, 4, 5] + 10
ROWS = [[*row, f"kind {place % 3}"] for place, row in enumerate(X)]


def scatter_of(result, axes=None, colour=None, **display):
    return finish(scatter(result, Cache(), {"axes": axes, "colour": colour, **display}))


def heatmap_of(result, strips=None, **display):
    return finish(heatmap(result, Cache(), {"strips": strips, **display}))


@pytest.mark.parametrize("shape", [(50, 4), (6, 40), (150, 90), (80, 200)])
def test_principal_components_equal_scikit_learns_with_the_largest_loading_positive(shape):
    points = noise(*shape) * np.geomspace(5, 0.5, shape[1])
    plane, reference = finish(principal_components(points)), PCA(2, svd_solver="full")
    assert_allclose(plane.points, reference.fit_transform(points), atol=1e-5)
    assert_allclose(plane.shares, reference.explained_variance_ratio_)
    assert (plane.loadings.max(axis=0) == abs(plane.loadings).max(axis=0)).all()


def test_the_misplaced_points_are_those_nearer_to_another_projected_centroid():
    result = analysed(X, k=4)
    figure = scatter_of(result)
    cells = cdist(np.column_stack([figure.x, figure.y]), figure.centroids).argmin(axis=1)
    assert figure.misplaced.tolist() == np.flatnonzero(cells != result.labels).tolist() != []
    assert figure.axes[0].title.startswith("Principal component 1 (")


def test_two_features_are_their_own_axes_and_misplace_nothing():
    figure = scatter_of(analysed(X[:, :2], k=4))
    assert ([axis.column for axis in figure.axes], len(figure.misplaced)) == (["a", "b"], 0)


@pytest.mark.parametrize("recipe", [{"weights": "e=3"}, {"metric": "gower"}])
def test_chosen_axes_read_in_the_tables_units(recipe):
    figure = scatter_of(analysed(X, **recipe), ["e", "b"])
    for axis, drawn, values in zip(figure.axes, (figure.x, figure.y), (X[:, 4], X[:, 1]), strict=True):
        assert_allclose(axis.offset + axis.factor * drawn, values)


def test_an_axis_or_colour_that_is_gone_falls_back_with_a_note():
    figure = scatter_of(analysed(X, k=4), ["a", "gone"], "lost")
    assert (figure.axes[0].column, figure.shading) == (None, None)
    assert "“gone”" in said(figure) and "“lost”" in said(figure)


def test_a_distance_matrix_is_drawn_with_its_distances():
    distances = pdist(noise(9, 2))
    figure = scatter_of(covey.analyse(covey.read_table(squareform(distances))))
    assert_allclose(pdist(np.column_stack([figure.x, figure.y])), distances)


def test_a_colour_is_by_category_or_by_number_and_skips_rows_left_out():
    result = analysed([[_] * 5 + ["other"], *ROWS])
    shading = scatter_of(result, colour="f").shading
    assert [shading.levels[code] for code in shading.codes] == [row[5] for row in ROWS]
    assert_allclose(scatter_of(result, colour="a").shading.values, X[:, 0])


def test_the_heatmap_shows_scaled_values_without_weights_and_blanks_as_blanks():
    figure = heatmap_of(analysed(ROWS, weights="a=5", algorithm="tree"))
    assert_allclose(figure.values, scale(X), atol=1e-6)
    assert (figure.unit, figure.centred, figure.row_order) == ("z-score by column", True, None)
    assert figure.domain in [(-2.5, 2.5), (-3, 3)]
    assert [strip.name for strip in figure.strips.rows] == ["f"]
    assert_allclose(figure.column_linkage[:, 2], hierarchy.linkage(scale(X).T, "ward")[:, 2])
    assert np.argwhere(np.isnan(heatmap_of(analysed([[1, _], [2, 3], [5, 4]])).values)).tolist() == [[0, 1]]


def test_the_heatmap_of_k_means_has_its_rows_by_cluster():
    result = analysed(X)
    assert result.labels[heatmap_of(result).row_order].tolist() == sorted(result.labels)


@pytest.mark.parametrize(
    "recipe",
    [
        {"columns": "a"},
        {"columns": "f"},
        {"columns": "f", "algorithm": "tree"},
        {"columns": "a,b,f", "algorithm": "tree"},
        {"blanks": "pairwise"},
        {"metric": "spearman", "blanks": "pairwise"},
        {"transpose": True, "row_z": True},
    ],
)
def test_every_kind_of_result_has_finite_figures(recipe):
    result = analysed([[_, *ROWS[0][1:]], *ROWS[1:20]], **recipe)
    figure, cells = scatter_of(result), heatmap_of(result)
    assert np.isfinite([figure.x, figure.y]).all()
    assert cells.values.shape == (len(result.labels), len(cells.columns))
    assert cells.domain[0] < cells.domain[1]


def test_columns_are_no_series_so_their_tree_is_not_by_motifs():
    cells = heatmap_of(analysed(ROWS, metric="motifs", k=2))
    assert cells.notes == ["The tree of the columns: Ward linkage and Euclidean distance."]


def test_jaccard_distance_with_skipped_blanks_has_a_heatmap():
    result = analysed([[1, 0, 1], [0, 1, _], [1, 1, 0], [0, 0, 1]], metric="jaccard", blanks="pairwise")
    cells = heatmap_of(result)
    assert cells.column_linkage.shape == (2, 4)
    assert cells.notes == ["The tree of the columns: Average linkage and Euclidean distance."]


def result_of(columns, /, **choices):
    return covey.analyse(covey.read_table(columns), covey.Recipe(**choices))


def named(matrix, names="abcdefgh"):
    return dict(zip(names, matrix.T, strict=False))


@pytest.mark.parametrize("shape", [(80, 6), (300, 200)])
def test_any_two_components_and_their_loadings_equal_scikit_learns(shape):
    points = noise(*shape) * np.geomspace(50, 0.5, shape[1])
    names = [f"m{column}x" for column in range(shape[1])]
    result = result_of(named(points, names), kind="plain", scale="none", k=2)
    figure, reference = scatter_of(result, components=[4, 2], loadings=True), PCA(4, svd_solver="full")
    scores = reference.fit_transform(points)[:, [3, 1]]
    assert_allclose(np.column_stack([figure.x, figure.y]), scores, atol=1e-4)
    assert [axis.component for axis in figure.axes] == [4, 2]
    loadings = reference.components_[[3, 1]].T * scores.std(axis=0)
    longest = np.argsort(-np.hypot(*loadings.T))[:10]
    assert [each.feature for each in figure.loadings] == [names[column] for column in longest]
    assert_allclose([[each.x, each.y] for each in figure.loadings], loadings[longest], atol=1e-4)
    assert "the first two" in scatter_of(result, components=[1, 999]).notes[0]


def test_a_logged_column_gets_a_log_axis_that_reads_in_its_own_units():
    spend = np.round(np.exp(noise(60, 1)[:, 0] * 2))
    figure = scatter_of(result_of({**named(X[:60]), "spend": spend}, log=["spend"], k=2), ["a", "spend"])
    across, up = figure.axes
    assert figure.scales == "fitted" and across.log_shift is None
    assert_allclose(2 ** (up.offset + up.factor * figure.y) - up.log_shift, spend, atol=1e-6)


def test_places_have_north_up_and_are_not_split_at_the_date_line():
    places = {"latitude": [-17, -18, -13, -21, -36, -41], "longitude": [178, 179, -172, -175, 175, 174]}
    result = result_of(places, k=2)
    figure = scatter_of(result)
    assert figure.y.tolist() == places["latitude"]
    assert_allclose(figure.x * figure.axes[0].factor, [178, 179, 188, 185, 175, 174])
    assert finish(figures_of(result, Cache())) == ["scatter", "heatmap", "describe"]


def test_lines_are_each_clusters_mean_and_quantiles_without_its_blanks():
    values = np.vstack([X, X + 40, [[500] * 5]])
    values[3, 2] = np.nan
    result = result_of(named(values), kind="plain", scale="none", algorithm="density", min_cluster_size=20)
    figure = finish(lines(result, Cache(), {}))
    assert figure.clusters.tolist() == [0, 1, -1]
    for chart, cluster in enumerate(figure.clusters):
        own = values[result.labels == cluster]
        assert_allclose(figure.mean[chart], np.nanmean(own, axis=0), rtol=1e-6)
        ends = np.nanquantile(own, [0.1, 0.9], axis=0)
        assert_allclose([figure.low[chart], figure.high[chart]], ends, rtol=1e-6)


def test_series_open_as_lines_and_keep_their_years_in_order():
    years = [str(year) for year in range(1990, 1998)]
    result = result_of(named(noise(40, 8).cumsum(axis=1) + 20, years), k=2)
    assert finish(figures_of(result, Cache()))[0] == "lines"
    assert (heatmap_of(result).columns, heatmap_of(result).column_linkage) == (years, None)
    assert heatmap_of(result, column_order="tree").column_linkage is not None


@pytest.mark.parametrize("choices", [{"k": 2}, {"algorithm": "tree", "metric": "gower"}])
def test_a_category_is_one_column_of_the_heatmap(choices):
    owns, smokes = np.resize(["yes", "no", "maybe"], 80), np.resize(["no", "yes"], 80)
    columns = {"owns": owns, "a": X[:, 0], "smokes": smokes, "b": X[:, 1]}
    result = result_of(columns, kind="plain", columns=list(columns), **choices)
    figure = heatmap_of(result, column_order="file")
    assert (figure.columns, figure.categorical.tolist()) == (list(columns), [True, False, True, False])
    assert sorted(figure.levels) == ["maybe", "no", "yes"]
    assert ([owns, smokes] == np.take(figure.levels, figure.values[:, [0, 2]].astype(int)).T).all()
    assert heatmap_of(result).columns == ["a", "b", "owns", "smokes"]


def test_the_cut_of_the_columns_is_scipys_and_is_what_is_exported():
    values = noise(80, 8) + np.tile(X, 2)[:, :8]
    result = result_of(named(values), kind="plain", algorithm="tree", linkage="average")
    cut = heatmap_of(result, column_k=3).column_cut
    letters = [cut.names[cluster] for cluster in cut.node_clusters[:8]]
    reference = hierarchy.fcluster(hierarchy.linkage(scale(values).T, "average"), 3, "maxclust")
    assert adjusted_rand_score(letters, reference) == 1
    exported = [column.texts(np.arange(8)) for column in finish(column_sheet(result, Cache(), 3)).columns]
    assert exported == [list("abcdefgh"), letters]
    assert len(heatmap_of(result, column_k=99).column_cut.names) == 8


@pytest.mark.parametrize(
    ("groups", "choices", "first"),
    [(3, {}, "scatter"), (8, {}, "map"), (8, {"algorithm": "tree"}, "dendrogram")],
)
def test_the_map_comes_first_only_where_two_components_hide_the_clusters(groups, choices, first):
    corners = noise(240, 8) + 8 * np.eye(8)[np.arange(240) % groups]
    result = result_of(named(corners), scale="none", k=groups, **choices)
    assert finish(figures_of(result, Cache()))[0] == first


def test_a_very_long_table_has_a_map_but_does_not_wait_for_it():
    corners = noise(100_001, 8) + 8 * np.eye(8)[np.arange(100_001) % 8]
    figures = finish(figures_of(covey.analyse(covey.read_table(corners), covey.Recipe(k=8)), Cache()))
    assert figures[:2] == ["scatter", "map"]


def test_the_dendrogram_has_strips_only_when_they_are_chosen():
    result = result_of({**named(X), "kind": [row[-1] for row in ROWS]}, algorithm="tree")
    assert not finish(draw("dendrogram", result, Cache(), {})).rows
    (strip,) = finish(draw("dendrogram", result, Cache(), {"strips": ["kind"]})).rows
    assert [strip.levels[code] for code in strip.codes] == [row[-1] for row in ROWS]


def test_the_scatter_opens_on_two_columns_where_the_components_overlap_the_clusters():
    penguins = covey.cluster(
        Path(__file__).parents[2] / "site/samples/penguins.csv", algorithm="mixture", k=3
    )

    def right(figure):
        points = scale(np.column_stack([figure.x, figure.y]))
        return cross_val_score(KNeighborsClassifier(), points, penguins.labels).mean()

    first, components = scatter_of(penguins), scatter_of(penguins, components=[1, 2])
    assert all(axis.column for axis in first.axes) and first.scales == "fitted"
    assert right(first) > 0.95 > right(components)


def test_no_two_columns_are_picked_from_so_many_that_some_would_part_the_clusters_by_luck():
    figure = scatter_of(analysed(noise(40, 8), algorithm="tree", k=3))
    assert [axis.component for axis in figure.axes] == [1, 2]


@pytest.mark.parametrize(("scaling", "scales"), [("z", "fitted"), ("none", "equal")])
def test_two_columns_share_a_scale_only_if_they_were_clustered_in_one_unit(scaling, scales):
    assert scatter_of(analysed(X[:, [0, 4]], k=2, scale=scaling)).scales == scales


def test_a_table_of_categories_opens_on_its_profile():
    rows = [[["red", "blue"][n % 2], ["oak", "elm", "ash"][n % 3], X[n, 0]] for n in range(60)]
    assert finish(figures_of(analysed(rows, k=2, columns=["a", "b", "c"]), Cache()))[0] == "describe"
