"""Using the workbench as a person does."""

import csv
import io
from contextlib import contextmanager
from pathlib import Path

from browser.helpers import wait_for_state


def upload(page, name, content, *, state="ready", picker="table"):
    content = content.encode() if isinstance(content, str) else content
    page.set_input_files(f"input[name={picker}]", {"name": name, "mimeType": "", "buffer": content})
    wait_for_state(page, state)


def use_kmeans(page, k=3):
    """Takes a new table from Auto, for a test that is about something else."""
    page.get_by_role("button", name="k-means", exact=True).click()
    enter(page, "Number of clusters", k)


def as_csv(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue()


def go(page, fragment, state="ready"):
    """Follows a link within the page, which keeps Python running."""
    page.evaluate("(fragment) => { location.hash = fragment }", fragment)
    wait_for_state(page, state)


def fragment(page):
    """Read in the page, since `page.url` follows a moment later."""
    return page.evaluate("location.hash.slice(1)")


@contextmanager
def holding(page, pattern, *words):
    """Keeps back the requests that hold all of `words`, so that a passing state lasts through the block."""
    held, is_over = [], False

    def hold(route):
        if not is_over and all(word.encode() in (route.request.post_data_buffer or b"") for word in words):
            held.append(route)
        else:
            route.continue_()

    with page.context.route(pattern, hold):
        yield
        is_over = True
        for route in held:
            route.continue_()


def press(page, name, state="ready"):
    page.get_by_role("button", name=name, exact=True).click()
    wait_for_state(page, state)


def choose(page, label, value, state="ready"):
    page.get_by_role("combobox", name=label, exact=True).select_option(value)
    wait_for_state(page, state)


def colour_by(page, column):
    press(page, "Axes and colour")
    choose(page, "Colour", column)
    page.keyboard.press("Escape")


def use_algorithm(page, name):
    unfold(page, "More options")
    choose(page, "Algorithm", name)


def open_from_menu(page, item):
    page.get_by_role("button", name="Download or share").click()
    page.get_by_role("button", name=item).click()


def take_suggested_names(page):
    press(page, "Download or share")
    tick(page, "Use the suggested names")
    page.keyboard.press("Escape")


def select_cluster(page, number, **options):
    page.locator(".clusters .size").nth(number - 1).click(**options)


def enter(page, label, value, state="ready"):
    field = page.get_by_label(label, exact=True)
    if label == "Number of clusters" and page.get_by_role("button", name="Auto", pressed=True).count():
        unfold(page, "More options")
    field.fill(str(value))
    field.blur()
    wait_for_state(page, state)


def tick(page, label, on=True):
    page.get_by_role("checkbox", name=label, exact=True).set_checked(on)
    wait_for_state(page)


def unfold(page, title):
    fold = page.locator(".fold", has=page.locator("summary", has_text=title))
    if fold.get_attribute("open") is None:
        fold.locator("summary").click()
    fold.locator("> div").wait_for(state="attached")


def set_cell(page, old, new, role="gridcell"):
    """In Check and edit."""
    page.get_by_role("dialog").get_by_role(role).get_by_text(old, exact=True).first.dblclick()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(new)
    page.keyboard.press("Enter")


def download(page, item):
    """The bytes of an item in the Download menu."""
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as saved:
        page.locator(".menu-items").get_by_role("button", name=item).click()
    return Path(saved.value.path()).read_bytes()


def ask_for_confidence(page):
    page.get_by_role("button", name="Download").click()
    page.get_by_label("Add each row’s confidence").check()
    page.keyboard.press("Escape")


def records(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def downloaded_clusters(page):
    return [int(row["cluster"]) if row["cluster"] else None for row in records(download(page, "Table CSV"))]


def listed_sizes(page):
    texts = page.locator(".clusters .size").all_inner_texts()
    return [int(text.split()[0].replace(",", "")) for text in texts]


def listed_names(page):
    return [field.input_value() for field in page.locator(".clusters textarea").all()]


def figure_description(page):
    """The figure in words, once the verdict has marked its doubtful rows."""
    wait_for_verdict(page)
    return page.locator(".stage [data-view] svg[role=img]").get_attribute("aria-label")


def drag_cut(page, pixels, steps=5):
    """Drags a level cut line down by its grip."""
    wait_for_verdict(page)
    grip = page.locator(".figure-cut span").bounding_box()
    x, y = grip["x"] + grip["width"] / 2, grip["y"] + grip["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y + pixels, steps=steps)
    page.mouse.up()
    wait_for_state(page)


def wait_for_verdict(page):
    """Its words and marks may move the figure, so wait for it before reading a place on the screen."""
    page.wait_for_selector("[data-verdict]:not([data-verdict=working])")


READ_STORE = """() => new Promise((resolve) => {
    if (window.writes === undefined) {
        window.writes = 0;
        const begin = IDBDatabase.prototype.transaction;
        IDBDatabase.prototype.transaction = function (names, mode) {
            const transaction = begin.call(this, names, mode);
            if (mode === "readwrite") transaction.addEventListener("complete", () => window.writes++);
            return transaction;
        };
    }
    const seen = window.writes;
    indexedDB.open("covey").onsuccess = ({ target: { result } }) => {
        const store = result.transaction("work").objectStore("work");
        const [keys, values] = [store.getAllKeys(), store.getAll()];
        values.onsuccess = () => {
            const names = values.result.map((value) => value.names?.[0] ?? value.name);
            resolve([seen, keys.result, names]);
        };
    };
})"""


def wait_for_store(page, holds=lambda stored: True):
    """Gives what the browser has stored, once `holds` of it: by key, a file's name or a first cluster's."""
    while True:
        writes, keys, names = page.evaluate(READ_STORE)
        if holds(stored := dict(zip(keys, names, strict=True))):
            return stored
        page.wait_for_function("(seen) => window.writes > seen", arg=writes)
