"""What the scatter, the dendrogram and the heatmap draw, measured in the page."""

import base64
import io
import json
import re
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.helpers import ROOT, wait_for_state
from browser.workbench import (
    as_csv,
    choose,
    colour_by,
    download,
    drag_cut,
    enter,
    figure_description,
    fragment,
    go,
    listed_sizes,
    open_from_menu,
    press,
    upload,
    use_kmeans,
    wait_for_verdict,
)

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def page(open_shared_page):
    return open_shared_page()


def show(page, rows, choices):
    """Clusters these rows, named r0, r1 and so on, unscaled."""
    rows = np.reshape(rows, (len(rows), -1)).tolist()
    header = ["name", *"xyzw"[: len(rows[0])]]
    content = as_csv(header, [[f"r{index}", *row] for index, row in enumerate(rows)])
    page.set_input_files("input[name=table]", {"name": "t.csv", "mimeType": "", "buffer": content.encode()})
    page.wait_for_selector("html:is([data-state=ready], [data-state=error])", state="attached")
    go(page, f"{fragment(page)}&scale=none&columns={','.join(header[1:])}&{choices}")


def figure(page, selector):
    return page.locator(f".stage [data-view] {selector}")


def attributes(page, selector, name):
    return figure(page, selector).evaluate_all("(all, name) => all.map((e) => e.getAttribute(name))", name)


def points_of(path):
    return np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", path), float)


def area(outline):
    x, y = np.transpose(outline)
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def lines_by_the_axis(page):
    """Each line of a tree that lies on its side, as the heights at its two ends, read off its own axis."""
    values = [float(text) for text in figure(page, ".axis-bottom .tick").all_text_contents()]
    pixels = [points_of(place)[0, 0] for place in attributes(page, ".axis-bottom .tick", "transform")]
    # D3 moves its ticks half a pixel, to keep them crisp.
    height = np.poly1d(np.polyfit(np.subtract(pixels, 0.5), values, 1))
    lines = "".join(attributes(page, ".branches .lines path", "d")).split("M")[1:]
    return {tuple(abs(round(end, 1)) for end in height(points_of(line)[[0, -1], 0])) for line in lines}


def leaf_order(page, labels=".labels"):
    return figure(page, f"{labels} text").all_text_contents()


def test_joins_are_drawn_at_their_heights_on_a_linear_axis(page):
    show(page, [0, 1, 100], "algorithm=tree&linkage=single&k=1")
    assert {(99, 0), (99, 1), (1, 0)} < lines_by_the_axis(page)


def test_an_inversion_is_drawn_lower_than_the_join_inside_it(page):
    show(page, [(0, 0), (10, 0), (5, 9)], "algorithm=tree&linkage=centroid&k=1")
    assert {(9, 10), (9, 0), (10, 0)} < lines_by_the_axis(page)


def test_a_chain_of_thousands_draws_saves_and_exports(page):
    show(page, np.arange(3000) ** 2, "algorithm=tree&linkage=single")
    assert "Dendrogram of 3,000 rows" in figure_description(page)
    assert "".join(attributes(page, ".branches .lines path", "d")).count("M") > 1000
    assert ElementTree.fromstring(download(page, "Drawing")).tag == f"{SVG}svg"
    assert download(page, "Tree Newick").count(b",") == 2999
    press(page, "Heatmap")
    cells = ElementTree.fromstring(download(page, "Drawing")).find(f".//{SVG}image")
    assert cells.get("{http://www.w3.org/1999/xlink}href").startswith("data:image/png")


def test_a_cluster_has_one_colour_in_every_figure(page):
    show(page, [0, 0, 9, 9, 20], "algorithm=tree&height=5")
    assert listed_sizes(page) == [2, 2, 1]
    colours = page.locator(".clusters .swatch path").evaluate_all(
        "all => all.map(e => e.getAttribute('fill'))"
    )
    of_row = dict(zip(["r0", "r1", "r2", "r3", "r4"], np.take(colours, [0, 0, 1, 1, 2]), strict=True))
    for name, labels in [("Dendrogram", ".labels"), ("Heatmap", ".row-margin .labels")]:
        press(page, name)
        from_the_top = list(dict.fromkeys(of_row[row] for row in leaf_order(page, labels)))
        assert attributes(page, ".band .colours path", "fill") == from_the_top
    press(page, "Scatter")
    wait_for_verdict(page)
    marks = zip(*(attributes(page, ".points path", name) for name in ("fill", "stroke")), strict=True)
    assert [stroke or fill for fill, stroke in marks] == list(of_row.values())


@pytest.mark.parametrize(
    ("sites", "areas"),
    [
        ([(3, 3)], [100]),
        ([(2, 5), (8, 5)], [50, 50]),
        ([(1, 1), (5, 5), (9, 9)], [18, 64, 18]),
        ([(2, 5), (2, 5), (8, 5)], [50, None, 50]),
    ],
)
def test_voronoi_cells_have_the_right_areas_and_leave_their_sites_alone(page, sites, areas):
    bundler = [ROOT / "site/node_modules/rolldown/bin/cli.mjs", "src/views/voronoi.ts"]
    code = subprocess.check_output(["node", *bundler, "-f", "iife", "-n", "made", "-m"], cwd=ROOT / "site")
    cells, after = page.evaluate(
        f"""() => {{
            {code.decode()};
            const sites = {json.dumps(sites)};
            return [made.voronoiCells(sites, {{ x: 0, y: 0, width: 10, height: 10 }}), sites];
        }}"""
    )
    assert [cell and round(area(cell), 3) for cell in cells] == areas
    assert after == [list(site) for site in sites]


@pytest.mark.parametrize("size", [1, 1e-6])
def test_cells_fill_the_plot_at_equal_scales_whatever_the_units(page, size):
    show(page, size * np.array([(1, 1), (9, 2), (5, 9)]), "k=3")
    width, height = (float(attributes(page, ".border", side)[0]) for side in ("width", "height"))
    cells = [area(points_of(path)) for path in attributes(page, ".cells path", "d")]
    assert len(cells) == 3
    assert sum(cells) == pytest.approx(width * height, rel=1e-3)
    first, second, _ = (points_of(place)[0] for place in attributes(page, ".points path", "transform"))
    across, up = abs(second - first)
    assert across / up == pytest.approx(8, rel=1e-2)


def test_points_in_another_clusters_cell_are_counted_and_ringed(page):
    go(page, "sample=wine&k=5")
    wait_for_verdict(page)
    places = np.array([points_of(place)[0] for place in attributes(page, ".points path", "transform")])
    centres = np.array([points_of(place)[0] for place in attributes(page, ".centroid", "transform")])
    nearest = np.linalg.norm(places[:, None] - centres, axis=2).argmin(axis=1)
    marks = zip(*(attributes(page, ".points path", name) for name in ("fill", "stroke")), strict=True)
    colours = attributes(page, ".centroid .disc", "fill")
    misplaced = sum(
        colours[cell] != (stroke or fill) for cell, (fill, stroke) in zip(nearest, marks, strict=True)
    )
    assert misplaced > 0
    expect(figure(page, ".misplaced circle")).to_have_count(misplaced)
    expect(figure(page, ".figure-legend")).to_contain_text(f"In another's cell ({misplaced})")


def test_a_click_on_a_point_selects_its_row(page):
    go(page, "sample=countries&algorithm=kmeans")
    wait_for_verdict(page)  # Its legend may move the points.
    point = figure(page, ".points path[data-row='0']")
    point.hover(force=True)
    name = figure(page, ".figure-tip strong").inner_text()
    point.click(force=True)
    expect(page.locator("#rows-title")).to_have_text("1 row selected")
    expect(page.locator(".rows tbody tr")).to_contain_text(name)


def test_dragging_the_cut_down_makes_more_clusters(page):
    go(page, "sample=wine&algorithm=tree&k=3")
    drag_cut(page, 100)
    assert len(listed_sizes(page)) > 3
    press(page, "Undo")
    expect(page.get_by_label("Number of clusters")).to_have_value("3")


def test_a_branch_is_selected_flipped_and_collapsed_by_keyboard(page):
    show(page, [0, 1, 3, 20, 22, 50], "algorithm=tree&k=2")
    before = leaf_order(page)
    walker = page.get_by_role("application", name="Tree.")
    walker.press("Enter")
    expect(page.locator("#rows-title")).to_have_text("6 rows selected")
    press(page, "Flip")
    split = before.index(leaf_order(page)[0])
    assert split > 0
    assert leaf_order(page) == before[split:] + before[:split]
    press(page, "Collapse")
    assert leaf_order(page) == ["6 rows"]
    press(page, "Expand")
    flipped = leaf_order(page)
    press(page, "Heatmap")
    assert leaf_order(page, ".row-margin .labels") == flipped


def test_zoom_and_search_bring_names_into_view(page):
    show(page, np.random.default_rng(0).normal(size=(800, 2)).round(3), "algorithm=tree")
    assert leaf_order(page) == []
    for _ in range(4):
        press(page, "Zoom in")
    expect(figure(page, ".labels text")).to_have_count(50)
    press(page, "Show all")
    page.get_by_label("Find a row").fill("r777")
    expect(figure(page, ".labels text[font-weight]")).to_have_text("r777")
    page.get_by_label("Find a row").fill("")


def test_the_heatmap_shows_a_blank_in_grey_and_says_so_on_hover(page):
    upload(page, "gap.csv", "name,a,b,c\nr0,1,2,3\nr1,2,,9\nr2,7,1,4\nr3,8,3,0\n")
    press(page, "Heatmap")
    wait_for_verdict(page)
    row = figure(page, ".row-margin .labels text").get_by_text("r1").bounding_box()
    column = figure(page, ".column-margin .labels text").get_by_text("b").bounding_box()
    x, y = column["x"], row["y"]
    page.mouse.move(x, y)
    expect(figure(page, ".figure-tip")).to_contain_text("b: blank")
    colour = figure(page, "canvas").evaluate(
        """(canvas, [x, y]) => {
            const { left, top } = canvas.getBoundingClientRect();
            return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
        }""",
        [x, y],
    )
    assert colour[0] == colour[1] == colour[2] < 200


def test_a_click_on_the_heatmaps_tree_flips_the_branch(page):
    show(page, [(0, 1, 9), (1, 0, 7), (9, 9, 0), (8, 9, 2)], "algorithm=tree&k=2&figure=heatmap")
    before = leaf_order(page, ".row-margin .labels")
    wait_for_verdict(page)
    tree = figure(page, ".row-margin .lines").bounding_box()
    page.mouse.click(tree["x"] + 5, tree["y"] + tree["height"] / 2)
    wait_for_state(page)
    assert leaf_order(page, ".row-margin .labels") == before[2:] + before[:2]


def test_dropped_images_hang_at_the_leaves_and_travel_in_the_drawing_and_the_project(page):
    images = {
        name: f'<svg xmlns="http://www.w3.org/2000/svg"><title>{name}</title></svg>'.encode()
        for name in ("Owl", "Wren", "Rook")
    }
    table = b"bird,wing,mass\nOwl,90,400\nWren,15,9\nRook,85,310\n"
    files = [{"name": "birds.csv", "mimeType": "text/csv", "buffer": table}] + [
        {"name": f"{name.lower()}.svg", "mimeType": "image/svg+xml", "buffer": image}
        for name, image in images.items()
    ]
    page.set_input_files("input[name=table]", files)
    expect(figure(page, ".cards image")).to_have_count(3)
    project = download(page, "Project")
    go(page, "sample=iris")
    upload(page, "birds.covey", project)
    wait_for_verdict(page)
    figure(page, ".cards image").first.hover(force=True)
    expect(figure(page, ".figure-tip img")).to_be_visible()
    drawn = {
        "".join(card.itertext()): base64.b64decode(
            card.find(f"{SVG}image").get("{http://www.w3.org/1999/xlink}href").split(",")[1]
        )
        for card in ElementTree.fromstring(download(page, "Drawing")).find(f".//{SVG}g[@class='cards']")
    }
    assert drawn == images


@pytest.mark.parametrize("name", ["Dendrogram", "Heatmap", "Scatter"])
def test_a_saved_figure_stands_alone_with_its_legend(page, name):
    go(page, "sample=penguins&algorithm=tree")
    enter(page, "Name of cluster 1", "Gentoo, mostly")
    press(page, name)
    wait_for_verdict(page)  # It adds the doubtful rows to the legend.
    drawing = download(page, "Drawing")
    assert b"var(--" not in drawing
    assert not re.search(rb'href="(?!data:)', drawing)
    root = ElementTree.parse(io.BytesIO(drawing)).getroot()
    assert f"Gentoo, mostly (n = {listed_sizes(page)[0]})" in root.itertext()
    width, height = np.frombuffer(download(page, "Image")[16:24], ">u4")
    assert width > 3 * int(root.get("width"))
    assert width / height == pytest.approx(int(root.get("width")) / int(root.get("height")), rel=0.01)


def test_colouring_by_a_column_lists_its_levels(page):
    go(page, "sample=penguins")
    colour_by(page, "Species")
    figure(page, ".figure-legend").get_by_role("button", name="Chinstrap").click()
    expect(page.locator("#rows-title")).to_have_text("68 rows selected")


def test_on_a_slide_a_heatmaps_legend_is_shorter_than_its_cells(page):
    levels = np.random.default_rng(0).integers(5, size=(60, 6))
    rows = [[f"A rather long answer {column}{level}" for column, level in enumerate(row)] for row in levels]
    upload(page, "answers.csv", as_csv(list("abcdef"), rows))
    use_kmeans(page)
    press(page, "Heatmap")
    open_from_menu(page, "Size and title…")
    choose(page, "Size", "A slide, 16:9")
    with page.expect_download() as saved:
        press(page, "Save as SVG")
    press(page, "Close")
    slide = page.context.new_page()
    slide.set_content(saved.value.path().read_text("utf-8"))
    expect(slide.locator(".legend")).to_contain_text("more")
    legend, cells = (slide.locator(part).first.bounding_box()["height"] for part in (".legend", ".cells"))
    slide.close()
    assert legend < cells
