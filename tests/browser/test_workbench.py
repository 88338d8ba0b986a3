"""The workbench on a user's own file, with the real worker."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import covey
from browser.helpers import axe_violations, wait_for_state
from browser.workbench import (
    as_csv,
    choose,
    download,
    downloaded_clusters,
    enter,
    figure_description,
    fragment,
    go,
    holding,
    listed_sizes,
    press,
    select_cluster,
    tick,
    unfold,
    upload,
    use_kmeans,
)


def birds(count=90, columns=3):
    random = np.random.default_rng(5)
    values = random.normal(size=(count, columns)) + 5 * random.normal(size=(4, columns))[np.arange(count) % 4]
    header = ["bird", *(f"m{column}" for column in range(columns))]
    return as_csv(header, [[f"bird {row}", *cells] for row, cells in enumerate(values.round(3).tolist())])


@pytest.fixture(scope="module")
def shared(open_shared_page):
    return open_shared_page(permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def page(shared):
    shared.set_viewport_size({"width": 1440, "height": 900})
    upload(shared, "birds.csv", birds())
    use_kmeans(shared)
    return shared


@pytest.fixture
def in_cpython(tmp_path):
    (tmp_path / "birds.csv").write_text(birds())
    table = covey.read_table(tmp_path / "birds.csv")
    return lambda **choices: list(covey.analyse(table, covey.Recipe(**choices)).clusters)


def test_the_line_above_the_figure_says_how_a_table_was_read_and_offers_another_way(page):
    go(page, "sample=genes")
    expect(page.locator(".read-as")).to_contain_text("Read as counts")
    press(page, "Cluster the samples")
    assert sum(listed_sizes(page)) == 12
    press(page, "Cluster what was counted")
    assert listed_sizes(page) == [90, 60, 50, 40]
    press(page, "Read as an ordinary table")
    unfold(page, "Prepare")
    expect(page.get_by_label("Take logs (log₂)")).to_be_checked()
    tick(page, "Take logs (log₂)", on=False)
    expect(page.locator(".read-as")).not_to_contain_text("logged")
    assert "log=false" in fragment(page)


def test_a_sample_is_opened_from_the_dialog(page):
    press(page, "Samples and more…")
    press(page, "Iris flowers")
    expect(page.locator(".clusters .size")).to_have_text(["53 rows", "50 rows", "47 rows"])


def test_both_methods_give_the_clusters_of_cpython(page, in_cpython):
    assert downloaded_clusters(page) == in_cpython(algorithm="kmeans", k=3)
    enter(page, "Number of clusters", 5)
    press(page, "Tree")
    expect(page.locator("[data-view=dendrogram]")).to_be_visible()
    assert downloaded_clusters(page) == in_cpython(algorithm="tree", k=5)
    choose(page, "Distance", "manhattan")
    choose(page, "Linkage", "complete")
    expected = in_cpython(algorithm="tree", k=5, metric="manhattan", linkage="complete")
    assert downloaded_clusters(page) == expected
    press(page, "k-means")
    assert downloaded_clusters(page) == in_cpython(algorithm="kmeans", k=5)


def test_features_weights_and_scaling_reach_the_result(page, in_cpython):
    unfold(page, "Columns")
    unfold(page, "Prepare")
    expect(page.locator(".notes")).to_contain_text("Each has the same share of the distance.")
    expect(page.locator(".shares")).to_have_count(0)
    enter(page, "Weight of m1", 7)
    tick(page, "m1", False)
    enter(page, "Weight of m0", 9)
    choose(page, "Scaling", "range")
    enter(page, "Number of clusters", 6)
    expected = in_cpython(k=6, columns=["m0", "m2"], weights={"m0": 9}, scale="range")
    assert downloaded_clusters(page) == expected
    expect(page.locator(".shares li").first).to_contain_text("m0 × 9")


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_a_table_is_clustered_with_no_click(page, kind):
    page.evaluate(
        """([kind, text]) => {
            const transfer = new DataTransfer();
            if (kind === "drop") transfer.items.add(new File([text], "dropped.csv"));
            else transfer.setData("text/plain", text.replaceAll(",", "\\t"));
            const fields = { dataTransfer: transfer, clipboardData: transfer, bubbles: true };
            document.body.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, fields));
        }""",
        [kind, birds(40)],
    )
    wait_for_state(page)
    assert "40 rows" in figure_description(page)


def test_a_selection_shows_in_the_list_the_rows_and_the_other_method(page, in_cpython):
    members = [f"bird {row}" for row, cluster in enumerate(in_cpython(k=3)) if cluster == 2]
    select_cluster(page, 2)
    expect(page.locator(".clusters li:has([aria-pressed=true]) .size")).to_have_text(f"{len(members)} rows")
    expect(page.locator(".rows tbody tr").first).to_contain_text(members[0])
    press(page, "Tree")
    expect(page.locator("#rows-title")).to_have_text(f"{len(members)} rows selected")
    press(page, "Copy names")
    expect(page.locator(".activity")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == members


def test_a_project_dropped_with_a_table_is_named_as_the_cause(page):
    files = {"mine.covey": download(page, "Project"), "long.csv": birds(2000).encode()}
    dropped = [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    page.set_input_files("input[name=table]", dropped)
    expect(page.get_by_role("alert")).to_contain_text("“mine.covey” is a project")


def test_search_selects_the_rows_that_it_finds(page):
    press(page, "Tree")
    page.get_by_label("Find a row").fill("BIRD 8")
    expect(page.locator("#rows-title")).to_have_text("11 rows selected")


def test_the_cut_moves_by_keyboard_and_k_follows(page):
    press(page, "Tree")
    page.get_by_role("slider", name="Cut height").press("ArrowDown")
    expect(page.get_by_label("Number of clusters")).to_have_value("4")
    assert "height=" in fragment(page)


def test_a_bad_file_is_named_and_the_last_result_stays_in_use(page):
    before = figure_description(page)
    upload(page, "typo.csv", re.sub("bird 7,[^,]*", "bird 7,inf", birds()), state="error")
    expect(page.get_by_role("alert")).to_contain_text("m0")
    expect(page.get_by_role("alert")).to_contain_text("inf")
    assert figure_description(page) == before
    enter(page, "Number of clusters", 2)
    assert sum(listed_sizes(page)) == 90
    assert len(listed_sizes(page)) == 2


def test_an_impossible_choice_is_explained_and_can_be_taken_back(page):
    before = figure_description(page)
    enter(page, "Number of clusters", 500, state="error")
    expect(page.get_by_role("alert")).to_contain_text("90")
    assert figure_description(page) == before
    press(page, "Go back to it")
    expect(page.get_by_label("Number of clusters")).to_have_value("3")


def test_a_name_follows_its_rows_and_never_passes_to_others(page):
    def named_sizes():
        names = page.locator(".clusters textarea").evaluate_all("all => all.map((input) => input.value)")
        return {name: size for name, size in zip(names, listed_sizes(page), strict=True) if name}

    enter(page, "Name of cluster 1", "Waders")
    enter(page, "Name of cluster 3", "Owls")
    before = named_sizes()
    enter(page, "Number of clusters", 4)
    assert named_sizes() == {"Owls": before["Owls"]}
    press(page, "Tree")
    assert named_sizes() == {"Owls": before["Owls"]}
    press(page, "k-means")
    enter(page, "Number of clusters", 3)
    assert named_sizes() == before


def test_the_page_answers_clicks_and_cancel_while_a_tree_is_built(page):
    upload(page, "many.csv", birds(1200))
    use_kmeans(page)
    before = figure_description(page)
    with holding(page, "**/engine", "results.analyse", "chebyshev"):
        tree = fragment(page).replace("algorithm=kmeans", "algorithm=tree")
        go(page, f"{tree}&metric=chebyshev&linkage=complete", state="working")
        expect(page).to_have_url(re.compile("linkage=complete&metric"))
        page.get_by_role("button", name="Download").click()
        expect(page.locator(".menu-items")).to_be_visible()
        page.keyboard.press("Escape")
        press(page, "Cancel")
    expect(page.locator(".messages")).to_contain_text("Cancelled")
    assert figure_description(page) == before
    press(page, "Run it again")
    assert "Dendrogram of 1,200 rows" in figure_description(page)


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (390, "dark")])
def test_axe_finds_no_serious_fault_and_nothing_overflows(page, width, scheme):
    page.set_viewport_size({"width": width, "height": 900})
    page.emulate_media(color_scheme=scheme)
    for title in ("Columns", "Prepare", "More options"):
        unfold(page, title)
    for button in ("Auto", "Tree", "Heatmap", "Describe", "Download or share", "Samples and more…"):
        press(page, button)
        assert axe_violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.keyboard.press("Escape")
