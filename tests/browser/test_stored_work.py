"""A reload, a crash or a second tab loses nothing."""

import re

import pytest
from playwright.sync_api import expect

from browser.embedding import hold_python_back
from browser.helpers import wait_for_state
from browser.workbench import (
    as_csv,
    download,
    enter,
    figure_description,
    go,
    listed_sizes,
    press,
    upload,
    wait_for_store,
)

TABLE = as_csv(["town", "a", "b"], [[f"town {row}", row % 7 * 1.5, row * row % 11] for row in range(30)])


def name_first_cluster(page, name):
    enter(page, "Name of cluster 1", name)
    expect(page).to_have_url(re.compile(f"names={name}"))
    wait_for_store(page, lambda stored: name in stored.values())


def test_work_outlives_its_tab_and_two_tabs_keep_their_own(open_page, site):
    first = open_page(
        script="if (navigator.storage) navigator.storage.persist = async () => (window.askedToPersist = true)"
    )
    assert not first.evaluate("window.askedToPersist")
    upload(first, "towns.csv", TABLE)
    press(first, "Tree")
    name_first_cluster(first, "North")
    first.wait_for_function("window.askedToPersist")
    before = figure_description(first)

    second = first.context.new_page()
    second.goto(first.evaluate("location.href"))
    wait_for_state(second)
    assert figure_description(second) == before
    enter(second, "Number of clusters", 5)
    name_first_cluster(second, "South")
    name_first_cluster(first, "Northern")
    first.close()

    second.goto(site.url + "index.html")
    second.get_by_role("button", name="Open it again").click()
    wait_for_state(second)
    assert figure_description(second) == before.replace("North", "Northern")
    press(second, "Samples and more…")
    second.get_by_role("button", name="towns.csv", exact=True).last.click()
    expect(second.get_by_label("Name of cluster 1")).to_have_value("South")
    assert len(listed_sizes(second)) == 5

    press(second, "Samples and more…")
    expect(second.locator(".stored [id]")).to_have_count(2)
    listed = second.locator(".stored [id]").all_inner_texts()
    assert sorted(("Open now" in text, "5 clusters" in text, "Northern" in text) for text in listed) == [
        (False, False, True),
        (True, True, False),
    ]
    press(second, "Forget all stored data")
    press(second, "Keep them")
    assert "Northern" in wait_for_store(second).values()
    press(second, "Forget all stored data")
    press(second, "Yes, forget 2 tables")
    expect(second.get_by_role("dialog")).to_contain_text("Nothing is stored")
    press(second, "Close")
    assert wait_for_store(second) == {}
    name_first_cluster(second, "Afterwards")
    go(second, "work=unknown", state="error")
    expect(second.get_by_role("alert")).to_contain_text("not stored in this browser")


def test_an_old_link_does_not_push_later_work_off_the_list(open_page):
    page = open_page()
    upload(page, "towns.csv", TABLE)
    name_first_cluster(page, "Early")
    bookmark = page.evaluate("location.href")
    name_first_cluster(page, "Late")
    page.goto("about:blank")
    page.goto(bookmark)
    wait_for_state(page)
    name_first_cluster(page, "Other")
    page.reload()
    wait_for_state(page)
    name_first_cluster(page, "Again")
    press(page, "Samples and more…")
    stored = page.get_by_role("button", name="towns.csv", exact=True)
    expect(stored).to_have_count(2)
    stored.last.click()
    expect(page.get_by_label("Name of cluster 1")).to_have_value("Late")


def test_forgetting_a_table_also_removes_annotations_that_it_once_had(open_page):
    page = open_page()
    upload(page, "towns.csv", TABLE)
    page.locator("summary", has_text="Prepare").click()
    for name in ("old.csv", "new.csv"):
        upload(page, name, "town,mayor\ntown 1,Ames\ntown 2,Bell\n", picker="annotations")
        wait_for_store(page, lambda stored, name=name: name in stored.values())
    press(page, "Samples and more…")
    press(page, "Forget towns.csv")
    expect(page.get_by_role("dialog")).to_contain_text("Nothing is stored")
    assert wait_for_store(page) == {}


BROKEN_STORAGE = {
    "full": "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') }",
    "denied": """Object.defineProperty(window, "indexedDB", {
        get() { throw new DOMException('', 'SecurityError') } })""",
}


@pytest.mark.parametrize("kind", BROKEN_STORAGE)
def test_without_storage_the_page_works_and_offers_a_project_file(open_page, kind):
    # PyScript opens a database of its own, and does not catch the refusal.
    page = open_page(script=BROKEN_STORAGE[kind], allow_errors=["SecurityError"])
    upload(page, "towns.csv", TABLE)
    expect(page.locator(".messages")).to_contain_text("a reload would lose this table")
    enter(page, "Name of cluster 1", "North")
    before = figure_description(page)
    project = download(page, "Project")
    go(page, "sample=wine")
    upload(page, "towns.covey", project)
    assert figure_description(page) == before


def test_the_last_picture_shows_before_python_and_is_forgotten_with_its_table(open_page):
    page = open_page("index.html#sample=iris", worker=True)
    upload(page, "towns.csv", TABLE)
    wait_for_store(page, lambda stored: any(key.startswith("picture:") for key in stored))
    name_first_cluster(page, "North")
    before = figure_description(page)

    hold_python_back(page)
    page.reload()
    expect(page.get_by_label("Name of cluster 1")).to_have_value("North")
    expect(page.locator(".stage [data-view] svg[role=img]")).to_have_accessible_name(
        re.compile(re.escape(before[:60]))
    )
    assert page.locator("[data-state=ready]").count() == 0
    page.get_by_role("button", name="Samples and more…").click()
    page.locator(".stored").get_by_role("button", name="Forget").first.click()
    wait_for_store(page, lambda stored: not stored)
    page.unroute_all(behavior="ignoreErrors")
