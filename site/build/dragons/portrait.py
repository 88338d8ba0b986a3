"""Puts a dragon together from its traits, and fits it into its home."""

from dragons.bestiary import Dragon
from dragons.body import draw_legs, draw_trunk, draw_wing
from dragons.breath import draw_breath
from dragons.canvas import INK, LINE, Canvas
from dragons.colours import Colours
from dragons.head import draw_head
from dragons.pose import pose_of
from dragons.scenery import GROUND, SIDE, backdrop, foreground

_MARGIN = 14


def portrait(dragon: Dragon) -> str:
    """A square SVG. It brings its own sky, so it reads on a light page and on a dark one."""
    canvas, pose, colours = Canvas(), pose_of(dragon), Colours.of(dragon.colour)
    draw_wing(canvas, dragon, pose, colours, far=True)
    draw_legs(canvas, dragon, pose, colours, far=True)
    draw_trunk(canvas, dragon, pose, colours)
    draw_legs(canvas, dragon, pose, colours, far=False)
    draw_wing(canvas, dragon, pose, colours, far=False)
    # The young are mostly head, and the proud hold theirs high.
    with canvas.frame(
        pose.backbone[-1][0] + 10 - 16j, 12 - 2.8 * dragon.temper, 1.02 + 0.9 / (2 + dragon.age)
    ):
        with canvas.frame(24 + dragon.snout * 0.8 + (18j if dragon.breath > 500 else -8j), -16):
            draw_breath(canvas, dragon.breath)
        draw_head(canvas, dragon, colours)

    left, right = (extreme(point.real for point in canvas.reach) for extreme in (min, max))
    top = min(point.imag for point in canvas.reach)
    scale = min((SIDE - 2 * _MARGIN) / (right - left), (GROUND - _MARGIN) / -top)
    placing = f"translate({round((SIDE - (left + right) * scale) / 2)} {GROUND})scale({scale:.2f})"
    return (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {SIDE} {SIDE}' width='200' height='200' "
        f"fill='none' stroke='{INK}' stroke-width='{LINE}' stroke-linecap='round' stroke-linejoin='round'>"
        f"{backdrop(dragon.home)}<g transform='{placing}'>{canvas.markup}</g>{foreground(dragon.home)}</svg>"
    )
