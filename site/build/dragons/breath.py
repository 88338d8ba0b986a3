"""What a dragon breathes, by its temperature. The mouth is at 0, facing right."""

from dragons.canvas import INK, WHITE, Canvas, heading, xy


def draw_breath(canvas: Canvas, degrees: int) -> None:
    if degrees < 0:
        with canvas.frame(0, 0, 0.8 - degrees / 250):
            _snow(canvas)
    elif degrees < 50:
        for centre, radius in ((12 - 6j, 6), (34 - 24j, 10), (34 - 64j, 10 + degrees / 3)):
            canvas.disc(centre, radius, "#eafaff", "#3d8fb8")
    elif degrees < 500:
        _puffs(canvas, WHITE if degrees < 150 else "#ddd6d0")
    elif degrees < 1300:
        with canvas.frame(0, 0, degrees / 1800 + 0.25):
            flame = "M0 0C14 -6 18 -24 38 -28Q34 -36 42 -48Q48 -34 58 -34"
            flame += "Q68 -38 72 -52C92 -22 80 22 42 20Q20 18 0 0Z"
            canvas.path(flame, "#ff8a2b")
            canvas.path("M16 2C30 -4 32 -16 46 -16Q58 -16 66 -24C70 0 52 18 16 2Z", "#ffe566", None)
    else:
        with canvas.frame(0, 0, degrees / 1900):
            canvas.path("M0 0L42 -12L38 6L72 8L50 20L66 54L24 14L26 4Z", "#ffe14d")


def _snow(canvas: Canvas) -> None:
    for centre, radius in ((14 + 2j, 7), (46 - 18j, 18), (42 + 26j, 10)):
        arms = (radius * heading(angle) for angle in (30, 90, 150))
        canvas.stroke("".join(f"M{xy(centre - arm)}L{xy(centre + arm)}" for arm in arms), "#3f83d1", 4)


def _puffs(canvas: Canvas, fill: str) -> None:
    canvas.disc(10 - 16j, 6, fill, INK)
    canvas.path("M20 -34C4 -36 6 -56 20 -55C20 -74 46 -74 48 -58C64 -58 64 -34 46 -34Z", fill, width=4)
