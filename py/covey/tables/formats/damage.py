"""Turns whatever a library raises on a damaged file into a message."""

from collections.abc import Iterator
from contextlib import contextmanager

from covey.errors import CoveyError


@contextmanager
def refusing_damage(name: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in Rust is not an Exception. Nor is the page's request for a package, which must pass.
        is_damage = isinstance(error, Exception) or type(error).__name__ == "PanicException"
        if not is_damage or isinstance(error, CoveyError | MemoryError | ImportError):
            raise
        if type(error).__name__ == "PasswordError" or "encrypted" in str(error):
            raise CoveyError(f"{name} is locked with a password. Save a copy without one.") from error
        raise CoveyError(f"{name} cannot be read: it seems to be damaged. {remedy}") from error
