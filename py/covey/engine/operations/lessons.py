"""What the lessons ask for."""

from covey.engine.operation import operation
from covey.errors import CoveyError
from covey.lessons.figures import FIGURES
from covey.lessons.settings import FigureSettings


@operation
def figure(name: str, settings: dict[str, str]) -> object:
    """Everything that one figure shows under these settings, every step included: see `Lessons`."""
    if name not in FIGURES:
        raise CoveyError(f"There is no lesson called “{name}”. The lessons are {', '.join(FIGURES)}.")
    return FIGURES[name](FigureSettings(settings))
