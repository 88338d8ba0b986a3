"""The backbone, from the tip of the tail to the head. The ground is at y = 0."""

from dataclasses import dataclass
from itertools import pairwise

from dragons.bestiary import Dragon
from dragons.canvas import heading

Joint = tuple[complex, float]
"""A place on the backbone, and the body's radius there."""


@dataclass(frozen=True)
class Pose:
    backbone: list[Joint]
    hips: Joint
    chest: Joint

    def along(self, share: float) -> tuple[complex, float, complex]:
        """The place that far from tail to head, its radius, and the direction of the back from it."""
        place = share * (len(self.backbone) - 1)
        index = min(int(place), len(self.backbone) - 2)
        (a, a_radius), (b, b_radius) = self.backbone[index : index + 2]
        part = place - index
        before = self.backbone[max(0, index - 1)][0]
        after = self.backbone[min(len(self.backbone) - 1, index + 2)][0]
        forward = (b - before) * (1 - part) + (after - a) * part
        return a + (b - a) * part, a_radius + (b_radius - a_radius) * part, -1j * forward / abs(forward)


def is_serpent(dragon: Dragon) -> bool:
    return dragon.girth < 2.6


def pose_of(dragon: Dragon) -> Pose:
    joints, hips, chest = _coiled(dragon) if is_serpent(dragon) else _standing(dragon)
    for _ in range(3):
        joints = _rounded(joints)
    return Pose(_evenly(joints), hips, chest)


def _standing(dragon: Dragon) -> tuple[list[Joint], Joint, Joint]:
    """The stouter the dragon, the less upright."""
    radius, stout = 12 + 9.5 * dragon.girth, (dragon.girth - 2.8) / 4.4
    hips = -1j * (radius + (34 if dragon.legs == 2 else 8))
    chest = hips + (48 + 4 * stout) * heading(-58 + 30 * stout)
    neck = 40 + 24 * stout + 23 * dragon.neck
    throat = chest + neck * 0.55 * heading(-76 + 14 * stout)
    head = throat + neck * 0.6 * heading(-96 + 20 * stout)
    place, angle = hips + radius * 0.95 * heading(152), 152.0
    tail = [(place, radius * 0.56)]
    for step in range(1, 6):
        place += (9 + 2.9 * dragon.tail) * heading(angle)
        angle += 27 - dragon.tail * 0.5
        tail.append((place, 5 + radius * 0.42 * (1 - step / 5) ** 1.4))
    body = [(hips, radius * 1.08), (chest, radius * 0.9), (throat, 19 + 24 * stout), (head, 21 + 12 * stout)]
    return [*reversed(tail), *body], (hips, radius), (chest, radius * 0.85)


def _coiled(dragon: Dragon) -> tuple[list[Joint], Joint, Joint]:
    radius, hump, neck = 12 + 8 * dragon.girth, 70 + 7 * dragon.tail, 190 + 14 * dragon.neck
    line = [
        (-178 - (hump - 20) * 1j, 0.2),
        (-196 - 60j, 0.35),
        (-170 - 8j, 0.52),
        (-116 - 22j, 0.66),
        (-116 - hump * 0.85j, 0.78),
        (-62 - hump * 1.1j, 0.88),
        (-16 - hump * 0.8j, 0.95),
        (-18 - 24j, 1),
        (46 + 0j, 1.05),
        (104 - 44j, 1.1),
        (84 - neck * 0.55j, 1.05),
        (32 - neck * 0.8j, 0.9),
        (44 - neck * 1.06j, 0.85),
    ]
    joints = [(place, radius * share) for place, share in line]
    return joints, (-116 - 62j, radius * 0.7), (88 - 84j, radius)


def _rounded(joints: list[Joint]) -> list[Joint]:
    """Chaikin's corner cutting."""
    cut = [
        (a + (b - a) * share, a_radius + (b_radius - a_radius) * share)
        for (a, a_radius), (b, b_radius) in pairwise(joints)
        for share in (0.25, 0.75)
    ]
    return [joints[0], *cut, joints[-1]]


def _evenly(joints: list[Joint]) -> list[Joint]:
    kept = [joints[0]]
    for joint in joints[1:-1]:
        if abs(joint[0] - kept[-1][0]) >= 20 and abs(joint[0] - joints[-1][0]) >= 10:
            kept.append(joint)
    return [*kept, joints[-1]]
