"""What the scatter and the heatmap are fed."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

import covey
from covey.analysis.cache import Cache
from covey.analysis.figures.heatmap import heatmap
from covey.analysis.figures.scatter import scatter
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
    figure = scatter_of(analysed(X), ["a", "gone"], "lost")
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
    assert [strip.name for strip in figure.row_strips] == ["f"]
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


def test_jaccard_distance_with_skipped_blanks_has_a_heatmap():
    result = analysed([[1, 0, 1], [0, 1, _], [1, 1, 0], [0, 0, 1]], metric="jaccard", blanks="pairwise")
    cells = heatmap_of(result)
    assert cells.column_linkage.shape == (2, 4)
    assert cells.notes == ["The tree of the columns: Average linkage and Euclidean distance."]
