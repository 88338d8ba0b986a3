"""Projects that earlier releases wrote open with the same rows, clusters and names, and assign as they did.

The examples are never made again: see write_projects.py.
"""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import covey

EXAMPLES = Path(__file__).with_name("examples")
CASES = [case for number in (2,) for case in zipfile.Path(EXAMPLES / f"projects-{number}.zip").iterdir()]


def check(project, case, folder):
    found, result = json.loads((case / "found.json").read_bytes()), project.result
    assert {column.name: column.texts() for column in project.table.columns} == found["cells"]
    assert (result.names, result.clusters) == (found["rows"], found["clusters"])
    assert (project.names, result.sizes) == (found["names"], found["sizes"])
    matrix = np.load(io.BytesIO((case / "matrix.npy").read_bytes()))
    assert_allclose(result.prepared.matrix, matrix, rtol=1e-5, atol=1e-6)
    if "assigned" in found:
        (folder / "new.csv").write_bytes((case / "new.csv").read_bytes())
        assert covey.assign(result, folder / "new.csv").clusters == found["assigned"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_project_opens_as_it_was_saved_and_again_once_saved_anew(case, tmp_path):
    (tmp_path / "old.covey").write_bytes((case / "project.covey").read_bytes())
    project = covey.open_project(tmp_path / "old.covey")
    check(project, case, tmp_path)
    covey.save(project.result, tmp_path / "anew.covey", project.names)
    check(covey.open_project(tmp_path / "anew.covey"), case, tmp_path)
