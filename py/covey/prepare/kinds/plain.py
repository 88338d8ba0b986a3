"""No kind at all: the preparation of Covey 0.1.0, under which saved work keeps its clusters."""

from covey.prepare.kinds.base import Kind


class Plain(Kind):
    name = "plain"
    title = "a plain table"
    help = "The columns as they are. Nothing is logged, limited or set aside unasked."
