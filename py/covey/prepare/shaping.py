"""The table of points that a Recipe makes."""

from covey.prepare.prepare import shape
from covey.prepare.propose.proposal import with_proposed_columns as settle_kind

__all__ = ["settle_kind", "shape"]
