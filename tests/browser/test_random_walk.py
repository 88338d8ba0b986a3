"""Hundreds of interactions, most of them mid-run, end where a fresh load of the last address does."""

import random
import re

import numpy as np
from playwright.sync_api import expect

from browser.helpers import wait_for_state
from browser.workbench import as_csv, downloaded_clusters, figure_description, listed_sizes

STEPS = 300
LISTED_AT_ONCE = 30

# Events are dispatched in the page, so that the next one comes before the engine has answered the last.
ACT = """([kind, target, choice]) => {
    const visible = [...document.querySelectorAll(kind === "press" ? "button" : target)];
    const element = kind === "press"
        ? visible.find((button) => button.textContent.trim() === target)
        : visible[Math.floor(choice * 1000) % visible.length];
    if (!element || element.disabled) return false;
    if (element.options) {
        const options = [...element.options].filter((option) => !option.disabled && !option.selected);
        if (!options.length) return false;
        element.value = options[Math.floor(choice * options.length)].value;
        element.dispatchEvent(new Event("change", { bubbles: true }));
    } else if (kind === "type") {
        element.value = 1 + Math.floor(choice * 9);
        element.dispatchEvent(new Event("input", { bubbles: true }));
    } else if (kind === "key") {
        element.dispatchEvent(new KeyboardEvent("keydown", { key: choice < 0.5 ? "ArrowUp" : "ArrowDown" }));
    } else element.click();
    return true;
}"""
BUTTONS = ["Tree", "Tree", "k-means", "Heatmap", "Scatter", "Dendrogram", "Cancel", "Undo", "Run it again"]
CONTROLS = [
    *(("press", name) for name in BUTTONS),
    ("choose", ".data-panel > .field select"),
    ("choose", ".fold select"),
    ("choose", ".method-panel select"),
    ("choose", ".toolbar select"),
    ("type", "#k"),
    ("type", "#k"),
    ("type", ".clusters input"),
    ("click", ".columns [type=checkbox]"),
    ("click", ".clusters [aria-pressed], .rows tbody button"),
    ("key", "[role=slider]"),
]


def table(rows, seed):
    values = np.random.default_rng(seed).gamma(2, size=(rows, 4)).round(3)
    return as_csv(["name", *"abcd"], [[f"item {row}", *cells] for row, cells in enumerate(values.tolist())])


FILES = {"small.csv": table(40, 1), "large.csv": table(2500, 2), "bad.csv": "just,words\n"}


def take_step(page, dice):
    """Whether the step found something to do."""
    roll = dice.random()
    if roll < 0.07:
        name = dice.choice(list(FILES))
        file = {"name": name, "mimeType": "text/csv", "buffer": FILES[name].encode()}
        page.set_input_files("input[name=table]", file)
    elif roll < 0.11:
        page.set_viewport_size({"width": dice.choice([390, 800, 1440]), "height": dice.choice([600, 900])})
    elif roll < 0.19:
        way = dice.choice(["back", "forward"])
        return page.evaluate(f"navigation.canGo{way.title()} && (history.{way}(), true)")
    else:
        return page.evaluate(ACT, [*dice.choice(CONTROLS), dice.random()])
    return True


def settle(page):
    """Waits until nothing runs, taking the way on that the page offers if the last step was refused."""
    page.wait_for_timeout(300)
    page.wait_for_selector("html:is([data-state=ready], [data-state=error])", state="attached")
    if page.locator("html[data-state=error]").count():
        page.get_by_role("alert").get_by_role("button").last.click()
    wait_for_state(page)


def seen(page):
    return (
        page.locator("h1").inner_text(),
        figure_description(page),
        listed_sizes(page),
        downloaded_clusters(page),
    )


def test_a_random_walk_ends_on_what_a_fresh_load_shows(open_page):
    page = open_page()
    for summary in page.locator(".data-panel summary").all():
        summary.click()
    dice = random.Random(0)
    for step in range(1, STEPS + 1):
        while not take_step(page, dice):
            pass
        page.wait_for_timeout(dice.choice([0, 0, 10, 60]))
        if step % 30 == 0:
            settle(page)
            k = int(page.get_by_label("Number of clusters").input_value())
            expect(page.locator(".stage svg[role=img]")).to_have_attribute(
                "aria-label", re.compile(rf" {k:,} clusters?:")
            )
            assert len(listed_sizes(page)) == min(k, LISTED_AT_ONCE)
    walked = seen(page)
    page.reload()
    wait_for_state(page)
    assert seen(page) == walked
