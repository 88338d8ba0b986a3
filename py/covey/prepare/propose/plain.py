"""No kind at all."""

from covey.prepare.propose.base import Kind


class Plain(Kind):
    name = "plain"
    title = "a plain table"
    help = "The columns as they are. Nothing is logged, limited or set aside unasked."
