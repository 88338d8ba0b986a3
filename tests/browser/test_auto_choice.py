"""Auto makes the same choice in Chromium as in CPython."""

import numpy as np
from sklearn.datasets import make_blobs, make_moons

import covey

EMBED = """async (text) => {
    await import("./covey.js");
    const view = document.createElement("covey-view");
    view.textContent = text;
    const shown = new Promise((resolve) => view.addEventListener("covey-result", resolve));
    document.body.replaceChildren(view);
    return (await shown).detail.clusters;
}"""
TABLES = {
    "shapes with ties": make_moons(300, noise=0.07, random_state=0)[0].round(1),
    "wide": make_blobs(120, 50, centers=4, cluster_std=9, random_state=0)[0].round(3),
    "one cloud": np.random.default_rng(0).lognormal(size=(200, 4)).round(3),
}


def test_an_embed_with_no_choices_gives_the_clusters_of_cpython(open_page, tmp_path):
    page, path = open_page("blank.html", ready=False, worker=True), tmp_path / "table.csv"
    for name, X in TABLES.items():
        np.savetxt(path, X, "%g", ",", header=",".join(f"x{j}" for j in range(X.shape[1])), comments="")
        expected = covey.analyse(covey.read_table(path))
        assert expected.auto and page.evaluate(EMBED, path.read_text()) == expected.clusters, name
