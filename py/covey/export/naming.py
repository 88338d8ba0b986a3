"""What to call a file that was made from another."""

import re


def name_for(source: str, ending: str) -> str:
    """A name that every system accepts, with no folder in it, whatever `source` holds."""
    stem = re.sub(r"(\.\w{1,5})?(\.gz|\.zip)?$", "", re.split(r"[/\\]", source)[-1], count=1)
    return (re.sub(r"[^\w (),.+-]+", "_", stem)[:50].strip(" .") or "table") + ending
