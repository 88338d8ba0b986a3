"""Has a release write the projects that every later one must open: `python -m saved.write_projects`.

Run it from tests/, once for each new format. It never replaces the examples of an earlier one.
"""

import io
import json
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import covey
from saved.generated import csv_of

ALGORITHMS = ["auto", "kmeans", "tree", "density", "mixture", "graph", "medoids"]
KINDS = ["amounts", "mixed", "words", "dummies", "counts", "species", "survey", "ratings", "wide_series"]
KINDS += ["long_panel", "places", "untidy"]
KMEANS, TREE = {"algorithm": "kmeans", "k": 3}, {"algorithm": "tree", "k": 3}
EDITS = [
    {"kind": "set", "row": 2, "column": 1, "text": "7.5"},
    {"kind": "rename", "column": 2, "name": "width"},
    {"kind": "leave_out", "row": 4, "out": True},
    {"kind": "add_row"},
    *(
        {"kind": "set", "row": 48, "column": c, "text": text}
        for c, text in enumerate(["new", "5", "0", "0", "9"])
    ),
]
CASES = {
    **{f"blobs {algorithm}": {"algorithm": algorithm} for algorithm in ALGORITHMS},
    **{f"{kind} auto": {"algorithm": "auto"} for kind in [*KINDS, "square", "pair_list"]},
    **{f"{kind} kmeans": KMEANS | {"k": 2} for kind in KINDS},
    "blobs peaks": {"algorithm": "density", "density": "peaks"},
    "blobs ranks": KMEANS | {"scale": "rank"},
    "blobs weights": KMEANS | {"weights": {"v1": 3, "v2": 0.5}, "scale": "robust", "truth": "site"},
    "blobs merged": KMEANS | {"k": 5, "merge": "1+4,2+5", "scale": "range"},
    "blobs merged tree": TREE | {"k": 5, "merge": "2+3", "linkage": "complete", "metric": "manhattan"},
    "blobs height": {"algorithm": "tree", "height": 4.0, "blanks": "drop"},
    "blobs pairwise": TREE | {"blanks": "pairwise", "linkage": "average", "metric": "pearson"},
    "blobs left out": KMEANS | {"leave_out": "3,7-9", "only": "1-40"},
    "blobs edited": KMEANS,
    "blobs annotated": TREE,
    "blobs transposed": TREE | {"k": 2, "transpose": True},
    "blobs categories": KMEANS | {"columns": ["v1", "v2", "site", "code"], "categories": ["code"]},
    "amounts plain": KMEANS | {"kind": "plain"},
    "amounts plain logs": KMEANS | {"kind": "plain", "log": ["spend 1", "spend 2"]},
    "mixed gower": {"algorithm": "medoids", "k": 3, "metric": "gower", "columns": ["v1", "plan", "region"]},
    "counts samples": TREE | {"k": 2, "transpose": True},
    "counts top": KMEANS | {"k": 2, "top": 40, "row_z": True},
    "counts top samples": KMEANS | {"k": 2, "transpose": True, "top": 40, "row_z": True, "leave_out": "2"},
    "species depth": TREE | {"kind": "counts", "depth": "rows", "blanks": "zero", "metric": "cosine"},
    "survey questions": TREE | {"transpose": True},
    "wide_series shapes": TREE | {"row_z": True},
    "long_panel weights": TREE
    | {"weights": {"rate": 2}, "log": ["output"], "leave_out": "2", "truth": "bloc"},
    "square medoids": {"algorithm": "medoids", "k": 3, "leave_out": "4"},
}


def table_of(case):
    name = case.split()[0]
    table = covey.read_table(csv_of(name))
    if case.endswith("annotated"):
        owners = {"name": [f"r{i}" for i in range(40)], "owner": ["Ash", "Elm"] * 20}
        return covey.annotated(table, covey.read_table(owners))
    return covey.edited(table, EDITS) if case.endswith("edited") else table


def as_npy(matrix):
    np.save(content := io.BytesIO(), matrix.astype(np.float32))
    return content.getvalue()


def members(case, folder):
    """The project, a file of new rows, the clustered matrix, and what the project gave once opened."""
    result = covey.analyse(table_of(case), covey.Recipe.from_values(CASES[case]))
    covey.save(
        result, folder / "p.covey", [f"Group {letter}" for letter in "ABCDEFGHIJKL"[: len(result.sizes)]]
    )
    (folder / "new.csv").write_bytes(csv_of(case.split()[0], seed=1))
    project = covey.open_project(folder / "p.covey")
    opened = project.result
    found = {"rows": opened.names, "clusters": opened.clusters, "names": project.names, "sizes": opened.sizes}
    found["cells"] = {column.name: column.texts() for column in project.table.columns}
    found["features"] = [line.name for line in opened.prepared.receipt.features]
    if not opened.recipe.distance.precomputed:
        found["assigned"] = covey.assign(opened, folder / "new.csv").clusters
        yield "new.csv", (folder / "new.csv").read_bytes()
    yield "project.covey", (folder / "p.covey").read_bytes()
    yield "matrix.npy", as_npy(opened.prepared.matrix)
    yield "found.json", json.dumps(found)


def main():
    with TemporaryDirectory() as folder:
        written = {
            f"{case}/{name}": content for case in CASES for name, content in members(case, Path(folder))
        }
    project = zipfile.ZipFile(io.BytesIO(written["blobs auto/project.covey"]))
    path = Path(__file__).with_name("examples") / "projects-{version}.zip".format(
        **json.loads(project.read("covey.json"))
    )
    with zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED) as archive:
        for name, content in written.items():
            archive.writestr(name, content)


if __name__ == "__main__":
    main()
