"""Tells a project from a table, without importing all that it takes to open one."""


def is_project(content: bytes, name: str) -> bool:
    """By its first member, or by its name, so that a damaged one is refused as a project."""
    return name.lower().endswith(".covey") or (content[:4], content[30:40]) == (b"PK\x03\x04", b"covey.json")
