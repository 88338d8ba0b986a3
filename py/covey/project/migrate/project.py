"""A project of an earlier format, brought to today's one format at a time."""

import re
from collections.abc import Iterator
from typing import Any

from covey.errors import CoveyError
from covey.wording import shortened

FORMAT = 3
"""Of projects, and of work stored in a browser."""

Members = dict[str, bytes]

Values = dict[str, Any]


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
    index["result"]["steps"] = _steps_of(index["result"], index["table"])
    # The user's own choices stay as they are, since links to the project spell them out.
    settle_later_choices(index["result"]["recipe"])


def settle_later_choices(settled: dict[str, Any]) -> None:
    """Adds to a settled Recipe of format 2 the choices that came after it, as it had them."""
    if settled.get("kind") == "counts":
        settled["pseudocount"] = 0
    if settled.get("subject"):
        settled["points"] = "series"


def _steps_of(result: Values, table: Values) -> list[Values]:
    """Format 2 kept a preparation as choices, and numbers by feature. They stood for these steps."""
    recipe, lists = result["recipe"], result["features"]
    features = [dict(zip(lists, values, strict=True)) for values in zip(*lists.values(), strict=True)]
    if not features:
        return [_roles(recipe), _step("GivenDistances")]
    return [*_table_steps(recipe, result["roles"], table["columns"]), *_matrix_steps(recipe, features)]


def _step(name: str, is_fitted: bool = True, **values: Any) -> Values:
    """What format 2 did not keep, it found again on opening. So does a step that is not fitted."""
    return {"step": name, "is_fitted": is_fitted, **values}


def _roles(recipe: Values, **values: Any) -> Values:
    named = {field: recipe.get(field) for field in ("roles", "columns", "categories", "label", "truth")}
    return _step("Roles", False, **named | values)


def _table_steps(recipe: Values, roles: Values, columns: list[Values]) -> Iterator[Values]:
    kind, blanks, depth = recipe["kind"], recipe["blanks"], recipe.get("depth") or "none"
    is_turned, subject = bool(recipe.get("transpose")), recipe.get("subject")
    categories = recipe.get("categories") or []
    answers = [_step("Answers", False, categories=categories)] if kind == "survey" else []
    zeros = [_step("BlanksAsZeros")] if blanks == "zero" else []
    lists_things = kind == "counts" and not is_turned and depth != "rows"
    yield _roles(recipe, binds=not is_turned)
    if is_turned:
        in_file = {column["name"] for column in columns}
        listed = [name for name in recipe.get("columns") or () if name not in in_file]
        later = {name: role for name, role in (recipe.get("roles") or {}).items() if name not in in_file}
        yield from [*answers, _step("Transpose"), _step("Roles", roles=later, columns=listed or None)]
    if subject:
        kept = [*filter(None, [recipe.get("truth")]), *categories]
        yield _step("Panel", False, subject=subject, time=recipe["time"], kept=kept)
    yield _step("ChosenRows", leave_out=recipe.get("leave_out"), only=recipe.get("only"))
    yield from zeros
    if lists_things and depth == "columns":
        yield _step("FewCounts", False)
    if depth != "none":
        yield _step("Depth", False, by_column=(depth == "columns") != is_turned)
    if lists_things and blanks == "fill" and recipe.get("metric") not in ("gower", "jaccard"):
        yield _step("FillByRow")
    yield from [] if is_turned else answers
    if kind == "places":
        yield _step("Globe", False, coordinates=_coordinates(recipe, columns))
    if blanks == "interpolate":
        yield _step("Interpolate")
    yield _step("Roles", roles=roles, categories=categories)


def _coordinates(recipe: Values, columns: list[Values]) -> list[str]:
    roles = {column["name"]: column["role"] for column in columns} | (recipe.get("roles") or {})
    features = recipe.get("columns") or [name for name, role in roles.items() if role == "feature"]
    word_start = "((?<![a-zA-Z])|(?<=[a-z])(?=[A-Z]))"
    patterns = (re.compile(f"{word_start}(?i:{start})") for start in ("lat|breit", "lon|lng|läng"))
    return [next(filter(pattern.search, features)) for pattern in patterns]


def _matrix_steps(recipe: Values, features: list[Values]) -> Iterator[Values]:
    metric, used = recipe.get("metric") or "euclidean", list(dict.fromkeys(f["column"] for f in features))
    is_weighted, levels = metric in ("gower", "jaccard"), dict[str, list[str]]()
    for feature in features:
        if feature["level"] is not None:
            levels.setdefault(feature["column"], []).append(feature["level"])
    yield _step("UseColumns", used=used)
    yield _step("Numbers", columns=[f["column"] for f in features if f["level"] is None and not f["coded"]])
    if levels:
        yield _step("OneHot", False, levels=levels)
    if coded := {feature["column"]: [] for feature in features if feature["coded"]}:  # type: ignore[var-annotated]
        yield _step("Codes", False, levels=coded)
    yield _step("DropBlankRows", incomplete=recipe["blanks"] == "drop")
    low, high = ({f["column"]: f[end] for f in features if f[end] is not None} for end in ("low", "high"))
    if shifts := {feature["column"]: feature["shift"] for feature in features if feature["log"]}:
        yield _step("Log", shifts=shifts, floored=shifts.keys() <= low.keys())
    if low or high:
        yield _step("Limit", low=low, high=high)
    if top := recipe.get("top"):
        yield _step("MostVariableColumns" if top == len(used) else "MostVariableRows", count=top)
    skip = recipe["blanks"] == "pairwise" or metric == "gower"
    yield _step("Fill", skip=skip, fills=[feature["fill"] for feature in features])
    if recipe.get("row_z"):
        yield _step("RowZ")
    if recipe["scale"] == "rank":
        yield _step("Rank", False)
    if not is_weighted:
        offsets, factors = ([feature[name] for feature in features] for name in ("offset", "factor"))
        yield _step("Scale", method=recipe["scale"], offsets=offsets, factors=factors)
    if weights := {name: weight for name, weight in (recipe.get("weights") or {}).items() if name in used}:
        yield _step("Weights", weights=weights, multiply=not is_weighted)
    yield _step("Distance", metric=metric)
