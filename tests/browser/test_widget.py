"""The real widget and engine in Chromium, under the least that anywidget asks of a host."""

import pandas as pd
import pytest
from playwright.sync_api import expect

import covey
from browser.helpers import ROOT, axe_violations, wait_for_state
from browser.notebooks import pick_cluster, widget_in
from browser.workbench import choose, enter, press, select_cluster, wait_for_verdict

PENGUINS = pd.read_csv(ROOT / "site/samples/penguins.csv")

RENDER = """async ([name, source, state]) => {
  const view = (bytes) => new DataView(Uint8Array.from(bytes).buffer);
  const list = (buffer) => [...new Uint8Array(buffer)];
  const events = {};
  const listeners = (event) => (events[event] ??= new Set());
  state._selected = view(state._selected);
  const model = {
    get: (key) => state[key],
    set(key, value) {
      state[key] = value;
      for (const listener of listeners(`change:${key}`)) listener();
    },
    save_changes: () => window[`${name}Save`](state._choices, list(state._selected.buffer)),
    on: (event, listener) => listeners(event).add(listener),
    off: (event, listener) => listeners(event).delete(listener),
    async send(content, _, buffers) {
      for (const [reply, blocks] of await window[`${name}Send`](content, buffers.map(list))) {
        const views = blocks.map((block) => view(Uint8Array.from(block, (each) => each.charCodeAt(0))));
        for (const listener of listeners("msg:custom")) listener(reply, views);
      }
    },
  };
  // One module for every widget, as in marimo.
  window.loaded ??= import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  const { render } = (await loaded).default;
  window.addView = () => void render({ model, el: document.body.appendChild(document.createElement("div")) });
  addView();
}"""


def render(page, widget):
    """Draws `widget` at the end of the page, and returns its frame."""

    def send(content, buffers):
        replies = []
        widget.send = lambda reply, blocks=(): replies.append([reply, [b.decode("latin-1") for b in blocks]])
        widget._handle_custom_msg(content, [memoryview(bytes(each)) for each in buffers])
        return replies

    def save(choices, selected):
        widget.set_state({"_choices": choices, "_selected": memoryview(bytes(selected))})

    name, state = f"widget{widget.model_id}", widget.get_state(["_file", "_choices"])
    page.expose_function(f"{name}Send", send)
    page.expose_function(f"{name}Save", save)
    page.evaluate(RENDER, [name, widget._esm, state | {"_selected": []}])
    return widget_in(page, -1)


def settle(page, is_done):
    """Python hears from the page only while Playwright waits."""
    for _ in range(300):
        if is_done():
            return
        page.wait_for_timeout(50)
    pytest.fail("The widget never told Python.")


@pytest.fixture
def page(open_page):
    return open_page("blank.html", ready=False, viewport={"width": 1000, "height": 1400})


def test_the_controls_reach_python_and_each_widget_keeps_its_own_state(page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    widget, other = covey.show(PENGUINS, k=3), covey.show({"x": [1, 2, 8, 9], "y": [1, 3, 9, 7]}, k=2)
    frame, other_frame, first = render(page, widget), render(page, other), other.result
    wait_for_verdict(frame)
    expect(frame.locator(".verdict h2")).to_contain_text("At least 2 distinct groups")
    assert axe_violations(frame) == []

    pick_cluster(frame, "Cluster 2")
    settle(page, lambda: widget.selection)
    assert PENGUINS.iloc[widget.selection]["Species"].value_counts().to_dict() == {"Gentoo": 123}
    press(frame, "Tree")
    enter(frame, "Number of clusters", 4)
    settle(page, lambda: len(widget.result.sizes) == 4)
    assert widget.result.clusters == covey.cluster(PENGUINS, algorithm="tree", k=4).clusters
    for figure in ("Heatmap", "Map", "Lines", "Describe"):
        press(frame, figure)
        expect(frame.locator("[data-view]")).to_be_visible()
    frame.get_by_label("Name of cluster 1").fill("Big")
    settle(page, lambda: widget.names == ["Big", "", "", ""])

    # Moving a cell loads its frame again.
    page.evaluate("document.body.append(document.querySelector('div'))")
    frame = widget_in(page, -1)
    expect(frame.get_by_label("Name of cluster 1")).to_have_value("Big")
    assert (len(widget.result.sizes), len(widget.selection)) == (4, 123)

    press(frame, "Cluster only these")
    settle(page, lambda: sum(widget.result.sizes) == 123)
    assert widget.selection == []
    assert covey.analyse(PENGUINS, widget.result.recipe).clusters == widget.result.clusters

    expect(other_frame.get_by_label("Number of clusters")).to_have_value("2")
    assert (other.result, other.selection) == (first, [])
    assert [url for url in requests if url.startswith("http")] == []
    assert page.evaluate("indexedDB.databases()") == [] and page.evaluate("location.hash") == ""


def test_a_refusal_keeps_the_last_result_and_the_widget_follows_the_theme(page):
    widget = covey.show({"x": [1, 2, 8, 9], "y": [1, 3, 9, 7]}, algorithm="tree", k=2)
    frame = render(page, widget)
    choose(frame, "Linkage", "single")
    settle(page, lambda: widget.result.recipe.linkage == "single")
    enter(frame, "Number of clusters", 9, state="error")
    assert (widget.result.recipe.linkage, widget.result.sizes) == ("single", [2, 2])
    frame.get_by_role("alert").get_by_role("button").click()
    wait_for_state(frame)
    expect(frame.get_by_label("Number of clusters")).to_have_value("2")

    expect(frame.locator("html")).to_have_css("color-scheme", "light")
    page.evaluate("document.body.style.color = 'white'")
    expect(frame.locator("html")).to_have_css("color-scheme", "dark")
    frame.wait_for_function("document.documentElement.scrollHeight === innerHeight")


def test_two_views_of_one_widget_stay_in_step(page):
    widget = covey.show(PENGUINS, k=3, figure="describe")
    first = render(page, widget)
    page.evaluate("addView()")
    second = widget_in(page, -1)
    enter(first, "Number of clusters", 4)
    expect(second.get_by_label("Number of clusters")).to_have_value("4")
    second.get_by_label("Name of cluster 4").press_sequentially("Few of them")
    expect(first.get_by_label("Name of cluster 4")).to_have_value("Few of them")
    select_cluster(first, 1)
    expect(second.get_by_label("Select Cluster 1")).to_have_attribute("aria-pressed", "true")
    settle(page, lambda: widget.selection and widget.names == ["", "", "", "Few of them"])
    assert len(widget.selection) == widget.result.sizes[0]
