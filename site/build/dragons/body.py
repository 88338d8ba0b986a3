"""Trunk, spines, tail, wings and legs."""

from bisect import bisect_left
from itertools import accumulate, pairwise

from dragons.bestiary import Dragon
from dragons.canvas import INK, Canvas, angle_of, blend, curve, xy
from dragons.colours import CREAM, Colours
from dragons.pose import Joint, Pose, is_serpent

# Each points right, from the end of the tail at 0.
_TAIL_TIPS = {
    "spade": "M2 0C-14 -30 18 -30 44 0C18 30 -14 30 2 0Z",
    "barb": "M2 0L-12 -20Q20 -14 48 0Q20 14 -12 20Z",
    "fin": "M-6 0Q6 -36 50 -36Q42 -12 28 0Q42 12 50 36Q6 36 -6 0Z",
    "tuft": "M-6 0C0 -26 26 -28 42 -22L32 -12Q50 -10 62 4Q46 12 32 10L38 22C20 26 0 22 -6 0Z",
    "club": "M-6 0L0 -12L0 -26L13 -20L26 -27L30 -12L44 0L30 12L26 27L13 20L0 26L0 12Z",
    "crystal": "M-6 0L2 -12L18 -28L21 -12L30 -13L54 0L30 13L21 12L18 28L2 12Z",
}


def draw_trunk(canvas: Canvas, dragon: Dragon, pose: Pose, colours: Colours) -> None:
    _spines(canvas, dragon, pose, colours)
    count = len(pose.backbone) - 1
    sections = [pose.along(index / count) for index in range(count + 1)]

    def edge(across: float) -> list[complex]:
        """A line along the body: 1 is the back, and -1 the belly."""
        return [place + back * radius * across for place, radius, back in sections]

    back, under = edge(1), edge(-1)[::-1]
    canvas.path(f"M{xy(back[0])}{curve(back)}L{xy(under[0])}{curve(under)}Z", colours.scales, None)
    flank = edge(-0.25)
    canvas.path(f"M{xy(flank[0])}{curve(flank)}L{xy(under[0])}{curve(under)}Z", colours.belly, None)
    ribs = "".join(f"M{xy(a)}L{xy(b)}" for a, b in zip(edge(-0.36)[3:], edge(-0.92)[3:], strict=True))
    canvas.stroke(ribs, blend(colours.belly, colours.shade, 0.35), 3)
    if dragon.stripes:
        canvas.path(
            "".join(_stripe(pose, (n + 0.5) / dragon.stripes) for n in range(dragon.stripes)),
            colours.shade,
            None,
        )
    canvas.stroke(f"M{xy(back[0])}{curve(back)}M{xy(under[0])}{curve(under)}")
    for spot in range(dragon.spots):
        place, radius, up = pose.along(0.2 + 0.65 * (spot + 0.5) / dragon.spots)
        canvas.disc(
            place + up * radius * (0.66, 0.25)[spot % 2], 2 + radius * (0.09, 0.06)[spot % 2], colours.sheen
        )
    place, _, up = sections[0]
    with canvas.frame(place, angle_of(up) - 90):
        canvas.path(_TAIL_TIPS[dragon.tail_tip], colours.trim)


def _stripe(pose: Pose, share: float) -> str:
    place, radius, up = pose.along(0.12 + 0.8 * share)
    top, half = place + up * (radius - 1), 1j * up * (3 + radius * 0.12)
    return f"M{xy(top - half)}Q{xy(place - up * radius * 0.7, top + half)}"


def _spines(canvas: Canvas, dragon: Dragon, pose: Pose, colours: Colours) -> None:
    """Few spines are big ones. They are plates on the stout, and icicles on the cold."""
    sections = [pose.along(step / 100) for step in range(10, 96)]
    ridge = [place + up * (radius - 2) for place, radius, up in sections]
    # Spaced along the skin, which is much shorter than the backbone in the hollow of a bend.
    lengths = list(accumulate((abs(b - a) for a, b in pairwise(ridge)), initial=0.0))
    path, gap = "", lengths[-1] / dragon.spines
    for spine in range(dragon.spines):
        index = bisect_left(lengths, gap * (spine + 0.5))
        (_, radius, up), root = sections[index], ridge[index]
        half = 1j * up * min(gap * 0.5, 8 + radius * 0.3)
        rise = up * (10 + radius * 0.36 + 6 * (dragon.breath < 0))
        start, end = root - half - up * 3, root + half - up * 3
        if dragon.girth > 5.4:
            path += f"M{xy(start)}C{xy(start + rise * 1.3, end + rise * 1.3, end)}"
        else:
            path += f"M{xy(start)}L{xy(root + rise - half * 0.6)}Q{xy(end + rise * 0.6, end)}"
    canvas.path(path, colours.trim, width=4)


def draw_wing(canvas: Canvas, dragon: Dragon, pose: Pose, colours: Colours, *, far: bool) -> None:
    if not dragon.wings:
        return
    (chest, radius), hips = pose.chest, pose.hips[0]
    root = chest * 0.7 + hips * 0.3 + radius * (-0.45 - 0.4j)
    skin = blend(colours.trim, colours.shade, 0.35 * far)
    bone = colours.shade if far else colours.scales
    with canvas.frame(
        root + far * (6 - 10j),
        22 * far + 2 * dragon.temper - 10,
        (0.36 + dragon.wings / 16) * (0.92 if far else 1),
    ):
        canvas.path(
            "M0 0Q-2 -60 -34 -112Q-96 -142 -158 -112Q-124 -98 -130 -58Q-96 -62 -86 -22Q-56 -34 -36 4Z", skin
        )
        if not far:
            canvas.stroke("M-36 -108Q-94 -98 -126 -61M-36 -108Q-70 -72 -84 -27", blend(skin, INK, 0.35), 4)
        canvas.path("M-31 -112L-24 -136L-44 -118", CREAM)
        canvas.path("M8 4Q8 -66 -30 -118Q-96 -148 -158 -112Q-96 -130 -39 -104Q-14 -56 -14 2", bone)


def draw_legs(canvas: Canvas, dragon: Dragon, pose: Pose, colours: Colours, *, far: bool) -> None:
    fill, shift = (colours.shade, 26) if far else (colours.scales, 0)
    if dragon.legs and is_serpent(dragon):
        for (place, _), angle in () if far else ((pose.hips, 30), (pose.chest, -20)):
            with canvas.frame(place, angle):
                canvas.path("M4 -9Q16 0 24 2Q32 -8 42 -4Q52 6 40 16Q20 30 -6 10", fill)
                canvas.stroke("M45 1L38 4M43 11L37 10", width=3)
        return
    if dragon.legs >= 2:
        _hind_leg(canvas, pose.hips, shift, fill)
    if dragon.legs == 4:
        _foreleg(canvas, pose.chest, shift, fill)


def _hind_leg(canvas: Canvas, hips: Joint, shift: float, fill: str) -> None:
    place, radius = hips
    size = 14 + radius * 0.36
    knee = place + shift * 1.3 - radius * 0.22 + radius * 0.3j
    foot = complex(knee.real, 0)
    ankle = foot - 18j
    thigh = xy(knee + size * (0.7 - 1j), knee + size * (1.6 + 0.3j), ankle + size * 0.4)
    heel = xy(foot - size * 0.3 - 22j, knee + size * (-1.2 + 0.6j), knee + size * (-0.95 - 0.2j))
    toes = xy(ankle + size * 0.4 + 24 - 4j, foot + size * 0.4 + 24)
    canvas.path(f"M{xy(knee - size * 0.85j)}C{thigh}Q{toes}L{xy(foot - size * 0.6)}C{heel}", fill)
    _claws(canvas, foot + size * 0.4 + 24)


def _foreleg(canvas: Canvas, chest: Joint, shift: float, fill: str) -> None:
    place, radius = chest
    half = 6 + radius * 0.22
    top = place + shift * (0.5 - 0.4j) + radius * (0.15 + 0.3j)
    foot = complex(top.real + 10 + shift * 0.7, 0)
    front = xy(top + half * 1.5 + 20j, foot + half * 0.8 - 18j)
    toes = xy(foot + half + 15 - 18j, foot + half + 14)
    behind = xy(foot - half * 0.9 - 30j, top - half * 1.2 + 4j)
    canvas.path(f"M{xy(top + half)}Q{front}Q{toes}L{xy(foot - half)}Q{behind}", fill)
    _claws(canvas, foot + half + 14)


def _claws(canvas: Canvas, toe: complex) -> None:
    canvas.stroke(f"M{xy(toe - 9)}L{xy(toe - 11 - 7j)}M{xy(toe - 18)}L{xy(toe - 20 - 7j)}", width=3)
