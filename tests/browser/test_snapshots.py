"""Each figure of one small table, against the drawing in snapshots/; and the controls that shape them.

Text is measured as if every letter were 6 pixels wide, so that the machine's fonts move nothing.
"""

import os
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

import covey
from browser.helpers import axe_violations
from browser.workbench import (
    as_csv,
    choose,
    download,
    enter,
    fragment,
    go,
    press,
    records,
    tick,
    upload,
    wait_for_verdict,
)

FOLDER = Path(__file__).with_name("snapshots")
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
FIXED_LETTERS = "CanvasRenderingContext2D.prototype.measureText = (text) => ({ width: 6 * text.length });"
DENSITY = "algorithm=density&min_cluster_size=5"
CASES = {
    "dendrogram": "algorithm=tree&k=3&figure=dendrogram&strips=site",
    "scatter": "algorithm=kmeans&k=3&figure=scatter&components=1,3&loadings=true&cells=true",
    "scatter-log": "algorithm=kmeans&k=3&figure=scatter&log=mass&axes=wing,mass&colour=site",
    "map": f"{DENSITY}&figure=map",
    "lines": f"{DENSITY}&figure=lines",
    "describe": "algorithm=kmeans&k=3&figure=describe",
    "heatmap": "algorithm=tree&k=3&figure=heatmap&column_k=2&palette=purple-orange&limits=-1,2"
    "&columns=wing,tail,bill,mass,site",
}


def birds():
    """Three groups of eleven, and a stray."""
    spread = np.random.Generator(np.random.PCG64(0)).random((33, 4))
    centres = np.array([[60, 40, 9, 12], [110, 45, 20, 70], [130, 95, 14, 400]])
    sizes = [*(centres[np.arange(33) % 3] * (1 + 0.2 * spread)).round(1).tolist(), [230, 10, 45, 150]]
    rows = [[f"b{row}", *size, "wood" if row % 3 else "marsh"] for row, size in enumerate(sizes)]
    return as_csv(["bird", "wing", "tail", "bill", "mass", "site"], rows)


@pytest.fixture(scope="module")
def page(open_shared_page):
    page = open_shared_page(script=FIXED_LETTERS, has_touch=True)
    upload(page, "birds.csv", birds())
    return page


def show(page, choices):
    go(page, f"{fragment(page).split('&')[0]}&kind=plain&label=bird&{choices}")


def figure(page, selector):
    return page.locator(f".stage [data-view] {selector}")


def normalised(drawing):
    """One element a line, in tenths of a pixel, without the support that the verdict writes on branches."""
    ElementTree.register_namespace("", "http://www.w3.org/2000/svg")
    root = ElementTree.fromstring(re.sub(rb"covey-clip-\d+", b"clip", drawing))
    for group in root.findall(".//*[@class='support']"):
        group.clear()
    for element in root.iter():
        for name in {"d", "x", "y", "cx", "cy", "x2", "y2", "width", "height", "transform"} & {
            *element.attrib
        }:
            element.set(
                name, NUMBER.sub(lambda found: f"{round(float(found[0]), 1) + 0:g}", element.get(name))
            )
    return ElementTree.tostring(root, "unicode").replace("><", ">\n<").replace(">\n<tspan", "><tspan") + "\n"


@pytest.mark.parametrize("name", CASES)
def test_a_figure_is_drawn_as_it_was(page, name):
    show(page, CASES[name])
    wait_for_verdict(page)
    drawn, path = normalised(download(page, "Drawing")), FOLDER / f"{name}.svg"
    if os.environ.get("COVEY_SNAPSHOTS") == "write":
        path.write_text(drawn, "utf-8")
    kept = path.read_text("utf-8")
    assert NUMBER.sub("0", drawn) == NUMBER.sub("0", kept)
    # A number on the edge between two roundings may fall either way.
    numbers = (np.array(NUMBER.findall(text), float) for text in (drawn, kept))
    np.testing.assert_allclose(*numbers, rtol=0, atol=0.11)


def test_the_scatters_controls_choose_components_and_turn_parts_off(page):
    show(page, "algorithm=kmeans&k=3")
    press(page, "Axes and colour")
    page.get_by_role("combobox", name="Up", exact=True).select_option(label="PC 3")
    expect(figure(page, ".axis-left .title")).to_contain_text("Principal component 3")
    tick(page, "Columns as arrows (loadings)")
    expect(figure(page, ".arrows path")).to_have_count(4)
    tick(page, "Voronoi cells", False)
    tick(page, "Centroids and marks", False)
    expect(figure(page, ":is(.cells path, .centroid, .misplaced circle)")).to_have_count(0)
    assert {"components=1,3", "loadings=true", "cells=false", "marks=false"} < set(fragment(page).split("&"))
    page.keyboard.press("Escape")


def test_each_point_lies_in_its_own_cell_where_the_axes_are_fitted_apart(page):
    show(page, "algorithm=kmeans&k=5&scale=none&axes=bill,mass")
    inside = figure(page, ".marks").evaluate(
        """(marks) => [...marks.querySelectorAll(".points path")].map((point) => {
            const { e: x, f: y } = point.transform.baseVal[0].matrix;
            const cells = [...marks.querySelectorAll(".cells path")];
            const colour = cells.find((cell) => cell.isPointInFill({ x, y })).getAttribute("fill");
            return [point.getAttribute("fill"), point.getAttribute("stroke")].includes(colour);
        })"""
    )
    assert inside.count(False) == figure(page, ".misplaced circle").count() < len(inside) / 5


def test_the_columns_clusters_are_cut_and_saved_from_the_heatmap(page):
    show(page, "algorithm=kmeans&k=3&figure=heatmap")
    press(page, "Options")
    enter(page, "Clusters of columns", 2)
    enter(page, "Highest colour at", 1)
    expect(figure(page, ".figure-legend")).to_contain_text("≥ 1")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save the columns’ clusters").click()
    letters = {row["column"]: row["cluster"] for row in records(Path(saved.value.path()).read_bytes())}
    drawn = [letters[name] for name in figure(page, ".column-margin .labels text").all_text_contents()]
    assert list(dict.fromkeys(drawn)) == figure(page, ".column-margin .band text").all_text_contents()
    press(page, "Options")
    choose(page, "Columns", "file")
    expect(figure(page, ".column-margin .labels text")).to_have_text(["wing", "tail", "bill", "mass"])
    page.keyboard.press("Escape")


def test_the_lines_are_read_by_keyboard_and_by_touch(page):
    show(page, f"{DENSITY}&figure=lines&scale=none")
    region = page.get_by_role("application", name="Lines.")
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight"):
        region.press(key)
    expect(figure(page, ".figure-tip")).to_contain_text(re.compile("Unusual.*tail: 10"))
    region.press("Enter")
    expect(page.locator("#rows-title")).to_have_text("1 row selected")
    wait_for_verdict(page)
    figure(page, ".charts .band").first.tap(force=True)
    expect(page.locator("#rows-title")).to_have_text("11 rows selected")
    assert axe_violations(page) == []


@pytest.mark.parametrize(("name", "marks"), [("map", ".points path"), ("lines", ".charts .mean")])
def test_the_report_opens_with_the_figure_and_its_noise_in_grey(page, open_page, tmp_path, name, marks):
    show(page, CASES[name])
    (tmp_path / "report.html").write_bytes(download(page, "Report"))
    report = open_page((tmp_path / "report.html").as_uri(), ready=False)
    expect(report.locator("[data-view]").first).to_have_attribute("data-view", name)
    grey = report.locator(f"[data-view={name}] {marks}:is([fill='#9a9a9a'], [stroke='#9a9a9a'])")
    expect(grey).to_have_count(1)


def test_an_embed_shows_the_map_and_the_pages_engine_gives_the_librarys(page):
    page.evaluate(
        """async (table) => {
            window.covey = await import(new URL("covey.js", location));
            const embed = `<covey-view k="3" figure="map">${table}</covey-view>`;
            document.body.insertAdjacentHTML("afterbegin", embed);
            scrollTo(0, 0);
        }""",
        birds(),
    )
    embed = page.locator("covey-view[data-state=ready]")
    expect(embed.locator(".caption")).to_contain_text("not to scale")
    expect(embed.locator(".points path")).to_have_count(34)
    X = np.random.default_rng(0).integers(0, 100, (60, 5))
    ask = "async (data) => [...await (await covey.start()).umap({ data, columns: 5, seed: 3 })]"
    assert page.evaluate(ask, X.ravel().tolist()) == covey.umap(X, seed=3).ravel().tolist()
