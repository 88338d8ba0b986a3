import numpy as np
import pytest

from covey.engine.engine import find
from covey.engine.wire import File
from covey.work import finish

TABLE = "n,a,b\nAsh,1,5\nElm,,\nOak,3,4\nASPEN,9,1\n"


def work(name, content=TABLE, recipe=None, **request):
    file = File("t.csv", content.encode(), key=str(hash(content)))
    return find(name)(data={"file": file}, recipe=recipe or {}, **request)


def test_a_preview_survives_a_recipe_that_names_lost_columns():
    recipe = {"roles": {"gone": "label", "a": "ignore"}, "categories": ["lost"], "label": "nobody"}
    columns = finish(work("tables.preview", recipe=recipe)).table.columns
    assert [column.role for column in columns] == ["label", "ignore", "feature"]


def test_a_window_of_cells_may_reach_past_the_table_and_marks_strays():
    window = finish(work("tables.cells", TABLE + "Yew,tall,2\n", rows=[3, 50], columns=[1, 9]))
    assert (window.texts, window.strays) == ([["9", "tall"], ["1", "2"]], [[4], []])


def test_rows_come_with_their_reasons_and_a_search_gives_points():
    window = finish(work("rows.window", rows=np.array([3, 1]), columns=[0]))
    assert vars(window) == {"cells": [["ASPEN"], ["Elm"]], "reasons": [None, "no values"]}
    assert finish(work("rows.find", text="as")).points.tolist() == [0, 2]


@pytest.mark.parametrize("name", ["tables.preview", "results.analyse"])
def test_a_larger_table_reports_progress_more_often(name):
    def reports(rows):
        text = "n,a,b\n" + f"{name},1.5,2\nother,3.5,7\n" * (rows // 2)
        return sum(1 for _ in work(name, text, {"k": 1}))

    assert reports(200_000) > reports(20_000) + 20
