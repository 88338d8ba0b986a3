"""No change loses a name, a choice or the way back, and no Recipe locks the controls."""

import re
from urllib.parse import parse_qs

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.helpers import wait_for_state
from browser.workbench import (
    as_csv,
    choose,
    download,
    enter,
    fragment,
    go,
    listed_names,
    listed_sizes,
    press,
    set_cell,
    tick,
    unfold,
    upload,
    use_kmeans,
)


def birds(sizes):
    """Wrens, crows and swans, so many of each."""
    rows = []
    for group, (kind, size) in enumerate(zip(("wren", "crow", "swan"), sizes, strict=True)):
        values = np.random.default_rng(group).normal([(10, 15), (25, 40), (90, 70)][group], 2, (size, 2))
        rows += [[f"{kind} {row}", *cells] for row, cells in enumerate(values.round(1).tolist())]
    return as_csv(["bird", "Länge", "span"], rows)


@pytest.fixture(scope="module")
def shared(open_shared_page):
    return open_shared_page()


@pytest.fixture
def page(shared):
    upload(shared, "birds.csv", birds([14, 12, 7]))
    enter(shared, "Number of clusters", 3)
    unfold(shared, "Columns")
    yield shared
    shared.keyboard.press("Escape")


def expect_weight(page, column, weight):
    expect(page.get_by_label(f"Weight of {column}")).to_have_value(weight)
    wait_for_state(page)


def test_names_follow_their_clusters_when_the_table_at_an_address_grows(page, site):
    site.pages["birds.csv"] = birds([14, 12, 7])
    go(page, f"data={site.url}birds.csv&k=3&names=Wrens,Crows,Swans")
    expect(page).to_have_url(re.compile("anchors="))
    link = fragment(page)
    site.pages["birds.csv"] = birds([14, 18, 7])
    press(page, "Reload from its address")
    assert (listed_sizes(page), listed_names(page)) == ([18, 14, 7], ["Crows", "Wrens", "Swans"])
    go(page, "sample=iris")
    go(page, link)
    assert listed_names(page) == ["Crows", "Wrens", "Swans"]

    page.evaluate("(url) => import(url)", f"{site.url}covey.js")
    fields = {name: value for name, [value] in parse_qs(link).items()}
    view = page.evaluate_handle("document.body.insertBefore(document.createElement('covey-view'), page)")
    view.evaluate(
        "(view, fields) => Object.entries(fields).map((pair) => view.setAttribute(...pair))", fields
    )
    expect(page.locator("covey-view")).to_contain_text(re.compile(r"Crows \(18\).*Wrens \(14\)"))
    view.evaluate("(view) => view.setAttribute('k', 2)")
    expect(page.locator("covey-view")).to_contain_text(
        "No cluster here is a good match for “Wrens” or “Crows”"
    )
    view.evaluate("(view) => view.remove()")


def test_a_name_with_no_match_is_kept_at_hand(page):
    use_kmeans(page, 3)
    enter(page, "Name of cluster 1", "Wrens")
    enter(page, "Name of cluster 2", "Crows")
    enter(page, "Number of clusters", 2)
    expect(page.locator(".spare-names")).to_contain_text("good match for “Wrens” or “Crows”")
    upload(page, "birds.covey", download(page, "Project"))
    expect(page.get_by_role("heading", name="birds.covey")).to_be_visible()
    choose(page, "What to do with the name Wrens", "0")
    assert listed_names(page) == ["Wrens", ""]
    enter(page, "Number of clusters", 3)
    assert listed_names(page) == ["", "Crows", ""]
    choose(page, "What to do with the name Wrens", "discard")
    expect(page.locator(".spare-names")).to_have_count(0)


def test_a_weight_of_0_can_be_ticked_back_and_a_negative_one_is_not_taken(page):
    enter(page, "Weight of span", 0)
    tick(page, "span")
    expect_weight(page, "span", "1")
    enter(page, "Weight of span", -1)
    expect_weight(page, "span", "1")


def test_an_edit_to_a_sample_that_was_undone_is_not_what_is_stored(page):
    go(page, "sample=wine")
    press(page, "Check and edit")
    set_cell(page, "14.23", "99")
    press(page, "Close")
    press(page, "Undo")
    press(page, "Samples and more…")
    expect(page.locator(".stored li", has_text="wine.csv")).not_to_contain_text("edit")


def test_a_refused_link_leaves_the_controls_and_offers_to_do_without_the_choice(page, site):
    go(page, "sample=iris&k=999", state="error")
    expect(page.get_by_role("alert").get_by_role("button")).to_have_text(
        ["Go on without the choice of k", "Dismiss"]
    )
    page.goto("about:blank")
    page.goto(f"{site.url}#sample=iris&k=4&weights=gone=2")
    wait_for_state(page, "error")
    unfold(page, "Columns")
    expect(page.locator(".columns tbody tr")).to_have_count(5)
    press(page, "Go on without “gone”")
    assert len(listed_sizes(page)) == 4
