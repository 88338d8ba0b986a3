"""Stored work and packed links open in a later version with their rows, clusters and names."""

import json
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from browser.helpers import wait_for_state
from browser.own_table import OWN_TABLE
from browser.workbench import download, enter, go, listed_names, listed_sizes, press, records, upload

EXAMPLES = json.loads((Path(__file__).parent / "examples/format-1.json").read_text("utf-8"))
FILL_STORE = """(entries) => new Promise((resolve) => {
    const opening = indexedDB.open("covey");
    opening.onupgradeneeded = () => opening.result.createObjectStore("work");
    opening.onsuccess = () => {
        const writing = opening.result.transaction("work", "readwrite");
        for (const [key, value] of Object.entries(entries)) {
            const bytes = value.base64 && Uint8Array.from(atob(value.base64), (byte) => byte.charCodeAt(0));
            writing.objectStore("work").put(bytes ? new File([bytes], value.name, value) : value, key);
        }
        writing.oncomplete = resolve;
    };
})"""


@pytest.fixture(scope="module")
def page(open_shared_page, site):
    page = open_shared_page("blank.html", ready=False)
    page.evaluate(FILL_STORE, EXAMPLES["store"])
    page.goto(site.url)
    wait_for_state(page)
    return page


def rows(page):
    table = records(download(page, "Table CSV"))
    return ["|".join([next(iter(row.values())), row["cluster"], row["cluster_name"]]) for row in table]


def test_the_latest_is_offered_and_stays_the_same_once_stored_in_the_new_format(page):
    expected = EXAMPLES["cases"]["a project with another k"]["rows"]
    page.get_by_role("button", name="Open it again").click()
    expect(page.get_by_role("heading", name="customers.covey")).to_be_visible()
    assert rows(page) == expected
    go(page, "sample=iris")
    press(page, "Other ways…")
    page.get_by_role("button", name="customers.covey", exact=True).click()
    expect(page.get_by_role("heading", name="customers.covey")).to_be_visible()
    assert rows(page) == expected


@pytest.mark.parametrize("case", EXAMPLES["cases"])
def test_each_opens_as_it_was(page, case):
    go(page, EXAMPLES["cases"][case]["fragment"])
    assert rows(page) == EXAMPLES["cases"][case]["rows"]


# Stands in for a later Covey, which would read the stored table another way: an edit that the project lacks.
MISREAD = """(id) => new Promise((resolve) => {
    indexedDB.open("covey").onsuccess = ({ target: { result } }) => {
        const store = result.transaction("work", "readwrite").objectStore("work");
        store.get(`work:${id}`).onsuccess = ({ target: { result: record } }) => {
            store.get(`project:${record.file}`).onsuccess = ({ target: { result: project } }) => {
                if (!project || !record.names.length) return resolve(false);
                const edits = [{ kind: "leave_out", row: 0, out: true }];
                store.put({ ...record, edits }, `work:${id}`);
                const subjectKey = project.subjectKey.replace("[]", JSON.stringify(edits));
                store.put({ ...project, subjectKey }, `project:${record.file}`);
                store.transaction.oncomplete = () => resolve(true);
            };
        };
    };
})"""


def test_work_stored_now_keeps_its_clusters_if_a_later_version_would_find_others(page):
    upload(page, "mine.csv", OWN_TABLE)
    enter(page, "Name of cluster 1", "First")
    before, address = rows(page), urlsplit(page.url).fragment
    while not page.evaluate(MISREAD, parse_qs(address)["work"][0]):
        page.wait_for_timeout(100)
    go(page, "sample=iris")
    go(page, address)
    assert rows(page) == before
    press(page, "Cluster the file afresh")
    assert sum(listed_sizes(page)) == 89 and "First" in listed_names(page)
