"""What the lessons ask for."""

from covey.engine.operation import operation
from covey.errors import CoveyError
from covey.lessons.figures import FIGURES, Lesson
from covey.lessons.settings import Settings
from covey.work import Work


@operation
def figure(name: str, settings: dict[str, str]) -> Lesson | Work[Lesson]:
    """Everything that one figure shows under these settings, every step included."""
    if name not in FIGURES:
        raise CoveyError(f"There is no lesson called “{name}”. The lessons are {', '.join(FIGURES)}.")
    return FIGURES[name](Settings(settings))
