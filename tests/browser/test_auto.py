"""Auto in the workbench, in links and in stored work, against CPython."""

import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.spatial.distance import cdist

import covey
from browser.helpers import ROOT, axe_violations, wait_for_state
from browser.workbench import (
    as_csv,
    choose,
    downloaded_clusters,
    enter,
    fragment,
    go,
    holding,
    listed_sizes,
    press,
    records,
    upload,
    use_algorithm,
    wait_for_verdict,
)
from covey.algorithms.registry import ALGORITHMS

SHAPES = ROOT / "site/samples/shapes.csv"
K = "Number of clusters"
# Presses Cancel as soon as the first points are drawn, and says what the page showed then.
CANCEL_AT_PREVIEW = """() => { window.seen = new Promise((resolve) => {
    const watcher = new MutationObserver(() => {
        const points = document.querySelectorAll("[data-view=preview] .points path");
        if (!points.length) return;
        watcher.disconnect();
        const fills = new Set([...points].map((point) => point.getAttribute("fill")));
        const isMarked = document.querySelector(".provisional") !== null;
        const canLeave = /Download|Assign|embed/.test(document.querySelector(".stage").textContent);
        const title = document.querySelector("h1").textContent;
        resolve([title, points.length, fills.size > 1, isMarked, canLeave]);
        document.querySelector(".running button").click();
    });
    watcher.observe(document.body, { childList: true, subtree: true });
}) }"""


CONTROLS_IN_VIEW = """[...document.querySelectorAll("a, button, input, select, summary, textarea")]
    .filter((each) => each.checkVisibility({ visibilityProperty: true }))
    .filter((each) => each.getBoundingClientRect().top < innerHeight).length"""
MOST_CONTROLS = 25  # Before there is anything to undo.


def in_cpython(path=SHAPES, **choices):
    return covey.analyse(covey.read_table(path), covey.Recipe(**choices))


@pytest.fixture(scope="module")
def shared(open_shared_page):
    return open_shared_page()


@pytest.fixture
def page(shared):
    upload(shared, "shapes.csv", SHAPES.read_bytes())
    return shared


def method(page):
    return page.get_by_role("group", name="Method").locator("[aria-pressed=true]")


def test_the_first_screen_is_autos_and_says_what_the_clusters_are_with_few_controls(open_page):
    page = open_page()
    wait_for_verdict(page)
    expect(page.locator(".verdict-words")).to_contain_text("“Gentoo” is a distinct group.")
    expect(page.get_by_label("Level of detail")).to_have_value("3 clusters")
    methods = page.get_by_role("group", name="Method").get_by_role("button")
    expect(methods).to_have_text(["Auto", "k-means", "Tree"])
    expect(method(page)).to_have_text("Auto")
    assert listed_sizes(page) == in_cpython(SHAPES.with_stem("penguins")).sizes
    expect(page.locator(".verdict")).to_be_in_viewport(ratio=1)
    for place, name in enumerate(["Adelie", "Gentoo", "Chinstrap"]):
        card = page.locator(".clusters > li").nth(place)
        expect(card.get_by_role("textbox")).to_have_attribute("placeholder", name)
        expect(card.locator(".traits li")).to_have_count(3)
        expect(card).to_be_in_viewport(ratio=1)
    assert page.evaluate(CONTROLS_IN_VIEW) <= MOST_CONTROLS


def test_a_new_table_is_drawn_at_once_in_provisional_colours_and_auto_can_be_cancelled(shared):
    go(shared, "sample=iris")
    shared.evaluate(CANCEL_AT_PREVIEW)
    with holding(shared, "**/engine", "results.analyse", "new.csv"):
        upload(shared, "new.csv", SHAPES.read_bytes())
    assert shared.evaluate("seen") == ["new.csv", 700, True, True, False]
    expect(shared.locator("h1")).to_have_text("Iris flowers")
    press(shared, "Run it again")
    expect(shared.locator("[data-view=preview]")).to_have_count(0)
    assert listed_sizes(shared) == [220, 160, 130, 120, 70]


def test_auto_says_what_it_chose_and_each_level_can_be_taken(page):
    expected = in_cpython()
    expect(method(page)).to_have_text("Auto")
    expect(page.locator(".auto-sentence")).to_have_text(expected.auto.sentence)
    assert downloaded_clusters(page) == expected.clusters
    assert axe_violations(page) == []
    assert expected.auto.runners_up
    levels, own = page.get_by_label("Level of detail"), len(expected.sizes)
    others = {each.k: each.change for each in expected.auto.runners_up}
    for k, change in others.items():
        name = f"{k} {'broad groups' if k < own else 'segments' if k > own else 'clusters'}"
        choose(page, "Level of detail", name)
        assert listed_sizes(page) == in_cpython(**(change if k != own else {})).sizes
    page.reload()
    expect(levels).to_have_value(name)
    choose(page, "Level of detail", f"{own} clusters")
    expect(method(page)).to_have_text("Auto")
    enter(page, K, 11)
    press(page, "Tree")
    expect(levels).to_have_count(0)
    press(page, "Auto")
    assert listed_sizes(page) == expected.sizes


def test_no_level_is_called_groups_where_none_were_found(shared):
    rows = np.random.default_rng(0).uniform(size=(200, 2)).round(3).tolist()
    upload(shared, "even.csv", as_csv("xy", rows))
    expect(shared.get_by_label("Level of detail")).to_contain_text("segments")
    expect(shared.get_by_label("Level of detail")).not_to_contain_text("groups")


def test_moving_k_leaves_the_method_to_auto_and_the_figure_as_it_is(page):
    press(page, "Heatmap")
    enter(page, K, 4)
    expect(method(page)).to_have_text("Auto")
    expect(page.locator(".stage [data-view=heatmap]")).to_be_visible()
    assert listed_sizes(page) == in_cpython(algorithm="auto", k=4).sizes
    press(page, "Let Auto find k")
    press(page, "k-means")
    assert listed_sizes(page) == in_cpython(k=5).sizes


def test_new_rows_are_assigned_under_auto_and_every_method(page):
    def assigned():
        with page.expect_download() as saved:
            upload(page, "new.csv", "x,y\n3.5,6\n12,1.3\n", picker="new-rows")
        return [int(row["cluster"]) for row in records(Path(saved.value.path()).read_bytes())]

    def of_nearest_rows():
        clusters, points = (
            downloaded_clusters(page),
            np.loadtxt(SHAPES, delimiter=",", skiprows=1, usecols=(0, 1)),
        )
        return [clusters[row] for row in cdist([[3.5, 6], [12, 1.3]], points).argmin(axis=1)]

    assert assigned() == of_nearest_rows() == [5, 2]
    for name in ALGORITHMS:
        use_algorithm(page, name)
        assert assigned() == of_nearest_rows(), name


def test_stored_work_comes_back_under_auto_with_its_clusters_and_names(page):
    enter(page, "Name of cluster 1", "Ring")
    expect(page).to_have_url(re.compile("names=Ring"))
    before = downloaded_clusters(page)
    page.reload()
    wait_for_state(page)
    expect(method(page)).to_have_text("Auto")
    expect(page.get_by_label("Name of cluster 1")).to_have_value("Ring")
    assert downloaded_clusters(page) == before


def test_a_link_with_a_bare_k_is_kmeans_and_auto_sets_a_samples_k_aside(shared):
    go(shared, "sample=shapes&k=5")
    expect(method(shared)).to_have_text("k-means")
    go(shared, "sample=genes&k=7")
    press(shared, "Auto")
    link, sizes = fragment(shared), listed_sizes(shared)
    go(shared, "sample=shapes")
    go(shared, link)
    assert listed_sizes(shared) == sizes and "k=" not in fragment(shared)
