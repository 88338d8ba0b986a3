"""Stored work and packed links open in a later version with their rows, clusters and names."""

import json
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from browser.helpers import ROOT, wait_for_state
from browser.own_table import OWN_TABLE
from browser.workbench import (
    download,
    enter,
    fragment,
    go,
    listed_names,
    listed_sizes,
    press,
    records,
    upload,
    wait_for_store,
)

EXAMPLES = [
    json.loads((ROOT / f"tests/saved/examples/stored-{number}.json").read_bytes()) for number in (1, 2)
]
CASES = {name: case for each in EXAMPLES for name, case in each["cases"].items()}
FILL_STORE = """(entries) => new Promise((resolve) => {
    const opening = indexedDB.open("covey");
    opening.onupgradeneeded = () => opening.result.createObjectStore("work");
    opening.onsuccess = () => {
        const writing = opening.result.transaction("work", "readwrite");
        const file = (saved) => new File([Uint8Array.fromBase64(saved.base64)], saved.name, saved);
        const revive = (_, value) => (value?.base64 ? file(value) : value);
        for (const [key, value] of Object.entries(JSON.parse(entries, revive)))
            writing.objectStore("work").put(value, key);
        writing.oncomplete = resolve;
    };
})"""


@pytest.fixture(scope="module")
def page(open_shared_page, site):
    page = open_shared_page("blank.html", ready=False)
    page.evaluate(FILL_STORE, json.dumps(EXAMPLES[0]["store"]))
    page.goto(site.url)
    wait_for_state(page)
    page.get_by_role("button", name="Open it again").wait_for()
    page.evaluate(FILL_STORE, json.dumps(EXAMPLES[1]["store"]))
    return page


def rows(page):
    table = records(download(page, "Table CSV"))
    return ["|".join([next(iter(row.values())), row["cluster"], row["cluster_name"]]) for row in table]


def test_the_latest_is_offered_and_stays_the_same_once_stored_in_the_new_format(page):
    expected = CASES["a project with another k"]["rows"]
    page.get_by_role("button", name="Open it again").click()
    expect(page.get_by_role("heading", name="customers.covey")).to_be_visible()
    assert rows(page) == expected
    go(page, "sample=iris")
    press(page, "Samples and more…")
    page.get_by_role("button", name="customers.covey", exact=True).click()
    expect(page.get_by_role("heading", name="customers.covey")).to_be_visible()
    assert rows(page) == expected


# A packed link holds a project, and tests/saved/test_stored_work.py opens every one.
LINKS = ["skewed amounts with edits, packed in a link", "merged, weighted and edited, packed in a link"]


@pytest.mark.parametrize("case", [*(name for name in CASES if "packed" not in name), *LINKS])
def test_each_opens_as_it_was(page, case):
    go(page, CASES[case]["fragment"])
    assert rows(page) == CASES[case]["rows"]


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
    before, address = rows(page), fragment(page)
    wait_for_store(page, lambda _: page.evaluate(MISREAD, parse_qs(address)["work"][0]))
    go(page, "sample=iris")
    go(page, address)
    assert rows(page) == before
    press(page, "Cluster the file afresh")
    assert sum(listed_sizes(page)) == 89 and "First" in listed_names(page)
