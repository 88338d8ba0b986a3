"""Each home as a backdrop, 400 wide and tall, with the ground at y = 356."""

from dragons.canvas import WHITE, Canvas, blend

SIDE, GROUND = 400, 356
# The sky's colour, the land's, and the skyline.
_HOMES = {
    "volcano": ("#ffe3cc", "#e9a184", "M0 330L50 290L110 320L250 320L318 214L350 214L400 290"),
    "crags": ("#e9defa", "#ab98d2", "M0 300L34 250L80 316L270 316L318 232L342 270L366 222L400 284"),
    "sea": ("#d6f3f0", "#58bcd0", "M0 316L280 316Q330 268 400 296"),
    "sky": ("#fff3c9", "#f7cf8f", "M0 300Q30 260 70 300L290 300Q300 250 345 268Q370 230 400 250"),
    "forest": ("#e9f4d0", "#9cc27a", "M0 270L30 200L66 300L290 310L326 236L346 276L372 196L400 262"),
    "glacier": ("#dcebfd", "#a3c1ec", "M0 300L44 262L96 318L252 318L330 226L362 270L380 256L400 284"),
}


def backdrop(home: str) -> str:
    sky, land, skyline = _HOMES[home]
    canvas = Canvas()
    canvas.path("M0 0L400 0L400 400L0 400Z", sky, None)
    canvas.disc(200 + 186j, 158, blend(sky, WHITE, 0.55))
    canvas.path(f"{skyline}L400 400L0 400Z", blend(sky, land, 0.45), None)
    if home != "sky":
        canvas.path(
            "M0 346Q200 312 400 346L400 400L0 400Z",
            blend(sky, WHITE, 0.5) if home == "glacier" else land,
            None,
        )
    return canvas.markup


def foreground(home: str) -> str:
    """What the serpents rise from."""
    canvas = Canvas()
    if home == "sea":
        for level, start, fill in ((326, 0, "#58bcd0"), (364, -25, "#3fa3c0")):
            waves = "".join(f"Q{x + 25} {level + 22} {x + 50} {level}" for x in range(start, SIDE, 50))
            canvas.path(f"M{start} {level}{waves}L430 410L-30 410Z", fill, "#e8fbff", 5)
    elif home == "sky":
        billows = "M0 356Q30 326 62 360Q96 344 118 372Q160 350 190 378"
        billows += "Q230 358 262 376Q286 336 330 354Q362 310 400 336"
        canvas.path(f"{billows}L410 410L-10 410Z", "#fffdf4", "#f0cf94", 4)
    return canvas.markup
