"""Small files, and short ways to read them."""

import numpy as np

from covey.tables.read import read_bytes
from covey.tables.table import Reading
from covey.work import finish

NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine", "Rowan", "Yew"]
A = [3.5, 10.25, 6.5, 2.75, 9.5, 5.5, 1.25, 8.5, 4.5, 0.5, 7.75, 3.25]
B = [6, 9, 1, 4, 7, 10, 2, 5, 8, 0, 3, 12]


def read(content, **reading):
    content = content.encode() if isinstance(content, str) else content
    return finish(read_bytes(content, "file", Reading(**reading)))


def lines(pattern, mark="."):
    """The twelve rows, each written by a pattern with {n}, {a}, {b} and the row's index {i}."""
    rows = enumerate(zip(NAMES, A, B, strict=True))
    return "".join(pattern.format(i=i, n=n, a=str(a).replace(".", mark), b=b) + "\n" for i, (n, a, b) in rows)


def column_of(*cells, name="v", **reading):
    """A column beside row names and another column of numbers."""
    rows = (f"r{row}\t{cell}\t{row * 7 % 5}\n" for row, cell in enumerate(cells))
    return read(f"name\t{name}\tother\n" + "".join(rows), **reading).columns[1]


def features(table):
    """The features' numbers by name, with None for a blank. Refuses as clustering would."""
    found = [column for column in table.columns if column.role == "feature"]
    for column in found:
        column.check()
    return {c.name: np.where(c.blank, None, c.numbers).tolist() for c in found}


def said(table):
    return " ".join(table.notes)
