"""The dragons' traits: a range for each family, and a seeded draw for each dragon."""

import random
from dataclasses import dataclass, field, fields
from typing import Any


def _trait(heading: str, digits: int | None = None) -> Any:
    return field(metadata={"heading": heading, "digits": digits})


@dataclass(frozen=True)
class Dragon:
    name: str = _trait("Name")
    family: str = _trait("Family")
    home: str = _trait("Home")
    tail_tip: str = _trait("Tail tip")
    age: int = _trait("Age (centuries)")
    wings: float = _trait("Wingspan (m)", 1)
    girth: float = _trait("Girth (m)", 1)
    neck: float = _trait("Neck (m)", 1)
    tail: float = _trait("Tail (m)", 1)
    legs: int = _trait("Legs")
    snout: int = _trait("Snout (cm)")
    horns: int = _trait("Horns (cm)")
    frill: int = _trait("Frill (cm)")
    whiskers: int = _trait("Whiskers (cm)")
    spines: int = _trait("Spines")
    spots: int = _trait("Spots")
    stripes: int = _trait("Stripes")
    colour: int = _trait("Colour (nm)")
    breath: int = _trait("Breath (°C)")
    temper: int = _trait("Temper (1-10)")


# fmt: off
# Names from the youngest to the oldest, the home, and the tips that the tail may have.
_FAMILIES = {
    "Firedrake": (
        "Paprika Brimble Emberly Tinderbox Kindlewing Saffrax Pyrrha Scorchard Vesuvia Cinderwick",
        "volcano", ("spade", "spade", "barb"),
    ),
    "Wyvern": (
        "Squall Skirl Vesper Nightjar Zephyrine Duskwing Galewick Fulmina Thundrel Rumbleton",
        "crags", ("barb", "barb", "spade"),
    ),
    "Sea serpent": (
        "Ripplet Eddy Brinella Spindrift Nerissa Kelpurnia Undertow Maelstra Fathom Barnacle",
        "sea", ("fin",),
    ),
    "Cloud dancer": (
        "Drizzle Sunbeam Marigold Cirrus Amberwisp Nimbus Aurelia Halcyon Solstice Meridian",
        "sky", ("tuft", "tuft", "fin"),
    ),
    "Mossback": (
        "Acorn Dumpling Truffle Sorrel Bramble Toadstool Fernsby Burdock Hummock Lichen",
        "forest", ("club", "club", "tuft"),
    ),
    "Frostling": (
        "Snowdrop Flurry Shiver Icicle Sleet Rime Hailstone Glacia Tundra Borealis",
        "glacier", ("crystal", "crystal", "spade"),
    ),
}
_RANGES = {
    #            Firedrake    Wyvern        Sea serpent  Cloud dancer  Mossback    Frostling
    "wings":    ((4, 13),     (9, 16),      (0, 0),      (0, 0),       (-1, 4),    (2, 11)),
    "girth":    ((3.6, 5.3),  (2.7, 3.6),   (1.5, 2.5),  (1.2, 2.2),   (5.6, 7.6), (3, 4.6)),
    "neck":     ((0.6, 3.6),  (1.6, 4.8),   (1, 7),      (0.5, 5),     (0, 1.6),   (0.2, 3)),
    "tail":     ((3, 7),      (5, 9),       (5, 12),     (7, 14),      (1.5, 4),   (2.5, 6.5)),
    "legs":     ((4, 4),      (2, 2),       (0, 0),      (4, 4),       (4, 4),     (4, 4)),
    "snout":    ((54, 88),    (64, 104),    (46, 90),    (56, 92),     (46, 72),   (45, 70)),
    "horns":    ((25, 95),    (15, 75),     (-25, 30),   (40, 105),    (0, 45),    (25, 100)),
    "frill":    ((-10, 32),   (-20, 22),    (40, 75),    (22, 55),     (-10, 28),  (15, 45)),
    "whiskers": ((0, 0),      (0, 0),       (-70, 55),   (60, 130),    (0, 0),     (0, 0)),
    "spines":   ((7, 12),     (3, 9),       (10, 17),    (15, 22),     (5, 9),     (6, 11)),
    "spots":    ((-8, 7),     (-6, 8),      (-2, 14),    (-8, 6),      (4, 15),    (-5, 10)),
    "stripes":  ((-3, 9),     (-3, 10),     (-10, 12),   (-6, 14),     (0, 0),     (-8, 7)),
    "colour":   ((606, 680),  (380, 435),   (484, 510),  (570, 600),   (518, 560), (446, 476)),
    "breath":   ((550, 1250), (1350, 2000), (4, 28),     (70, 140),    (160, 380), (-10, -90)),
    "temper":   ((2, 10),     (4, 10),      (1, 8),      (1, 6),       (1, 4),     (1, 8)),
}
# fmt: on
_GROW_WITH_AGE = ("wings", "neck", "tail", "snout", "horns", "whiskers", "breath")


def dragons(seed: int = 0) -> list[Dragon]:
    """In order of name, so that the families are the clustering's to find."""
    # `random()` is the one method whose stream Python promises to keep.
    draw = random.Random(seed).random
    digits = {trait.name: trait.metadata["digits"] for trait in fields(Dragon)}
    found = []
    for place, (family, (names, home, tips)) in enumerate(_FAMILIES.items()):
        for age, name in enumerate(names.split()):
            traits: dict[str, Any] = {"age": age}
            for trait, ranges in _RANGES.items():
                low, high = ranges[place]
                share = 0.75 * age / 9 + 0.25 * draw() if trait in _GROW_WITH_AGE else draw()
                # A range that starts below 0 leaves some of the family without that part.
                value = low + (high - low) * share
                traits[trait] = round(value if trait == "breath" else max(0, value), digits[trait])
            found.append(Dragon(name, family, home, tips[int(draw() * len(tips))], **traits))
    return sorted(found, key=lambda dragon: dragon.name)
