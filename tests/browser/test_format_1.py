"""Work that the first release stored, and links that it packed, open with their rows, clusters and names."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browser.helpers import wait_for_state
from browser.workbench import download, go, press, records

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
