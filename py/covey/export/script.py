"""A Python script that finds the same clusters. The user's text appears only inside literals."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from covey.analysis.result import Result
from covey.project.project import name_for
from covey.version import __version__


@dataclass(frozen=True)
class Source:
    """Where a table came from."""

    file: str
    is_project: bool = False
    content: bytes | None = None
    """For a table that the user has no file of, such as a pasted one."""
    edits: Sequence[Mapping[str, Any]] = ()
    annotations: Sequence[str] = ()


def script(result: Result, source: Source, names: Sequence[str]) -> str:
    reading = {name: value for name, value in asdict(result.asked.reading).items() if value is not None}
    choices = {name: value for name, value in result.recipe.to_values().items() if name not in reading}
    how = "".join(f", {name}={value!r}" for name, value in reading.items())
    lines = [f'"""Finds the same clusters again. Written by Covey {__version__}."""', "", "import covey", ""]
    if source.is_project:
        lines += [f"table = covey.open_project({source.file!r}).table"]
    elif source.content is None:
        lines += [f"table = covey.read_table({source.file!r}{how})"]
    else:
        rows = (f"    {line!r}" for line in source.content.splitlines(keepends=True))
        lines += ["content = (", *rows, ")", f"table = covey.read_table(content{how})"]
    if source.edits:
        lines += ["edits = [", *(f"    {dict(edit)!r}," for edit in source.edits), "]"]
        lines += ["table = covey.edited(table, edits)"]
    lines += (f"table = covey.annotated(table, covey.read_table({file!r}))" for file in source.annotations)
    lines += ["recipe = covey.Recipe(", *(f"    {name}={value!r}," for name, value in choices.items()), ")"]
    named = f", names={list(names)!r}" if any(names) else ""
    return "\n".join(
        [
            *lines,
            "result = covey.analyse(table, recipe)",
            "",
            'print("Rows in each cluster:", result.sizes)',
            f"covey.save(result, {name_for(source.file, '-reproduced.csv')!r}{named})",
            "",
        ]
    )
