"""A television under construction, and the fittings that the designs choose from.

The cabinet's front edge is at z = 0, its underside at y = 0 and its middle at x = 0.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from . import paints
from .atlas import Part
from .decals import Decals
from .mesh import Floats, Mesh, Shape, fillet, join, lathe, loft, slab, spline, sweep, tube
from .paints import Paint

Rods = Sequence[tuple[float, float]]  # degrees from upright, and length

CHROME, BRASS = "#f2efea", "#ffcf80"
_TARNISHED = "#6b6d6e"
BLACK = paints.flat("#1c1b1b")


def picture(x: float, y: float, width: float, radius: float, bow: float = 0.045) -> Shape:
    """The outline of a 4:3 picture tube."""
    return Shape(x, y, width, width * 0.75, radius, bow, steps=9 if radius > 0.08 else 5, spans=5)


class Cabinet:
    def __init__(self, body: Shape, tube_face: Shape, roughness: float, lamplight: str) -> None:
        self.body, self.tube_face, self.roughness, self.lamplight = body, tube_face, roughness, lamplight
        self.parts: list[Part] = []
        self.metals: list[tuple[Mesh, str]] = []
        self.lamps: list[Mesh] = []
        self.soles: list[tuple[float, float, float]] = []  # where it touches what it stands on
        self.screen: Mesh
        self.front, self.sides = Decals(), Decals()

    @property
    def solid(self) -> Mesh:
        """Everything, as one mesh."""
        return join([*(part.mesh for part in self.parts), *(mesh for mesh, _ in self.metals), *self.lamps, self.screen])

    def add(self, mesh: Mesh, paint: Paint, *, shallow: bool = False) -> None:
        self.parts.append(Part(mesh, paint, shallow))

    def metal(self, mesh: Mesh, colour: str = CHROME) -> None:
        self.metals.append((mesh, colour))

    def shell(self, depth: float, paint: Paint, *, edge: float, lip: float, recess: float) -> Shape:
        """The case: rounded by `edge`, with a rim `lip` wide about a recess. Returns the recess's outline."""
        rim = [*fillet(0, 0, edge, 4 if edge > 0.03 else 3), (lip - 0.005, 0), (lip, -0.005), (lip + 0.002, -recess)]
        self.add(sweep(self.body, [(0.02, -depth), (0, 0.02 - depth), *rim]), paint)
        self._back(self.body.inset(0.02), -depth)
        return self.body.inset(lip)

    def _back(self, rim: Shape, z: float) -> None:
        hump = replace(rim, x=self.tube_face.x / 2, width=rim.width * 0.74, height=rim.height * 0.8, shoulder=None)
        stations = [(0, z), (0.07, z - 0.17), (0.1, z - 0.19)]
        rings = [rim.ring(z), *(hump.inset(inset).ring(at) for inset, at in stations)]
        self.add(loft(rings[::-1], start=True), paints.vented(paints.flat("#453c34")))

    def face(self, outline: Shape, z: float, paint: Paint, mask: Paint, *, border: float, sink: float) -> Shape:
        """The fascia, a mask `border` wide falling `sink` to the tube, and the screen. Returns the mask's outline."""
        tube_face, opening = self.tube_face, self.tube_face.inset(-border)
        outer = replace(outline.inset(-0.002), steps=tube_face.steps, spans=tube_face.spans)
        self.add(loft([outer.ring(z), opening.ring(z)]), paint)
        slope = [(0, z), (0.2 * border, z - 0.12 * sink), (border - 0.008, z - 0.86 * sink)]
        self.add(sweep(opening, slope), mask)
        self.add(sweep(opening, [slope[-1], (border + 0.002, z - sink - 0.002)]), paints.flat("#080808"))
        centre = np.array([tube_face.x, tube_face.y, 0])
        rings = [
            centre + (tube_face.ring(0) - centre) * share + (0, 0, z - sink + 0.062 * tube_face.width * (1 - share**2))
            for share in (1, 0.75, 0.4, 0.08)
        ]
        self.screen = loft(rings, end=True)
        return opening

    def bead(self, shape: Shape, z: float, width: float = 0.012, colour: str = CHROME) -> None:
        """A bright moulding along `shape`."""
        self.metal(sweep(shape, [(-width / 2, z), (0, z + width * 0.4), (width / 2, z - 0.002)]), colour)

    def plate(self, shape: Shape, z: float, paint: Paint, thickness: float = 0.006) -> float:
        """A raised panel. Returns the z of its face."""
        self.add(slab(shape, z, z + thickness, min(thickness * 0.6, 0.005)), paint, shallow=True)
        return z + thickness

    def strip(self, x: float, y: float, width: float, height: float, z: float, colour: str = CHROME) -> None:
        bevel = min(width, height) * 0.3
        self.metal(slab(Shape(x, y, width, height, 0.001, steps=1), z, z + 0.004 + bevel, bevel), colour)

    def slats(self, area: Shape, z: float, count: int, paint: Paint, *, upright: bool = False) -> None:
        """A louvred grille over a dark well."""
        z = self.plate(area, z, paints.flat("#0b0a09"), 0.002)
        pitch = (area.width if upright else area.height) / count
        rib = [(0.34 * pitch, z), (0.2 * pitch, z + 0.011), (-0.2 * pitch, z + 0.011), (-0.34 * pitch, z)]
        half = (area.height if upright else area.width) / 2 + 0.002
        ends = [np.array([(x, y, at) for y, at in rib]) for x in (-half, half)]
        bar = loft(ends, start=True, end=True, closed=False)
        for offset in (np.arange(count) - (count - 1) / 2) * pitch:
            self.add(bar.moved(0, offset, 0).turned("z", 90 * upright).moved(area.x, area.y, 0), paint, shallow=True)

    def knob(self, x: float, y: float, z: float, radius: float, colour: str, cap: str | None = CHROME) -> None:
        """A small ribbed knob, with a metal cap or else a painted pointer."""
        top, sides = z + radius * 1.05, 20 if radius > 0.035 else 12
        profile = [(radius * 1.08, z), (radius * 0.9, top - radius * 0.14), (radius * 0.76, top)]
        self.add(lathe(profile, sides).moved(x, y, 0), paints.fluted(colour, x, y, sides), shallow=True)
        if cap:
            self.metal(lathe([(radius * 0.62, top), (radius * 0.3, top + radius * 0.14)], sides).moved(x, y, 0), cap)
        else:
            self.front.spoke(x, y, 900 * (x + y) % 200 - 100, (0.1 * radius, 0.8 * radius), 0.005, "#f2eee2")

    def dial(
        self, x: float, y: float, z: float, radius: float, labels: Sequence[object], inks: tuple[str, str], trim: str
    ) -> None:
        """A channel selector: a numbered skirt in `inks` (ground, figures), a bright rim and a bar grip."""
        ground, figures = inks
        self.metal(
            lathe([(radius * 1.1, z), (radius * 1.04, z + 0.012), (radius, z + 0.006)], 28, end=False).moved(x, y, 0),
            trim,
        )
        skirt = [(radius, z + 0.006), (radius * 0.58, z + 0.012), (radius * 0.52, z + 0.036), (radius * 0.46, z + 0.04)]
        self.add(lathe(skirt, 20).moved(x, y, 0), paints.flat(ground), shallow=True)
        for index, label in enumerate(labels):
            angle = 2 * np.pi * index / len(labels)
            at = x + 0.79 * radius * np.sin(angle), y + 0.79 * radius * np.cos(angle)
            self.front.text(*at, str(label), radius * 0.27, figures, tracking=-0.04)
        grip = slab(Shape(0, 0, radius * 0.26, radius * 1.14, radius * 0.1), z + 0.014, z + 0.064, 0.005)
        self.metal(grip.turned("z", 700 * y % 130 - 65).moved(x, y, 0), trim)

    def scale(self, x: float, y: float, radius: float, ink: str, legend: str = "") -> None:
        """Graduations round a knob, and its name beneath."""
        for degrees in range(-120, 121, 30):
            self.front.spoke(x, y, degrees, (radius + 0.008, radius + 0.015), 0.0028, ink)
        self.front.text(x, y - radius - 0.021, legend, 0.0165, ink)

    def key(self, x: float, y: float, z: float, width: float, height: float, colour: str) -> None:
        self.front.patch(Shape(x, y, width + 0.008, height + 0.008), "#060606")
        self.front.clear(Shape(x, y, width, height))
        self.plate(Shape(x, y, width, height, 0.003, steps=1), z, paints.flat(colour), 0.016)

    def lamp(self, x: float, y: float, z: float, radius: float = 0.011, trim: str = CHROME) -> None:
        self.metal(lathe([(radius * 1.6, z), (radius, z + 0.006)], 10, end=False).moved(x, y, 0), trim)
        self.lamps.append(lathe([(radius, z + 0.005), (radius * 0.6, z + 0.013)], 10).moved(x, y, 0))

    def window(self, shape: Shape, z: float) -> None:
        """A lit pane."""
        self.lamps.append(loft([shape.ring(z + 0.002)], end=True))

    def screw(self, x: float, y: float) -> None:
        self.front.disc(x, y, 0.0105, "#101112")
        self.front.disc(x, y, 0.008, "#b4b7b8")
        self.front.spoke(x, y, 4000 * x * y, (-0.008, 0.008), 0.003, "#101112")

    def side_vents(self, z: float, y: float, length: float, count: int) -> None:
        for row in range(count):
            self.sides.patch(Shape(z, y + 0.034 * row - 0.004, length, 0.014, 0.007), "#ffffff30")
            self.sides.patch(Shape(z, y + 0.034 * row, length, 0.014, 0.007), "#0a0908")

    def feet(self, spread: float, reach: tuple[float, float], height: float = 0.028) -> None:
        """Four rubber feet, `spread` either side, at the two depths in `reach`."""
        foot = lathe([(0.045, -0.01), (0.036, height)], 8).turned("x", 90)
        for x in (-spread, spread):
            for z in reach:
                self.add(foot.moved(x, 0, z), BLACK, shallow=True)
                self.soles.append((x, -height, z))

    def legs(self, spread: float, reach: tuple[float, float], height: float, paint: Paint) -> None:
        """Four tapered, splayed legs in brass ferrules."""
        for side in (-1, 1):
            for z, rake in zip(reach, (0.12, -0.12), strict=True):
                lean = np.array([[1, 0, 0], [-0.3 * side, 1, -rake], [0, 0, 1]])
                leg = lathe([(0.046, 0), (0.031, height * 0.7)], 10, end=False)
                ferrule = lathe([(0.032, height * 0.7), (0.025, height)], 10)
                leg, ferrule = (Mesh(m.turned("x", 90).points @ lean, m.faces) for m in (leg, ferrule))
                self.add(leg.moved(side * spread, 0, z), paint, shallow=True)
                self.metal(ferrule.moved(side * spread, 0, z), BRASS)
                self.soles.append((side * (spread + 0.3 * height), -height, z + rake * height))

    def aerial(self, x: float, z: float, rods: Rods) -> None:
        """Telescopic rods on a domed base."""
        top = self.body.y + self.body.height / 2
        dome = lathe([(0.075, -0.012), (0.07, 0.02), (0.048, 0.045), (0.02, 0.056)], 12)
        self.add(dome.turned("x", -90).moved(x, top, z), BLACK)
        for degrees, length in rods:
            sections = [(0.014, 0), (0.014, 0.38), (0.011, 0.385), (0.011, 0.7), (0.008, 0.705), (0.008, 0.95)]
            stations = [(r, along * length) for r, along in [*sections, (0.018, 0.97), (0.01, 1)]]
            self.metal(lathe(stations, 6).turned("xz", -98, -degrees).moved(x, top + 0.03, z), _TARNISHED)

    def handle(self, knots: Sequence[tuple[float, float, float]], radius: float, colour: str = CHROME) -> None:
        self.metal(tube(spline(knots, 14), radius, 6, caps=False), colour)

    def origin(self) -> Floats:
        """The node's origin: in the plane of the screen, and low enough to centre the set in the carousel."""
        sole = self.soles[0][1]
        return np.array([0, (sole + self.body.height) / 2 - 0.13, self.screen.points[:, 2].mean()])
