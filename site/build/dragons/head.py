"""The head, facing right, with its centre at 0 and a skull about 45 in radius."""

from dragons.bestiary import Dragon
from dragons.canvas import INK, WHITE, Canvas, blend
from dragons.colours import CREAM, Colours


def draw_head(canvas: Canvas, dragon: Dragon, colours: Colours) -> None:
    """A hatchling still wears its shell; the old have beards, and the oldest spectacles."""
    tip = 16 + round(dragon.snout * 0.8)
    _horn(canvas, dragon, 12 - 34j, 14, blend(CREAM, "#b98a5a", 0.35))
    if dragon.age >= 8:
        canvas.path(f"M0 34L6 {dragon.age * 8}L18 58L30 {dragon.age * 10}L40 56L48 64L{tip - 20} 30Z", WHITE)
    _jaw(canvas, dragon, colours, tip)
    _horn(canvas, dragon, -14 - 32j, -8, CREAM)
    skull = (
        f"M-22 34C-38 28 -45 10 -44 -6C-42 -34 -16 -48 8 -44C26 -41 32 -28 42 -24"
        f"Q{tip - 26} -20 {tip - 20} -24"
        f"C{tip - 6} -32 {tip + 6} -18 {tip + 4} -3C{tip + 2} 20 44 25 16 13Q22 36 -4 38"
    )
    canvas.path(skull, colours.scales)
    canvas.stroke("M-30 -20Q-24 -33 -10 -35", colours.sheen, 6)
    canvas.stroke(f"M{tip - 14} -13L{tip - 10} -10", width=7)
    canvas.disc(-4 + 14j, 9, blend(colours.scales, "#ff7d92", 0.6))
    canvas.stroke("M11 18Q14 11 20 9", width=4)
    _eye(canvas, dragon, colours)
    _whiskers(canvas, dragon, tip)
    if dragon.age == 9:
        spectacles = "M-13 -13C-13 -42 31 -42 31 -13C31 16 -13 16 -13 -13L-32 -16"
        canvas.stroke(spectacles, width=9)
        canvas.stroke(spectacles, "#ffe08a", 4)
    elif not dragon.age:
        canvas.path("M-44 -22C-50 -78 20 -84 28 -38L14 -46L2 -34L-12 -44L-20 -26L-34 -34Z", "#fffaf0")
        canvas.stroke("M-24 -54L-23 -54M-4 -60L-3 -60", colours.sheen, 8)
    if dragon.frill >= 8:
        with canvas.frame(-30 + 2j, 0, 0.3 + dragon.frill / 65):
            canvas.path("M2 -14Q-14 -40 -46 -42Q-36 -24 -56 -8Q-36 0 -44 24Q-18 26 2 12", colours.trim)
            canvas.stroke("M-6 -8L-28 -27M-8 -2L-36 -7M-6 5L-27 14", blend(colours.trim, INK, 0.3), 4)


def _whiskers(canvas: Canvas, dragon: Dragon, tip: int) -> None:
    if dragon.whiskers < 15:
        return
    with canvas.frame(tip - 2 + 2j, 0, 0.3 + dragon.whiskers / 190):
        canvas.stroke(
            "M-10 -2C20 -10 30 16 40 32C52 52 76 38 64 24M-14 4C10 10 2 40 8 58C16 82 44 72 34 56", width=4
        )


def _jaw(canvas: Canvas, dragon: Dragon, colours: Colours, tip: int) -> None:
    """The worse the temper, the wider the mouth and the more teeth."""
    drop = 2 * dragon.temper + 2 if dragon.temper > 3 else 0
    chin = f"{tip - 12} {14 + drop}"
    if drop:
        canvas.path(f"M10 8L{tip - 12} 6Q{tip - 28} {12 + drop // 2} {chin}L14 34Z", "#7a2440")
        canvas.stroke(f"M26 {22 + drop // 4}L{tip - 30} {16 + drop * 0.7:.0f}", "#ff8fa3", 9)
    canvas.path(
        f"M-8 38C20 48 {tip - 10} {40 + drop} {chin}Q40 {26 + drop * 0.7:.0f} 12 {14 + drop // 3}Z",
        colours.belly,
    )
    for back in (20, 36)[: (dragon.temper + 1) // 4]:
        canvas.path(f"M{tip - back - 6} 14L{tip - back + 1} 28L{tip - back + 6} 12", WHITE, width=3)


def _eye(canvas: Canvas, dragon: Dragon, colours: Colours) -> None:
    if dragon.temper == 1:
        canvas.stroke("M-4 -10Q8 -26 20 -10", width=6)
        return
    canvas.disc(8 - 13j, 15, WHITE, INK)
    canvas.disc(12 - 12j, 9, INK)
    canvas.disc(15 - 16j, 3, WHITE)
    if dragon.temper == 2:
        canvas.path("M-8 -14C-8 -35 24 -35 24 -14Z", colours.shade)
    elif dragon.temper >= 7 and dragon.age:
        canvas.path("M-12 -29L28 -17L22 -32L4 -37Z", colours.scales, None)
        canvas.stroke("M-9 -29L26 -18", width=6)


def _horn(canvas: Canvas, dragon: Dragon, root: complex, angle: float, fill: str) -> None:
    if dragon.horns < 6 or not dragon.age:
        return
    with canvas.frame(root, angle, 0.45 + dragon.horns / 125):
        if dragon.whiskers >= 60:
            antler = "M0 0Q-4 -36 -34 -58M-7 -25Q8 -34 8 -50M-20 -45L-16 -64"
            canvas.stroke(antler, width=18)
            canvas.stroke(antler, fill, 9)
        elif dragon.breath < 0:
            canvas.path("M-13 6L-24 -18L-50 -58L-14 -38L-10 -52L6 -24L12 2Z", blend(fill, "#e3f6ff", 0.8))
            canvas.stroke("M-3 -8L-28 -38", "#a8d4f0", 4)
        elif dragon.horns < 40:
            canvas.path("M-16 6C-22 -20 -20 -44 -10 -44C2 -44 14 -16 16 4Z", fill)
        else:
            canvas.path("M-14 6C-16 -22 -26 -42 -46 -58C-10 -56 12 -28 14 2Z", fill)
            canvas.stroke("M-13 -18L2 -23M-20 -33L-9 -38", blend(fill, INK, 0.3), 3)
