"""A project of an earlier format, brought to today's one format at a time."""

from typing import Any

from covey.errors import CoveyError
from covey.project.migrate.format2_steps import steps_of
from covey.wording import shortened

FORMAT = 3
"""Of projects, and of work stored in a browser."""

Members = dict[str, bytes]


def check_format(index: Any) -> None:
    if index["format"] != "covey" or type(index["version"]) is not int or index["version"] < 1:
        raise ValueError("it does not say which format it has")
    if index["version"] > FORMAT:
        raise CoveyError(
            f"It was saved by a newer Covey, in format {shortened(str(index['version']))}, and this one "
            f"reads up to format {FORMAT}. Update Covey, or reload the page, and open it again."
        )


def migrate_project(index: Any, members: Members) -> None:
    """Changes both in place. Either may be damaged, which raises one of Python's own errors."""
    for upgrade in (_from_format_1, _from_format_2)[index["version"] - 1 :]:
        upgrade(index, members)


def _from_format_1(index: Any, members: Members) -> None:
    """It had no kinds of table, no limits, no notations, and one shift for every log."""
    result, features = index["result"], index["result"]["features"]
    for recipe in (index["recipe"], result["recipe"]):
        recipe["kind"] = "plain"
    result["recipe"] = {"log": False, "row_z": False} | result["recipe"]
    features["shift"] = [result["log_shift"] if logged else 0 for logged in features["log"]]
    features["low"] = features["high"] = [None] * len(features["log"])
    absent = {"reading": {}, "hidden_rows": [], "former_names": {}, "edited_cells": 0, "added_rows": 0}
    index["table"] = absent | index["table"]
    for column in index["table"]["columns"]:
        column["notation"] = {}


def _from_format_2(index: Any, members: Members) -> None:
    index["table"]["set_aside"] = {"hidden in the workbook": index["table"]["hidden_rows"]}
    for recipe in (index["recipe"], index["result"]["recipe"]):
        recipe.pop("reader", None)
    index["result"]["steps"] = steps_of(index["result"], index["table"])
    # The user's own choices stay as they are, since links to the project spell them out.
    settle_later_choices(index["result"]["recipe"])


def settle_later_choices(settled: dict[str, Any]) -> None:
    """Adds to a settled Recipe of format 2 the choices that came after it, as it had them."""
    if settled.get("kind") == "counts":
        settled["pseudocount"] = 0
    if settled.get("subject"):
        settled["points"] = "series"
