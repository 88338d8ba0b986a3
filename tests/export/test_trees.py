"""Newick and the linkage matrix, read back by Biopython and SciPy."""

import io
from itertools import combinations

import numpy as np
import pytest
from Bio import Phylo
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import covey
from covey.export.trees import newick
from covey.work import finish
from export.helpers import HOSTILE, analysed, data, download, hostile_table, shoppers

TREE = {"algorithm": "tree"}


def read(content):
    return Phylo.read(io.StringIO(content.decode()), "newick")


@pytest.mark.parametrize("linkage", ["ward", "single", "centroid"])
def test_the_path_between_two_leaves_is_the_height_of_their_merge(linkage):
    given, recipe = data(shoppers(20)), {"linkage": linkage}
    tree, result = read(download(given, "nwk", recipe).content), analysed(given, recipe)
    names = [result.names[row] for row in result.prepared.rows]
    assert sorted(leaf.name for leaf in tree.get_terminals()) == names
    heights = squareform(hierarchy.cophenet(result.linkage))
    for a, b in combinations(range(len(names)), 2):
        assert tree.distance(names[a], names[b]) == pytest.approx(heights[a, b], rel=1e-14)


def test_labels_are_quoted_where_newick_needs_it():
    linkage = covey.linkage([[0], [1], [4], [12], [40]], method="single")
    text = finish(newick(linkage, ["it's", "a:b", "x (y), z", "a_b", "TP53"])).decode()
    assert text == "(TP53:14.0,(a_b:4.0,('x (y), z':1.5,('it''s':0.5,'a:b':0.5):1.0):2.5):10.0);\n"


def test_hostile_names_are_read_back_as_they_were():
    # Biopython alone takes a backslash before a quote as an escape.
    table = [row for row in hostile_table() if not row[0].endswith("\\")]
    leaves = read(download(data(table), "nwk", TREE | {"label": "name"}).content).get_terminals()
    assert {leaf.name for leaf in leaves} == {t.replace("\n", " ") for t in HOSTILE if not t.endswith("\\")}


def test_a_chain_of_3000_rows_exports_saves_and_reopens():
    given, recipe = (
        data([["x"], *([row * row] for row in range(3000))]),
        {"linkage": "single", "scale": "none"},
    )
    text = download(given, "nwk", recipe).content.decode()
    depths = np.cumsum([(character == "(") - (character == ")") for character in text])
    assert (depths.max(), depths[-1], text.count(",")) == (2999, 0, 2999)
    reopened = data(download(given, "covey", recipe).content, "chain.covey")
    assert download(reopened, "nwk", recipe | {"k": 3}).content.decode() == text


def test_the_linkage_matrix_is_exact_and_scipy_takes_it():
    given = data(shoppers())
    matrix = np.loadtxt(io.BytesIO(download(given, "linkage", TREE).content), delimiter=",", skiprows=1)
    assert hierarchy.is_valid_linkage(matrix)
    assert np.array_equal(matrix, analysed(given, TREE).linkage)


@pytest.mark.parametrize("format", ["nwk", "linkage"])
def test_kmeans_has_no_tree_to_give(format):
    with pytest.raises(covey.CoveyError, match="k-means builds none"):
        download(data(shoppers()), format, {"k": 3})
