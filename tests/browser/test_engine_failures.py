"""A worker that dies, hangs or runs out of memory: the page says so or recovers, and loses no work."""

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.helpers import LATE_OPTIMIZER, launch_chromium, wait_for_state
from browser.own_table import OWN_TABLE, library_sizes
from browser.workbench import as_csv, choose, enter, holding, listed_sizes, press, upload

K = "Number of clusters"
HANG = "() => { setTimeout(() => { for (;;); }) }"


@pytest.fixture(scope="module")
def page(open_shared_page):
    page = open_shared_page("blank.html", ready=False, worker=True)
    page.clock.install()
    page.goto(page.url.replace("blank.html", "index.html#sample=iris"))
    wait_for_state(page)
    upload(page, "mine.csv", OWN_TABLE)
    return page


def test_a_worker_killed_mid_run_is_replaced_and_the_run_finishes(page):
    (worker,) = page.workers
    worker.evaluate("addEventListener('message', () => close())")
    with holding(page, "**/runtime/**/*.bin"):
        enter(page, K, 5, state="working")
        expect(page.locator("[data-engine=loading]")).to_contain_text("the browser ended it. Nothing is lost")
    wait_for_state(page)
    assert listed_sizes(page) == library_sizes(algorithm="auto", k=5)
    assert worker not in page.workers


def test_a_hung_worker_is_reported_and_a_restart_finishes_the_run(page):
    page.workers[-1].evaluate(HANG)
    enter(page, K, 4, state="working")
    page.clock.fast_forward(31_000)
    expect(page.locator("[data-engine=stalled]")).to_contain_text("silent")
    press(page, "Restart the engine")
    assert listed_sizes(page) == library_sizes(algorithm="auto", k=4)


def test_a_worker_that_ignores_a_cancellation_is_replaced_unasked(page):
    page.workers[-1].evaluate(HANG)
    enter(page, K, 6, state="working")
    enter(page, K, 2, state="working")
    page.clock.fast_forward(6_000)
    wait_for_state(page)
    assert listed_sizes(page) == library_sizes(algorithm="auto", k=2)


@pytest.mark.slow
def test_exhausted_memory_is_named_and_smaller_work_goes_on(playwright, open_page):
    limit = f"--wasm-max-mem-pages={200_000_000 // 2**16}"
    with launch_chromium(playwright, f"--js-flags={limit} {LATE_OPTIMIZER}") as small:
        page = open_page(browser=small, worker=True)
        rows = np.random.default_rng(0).integers(0, 99, (9000, 3))
        upload(page, "large.csv", as_csv("abc", rows.tolist()))
        sizes = listed_sizes(page)
        page.get_by_role("button", name="Tree", exact=True).click()
        choose(page, "Linkage", "complete", state="error")
        expect(page.get_by_role("alert")).to_contain_text("ran out of memory")
        expect(page.get_by_role("alert").get_by_role("button")).to_have_text(["Try again", "Go back to it"])
        press(page, "k-means")
        assert listed_sizes(page) == sizes
