"""The analyst's job and the biologist's, from a dropped file to the downloads."""

import io
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from Bio import Phylo
from click.testing import CliRunner
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook
from scipy.cluster.hierarchy import fcluster
from sklearn.metrics import adjusted_rand_score

from browser.job_tables import customers, expression
from browser.workbench import (
    as_csv,
    download,
    enter,
    figure_description,
    go,
    listed_sizes,
    press,
    records,
    select_cluster,
    tick,
    unfold,
    upload,
    use_kmeans,
)
from covey.cli.main import main

QUICK_START = "index.html#sample=iris"
CLIPBOARD = ["clipboard-read", "clipboard-write"]

# The scroller is made tall and the table is not laid out, so that a few quick screens hold every row.
SCROLL_THROUGH = """async (count) => {
    const style = new CSSStyleSheet();
    style.replaceSync(`.rows-scroller { max-height: 45000px } .rows table { display: none }
        .rows-scroller::after { content: ""; display: block; height: ${30 * count}px }`);
    document.adoptedStyleSheets = [style];
    const scroller = document.querySelector(".rows-scroller");
    const clusters = [];
    while (clusters.length < count) {
        scroller.scrollTop = 30 * clusters.length;
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        for (const { cells } of scroller.querySelectorAll("tbody tr")) {
            if (+cells[0].textContent === clusters.length + 1) clusters.push(cells[1].textContent.trim());
        }
    }
    document.adoptedStyleSheets = [];
    return clusters;
}"""


def clusters_in_figure(page, cluster_names):
    """Each row's name with its cluster's number, by selecting each cluster."""
    found = {}
    for number in range(1, len(cluster_names) + 1):
        select_cluster(page, number)
        press(page, "Copy names")
        expect(page.locator(".activity")).to_contain_text(f"Copied {listed_sizes(page)[number - 1]:,} names")
        found |= dict.fromkeys(page.evaluate("navigator.clipboard.readText()").splitlines(), number)
        # The message would cover the next cluster until it goes by itself.
        page.locator(".toast:not(.running) button").evaluate_all(
            "(all) => all.forEach((each) => each.click())"
        )
    press(page, "Clear selection")
    return found


def workbook_column(content, name):
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    header, *rows = workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()
    return [row[header.index(name)] or None for row in rows]


def run_command(*arguments):
    run = CliRunner().invoke(main, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert run.exit_code == 0, run.output
    return json.loads(run.stdout)


@pytest.mark.parametrize("count", [1_000, pytest.param(30_000, marks=pytest.mark.slow)])
def test_the_analyst_gets_every_customer_back_with_a_named_segment(open_page, tmp_path, count):
    workbook, ids, segments = customers(count)
    page = open_page(QUICK_START, worker=True, permissions=CLIPBOARD)
    upload(page, "customers.xlsx", workbook)
    unfold(page, "Columns")
    expect(page.locator(".columns .check :checked")).to_have_count(10)
    use_kmeans(page, 4)
    tick(page, "Lucky number", False)
    tick(page, "Plan")
    enter(page, "Weight of Annual spend", 1.5)
    names = ["Students", "Big baskets", "Seniors", "Families"]
    for number, name in enumerate(names, 1):
        enter(page, f"Name of cluster {number}", name)

    rows = records(download(page, "Table CSV"))
    clusters = [int(row["cluster"]) for row in rows]
    assert [row["Customer ID"] for row in rows] == ids
    assert {row["Region"] for row in rows} == {"EU", "NA", "APAC", "LATAM", ""}
    assert adjusted_rand_score(segments, clusters) > 0.99
    named = [names[cluster - 1] for cluster in clusters]
    assert [row["cluster_name"] for row in rows] == named
    assert page.evaluate(SCROLL_THROUGH, len(ids)) == named
    assert clusters_in_figure(page, names) == dict(zip(ids, clusters, strict=True))
    assert workbook_column(download(page, "Workbook"), "cluster") == clusters

    project = tmp_path / "segments.covey"
    project.write_bytes(download(page, "Project"))
    assert run_command("kmeans", project)["clusters"] == clusters
    before = figure_description(page)
    go(page, "sample=iris")
    upload(page, project.name, project.read_bytes())
    assert figure_description(page) == before

    next_month, _, new_segments = customers(count // 3, seed=1)
    with page.expect_download() as assigned:
        upload(page, "next month.xlsx", next_month, picker="new-rows")
    new_names = workbook_column(Path(assigned.value.path()).read_bytes(), "cluster_name")
    assert np.mean(np.take(names, new_segments) == new_names) > 0.99


@pytest.mark.parametrize("planted", [200, pytest.param(2_000, marks=pytest.mark.slow)])
def test_the_biologist_leaves_with_gene_lists_and_a_figure(open_page, planted):
    counts, modules, tissues = expression(10 * planted, planted)
    page = open_page(QUICK_START, worker=True, permissions=CLIPBOARD)
    upload(page, "counts.tsv", counts)
    unfold(page, "Prepare")
    assert "compared by pattern, not level" in page.locator(".read-as").inner_text()
    enter(page, "Most variable rows to keep", planted)
    press(page, "Tree")
    enter(page, "Number of clusters", 4)
    samples = [[f"S{sample:02}", ["liver", "lung", "skin"][tissue]] for sample, tissue in enumerate(tissues)]
    upload(page, "samples.csv", as_csv(["sample", "tissue"], samples), picker="annotations")
    press(page, "Heatmap")

    rows = records(download(page, "Table CSV"))
    genes = {row["gene"]: int(row["cluster"]) for row in rows if row["cluster"]}
    assert [bool(row["cluster"]) for row in rows] == (modules >= 0).tolist()
    assert adjusted_rand_score(modules[modules >= 0], list(genes.values())) == 1
    shown = page.evaluate(SCROLL_THROUGH, len(rows))
    assert [text.split(":")[0] for text in shown] == [
        f"Cluster {row['cluster']}" if row["cluster"] else "Left out" for row in rows
    ]
    assert clusters_in_figure(page, [f"Cluster {number}" for number in range(1, 5)]) == genes
    in_workbook = workbook_column(download(page, "Workbook"), "cluster")
    assert in_workbook == [genes.get(row["gene"]) for row in rows]

    linkage = np.loadtxt(io.BytesIO(download(page, "Linkage matrix")), delimiter=",", skiprows=1)
    assert adjusted_rand_score(fcluster(linkage, 4, "maxclust"), list(genes.values())) == 1
    tree = Phylo.read(io.StringIO(download(page, "Tree Newick").decode()), "newick")
    clades = [{leaf.name for leaf in clade.get_terminals()} for clade in tree.get_nonterminals("level")[:15]]
    for number in range(1, 5):
        assert {gene for gene, cluster in genes.items() if cluster == number} in clades
    words = set(ElementTree.fromstring(download(page, "Drawing")).itertext())
    assert {"liver", "lung", "skin", "S00", "S47"} <= words
    assert download(page, "Image").startswith(b"\x89PNG")

    tick(page, "Cluster the columns (transpose)")
    enter(page, "Number of clusters", 3)
    assert adjusted_rand_score(tissues, [row["cluster"] for row in records(download(page, "Table CSV"))]) == 1
