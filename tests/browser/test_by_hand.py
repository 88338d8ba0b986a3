"""What was done by hand outlives other changes, Cancel, Undo and a reload."""

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.helpers import wait_for_state
from browser.workbench import (
    as_csv,
    choose,
    download,
    enter,
    listed_names,
    listed_sizes,
    open_from_menu,
    press,
    records,
    select_cluster,
    set_cell,
    take_suggested_names,
    tick,
    unfold,
    upload,
    use_kmeans,
)

CLUMPS = np.repeat([[0, 0], [0, 20], [20, 0], [20, 20]], [12, 9, 6, 3], axis=0)
POINTS = (CLUMPS + np.random.default_rng(0).uniform(0, 1, CLUMPS.shape)).round(2).tolist()
TABLE = as_csv(["name", "x", "y"], [[f"row {row}", *point] for row, point in enumerate(POINTS, 1)])
# The button is there from the moment that a run starts, so no timing is involved.
CANCEL_NEXT_RUN = """() => new MutationObserver((_, watcher) => {
    const button = document.querySelector(".running button");
    if (button) watcher.disconnect();
    button?.click();
}).observe(document.body, { childList: true, subtree: true })"""


@pytest.fixture(scope="module")
def shared(open_shared_page):
    return open_shared_page()


@pytest.fixture
def page(shared):
    upload(shared, "clumps.csv", TABLE)
    use_kmeans(shared, 4)
    yield shared
    shared.keyboard.press("Escape")


def skip_line_of(page, name):
    page.get_by_role("gridcell", name=name, exact=True).click()
    press(page, "Skipped")


def expect_sizes(page, *sizes):
    expect(page.locator(".clusters .size")).to_have_text([f"{size} rows" for size in sizes])
    wait_for_state(page)


def test_an_edit_stays_on_its_row_when_the_skipping_of_a_line_is_cancelled(page):
    press(page, "Check and edit")
    set_cell(page, "row 3", "mended")
    wait_for_state(page)
    page.evaluate(CANCEL_NEXT_RUN)
    skip_line_of(page, "row 1")
    press(page, "Close")
    expect(page.locator(".messages")).to_contain_text("Cancelled")
    assert [row["name"] for row in records(download(page, "Table CSV"))][:3] == ["row 1", "row 2", "mended"]


def test_a_merge_and_rows_left_out_stay_until_they_mean_nothing_and_then_undo_is_offered(page):
    select_cluster(page, 2)
    press(page, "Merge with")
    page.locator(".selection-bar").get_by_role("button", name="Cluster 3").click()
    expect_sizes(page, 15, 12, 3)
    page.locator(".rows tbody tr", has_text="row 12").click()
    page.get_by_role("button", name="Leave out").click()
    expect_sizes(page, 15, 11, 3)
    press(page, "Check and edit")
    set_cell(page, "row 3", "mended")
    skip_line_of(page, "row 1")
    press(page, "Close")
    unfold(page, "Prepare")
    choose(page, "Read as", "plain")
    expect_sizes(page, 15, 10, 3)
    assert [row["name"] for row in records(download(page, "Table CSV")) if row["left_out"]] == ["row 12"]

    enter(page, "Number of clusters", 1)
    expect(page.locator(".messages")).to_contain_text("dropped your merge of clusters")
    press(page, "Undo it")
    expect_sizes(page, 15, 10, 3)


def test_an_unticked_column_stays_out_when_the_table_is_transposed(page):
    upload(
        page,
        "samples.csv",
        as_csv(["gene", *"ABCD"], [[f"g{g}", *p, *p[::-1]] for g, p in enumerate(POINTS)]),
    )
    use_kmeans(page, 2)
    unfold(page, "Columns")
    unfold(page, "Prepare")
    tick(page, "B", on=False)
    tick(page, "Cluster the columns (transpose)")
    assert sum(listed_sizes(page)) == 3


def test_typing_a_name_and_using_the_suggested_names_are_one_step_each(page):
    press(page, "Describe")
    page.get_by_label("Name of cluster 1").press_sequentially("Owl", delay=750)
    take_suggested_names(page)
    assert all(listed_names(page))
    for names in (["Owl", "", "", ""], [""] * 4):
        press(page, "Undo")
        expect(page.get_by_label("Name of cluster 4")).to_have_value("")
        expect(page.get_by_label("Name of cluster 1")).to_have_value(names[0])
        assert listed_names(page) == names


def test_the_dialog_and_the_page_share_one_history_which_outlives_a_reload(page, site):
    def expect_rows(*names):
        expect(page.locator(".rows tbody td:nth-of-type(3)").first).to_have_text(names[0])
        expect(page.locator(".rows tbody td:nth-of-type(3)").nth(1)).to_have_text(names[1])
        wait_for_state(page)

    enter(page, "Name of cluster 2", "North")
    press(page, "Check and edit")
    for old, new in (("row 1", "first"), ("row 2", "second")):
        set_cell(page, old, new)
    page.get_by_role("dialog").get_by_role("button", name="Undo").click()
    expect_rows("first", "row 2")
    press(page, "Close")
    press(page, "Undo")
    expect_rows("row 1", "row 2")
    press(page, "Check and edit")
    for names in (("first", "row 2"), ("first", "second")):
        press(page, "Redo")
        expect_rows(*names)

    page.reload()
    expect_rows("first", "second")
    press(page, "Undo")
    expect_rows("first", "row 2")
    # What was undone is undone in storage.
    page.goto(site.url + "blank.html")
    page.goto(site.url)
    press(page, "Open it again")
    expect_rows("first", "row 2")
    assert listed_names(page) == ["", "North", "", ""]


def test_a_tick_or_a_weight_changes_only_its_own_column(page):
    dice = np.random.default_rng(1)
    answers, amounts = dice.choice(["Yes", "No"], (300, 9)), dice.uniform(1, 70, (300, 2)).round(1)
    header = [*(f"service {n}" for n in range(9)), "tenure", "charges"]
    upload(page, "customers.csv", as_csv(header, np.hstack([answers, amounts]).tolist()))
    use_kmeans(page)
    unfold(page, "Columns")

    expect(page.get_by_label("tenure", exact=True)).to_be_visible()

    def ticked():
        names = set(page.locator(".columns label:has(:checked)").all_inner_texts())
        expect(page.locator("summary", has_text="Columns")).to_contain_text(f"{len(names)} features")
        return names

    for name in ("tenure", "service 2", "tenure", "service 2"):
        before = ticked()
        tick(page, name, on=name not in before)
        assert ticked() == before ^ {name}
    before = ticked()
    enter(page, "Weight of service 1", 0.5)
    assert ticked() == before


def test_a_reload_an_embed_and_a_project_keep_autos_sentence(page):
    upload(
        page,
        "noise.csv",
        as_csv(list("abc"), np.random.default_rng(0).normal(size=(150, 3)).round(2).tolist()),
    )
    said = page.locator(".auto-sentence")
    sentence = said.inner_text().strip()
    page.reload()
    wait_for_state(page)
    expect(said).to_have_text(sentence)
    open_from_menu(page, "Link or embed…")
    expect(page.get_by_label("Preview")).to_contain_text(sentence)
    press(page, "Close")
    upload(page, "noise.covey", download(page, "Project"))
    expect(page.get_by_role("heading", name="noise.covey")).to_be_visible()
    expect(said).to_have_text(sentence)
    enter(page, "Number of clusters", 9)
    expect(said).to_have_count(0)
