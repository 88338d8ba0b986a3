"""Random use of the workbench, checked against a fresh load and against a simple model."""

import random
import re
from dataclasses import dataclass, field, replace

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.helpers import wait_for_state
from browser.workbench import (
    as_csv,
    downloaded_clusters,
    enter,
    figure_description,
    listed_names,
    listed_sizes,
    press,
    set_cell,
    unfold,
    upload,
)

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
BUTTONS = ["Auto", "k-means", "Tree", "Tree", "More", "Cancel", "Undo", "Run it again"]
BUTTONS += ["Heatmap", "Scatter", "Dendrogram", "Map", "Lines", "Describe"]
BUTTONS += ["Leave out", "Cluster only these", "Back to all rows"]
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
    ("click", ".runners-up button, .verdict button.primary, .rows th button"),
    ("key", "[role=slider]"),
]


WAYS_ON = re.compile("Go back|Go on|Carry on|Dismiss")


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
        page.get_by_role("alert").get_by_role("button", name=WAYS_ON).last.click()
    wait_for_state(page)


def seen(page):
    return (
        page.locator("h1").inner_text(),
        figure_description(page),
        listed_names(page),
        listed_sizes(page),
        downloaded_clusters(page),
    )


@pytest.fixture(scope="module")
def page(open_shared_page):
    return open_shared_page()


def test_hundreds_of_steps_most_of_them_mid_run_end_on_what_a_fresh_load_shows(page):
    for summary in page.locator(".data-panel summary").all():
        summary.click()
    dice = random.Random(0)
    for step in range(1, STEPS + 1):
        while not take_step(page, dice):
            pass
        page.wait_for_timeout(dice.choice([0, 0, 10, 60]))
        if step % 30 == 0:
            settle(page)
            # Describe has no picture.
            press(page, "Scatter")
            k = int(page.get_by_label("Number of clusters").input_value())
            expect(page.locator(".stage svg[role=img]")).to_have_attribute(
                "aria-label", re.compile(rf" {k:,} clusters?:")
            )
            assert len(listed_sizes(page)) == min(k, LISTED_AT_ONCE)
    # A reload keeps no selection.
    page.evaluate(ACT, ["click", ".selection-bar [aria-label='Clear selection']", 0])
    expect(page.locator(".selection-bar")).to_have_count(0)
    walked = seen(page)
    page.reload()
    wait_for_state(page)
    assert seen(page) == walked


# Three groups, of which the first two merge at k = 2. The first six rows are two of each.
GROUPS = [0, 1, 2] * 8 + [0, 1] * 9 + [0] * 3
CENTRES = np.array([(10, 10), (20, 24), (70, 60)])


@dataclass(frozen=True)
class Model:
    """What the user has done, and so what the page must show."""

    labels: tuple = tuple(f"row {row}" for row in range(len(GROUPS)))
    left_out: frozenset = frozenset()
    k: int = 3
    names: dict = field(default_factory=dict)
    """By group."""

    def check(self, page):
        sizes = np.bincount([group for row, group in enumerate(GROUPS) if row not in self.left_out]).tolist()
        names = [self.names.get(group, "") for group in range(3)]
        spare = [name for name in names[:2] if name] if self.k == 2 else []
        if self.k == 2:
            sizes, names = [sizes[0] + sizes[1], sizes[2]], ["", names[2]]
        expect(page.locator(".clusters [aria-pressed]")).to_have_text([f"{size} rows" for size in sizes])
        for field_, name in zip(page.locator(".clusters input").all(), names, strict=True):
            expect(field_).to_have_value(name)
        expect(page.locator(".spare-names select")).to_have_count(len(spare))
        for label in self.labels[:6]:
            expect(page.locator(".rows").get_by_text(label, exact=True)).to_be_attached()


def change(page, model, dice, step):
    """Makes one change in the page, and returns the model with the same."""
    kind, row = dice.choice(["name", "name", "edit", "leave out", "k", "method", "weight"]), dice.randrange(6)
    if kind == "name":
        group = dice.randrange(3) if model.k == 3 else 2
        enter(page, f"Name of cluster {min(group + 1, model.k)}", f"name {step}")
        return replace(model, names=model.names | {group: f"name {step}"})
    if kind == "k":
        enter(page, "Number of clusters", 5 - model.k)
        return replace(model, k=5 - model.k)
    if kind == "method":
        page.locator(
            ".method-panel [aria-pressed=false]", has_text=re.compile("^(Tree|k-means)$")
        ).first.click()
    elif kind == "weight":
        unfold(page, "Columns")
        enter(page, "Weight of x", round(0.5 + step / 100, 2))
    else:
        press(page, "Check and edit")
        if kind == "edit":
            set_cell(page, model.labels[row], f"edit {step}")
            model = replace(model, labels=(*model.labels[:row], f"edit {step}", *model.labels[row + 1 :]))
        else:
            page.get_by_role("checkbox", name=f"Use row {row + 1}", exact=True).click()
            model = replace(model, left_out=model.left_out ^ {row})
        press(page, "Close")
    return model


def test_names_edits_and_reopened_work_match_a_model(page, site):
    values = (CENTRES[GROUPS] + np.random.default_rng(0).normal(size=(len(GROUPS), 2))).round(2).tolist()
    model, dice = Model(), random.Random(1)
    page.set_viewport_size({"width": 1440, "height": 900})
    # A new history, since a browser keeps only so many entries.
    page.context.new_cdp_session(page).send("Page.resetNavigationHistory")
    upload(
        page,
        "walk.csv",
        as_csv(["name", "x", "y"], [[a, *b] for a, b in zip(model.labels, values, strict=True)]),
    )
    enter(page, "Number of clusters", 3)
    press(page, "Tree")

    def place():
        return page.evaluate("navigation.currentEntry.index")

    history = {place(): model}
    for step in range(30):
        roll, here = dice.random(), place()
        if step == 15:
            page.reload()
        elif (15 < step < 21 or roll < 0.2) and here - 1 in history:
            page.go_back()
            model = history[here - 1]
        elif roll < 0.32 and here + 1 in history:
            page.go_forward()
            model = history[here + 1]
        else:
            if roll > 0.9:
                press(page, "Other ways…")
                page.get_by_role("button", name="walk.csv", exact=True).first.click()
                expect(page.get_by_role("dialog")).to_have_count(0)
            else:
                model = change(page, model, dice, step)
            # Quick changes of one kind share an entry, so the browser says which this is.
            history = {index: kept for index, kept in history.items() if index <= here} | {place(): model}
        wait_for_state(page)
        model.check(page)

    page.wait_for_timeout(800)
    press(page, "Check and edit")
    set_cell(page, model.labels[0], "undone")
    press(page, "Close")
    press(page, "Undo")
    model.check(page)
    page.goto(site.url + "blank.html")
    page.goto(site.url)
    page.get_by_role("button", name="Open it again").click()
    model.check(page)
