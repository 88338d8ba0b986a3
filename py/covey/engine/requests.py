"""The parts of a request that most operations share. They arrive as plain dictionaries."""

from typing import Literal, NotRequired, TypedDict

from covey.engine.wire import File
from covey.prepare.recipe.recipe import RecipeValues


class SetCell(TypedDict):
    kind: Literal["set"]
    line: int
    column: int
    text: str


class AddRow(TypedDict):
    kind: Literal["add_row"]


class AddColumn(TypedDict):
    kind: Literal["add_column"]
    name: str


class RenameColumn(TypedDict):
    kind: Literal["rename"]
    column: int
    name: str


class LeaveOutRow(TypedDict):
    kind: Literal["leave_out"]
    line: int
    out: bool


Edit = SetCell | AddRow | AddColumn | RenameColumn | LeaveOutRow


class Data(TypedDict):
    """The user's table. The page holds it, so a restarted engine has lost nothing."""

    file: File
    """A table in any format, or a `.covey` project."""
    edits: NotRequired[list[Edit]]
    """Changes made in the page. Lines are as `row_lines` has them, and columns count from 0."""
    annotations: NotRequired[list[File]]
    """Tables that describe the rows or the columns, matched by name."""


class Subject(TypedDict):
    """What most operations are about. The engine caches each stage, so repeating it is cheap."""

    data: Data
    recipe: RecipeValues
