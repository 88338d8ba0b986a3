"""The page's files are the command's, and a project opens the same in both."""

import json
import zipfile
from io import BytesIO
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from browser.workbench import (
    ask_for_confidence,
    download,
    downloaded_clusters,
    fragment,
    go,
    records,
    upload,
)
from covey.cli.main import main
from export.helpers import data, file, shoppers
from export.helpers import download as made_in_cpython

EXAMPLES = Path(__file__).parents[1] / "export/examples"


@pytest.fixture(scope="module")
def page(open_shared_page):
    return open_shared_page()


def members(content):
    archive = zipfile.ZipFile(BytesIO(content))
    return {
        name: (json.loads if name.endswith(".json") else bytes)(archive.read(name))
        for name in archive.namelist()
    }


@pytest.mark.parametrize("algorithm", ["kmeans", "tree"])
def test_a_project_from_the_first_release_gives_the_same_files_in_the_page_and_the_command(
    page, algorithm, tmp_path
):
    project = EXAMPLES / f"format-1-{algorithm}.covey"
    items = {"csv": "Table CSV", "xlsx": "Workbook", "covey": "Project", "txt": "Methods paragraph"}
    items |= {"nwk": "Tree Newick", "linkage.csv": "Linkage matrix"} if algorithm == "tree" else {}
    outputs = [f"--output={tmp_path / 'out'}.{suffix}" for suffix in items]
    assert CliRunner().invoke(main, [algorithm, str(project), "--check", *outputs]).exit_code == 0
    upload(page, project.name, project.read_bytes())
    expect(page.get_by_label("Name of cluster 1")).to_have_value("Première")
    expect(page.locator("[data-view=heatmap]")).to_be_visible()
    ask_for_confidence(page)
    for suffix, item in items.items():
        unpacked = members if suffix in ("xlsx", "covey") else bytes
        assert unpacked(download(page, item)) == unpacked((tmp_path / f"out.{suffix}").read_bytes()), item


def test_a_renamed_project_still_opens_whole(page):
    go(page, "sample=iris")
    upload(page, "attachment.zip", (EXAMPLES / "format-1-tree.covey").read_bytes())
    expect(page.get_by_label("Name of cluster 1")).to_have_value("Première")
    expect(page.locator("[data-view=heatmap]")).to_be_visible()


def test_a_samples_script_needs_no_file(page, tmp_path, monkeypatch):
    go(page, "sample=penguins&algorithm=tree&k=4")
    monkeypatch.chdir(tmp_path)
    exec(download(page, "Script"), found := {})
    assert found["result"].clusters == downloaded_clusters(page)


def test_a_strangers_pictures_run_nothing_and_ask_no_host(page, site):
    asked = []
    page.on("request", lambda request: "planted" in request.url and asked.append(request.url))
    picture = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="9"/>
        <script>fetch("{site.url}planted")</script><image href="{site.url}planted.png"/></svg>"""
    pictures = [file(picture, f"S{row:03}.svg") for row in range(12)]
    project = made_in_cpython(data(shoppers(12)), "covey", {"algorithm": "tree"}, pictures=pictures)
    upload(page, project.name, project.content)
    expect(page.locator("[data-view=dendrogram] image").first).to_be_visible()
    assert download(page, "Image").startswith(b"\x89PNG")
    assert asked == []


def test_a_damaged_project_is_refused_and_the_last_result_stays(page):
    go(page, "sample=iris")
    upload(page, "cut.covey", (EXAMPLES / "format-1-tree.covey").read_bytes()[:-99], state="error")
    expect(page.get_by_role("alert")).to_contain_text("cut.covey is damaged")
    assert len(records(download(page, "Table CSV"))) == 150


def test_new_rows_that_are_refused_can_be_read_another_way(page):
    upload(page, "old.csv", "n;a;b\nw;1100;1\nx;9100;8\ny;1200;2\nz;9900;9\n")
    go(page, f"{fragment(page)}&algorithm=kmeans&k=2")
    upload(page, "new.csv", "n;a;b\np;1.150;1\nq;9.500;broken\nr;9.300;9\n", picker="new-rows")
    dialog = page.get_by_role("dialog", name="Assign new.csv")
    expect(dialog.get_by_role("alert")).to_contain_text("Choose the decimal mark")
    dialog.get_by_label("Decimal mark").select_option(label="Comma, 1,5")
    with page.expect_download() as assigned:
        dialog.get_by_role("button", name="Assign", exact=True).click()
    lines = Path(assigned.value.path()).read_text().splitlines()
    assert [line.split(";")[3] for line in lines] == ["cluster", "1", "2", "2"]


def test_pasted_numbers_that_could_be_read_both_ways_follow_the_browsers_locale(page):
    page.evaluate("Object.defineProperty(navigator, 'language', { value: 'de-DE', configurable: true })")
    page.get_by_role("button", name="Samples and more…").click()
    page.get_by_label("Paste cells from a spreadsheet").fill("n\ta\nw\t1.100\nx\t980\ny\t9.200\nz\t9.900\n")
    page.get_by_role("dialog").get_by_role("button", name="Cluster these cells").click()
    expect(page.locator(".workbench")).to_contain_text("its point separates thousands")
    page.evaluate("delete navigator.language")
