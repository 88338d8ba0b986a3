"""The workbench's Embed dialog: its link and snippets show what the user sees."""

import base64
import io
import re
import zipfile
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.embedding import document, hold_python_back
from browser.helpers import ROOT, axe_violations, wait_for_state
from browser.hosting import Host
from browser.workbench import (
    as_csv,
    download,
    downloaded_clusters,
    enter,
    go,
    listed_sizes,
    open_from_menu,
    press,
    set_cell,
    unfold,
    upload,
    use_kmeans,
)

BIRDS = "name,length,span\nwren,10,15\nrobin,14,21\nsecret,12,18\nswan,150,220\ngoose,85,165\n"
NAME = 'Small & "<b>quick</b>", too'
ATTRIBUTES = """([html, tag]) => {
    // The page's security policy forbids a style attribute, even in a document that is only parsed.
    const unstyled = html.replace("style=", "data-style=");
    const { attributes } = new DOMParser().parseFromString(unstyled, "text/html").querySelector(tag);
    return Object.fromEntries(Array.from(attributes, ({ name, value }) => [name, value]));
}"""


@pytest.fixture(scope="module")
def workbench(open_shared_page):
    return open_shared_page()


@pytest.fixture
def page(workbench):
    yield workbench
    workbench.keyboard.press("Escape")


def open_dialog(page):
    open_from_menu(page, "Link or embed…")
    return page.get_by_role("dialog")


def offered(dialog, title):
    return dialog.get_by_label(title, exact=True).input_value()


def fields_of(link):
    return {name: value for name, [value] in parse_qs(urlsplit(link).fragment).items()}


def project_in(link):
    return zipfile.ZipFile(io.BytesIO(base64.urlsafe_b64decode(fields_of(link)["table"] + "==")))


def test_edits_annotations_and_names_travel_and_overwritten_cells_do_not(page):
    upload(page, "birds.csv", BIRDS)
    use_kmeans(page, 2)
    press(page, "Check and edit")
    set_cell(page, "secret", "heron")
    set_cell(page, "12", "95")
    set_cell(page, "18", "185")
    press(page, "Close")
    homes = "name,home\nwren,wood\nrobin,wood\nheron,lake\nswan,lake\ngoose,lake\n"
    unfold(page, "Prepare")
    upload(page, "homes.csv", homes, picker="annotations")
    press(page, "Heatmap")
    enter(page, "Name of cluster 2", NAME)
    assert downloaded_clusters(page) == [2, 2, 1, 1, 1]

    dialog = open_dialog(page)
    expect(dialog).to_contain_text("The link and the snippets hold your data")
    link, element = offered(dialog, "Link"), offered(dialog, "Element")
    assert b"secret" not in b"".join(map(project_in(link).read, project_in(link).namelist()))
    for text in ("heron", "lake", NAME[:8]):
        expect(dialog.locator("[data-view=heatmap]")).to_contain_text(text)
    assert page.evaluate(ATTRIBUTES, [element, "covey-view"]) == fields_of(link)
    frame = page.evaluate(ATTRIBUTES, [offered(dialog, "Iframe"), "iframe"])
    assert frame["src"] == link.replace("index.html", "embed.html")
    assert axe_violations(page) == []

    press(page, "Close")
    go(page, "sample=iris")
    go(page, urlsplit(link).fragment)
    expect(page.get_by_label("Name of cluster 2")).to_have_value(NAME)
    assert downloaded_clusters(page) == [2, 2, 1, 1, 1]


def test_the_dialog_lists_what_is_inside_and_nothing_else_travels(page):
    rows = [[f"p{row}@example.org", row % 2 * 9 + row / 10, row % 3, f"flu {row % 2}"] for row in range(12)]
    upload(page, "patients.csv", as_csv(["who", "x", "y", "diagnosis"], rows))
    enter(page, "Number of clusters", 2)
    press(page, "Check and edit")
    page.get_by_role("dialog").get_by_role("checkbox").nth(3).uncheck()
    press(page, "Close")
    report = download(page, "Report")
    expect(page.locator(".toast")).to_contain_text("row numbers in place of “who”")
    dialog = open_dialog(page)

    def inside():
        project = project_in(offered(dialog, "Link"))
        return b"".join(map(project.read, project.namelist())) + offered(dialog, "Element").encode()

    expect(dialog.locator(".contents")).to_contain_text(
        re.compile("The 11 .* not the 1 left out.*x, y.*contact")
    )
    assert not re.search(rb"example\.org|flu \d|diagnosis", inside() + report)
    dialog.get_by_label("Include the rows’ names").check()
    dialog.get_by_text("1 column left out").click()
    dialog.get_by_label("diagnosis").check()
    assert [text in inside() for text in (b"p2@", b"p3@", b"flu 1")] == [True, False, True]


def test_a_sample_is_named_and_holds_no_data(page):
    go(page, "sample=wine&algorithm=tree&linkage=average&k=5")
    dialog = open_dialog(page)
    expect(dialog.locator("[data-view=dendrogram]")).to_contain_text("5 clusters")
    expect(dialog).not_to_contain_text("hold your data")
    assert fields_of(offered(dialog, "Link")) == {
        "sample": "wine",
        "algorithm": "tree",
        "linkage": "average",
        "k": "5",
    }


def test_the_published_address_is_checked_on_a_click(page, site_folder, cors_site, tmp_path):
    go(page, "sample=iris")
    dialog = open_dialog(page)
    address, finding = dialog.get_by_label("enter its address"), dialog.locator(".published [role=status]")
    address.fill("my site")
    expect(finding).to_contain_text("not a web address")
    page.watch.allow("CORS", "Failed to load resource")
    with Host(site_folder) as plain, Host(tmp_path) as empty:
        for host, words in [(plain, "no CORS header"), (empty, "No Covey"), (cors_site, "both snippets")]:
            address.fill(host.url + "index.html")
            expect(finding).to_contain_text("Press Check")
            page.watch.origins.add(host.origin)
            press(page, "Check")
            expect(finding).to_contain_text(words)
            assert offered(dialog, "Link").startswith(host.url + "index.html#")
    address.fill("")


@pytest.mark.parametrize("sends_cors", [False, True])
def test_the_element_shows_its_frame_only_where_its_script_cannot_load(
    page, open_page, site, cors_site, tmp_path, sends_cors
):
    host = cors_site if sends_cors else site
    go(page, "sample=iris")
    dialog = open_dialog(page)
    expect(dialog).to_contain_text("Without one, it shows the iframe")
    dialog.get_by_label("enter its address").fill(host.url)
    with Host(tmp_path) as notes:
        notes.pages = {"empty.html": document(""), "notes.html": document(offered(dialog, "Element"))}
        allowed = {"allow_origins": [host.url], "allow_errors": ["CORS", "Failed to load resource"]}
        reader = open_page(notes.url + "empty.html", ready=False, **allowed)
        hold_python_back(reader)
        reader.goto(notes.url + "notes.html")
        holder = reader.locator("covey-view") if sends_cors else reader.frame_locator("iframe")
        expect(holder.locator("[data-view=scatter]")).to_contain_text("(53)")
        expect(reader.locator("iframe")).to_have_count(int(not sends_cors))


@pytest.mark.parametrize(("padding", "travels"), [(0, True), (40_000, False)])
def test_pictures_travel_if_they_fit_and_are_missed_aloud_if_not(page, padding, travels):
    picture = (ROOT / "site/public/icon.svg").read_text("utf-8")
    picture += f"<!--{np.random.default_rng(0).bytes(padding).hex()}-->"
    files = [("birds.csv", "text/csv", BIRDS), ("wren.svg", "image/svg+xml", picture)]
    page.set_input_files(
        "input[name=table]", [{"name": n, "mimeType": t, "buffer": c.encode()} for n, t, c in files]
    )
    expect(page.locator("[data-view=dendrogram] image[href]")).to_have_count(1)
    wait_for_state(page)
    dialog = open_dialog(page)
    expect(dialog.locator("[data-view=dendrogram]")).to_contain_text("wren")
    expect(dialog.locator("[data-view=dendrogram] image[href]")).to_have_count(int(travels))
    expect(dialog.get_by_text("The pictures do not fit")).to_have_count(int(not travels))


def test_the_published_address_outlives_a_tick(page):
    upload(page, "birds.csv", BIRDS)
    dialog = open_dialog(page)
    dialog.get_by_label("enter its address").fill("example.org/covey")
    before = offered(dialog, "Link")
    dialog.get_by_label("Include the rows’ names").uncheck()
    expect(dialog.get_by_label("Link", exact=True)).not_to_have_value(before)
    assert offered(dialog, "Link").startswith("https://example.org/covey/index.html#")
    dialog.get_by_label("enter its address").fill("")


def test_a_table_too_large_for_a_link_is_published_as_a_project(page, tmp_path):
    rows = np.random.default_rng(0).normal(size=(900, 5)) + 4 * (np.arange(900) % 4 == 0)[:, None]
    upload(page, "large.csv", as_csv(list("abcde"), rows.tolist()))
    sizes = listed_sizes(page)
    dialog = open_dialog(page)
    expect(dialog).to_contain_text("too large to travel in a link")
    expect(dialog.get_by_label("Link", exact=True)).to_have_count(0)
    with page.expect_download() as saved:
        dialog.get_by_role("button", name="Download the project").click()
    (tmp_path / "large.covey").write_bytes(Path(saved.value.path()).read_bytes())
    with Host(tmp_path, headers={"Access-Control-Allow-Origin": "*"}) as host:
        page.watch.origins.add(host.origin)
        dialog.get_by_label("The project’s address").fill(host.url + "large.covey")
        dialog.get_by_role("button", name="Make the link").click()
        for size in sizes:
            expect(dialog.locator("[data-view=scatter]")).to_contain_text(f"({size})")
    assert fields_of(offered(dialog, "Link"))["data"] == host.url + "large.covey"
