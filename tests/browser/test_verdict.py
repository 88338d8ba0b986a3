"""The verdict and its six tabs of evidence, in the workbench."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import covey
from assess.made import SAMPLES
from browser.helpers import axe_violations, wait_for_state
from browser.workbench import (
    as_csv,
    ask_for_confidence,
    download,
    enter,
    figure_description,
    go,
    holding,
    listed_sizes,
    records,
    unfold,
    upload,
    wait_for_verdict,
)

FIGURES = {
    "Gaps": "gap",
    "Stability": "stability",
    "Other choices": "settings",
    "How many": "silhouette",
}
# Once the gaps are known, with the resamples to come. That moment is too short to wait for from outside.
SET_K_AT_THE_FIRST_WORDS = """async () => {
    while (!document.querySelector(".verdict h2[data-structure]")) {
        const changes = { attributes: true, subtree: true };
        await new Promise((next) => new MutationObserver(next).observe(document.body, changes));
    }
    const field = document.querySelector("[aria-label='Number of clusters']");
    field.value = 2;
    field.dispatchEvent(new Event("change"));
}"""


@pytest.fixture(scope="module")
def page(open_shared_page):
    return open_shared_page("index.html#sample=iris")


@pytest.fixture(scope="module")
def native():
    return covey.analyse(covey.read_table(SAMPLES / "iris.csv"), covey.Recipe(k=3, check=True)).verdict


@pytest.fixture
def iris(page):
    page.keyboard.press("Escape")
    go(page, "sample=iris")
    wait_for_verdict(page)
    return page


def open_tab(page, name):
    if not page.get_by_role("dialog").count():
        page.get_by_role("button", name="See the evidence").click()
    tab = page.get_by_role("tab", name=name)
    tab.click()
    expect(tab).not_to_contain_text("…")
    return page.get_by_role("tabpanel")


def test_the_verdict_comes_by_itself_and_is_the_librarys(iris, native):
    expect(iris.locator(".verdict")).to_have_attribute("data-verdict", "groups")
    names = [field.get_attribute("placeholder") for field in iris.locator(".clusters textarea").all()]
    assert "setosa" in names[1].lower()
    expect(iris.locator(".verdict [role=status]")).to_contain_text(" ".join(native.worded(names).sentences))


def test_doubtful_rows_are_marked_in_the_figure_and_the_download(iris, native):
    expect(iris.locator(".stage")).to_contain_text(f"Doubtful ({native.doubtful_count})")
    assert "cluster_confidence" not in records(download(iris, "Table CSV"))[0]
    ask_for_confidence(iris)
    rows = records(download(iris, "Table CSV"))
    assert [float(row["cluster_confidence"]) for row in rows] == pytest.approx(native.confidence)
    assert [row["cluster_doubtful"] == "yes" for row in rows] == native.doubtful.tolist()
    assert native.doubtful_count and "doubtful" in figure_description(iris)


def test_each_tab_shows_its_figure_and_passes_axe(iris):
    for name, view in FIGURES.items():
        panel = open_tab(iris, name)
        expect(panel.locator(f"[data-view={view}]").first).to_be_visible()
        assert axe_violations(iris) == [], name
    panel = open_tab(iris, "Known classes")
    expect(panel.get_by_role("row").nth(2)).to_have_text(re.compile(r"[Ss]etosa\s*·\s*50\s*·"))
    assert axe_violations(iris) == []


def test_the_tabs_follow_the_arrow_keys_and_fit_a_phone(iris):
    open_tab(iris, "Gaps")
    iris.set_viewport_size({"width": 390, "height": 800})
    for title in [
        "Does it match",
        "How many",
        "Does it survive",
        "Is each cluster",
        "Are there",
    ]:
        iris.keyboard.press("ArrowLeft")
        expect(iris.get_by_role("tabpanel").locator("h3")).to_contain_text(title)
        iris.wait_for_function(
            "() => [...document.querySelectorAll('dialog')].every((d) => d.scrollWidth <= d.clientWidth)"
        )
    iris.set_viewport_size({"width": 1440, "height": 900})


def test_a_click_on_a_stripe_adopts_its_setting(iris):
    open_tab(iris, "Other choices").get_by_role("button", name="No scaling").click()
    expect(iris).to_have_url(re.compile("scale=none"))
    wait_for_state(iris)
    assert listed_sizes(iris) == [62, 50, 38]


def test_the_suggested_k_waits_for_a_click(iris):
    suggestion = iris.get_by_role("button", name="Try the suggested k = 2")
    suggestion.wait_for()
    assert len(listed_sizes(iris)) == 3
    suggestion.click()
    expect(iris.locator(".verdict h2")).to_have_text("Verdict: 2 distinct groups")


def test_a_clusters_new_name_is_used_in_the_sentences(iris):
    enter(iris, "Name of cluster 2", "<b>Setosa</b>")
    expect(iris.locator(".verdict-words")).to_contain_text("“<b>Setosa</b>” is a distinct group.")


def test_clusters_that_cut_through_groups_are_mended_in_one_click(iris):
    go(iris, "sample=shapes&algorithm=kmeans&k=3")
    expect(iris.locator(".verdict h2")).to_have_text("Verdict: Better clusters exist")
    iris.get_by_role("button", name=re.compile(r"Use .* with \d clusters")).click()
    expect(iris.locator(".verdict h2")).to_have_text(re.compile(r"Verdict: \d distinct groups"))


def test_a_new_result_overtakes_the_verdict_on_the_last(page):
    page.keyboard.press("Escape")
    rows = np.random.default_rng(0).normal(size=(1000, 8)).round(3).tolist()
    with holding(page, "**/engine", "assess.verdict"):
        upload(page, "noise.csv", as_csv(list("abcdefgh"), rows))
        unfold(page, "More options")
        page.evaluate(f"() => {{ window.isSet = ({SET_K_AT_THE_FIRST_WORDS})() }}")
    page.evaluate("isSet")
    wait_for_state(page)
    assert len(listed_sizes(page)) == 2
    expect(page.locator(".verdict")).to_have_attribute("data-verdict", "none")
    expect(open_tab(page, "Stability").locator("svg[role=img]")).to_have_attribute(
        "aria-label", re.compile(r":(\D+ 0\.\d\d){2}\.$")
    )
    page.keyboard.press("Escape")
    go(page, "sample=iris")
