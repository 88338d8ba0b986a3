"""Rearranging a column's answers, and a sample sheet."""

import pytest
from playwright.sync_api import expect

from browser.helpers import wait_for_state
from browser.workbench import as_csv, listed_sizes, press, tick, unfold, upload
from prepare.test_columns import customers
from prepare.test_kinds import counts


@pytest.fixture(scope="module")
def page(open_shared_page):
    return open_shared_page("index.html")


def test_levels_are_rearranged_and_outlive_a_reload(page):
    upload(page, "customers.csv", customers().to_csv(index=False))
    unfold(page, "Columns")
    press(page, "Order of tree_0a")
    levels = page.get_by_role("list", name="Levels of tree_0a").locator("span")
    first, second, *rest = levels.all_inner_texts()
    press(page, f"Move {second} up")
    expect(page.locator(".read-as")).to_contain_text("worded answers in their order")
    page.reload()
    wait_for_state(page)
    unfold(page, "Columns")
    press(page, "Order of tree_0a")
    expect(levels).to_have_text([second, first, *rest])
    tick(page, "In order, lowest first", on=False)
    expect(page.locator(".read-as")).not_to_contain_text("worded answers")


def test_counts_dropped_with_a_sample_sheet_have_their_samples_clustered(page):
    sheet = as_csv(["sample", "treated"], [[f"s{number}", number > 3] for number in range(1, 7)])
    files = {"counts.csv": counts().to_csv(index=False), "samples.csv": sheet}
    given = [{"name": name, "mimeType": "", "buffer": text.encode()} for name, text in files.items()]
    page.set_input_files("input[name=table]", given)
    expect(page.locator(".read-as")).to_contain_text("Read as counts")
    wait_for_state(page)
    assert sum(listed_sizes(page)) == 6
    press(page, "Cluster what was counted")
    assert sum(listed_sizes(page)) == 120
