"""The lasso, what can be done with a selection, the table of rows, and Find."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.helpers import axe_violations, wait_for_state
from browser.workbench import (
    as_csv,
    download,
    enter,
    fragment,
    go,
    listed_names,
    listed_sizes,
    press,
    records,
    select_cluster,
    tick,
    upload,
    use_kmeans,
    wait_for_verdict,
)

# Four clumps in the corners: 40 rows at the bottom left, 30 above them, 20 at the bottom right, 10 above.
CORNERS = np.repeat([[0, 0], [0, 10], [10, 0], [10, 10]], [40, 30, 20, 10], axis=0)
POINTS = (CORNERS + np.random.default_rng(0).uniform(0, 1, CORNERS.shape)).round(3)
NAMES = ["TP53BP1", *(f"gene {row}" for row in range(1, 98)), "TP53I3", "TP53"]
TABLE = as_csv(["name", "x", "y"], [[name, *point] for name, point in zip(NAMES, POINTS, strict=True)])
LEFT_HALF = [(0.01, 0.01), (0.5, 0.01), (0.5, 0.99), (0.01, 0.99)]
TOP_RIGHT = [(0.5, 0.01), (0.99, 0.01), (0.99, 0.5), (0.5, 0.5)]


def with_table(page):
    upload(page, "clumps.csv", TABLE)
    use_kmeans(page, 4)
    return page


@pytest.fixture(scope="module")
def shared(open_shared_page):
    return open_shared_page(has_touch=True, permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def page(shared):
    shared.set_viewport_size({"width": 1440, "height": 900})
    shared.evaluate("scrollTo(0, 0)")
    return with_table(shared)


def pixels(page, corners):
    wait_for_verdict(page)
    region = page.locator(".stage .figure-region")
    region.scroll_into_view_if_needed()
    box = region.bounding_box()
    return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in corners]


def lasso(page, corners):
    first, *rest = pixels(page, corners)
    page.mouse.move(*first)
    page.mouse.down()
    for pixel in rest:
        page.mouse.move(*pixel, steps=2)
    page.mouse.up()


def expect_selected(page, count):
    expect(page.locator(".selection-bar > strong")).to_have_text(re.compile(f"^{count} row"))


def act(page, name, sizes):
    page.get_by_role("button", name=name, exact=True).click()
    expect(page.locator(".clusters .size")).to_have_text([f"{size} rows" for size in sizes])
    wait_for_state(page)


def test_a_drag_selects_what_it_surrounds_and_shift_adds_and_escape_clears(page):
    lasso(page, LEFT_HALF)
    expect_selected(page, 70)
    page.keyboard.down("Shift")
    lasso(page, TOP_RIGHT)
    page.keyboard.up("Shift")
    expect_selected(page, 80)
    assert axe_violations(page) == []
    page.keyboard.press("Escape")
    expect(page.locator(".selection-bar")).to_have_count(0)
    select_cluster(page, 2)
    page.keyboard.press("Escape")
    expect(page.locator(".selection-bar")).to_have_count(0)


def test_the_keyboard_has_a_pen(page):
    page.get_by_role("button", name="Lasso").press("Enter")
    # From the middle, around the bottom left quarter.
    for key, times in [("ArrowLeft", 30), ("ArrowDown", 20), ("ArrowRight", 27)]:
        page.keyboard.press("Space")
        for _ in range(times):
            page.keyboard.press(key)
    page.keyboard.press("Enter")
    expect_selected(page, 40)


def test_on_a_phone_a_finger_lassos_and_a_tap_shows_a_tooltip(page):
    page.set_viewport_size({"width": 390, "height": 844})
    page.get_by_role("button", name="Lasso").tap()
    first, *rest = pixels(page, LEFT_HALF)
    touch = page.context.new_cdp_session(page)
    for kind, at in [("Start", [first]), *(("Move", [each]) for each in rest), ("End", [])]:
        points = [{"x": x, "y": y} for x, y in at]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        # A finger that lifts while it moves starts a fling, and the next tap would only stop that.
        page.wait_for_timeout(150)
    expect_selected(page, 70)

    page.touchscreen.tap(*pixels(page, [(0.7, 0.3)])[0])
    expect_selected(page, 10)
    expect(page.locator(".stage .figure-tip")).to_contain_text("Cluster 4")
    expect(page.locator(".stage .figure-tip")).to_be_visible()
    page.get_by_role("heading", name="clumps.csv").tap()
    expect(page.locator(".stage .figure-tip")).to_be_hidden()


def test_on_a_phone_a_tap_reads_how_many_and_a_refusal_comes_into_view(page):
    page.set_viewport_size({"width": 390, "height": 844})
    press(page, "See the evidence")
    page.get_by_role("tab", name="How many").tap()
    chart = page.locator("[data-view=sweep]").first
    chart.locator("[cursor=pointer]").first.tap()
    value = re.search(r"([\d.]+) at k = 2", chart.get_by_role("img").get_attribute("aria-label"))[1]
    expect(chart.locator(".reading")).to_have_text(value)
    press(page, "Close")
    assert len(listed_sizes(page)) == 4

    page.locator(".rows").scroll_into_view_if_needed()
    upload(page, "empty.csv", " ", state="error")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=0.95)
    expect(page.get_by_role("alert")).to_contain_text("is empty")


def test_cluster_only_these_and_come_back_to_the_same_clusters_and_names(page):
    enter(page, "Name of cluster 3", "East")
    lasso(page, LEFT_HALF)
    press(page, "Cluster only these")
    expect(page).to_have_url(re.compile("only=1-70"))
    enter(page, "Number of clusters", 2)
    assert listed_sizes(page) == [40, 30]
    reasons = [row["left_out"] for row in records(download(page, "Table CSV"))]
    assert reasons == [""] * 70 + ["outside the selection"] * 30
    page.reload()
    wait_for_state(page)
    act(page, "Back to all rows", [40, 30, 20, 10])
    assert listed_names(page) == ["", "", "East", ""]


def test_leaving_out_and_merging_are_steps_that_can_be_undone(page):
    enter(page, "Number of clusters", 3)
    lasso(page, TOP_RIGHT)
    act(page, "Leave out", [40, 30, 20])
    select_cluster(page, 3)
    press(page, "Merge with")
    page.locator(".selection-bar").get_by_role("button", name="Cluster 2").click()
    expect(page).to_have_url(re.compile("leave_out=91-100&merge=2%2B3"))
    lasso(page, [(0.01, 0.01), (0.99, 0.01), (0.99, 0.99), (0.01, 0.99)])
    act(page, "Merge 2 clusters", [90])
    act(page, "Undo", [50, 40])
    act(page, "Separate them", [40, 30, 20])
    act(page, "Undo", [50, 40])
    enter(page, "Number of clusters", 2)
    assert "merge" not in fragment(page)
    press(page, "Put them back")
    assert sum(listed_sizes(page)) == 100


def test_the_rows_sort_and_a_click_on_one_says_what_copy_takes(page):
    select_cluster(page, 4)
    first = page.locator(".rows tbody tr").first
    for row in (POINTS[90:, 0].argmin(), POINTS[90:, 0].argmax(), 0):
        press(page, "Sort by x")
        expect(first).to_contain_text(NAMES[90 + row])
    first.click()
    expect(page.locator("#rows-title")).to_have_text("1 row selected, of 10 listed")
    expect_selected(page, 1)
    press(page, "Copy names")
    expect(page.locator(".toast")).to_contain_text("Copied 1 name.")


def test_find_starts_at_the_exact_name_and_leaves_a_later_selection_alone(page):
    press(page, "Tree")
    find, status = page.get_by_label("Find a row"), page.locator(".search [role=status]")
    find.fill("tp53")
    expect(status).to_have_text("1 of 3")
    expect(page.locator(".stage svg[role=img]").get_by_text("TP53", exact=True)).to_be_visible()
    for place, name in [(2, "TP53BP1"), (3, "TP53I3"), (1, "TP53")]:
        find.press("Enter")
        expect(status).to_have_text(f"{place} of 3")
        expect(page.locator(".rows tbody td:nth-of-type(3)")).to_have_text([name])
    press(page, "Leave out")
    expect(status).to_have_text("1 of 2 “TP53” was left out (by your choice).")
    select_cluster(page, 2)
    enter(page, "Number of clusters", 2)
    expect(page.locator("[data-verdict]")).not_to_have_attribute("data-verdict", "working")
    expect_selected(page, 30)


def test_find_on_a_heatmap_zooms_only_the_axis_that_it_searches(shared):
    values = np.random.default_rng(0).normal(size=(150, 150)).round(2).tolist()
    header = ["name", *(f"probe {column}" for column in range(150))]
    upload(shared, "wide.csv", as_csv(header, [[f"mouse {n}", *row] for n, row in enumerate(values)]))
    use_kmeans(shared, 2)
    press(shared, "Heatmap")
    rows, columns = (shared.locator(f".stage .{side}-margin .labels") for side in ("row", "column"))
    shared.get_by_label("Find a row or column").fill("mouse 77")
    expect(rows).to_contain_text("mouse 77")
    expect(shared.locator(".stage .column-margin .hint")).to_contain_text("150 columns")
    press(shared, "Show all")
    shared.get_by_label("Find a row or column").fill("probe 77")
    expect(columns).to_contain_text("probe 77")
    expect(rows).to_be_empty()

    expect(shared.locator(".stage .figure-legend")).to_contain_text("Doubtful")
    press(shared, "Options")
    tick(shared, "Mark doubtful rows", on=False)
    expect(shared.locator(".stage .figure-legend")).not_to_contain_text("Doubtful")


def test_a_collapsed_branch_stays_so_until_undo_opens_it(shared):
    page = shared
    go(page, "sample=iris&algorithm=tree&k=3")

    def action(name):
        tree = page.get_by_role("application", name="Tree.")
        tree.focus()
        tree.press("Escape")
        tree.press("Enter")
        return page.locator(".figure-actions").get_by_role("button", name=name)

    action("Collapse").click()
    expect(page).to_have_url(re.compile("collapsed="))
    press(page, "Scatter")
    press(page, "Dendrogram")
    expect(action("Expand")).to_be_visible()
    for _ in range(3):
        before = fragment(page)
        press(page, "Undo")
        assert fragment(page) != before
    expect(page).not_to_have_url(re.compile("collapsed="))
    expect(action("Collapse")).to_be_visible()


def test_word_of_a_download_goes_with_its_table(page):
    download(page, "Report")
    expect(page.locator(".activity")).to_contain_text("The report holds only")
    upload(page, "others.csv", TABLE + "extra,1,1\n")
    expect(page.locator(".activity")).not_to_contain_text("The report holds only")
