"""Packed links of earlier releases, and stored work for which no project was kept, as with a large file.

tests/browser/test_saved_work.py opens the stored work in the page.
"""

import base64
import copy
import json
from pathlib import Path
from urllib.parse import parse_qs

import pytest

from covey.engine.operations import exports, stored
from covey.work import finish
from export.helpers import csv_rows, data

FIRST, SECOND = (
    json.loads(Path(__file__).with_name("examples").joinpath(f"stored-{n}.json").read_bytes()) for n in (1, 2)
)
CASES = FIRST["cases"] | SECOND["cases"]
# Only its project knows which rows were taken for totals by their numbers alone.
NEEDS_ITS_PROJECT = "totals with no name"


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


@pytest.mark.parametrize("case", [n for n in SECOND["cases"] if "packed" not in n and n != NEEDS_ITS_PROJECT])
def test_stored_work_opens_as_it_was_by_its_settled_choices_alone(case):
    record = copy.deepcopy(SECOND["store"][f"work:{parse_qs(CASES[case]['fragment'])['work'][0]}"])
    given = data(base64.b64decode(SECOND["store"][record["file"]]["base64"]), record["title"])
    record = finish(stored.migrate(record, given["file"])).record
    given["edits"] = record["edits"]
    recipe = finish(stored.reproduce(given, record["recipe"], record["settled"]["recipe"]))
    assert rows(given, recipe, record["names"]) == CASES[case]["rows"]
