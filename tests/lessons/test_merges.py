import re
from itertools import pairwise

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage
from scipy.spatial.distance import pdist
from scipy.stats import zscore
from sklearn.metrics import adjusted_rand_score

from covey.lessons import merges, noise, worked
from covey.lessons.points import FigureSettings
from covey.work import finish

LINKAGES = ["single", "complete", "average", "weighted", "ward"]


def cells(grid):
    return [float(cell.replace(",", "").replace("−", "-")) for row in grid.rows for cell in row[1:] if cell]


@pytest.mark.parametrize("method", LINKAGES)
def test_each_step_is_scipys_and_its_rulers_add_up_to_its_height(method):
    shown = merges.trees(FigureSettings({"linkage": method}))
    count = len(shown.points)
    reference = linkage(shown.points, method)
    assert np.allclose(shown.tree[:, 2:], reference[:, 2:])
    for made, step in enumerate(shown.steps[1:], 1):
        # Points that are still alone share one grey.
        clusters = np.where(step.colours[:count] < 0, -1 - np.arange(count), step.colours[:count])
        assert adjusted_rand_score(clusters, fcluster(reference, count - made, "maxclust")) == 1
        measured = np.hypot(*(step.rulers[:, :2] - step.rulers[:, 2:4]).T) @ step.rulers[:, 4]
        if method == "ward":
            a, b = (
                1 if node < count else reference[int(node) - count, 3] for node in reference[made - 1, :2]
            )
            measured *= np.sqrt(2 * a * b / (a + b))
        assert measured == pytest.approx(reference[made - 1, 2])
        assert f"{measured:.2f}" in step.sentence
        joined = np.concatenate(step.merged)
        assert sorted(joined) == np.flatnonzero(clusters == clusters[joined[0]]).tolist()


@pytest.mark.parametrize("method", LINKAGES)
def test_only_single_linkage_chains_across_the_bridge_and_follows_the_lines(method):
    def smaller_cluster(shape):
        shown = merges.chaining(FigureSettings({"linkage": method, "shape": shape}))
        colours = shown.steps[shown.opening_step].colours[: len(shown.points)]
        return np.flatnonzero(colours != np.bincount(colours + 1).argmax() - 1)

    assert (len(smaller_cluster("bridge")) == 1) == (method == "single")
    assert method == "single" or len(smaller_cluster("bridge")) > 15
    assert (len(set(smaller_cluster("lines") // 18)) == 1) == (method == "single")


@pytest.mark.parametrize(("points", "steps"), [("", 1), ("1,1", 1), ("1,1 1,1", 2), ("1,1 2,2 3,3", 3)])
def test_zero_one_coincident_and_collinear_points_have_their_steps(points, steps):
    assert len(merges.trees(FigureSettings({"points": points})).steps) == steps


@pytest.mark.parametrize(
    ("method", "heights"),
    [
        ("single", [1, 3, 8]),
        ("weighted", [1, 3.5, 9.75]),
        ("complete", [1, 4, 12]),
        ("average", [1, 3.5, 10.33]),
    ],
)
def test_the_worked_tables_give_the_heights_of_the_tree(method, heights):
    shown = worked.linkages(FigureSettings({"linkage": method}))
    assert [min(cells(grid)) for grid in shown.grids] == heights == shown.tree[:, 2].round(2).tolist()
    assert leaves_list(shown.tree).tolist() == [0, 1, 2, 3]


def test_z_scores_change_which_customers_are_closest():
    raw, scaled = (worked.scaling(FigureSettings({"scale": scale})) for scale in ("none", "z"))
    X = np.reshape(cells(raw.grids[0]), (4, 2))
    assert cells(raw.grids[1]) == pytest.approx(pdist(X), abs=0.5)
    assert cells(scaled.grids[0]) == pytest.approx(zscore(X).ravel(), abs=0.005)
    assert cells(scaled.grids[1]) == pytest.approx(pdist(zscore(X)), abs=0.005)
    assert raw.sentence.startswith("A and C")
    assert scaled.sentence.startswith("A and B")


def test_pearson_distance_pairs_the_genes_that_move_together():
    level, pattern = (
        worked.profiles(FigureSettings({"metric": metric})) for metric in ("euclidean", "pearson")
    )
    assert cells(level.grid) == pytest.approx(pdist(level.values), abs=0.005)
    assert cells(pattern.grid) == pytest.approx(pdist(level.values, "correlation"), abs=0.005)
    assert level.sentence.startswith("A and C")
    assert pattern.sentence.startswith("A and B")


@pytest.mark.parametrize(
    ("shape", "k", "structure"),
    [("noise", 2, "none"), ("noise", 3, "none"), ("noise", 6, "none"), ("groups", 3, "groups")],
)
def test_the_verdict_rejects_noise_and_accepts_groups(shape, k, structure):
    shown = finish(noise.noise(FigureSettings({"shape": shape, "k": str(k), "check": "true"})))
    assert shown.verdict.structure == structure
    assert len(set(shown.colours[: len(shown.points)])) == k


def test_every_sum_that_a_worked_example_shows_is_right_as_printed():
    texts = [
        grid.note
        for method in LINKAGES[:4]
        for grid in worked.linkages(FigureSettings({"linkage": method})).grids
    ]
    for scale in ("none", "z"):
        shown = worked.scaling(FigureSettings({"scale": scale}))
        texts += [shown.sentence, shown.grids[0].note]
    texts.append(worked.profiles(FigureSettings({})).sentence)
    texts.append(worked.profiles(FigureSettings({"metric": "pearson"})).grid.note)
    signs = {"√": "sqrt", "²": "**2", "×": "*", "−": "-"}
    text = re.sub(r",(?=\d)", "", "\n".join(texts)).translate(str.maketrans(signs))
    sums = re.findall(r"(?:: |at )(.+) = (-?\d+(?:\.(\d+))?)", text)
    assert len(sums) == 17
    for left, right, decimals in sums:
        assert round(eval(left, {"sqrt": np.sqrt}), len(decimals)) == float(right)


@pytest.mark.parametrize("method", LINKAGES)
def test_the_larger_cluster_keeps_its_colour_and_the_last_has_the_first(method):
    shown = merges.chaining(FigureSettings({"linkage": method}))
    colours = [step.colours[: len(shown.points)] for step in shown.steps]
    for before, after in pairwise(colours):
        changed = before != after
        assert changed.sum() == 2 or changed.sum() <= (after == after[changed][0]).sum() / 2
    assert set(colours[-1]) == {0}
    assert set(colours[-2]) == {0, -1 if method == "single" else 1}
