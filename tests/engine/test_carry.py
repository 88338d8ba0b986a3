"""What was done by hand is kept while it means something, and is otherwise dropped aloud."""

import random
from dataclasses import dataclass, field, replace

import numpy as np
import pytest

import covey
from covey.engine.operations.recipes import carry
from covey.tables.edits import by_line
from covey.work import finish
from export.helpers import analysed, as_csv, data

SIZES, CORNERS = [14, 11, 8, 5], [(0, 0), (0, 40), (40, 0), (40, 40)]
POINTS = np.repeat(CORNERS, SIZES, axis=0) + np.random.default_rng(0).uniform(0, 2, (sum(SIZES), 2)).round(2)
ROWS = [["name", "x", "y"], *([f"on {line}", *point] for line, point in enumerate(POINTS.tolist(), 2))]
GENES = [["gene", *"ABCDEF"], *([f"g{g}", *(g * s % 7 + s + 0.5 for s in range(6))] for g in range(12))]


@dataclass(frozen=True)
class Page:
    """As the page does it: sets what the user names, and takes over what the engine answers."""

    data: dict
    recipe: dict
    display: dict = field(default_factory=dict)
    earlier: list = field(default_factory=list)
    note: str | None = None

    def change(self, *edits, **choices):
        given = self.data | {"edits": [*self.data.get("edits", []), *edits]} if edits else self.data
        recipe = {name: value for name, value in (self.recipe | choices).items() if value is not None}
        before = {"data": self.data, "recipe": self.recipe}
        answer = finish(carry(given, recipe, self.display, self.earlier, before, list(choices)))
        given = given if answer.edits is None else given | {"edits": answer.edits}
        return Page(given, answer.recipe, answer.display, answer.earlier, answer.note)

    @property
    def result(self):
        return analysed(self.data, self.recipe)

    @property
    def names(self):
        """Of the points that are clustered."""
        prepared = self.result.prepared
        return prepared.table.label.texts(prepared.rows)


def cell(line, column, text):
    return {"kind": "set", "line": line, "column": column, "text": text}


@pytest.mark.parametrize("seed", range(6))
def test_edits_and_rows_left_out_stay_on_their_lines_whatever_is_skipped(seed):
    dice, page = random.Random(seed), Page(data(ROWS), {"k": 2, "label": "name"})
    names, skipped, out = {line: f"on {line}" for line in range(2, len(ROWS) + 1)}, set(), set()
    for step in range(25):
        rows = [line for line in names if line not in skipped]
        line, action = dice.choice(rows[:12] + rows[-2:]), dice.randrange(6)
        if action == 0:
            names[line] = f"edit {step}"
            page = page.change(cell(line, 0, names[line]))
        elif action == 1:
            out.add(line)
            page = page.change(leave_out=",".join(str(rows.index(each) + 1) for each in out))
        elif action == 2:
            line = min(0, *names) - 1
            names[line] = f"added {step}"
            page = page.change(
                {"kind": "add_row"}, cell(line, 0, names[line]), cell(line, 1, "1"), cell(line, 2, "2")
            )
        elif action == 3:
            page = page.change(kind=dice.choice(["plain", "measurements"]))
        else:
            line = dice.randrange(2, 9)
            skipped, out = skipped ^ {line}, out - {line}
            page = page.change(lines=dict.fromkeys(map(str, skipped), "skip") or None)
        assert page.names == [name for line, name in names.items() if line not in skipped | out]


def test_edits_by_row_and_by_line_make_the_same_table(tmp_path):
    (tmp_path / "titled.csv").write_text("A title\n\n" + as_csv(ROWS))
    table = covey.read_table(tmp_path / "titled.csv")
    edits = [
        {"kind": "add_row"},
        *({"kind": "set", "row": row, "column": 0, "text": "new"} for row in (1, 38)),
    ]
    assert [edit.get("line") for edit in by_line(table, edits)] == [None, 5, -1]
    assert (
        covey.edited(table, by_line(table, edits)).columns[0].texts()
        == covey.edited(table, edits).columns[0].texts()
    )


def test_edits_outlive_another_header_but_not_another_separator():
    page = Page(data(ROWS), {"k": 2}).change(cell(5, 0, "mended")).change(header=2)
    assert ("mended" in page.names, page.note) == (True, None)
    page = page.change(separator=";")
    assert (page.data["edits"], page.note) == ([], "That change dropped your edits.")


def test_a_selection_follows_its_lines_and_leads_back_to_the_wider_ones():
    whole = Page(data(ROWS), {"k": 4})
    page = whole.change(only="1-25").change(k=2).change(only="3-9")
    assert page.earlier == [{"k": 4}, {"k": 2, "only": "1-25"}]
    assert page.change(only="1-25").change(only=None).earlier == [{"k": 4}]
    assert page.change(lines={"2": "skip"}).names == page.names


def test_rows_left_out_of_a_long_table_stay_out_as_subjects_and_as_rows():
    rows = [[f"land {n}", year, n * (year - 1990) + n % 3] for n in range(9) for year in range(2000, 2006)]
    page = Page(data([["country", "year", "output"], *rows]), {"k": 2, "kind": "series", "leave_out": "2"})
    flat = page.change(kind="measurements")
    assert (flat.recipe["leave_out"], flat.note) == ("7-12", None)
    assert flat.change(kind="series").recipe == page.recipe
    partial = flat.change(leave_out="7").change(kind="series")
    assert "leave_out" not in partial.recipe and "rows to leave out" in partial.note


def test_an_unticked_sample_and_a_gene_left_out_stay_out_through_transposing():
    upright = Page(data(GENES), {"k": 2}).change(roles={"B": "describe"}, leave_out="3")
    turned = upright.change(transpose=True)
    assert (turned.names, turned.note) == (list("ACDEF"), None)
    assert "g2" not in [feature.name for feature in turned.result.prepared.features]
    assert turned.change(transpose=None).recipe == upright.recipe
    back = turned.change(leave_out="4").change(transpose=None)
    assert [feature.name for feature in back.result.prepared.features] == list("ACDF")


def test_a_sample_left_out_stays_out_when_one_before_it_is_unticked():
    page = Page(data(GENES), {"k": 2, "transpose": True, "leave_out": "4"})
    assert page.change(roles={"A": "ignore"}).names == list("BCEF")


def test_a_merge_follows_its_clusters_and_is_otherwise_dropped_aloud():
    page = Page(data(ROWS), {"k": 4}).change(merge="2+3")
    for kept in (page.change(cell(20, 0, "mended")), page.change(algorithm="tree")):
        assert (kept.result.sizes, kept.note) == ([19, 14, 5], None)
    # The first cluster becomes the third.
    fewer = page.change(leave_out="1-7")
    assert (fewer.recipe["merge"], fewer.result.sizes, fewer.note) == ("1+2", [19, 7, 5], None)
    lost = page.change(k=1)
    assert (lost.recipe, lost.note) == ({"k": 1}, "That change dropped your merge of clusters.")


@pytest.mark.parametrize("slip", [{"k": 500}, {"header": 900}])
def test_a_refused_change_is_not_carried_so_nothing_is_dropped_for_it(slip):
    page = Page(data(ROWS), {"k": 4, "leave_out": "1", "merge": "2+3"}).change(cell(5, 0, "mended"))
    with pytest.raises(covey.CoveyError):
        page.change(**slip)


def test_corrected_lines_outlive_another_header():
    page = Page(data(ROWS), {"k": 2, "lines": {"2": "skip", "9": "skip"}})
    for header in (2, 4):
        assert (
            page.change(header=header).names[:5] == [f"on {n}" for n in range(header + 1, 12) if n != 9][:5]
        )


def test_a_height_and_flips_stay_with_their_tree():
    page = Page(data(ROWS), {"algorithm": "tree", "height": 3.0}, {"flipped": [70]})
    same, other = page.change(cell(2, 0, "mended")), page.change(metric="manhattan")
    assert (same.recipe, same.display) == (page.recipe, page.display)
    assert (other.recipe, other.display) == ({"algorithm": "tree", "metric": "manhattan", "k": 4}, {})
    assert page.change(algorithm="kmeans").recipe == {"algorithm": "kmeans", "k": 4}


def test_an_algorithm_gets_back_its_choices_but_auto_takes_none():
    tree = Page(data(ROWS), {"algorithm": "tree", "k": 3, "metric": "manhattan", "linkage": "single"})
    kmeans = replace(tree, display={"figure": "dendrogram"}).change(algorithm="kmeans")
    assert (kmeans.recipe, kmeans.display) == ({"algorithm": "kmeans", "k": 3}, {})
    assert kmeans.change(algorithm="tree").recipe == tree.recipe
    assert kmeans.change(algorithm="auto").recipe == {"algorithm": "auto"}
    assert "linkage" not in kmeans.change(algorithm="tree", linkage=None).recipe


def test_a_new_role_takes_a_column_from_its_other_uses_and_changes_nothing_else():
    page = Page(data(GENES), {"k": 2, "columns": ["A", "B"], "truth": "C", "weights": {"B": 2}})
    page = page.change(roles={"C": "feature"}).change(roles={"C": "feature", "B": "describe"})
    assert [feature.name for feature in page.result.prepared.features] == ["A", "C"]
    assert page.recipe["weights"] == {"B": 2}
