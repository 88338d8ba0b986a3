"""Small tables, and the page's way of asking for a file."""

import csv
import io
import uuid

import numpy as np
import openpyxl

from covey.engine.operations import exports
from covey.engine.stages import result_for
from covey.engine.wire import File
from covey.work import finish

HOSTILE = [
    "=1+1",
    "+cmd|' /C calc'!A0",
    "-2+3",
    "@SUM(A1)",
    " =A1",
    "00123",
    "NA",
    "<b>x</b> & y",
    'say "when", twice',
    "two\nlines",
    "a;=1",
    "it's",
    '"""); import os; os._exit(3) #',
    "back\\slash\\",
    "Zoë 東京 🐦",
    "_x0041_",
    "\x1b[31mred\x07",
    "long " * 2000 + "tail",
]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def file(content, name="table.csv"):
    content = as_csv(content) if isinstance(content, list) else content
    return File(name, content.encode() if isinstance(content, str) else content, uuid.uuid4().hex)


def data(content, name="table.csv", **more):
    return {"file": file(content, name), **more}


def download(given, format, recipe=None, **request):
    return finish(exports.file(given, recipe or {}, format, **{"with_confidence": True} | request))


def analysed(given, recipe=None):
    return finish(result_for(given, recipe or {}))


def csv_rows(content, **dialect):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), **dialect))


def first_sheet(content):
    return openpyxl.load_workbook(io.BytesIO(content)).worksheets[0]


def column(rows, name):
    return [row[list(rows[0]).index(name)] for row in rows[1:]]


def shoppers(count=36, seed=0):
    """Three groups, with a category, some blanks and one row that has no values."""
    random = np.random.default_rng(seed)
    rows = [["shopper", "age", "spend", "visits", "plan"]]
    for row in range(count):
        group = row % 3
        centre = np.array([[25, 900, 30], [45, 5000, 12], [65, 1500, 4]][group])
        values = (centre * random.uniform(0.85, 1.15, 3)).round(1).tolist()
        if row % 7 == 2:
            values[row % 3] = ""
        plan = ["free", "gold", "basic"][group if row % 5 else 0]
        rows.append([f"S{row:03}", *([""] * 4 if row == 4 else [*values, plan])])
    return rows


def hostile_table():
    return [
        ["name", "=a", 'b\'"""\\'],
        *([text, row % 3 * 5.5, -row] for row, text in enumerate(HOSTILE)),
    ]


def distances():
    return [
        ["", "a", "b", "c", "d"],
        ["a", 0, 3, 10, 9],
        ["b", 3, 0, 8, 7],
        ["c", 10, 8, 0, 2],
        ["d", 9, 7, 2, 0],
    ]


RECIPES = {
    "defaults": {},
    "auto": {"k": "auto"},
    "weights and a category": {"columns": ["age", "spend", "plan"], "weights": {"age": 2}, "k": 4, "seed": 5},
    "logs, robust": {"log": ["spend"], "scale": "robust", "blanks": "drop"},
    "row z-scores of the top rows": {"log": True, "top": 20, "row_z": True},
    "numbers as codes": {"categories": ["visits"], "columns": ["age", "visits"]},
    "transposed": {"transpose": True, "k": 2, "top": 12},
    "ward at a height": {"algorithm": "tree", "height": 2.5},
    "gower": {"algorithm": "tree", "roles": {"plan": "feature"}},
    "pairwise": {"metric": "manhattan", "blanks": "pairwise", "linkage": "complete", "truth": "plan"},
    "pearson": {"metric": "pearson", "k": 2},
    "centroid": {"linkage": "centroid", "scale": "range", "k": 5},
}
