"""Where the fourteen sets stand, what they are made of and what they play.

The opening camera is at (0, 1.42, 5.6), focused on z = 0.35. The carousel copies the first set that plays each
work, so sets 1 to 5 are those, at about full size. The page plays noise on screen 12.
"""

from . import designs, paints
from .cabinet import Cabinet
from .television import Television

CLEARANCE = 0.0005  # left under every foot, so that resting is not intersecting
SEEN_LARGE = {1, 2, 3, 4, 5, 11, 14}  # in the carousel, or as the camera brushes past


def arrange() -> list[Television]:
    sets: dict[int, Television] = {}

    def stand(
        number: int,
        clip: str,
        cabinet: Cabinet,
        at: tuple[float, float, float],
        scale: float = 1,
        on: tuple[int, ...] = (),
    ) -> None:
        """`at` is x and z of the middle of the set's front, then its yaw in degrees."""
        x, z, yaw = at
        y = max((sets[below].top for below in on), default=0) + CLEARANCE - scale * cabinet.soles[0][1]
        atlas = 1024 if number in SEEN_LARGE else 512
        sets[number] = Television(str(number), clip, cabinet, (x, y, z), yaw, scale, atlas, tuple(map(str, on)))

    def level(cabinet: Cabinet, other: int) -> float:
        """The scale at which `cabinet`, on the floor, is as tall as another set."""
        return (sets[other].top - CLEARANCE) / (cabinet.body.height - cabinet.soles[0][1])

    walnut, teak = paints.wood("#b9773c", "#4a2410"), paints.wood("#d19a55", "#7a4520")
    rosewood = paints.wood("#9a5530", "#38190e")

    # Left: a pyramid, with a portable adrift in front of it.
    stand(1, "magic", designs.walnut(walnut), (-1.52, -0.12, 12))
    silver = designs.hifi(paints.plastic("#3b3d41", "#74767a"))
    stand(12, "noise", silver, (-2.78, 0.2, 19), level(silver, 1))
    stand(4, "bridge", designs.diner(paints.enamel("#5fbdb0", "#e8e2cf")), (-2.14, -0.04, 18), on=(1, 12))
    red = designs.portable(paints.plastic("#c8261c", "#e0664a"), [(-58, 0.75), (44, 0.7)])
    stand(6, "hands", red, (-2.06, -0.14, 8), 0.64, on=(4,))
    yellow = designs.portable(paints.plastic("#e0a21c", "#ecc868"), [(62, 0.5)])
    stand(7, "cat", yellow, (-1.66, 1.78, 30), 0.56)

    # Right: a tower, and a lower pair turned in towards the figure.
    stand(3, "chelik", designs.monitor(paints.enamel("#8794a0"), "CAM 2"), (1.54, 0.12, -12))
    orange = designs.capsule(paints.plastic("#f0600f", "#fa9440"))
    stand(2, "hands", orange, (1.56, 0.06, -21), on=(3,))
    brown = designs.bakelite(paints.bakelite("#a06a3c", "#54301a"))
    stand(8, "magic", brown, (1.67, -0.05, -11), 0.6, on=(2,))
    stand(9, "color noise", designs.console(teak), (2.84, 0.0, -24), 0.8)
    oxblood = designs.bakelite(paints.bakelite("#a85234", "#682a18"), [(-57, 0.62), (52, 0.56)])
    stand(5, "cat", oxblood, (2.87, -0.03, -21), 0.94, on=(9,))

    # Far: the gate that the camera flies through, and the light that the figure's head is seen against.
    stand(10, "bridge", designs.console(rosewood), (-1.0, -2.9, 9), 1.0)
    cream = designs.monitor(paints.enamel("#b9b29c", "#55524a"), "VT 1")
    stand(11, "noise", cream, (-0.84, -2.94, 6), 0.92, on=(10,))
    stand(13, "chelik", designs.hifi(rosewood), (0.98, -3.4, -6), 1.16)
    white = designs.capsule(paints.plastic("#b9c9d2", "#d8d2bc"), [(-70, 0.42), (62, 0.5)])
    stand(14, "color noise", white, (0.94, -3.46, -11), 1.0, on=(13,))
    return [sets[number] for number in sorted(sets)]
