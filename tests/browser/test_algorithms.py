"""Every registered algorithm in the page, a link and an embed, against CPython."""

import pytest

import covey
from browser.helpers import ROOT
from browser.workbench import choose, downloaded_clusters, figure_description, go, listed_sizes, press
from covey.algorithms.registry import ALGORITHMS, MAIN_ALGORITHMS

EMBED = """async (algorithm) => {
    await import("./covey.js");
    const view = document.createElement("covey-view");
    const attributes = { sample: "penguins", algorithm, k: 4 };
    for (const name in attributes) view.setAttribute(name, attributes[name]);
    const shown = new Promise((resolve) => view.addEventListener("covey-result", resolve));
    document.body.replaceChildren(view);
    return (await shown).detail.clusters;
}"""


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
        press(page, "More")
        choose(page, "Algorithm", name)
    assert listed_sizes(page) == expected.sizes


def test_a_tree_remembers_its_distance_and_linkage_across_another_algorithm(page):
    go(page, "sample=penguins&algorithm=tree&metric=manhattan&linkage=complete")
    press(page, "k-means")
    press(page, "Tree")
    chosen = [page.get_by_role("combobox", name=label).input_value() for label in ("Distance", "Linkage")]
    assert chosen == ["manhattan", "complete"]


def test_an_embed_gives_the_clusters_of_cpython(open_page):
    page = open_page("blank.html", ready=False, worker=True)
    for name in ALGORITHMS:
        assert page.evaluate(EMBED, name) == in_cpython(name).clusters, name
