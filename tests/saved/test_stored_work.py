"""Packed links of earlier releases, and stored work for which no project was kept, as with a large file.

tests/browser/test_saved_work.py opens the stored work in the page.
"""

import base64
import copy
import json
from pathlib import Path
from urllib.parse import parse_qs

import numpy as np
import pytest

import covey
from covey.engine.operations import exports, stored
from covey.engine.stages import project_for
from covey.work import finish
from export.helpers import csv_rows, data

FIRST, SECOND = (
    json.loads(Path(__file__).with_name("examples").joinpath(f"stored-{n}.json").read_bytes()) for n in (1, 2)
)
CASES = FIRST["cases"] | SECOND["cases"]


def rows(given, recipe, names):
    header, *lines = csv_rows(finish(exports.file(given, recipe, "csv", names)).content)
    cluster, name = header.index("cluster"), header.index("cluster_name")
    return [f"{line[0]}|{line[cluster]}|{line[name]}" for line in lines]


@pytest.mark.parametrize("case", [name for name in CASES if "packed" in name])
def test_a_packed_link_opens_as_it_was(case):
    packed = parse_qs(CASES[case]["fragment"])["table"][0]
    given = data(base64.urlsafe_b64decode(packed + "=="), "linked.covey")
    project = finish(exports.open_project(given["file"]))
    assert rows(given, project.recipe, project.names) == CASES[case]["rows"]


@pytest.mark.parametrize("case", [n for n in SECOND["cases"] if "packed" not in n])
def test_stored_work_opens_as_it_was_by_its_settled_choices_alone(case):
    record = copy.deepcopy(SECOND["store"][f"work:{parse_qs(CASES[case]['fragment'])['work'][0]}"])
    given = data(base64.b64decode(SECOND["store"][record["file"]]["base64"]), record["title"])
    record = finish(stored.migrate(record, given["file"])).record
    given["edits"] = record["edits"]
    recipe = finish(stored.reproduce(given, record["recipe"], record["settled"]["recipe"]))
    assert rows(given, recipe, record["names"]) == CASES[case]["rows"]


def test_with_no_kept_project_the_random_starts_are_drawn_as_they_were():
    values = np.random.default_rng(0).normal(size=(400, 6)).round(3)
    given = data("\n".join(["a,b,c,d,e,f", *(",".join(map(str, row)) for row in values)]).encode(), "t.csv")
    settled = {"algorithm": "kmeans", "k": 12, "kind": "measurements", "scale": "none", "blanks": "fill"}
    record = {"version": 2, "recipe": {"k": 12}, "settled": {"recipe": settled}, "edits": []}
    project = finish(stored.migrate(record, given["file"])).project
    opened = finish(project_for(data(project.content, "t.covey")["file"]))
    # The array function takes its rows in the order given, as every method once did.
    then = covey.kmeans(values, 12).labels
    assert np.array_equal(opened.result.labels, then)
    assert not np.array_equal(covey.cluster(values, **settled).labels, then)
