"""A picture's media type, which a message to the engine does not carry."""

import mimetypes

from covey.project.project import NamedFile


def picture(name: str, content: bytes) -> NamedFile:
    """A browser tells one kind of bitmap from another by its content, so any type of image does for those."""
    found = mimetypes.guess_type(name)[0] or ""
    return NamedFile(name, found if found.startswith("image/") else "image/png", content)
