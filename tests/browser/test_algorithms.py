"""Every registered algorithm in the page and in a link, against the library."""

import pytest

import covey
from browser.helpers import ROOT
from browser.workbench import (
    downloaded_clusters,
    figure_description,
    go,
    listed_sizes,
    press,
    use_algorithm,
)
from covey.algorithms.registry import ALGORITHMS, MAIN_ALGORITHMS


def in_cpython(name):
    table = covey.read_table(ROOT / "site/samples/penguins.csv")
    return covey.analyse(table, covey.Recipe(algorithm=name, k=4))


@pytest.fixture(scope="module")
def page(open_shared_page):
    return open_shared_page()


@pytest.mark.parametrize("name", ALGORITHMS)
def test_the_method_panel_and_a_link_give_the_clusters_of_cpython(page, name):
    expected, names = in_cpython(name), list(ALGORITHMS)
    go(page, f"sample=penguins&algorithm={name}&k=4")
    assert downloaded_clusters(page) == expected.clusters
    assert "4 clusters" in figure_description(page)
    go(page, f"sample=penguins&algorithm={names[name == names[0]]}&k=4")
    if names.index(name) < MAIN_ALGORITHMS:
        press(page, ALGORITHMS[name].label)
    else:
        use_algorithm(page, name)
    assert listed_sizes(page) == expected.sizes


def test_a_tree_remembers_its_distance_and_linkage_across_another_algorithm(page):
    go(page, "sample=penguins&algorithm=tree&metric=manhattan&linkage=complete")
    press(page, "k-means")
    press(page, "Tree")
    chosen = [page.get_by_role("combobox", name=label).input_value() for label in ("Distance", "Linkage")]
    assert chosen == ["manhattan", "complete"]
