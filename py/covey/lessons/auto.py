"""Auto, run on the lessons' points."""

from covey.analysis.analyse import run_analysis
from covey.analysis.result import Result
from covey.arrays import Floats
from covey.prepare.recipe.recipe import AUTO, Recipe
from covey.tables.read import read_table
from covey.work import Work


def run_auto(points: Floats) -> Work[Result]:
    """On the points as they lie on the board, with no scaling."""
    table = read_table({"x": points[:, 0], "y": points[:, 1]})
    return run_analysis(table, Recipe(algorithm=AUTO, kind="plain", columns=["x", "y"], scale="none"))
