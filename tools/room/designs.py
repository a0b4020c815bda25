"""Eight televisions, from 1950 to 1988. The makers' names are invented."""

import numpy as np

from . import paints
from .cabinet import BLACK, BRASS, CHROME, Cabinet, Rods, picture
from .mesh import Shape, slab, sweep
from .paints import Paint

AMBER, RED, GREEN = "#ffa63d", "#ff3b24", "#5dffa0"
IVORY, INK = "#efe6cf", "#1d1a17"
VHF = ["U", *range(2, 13)]


def _body(width: float, height: float, radius: float, shoulder: float | None = None) -> Shape:
    return Shape(0, height / 2, width, height, radius, shoulder=shoulder, steps=9 if radius > 0.05 else 4)


def walnut(veneer: Paint) -> Cabinet:
    """1968: a veneered table set on short legs. Its tuners are on the left, where the closing shot sees them."""
    tv = Cabinet(_body(1.27, 0.86, 0.045), picture(0.13, 0.445, 0.83, 0.1), 0.42, AMBER)
    recess, z = tv.shell(0.64, veneer, edge=0.016, lip=0.046, recess=0.026), -0.026
    mask = tv.face(recess, z, paints.plastic("#fbe6c0", "#e4c48c"), paints.flat("#6a645a"), border=0.028, sink=0.04)
    tv.bead(mask, z, 0.013, BRASS)
    tv.bead(recess.inset(0.006), z + 0.012, 0.009, BRASS)
    tv.front.text(0.13, 0.079, "HALDEN", 0.032, "#3a2a18", tracking=0.55)
    tv.strip(-0.338, 0.43, 0.01, 0.76, z, BRASS)

    panel = tv.plate(Shape(-0.463, 0.575, 0.23, 0.46), z, paints.brushed("#e0c590"))
    tv.dial(-0.463, 0.7, panel, 0.078, VHF, (INK, IVORY), BRASS)
    tv.dial(-0.463, 0.522, panel, 0.066, range(14, 84, 10), (INK, IVORY), BRASS)
    for x, legend in ((-0.531, "VOL"), (-0.463, "TINT"), (-0.395, "TONE")):
        tv.knob(x, 0.405, panel, 0.021, INK, BRASS)
        tv.front.text(x, 0.365, legend, 0.017, INK)
    tv.lamp(-0.375, 0.603, panel, 0.009, BRASS)
    tv.slats(Shape(-0.463, 0.198, 0.222, 0.276), z, 9, veneer, upright=True)
    tv.side_vents(-0.44, 0.56, 0.2, 6)
    tv.legs(0.46, (-0.12, -0.5), 0.1, veneer)
    return tv


def capsule(shell: Paint, rods: Rods = ()) -> Cabinet:
    """1972: space-age plastic, all curves, with a white face and a pierced speaker."""
    tv = Cabinet(_body(1.2, 0.88, 0.2), picture(-0.105, 0.445, 0.78, 0.15, 0.05), 0.28, RED)
    recess, z = tv.shell(0.62, shell, edge=0.045, lip=0.058, recess=0.018), -0.018
    mask = tv.face(recess, z, paints.plastic("#fff0d8", "#f0cf98"), BLACK, border=0.036, sink=0.036)
    tv.bead(mask, z, 0.012)
    tv.dial(0.425, 0.615, z, 0.076, range(1, 13), (INK, IVORY), CHROME)
    for x in (0.383, 0.467):
        tv.knob(x, 0.462, z, 0.026, "#e2561a", None)
    for ring in range(5):
        for angle in np.linspace(0, 2 * np.pi, max(6 * ring, 1), endpoint=False):
            tv.front.disc(0.425 + 0.02 * ring * np.cos(angle), 0.305 + 0.02 * ring * np.sin(angle), 0.0066, "#14110e")
    tv.lamp(0.4, 0.17, z)
    tv.front.text(-0.105, 0.089, "orbita 70", 0.038, "#c7440f", tracking=0.12)
    tv.sides.line((-0.2, 0), (-0.2, 0.9), 0.006, "#00000090")
    tv.side_vents(-0.42, 0.3, 0.24, 9)
    tv.feet(0.34, (-0.13, -0.46))
    if rods:
        tv.aerial(0.25, -0.36, rods)
    return tv


def monitor(steel: Paint, label: str) -> Cabinet:
    """1984: a broadcast monitor in a steel case, with rack handles, a tally and a strip of tape."""
    tv = Cabinet(_body(1.06, 0.95, 0.022), picture(0, 0.565, 0.82, 0.05, 0.022), 0.45, RED)
    recess, z = tv.shell(0.72, steel, edge=0.01, lip=0.026, recess=0.014), -0.014
    tv.face(recess, z, paints.enamel("#45494e"), paints.flat("#2b2d30"), border=0.026, sink=0.05)
    panel = tv.plate(Shape(0, 0.118, 0.99, 0.166), z, paints.brushed("#e2ded4"), 0.01)
    for index, colour in enumerate([IVORY, IVORY, IVORY, "#e0442c", "#3aa860", "#3a72d0"]):
        tv.key(-0.42 + 0.06 * index, 0.108, panel, 0.046, 0.042, colour)
        tv.front.text(-0.42 + 0.06 * index, 0.062, "123RGB"[index], 0.02, INK)
    tv.front.text(-0.27, 0.166, "VIDEK  BM-2000", 0.028, INK, tracking=0.16)
    for index, legend in enumerate(["PHASE", "CHROMA", "BRIGHT", "CONTR"]):
        tv.knob(0.01 + 0.1 * index, 0.128, panel, 0.025, "#202224", None)
        tv.scale(0.01 + 0.1 * index, 0.128, 0.025, INK, legend)
    tv.key(0.425, 0.1, panel, 0.056, 0.056, "#2a2c2e")
    tv.lamp(0.425, 0.165, panel, 0.008)
    tv.window(Shape(0, 0.937, 0.12, 0.012), 0)
    for x in (-0.472, 0.472):
        tv.handle(
            [(x, 0.36, z), (x, 0.375, 0.05), (x, 0.45, 0.064), (x, 0.68, 0.064), (x, 0.755, 0.05), (x, 0.77, z)], 0.012
        )
        tv.screw(x, 0.885)
        tv.screw(x, 0.245)
    tv.front.line((0.2, 0.222), (0.41, 0.229), 0.04, "#e6d49a")
    tv.front.text(0.305, 0.225, label, 0.028, "#22263a")
    tv.side_vents(-0.5, 0.16, 0.26, 7)
    tv.sides.patch(Shape(-0.34, 0.68, 0.26, 0.08, 0.025, steps=4), "#121314")
    tv.sides.patch(Shape(-0.16, 0.26, 0.13, 0.17), "#d9d2bd")
    for row in range(6):
        tv.sides.line((-0.21, 0.2 + 0.023 * row), (-0.11, 0.2 + 0.023 * row), 0.006, "#55504a")
    tv.feet(0.36, (-0.1, -0.48))
    return tv


def diner(lacquer: Paint) -> Cabinet:
    """1957: two-tone lacquer and gold, with a hooded screen between a pair of speakers."""
    tv = Cabinet(_body(1.24, 0.92, 0.085), picture(0, 0.535, 0.78, 0.13, 0.055), 0.3, AMBER)
    recess, z = tv.shell(0.62, lacquer, edge=0.028, lip=0.044, recess=0.02), -0.02
    cream = paints.plastic("#fff0d2", "#f2d49c")
    mask = tv.face(recess, z, paints.cloth("#f4cc84", "#5a3c18"), cream, border=0.028, sink=0.03)
    tv.add(sweep(mask, [(-0.024, z), (-0.02, 0.012), (-0.01, 0.02), (-0.002, 0.012), (0, z)]), cream)
    tv.bead(mask.inset(-0.027), z + 0.004, 0.012, BRASS)
    panel = tv.plate(Shape(0, 0.122, 1.13, 0.138, 0.035, steps=4), z, cream, 0.018)
    for side in (-1, 1):
        tv.dial(0.475 * side, 0.124, panel, 0.058, VHF if side > 0 else range(10), ("#2c6f69", IVORY), BRASS)
        for row in (-1, 0, 1):
            tv.strip(0.29 * side, 0.122 + 0.027 * row, 0.19 - 0.04 * abs(row), 0.009, panel, BRASS)
    tv.front.text(0, 0.142, "STARLINER", 0.045, "#23605a", tracking=0.22)
    tv.window(Shape(0, 0.09, 0.2, 0.013, 0.006), panel)
    tv.sides.patch(Shape(-0.5, 0.46, 0.3, 1), "#e9e0c6")
    tv.sides.line((-0.35, 0), (-0.35, 1), 0.012, "#b8923f")
    tv.side_vents(-0.19, 0.3, 0.17, 10)
    tv.feet(0.36, (-0.11, -0.47))
    return tv


def bakelite(resin: Paint, rods: Rods = ()) -> Cabinet:
    """1950: a round-shouldered moulding with an ivory mask and a ribbed apron."""
    tv = Cabinet(_body(1.04, 1.0, 0.055, 0.24), picture(0, 0.615, 0.76, 0.14, 0.055), 0.22, AMBER)
    recess, z = tv.shell(0.62, resin, edge=0.05, lip=0.06, recess=0.008), -0.008
    ivory = paints.plastic("#ffe8bc", "#e0bc7c")
    mask = tv.face(recess, z, resin, ivory, border=0.04, sink=0.04)
    tv.bead(mask, z, 0.016, BRASS)
    tv.slats(Shape(0, 0.158, 0.5, 0.17), z, 6, ivory)
    for side, legend in ((-1, "VOLUME"), (1, "FOCUS")):
        tv.knob(0.355 * side, 0.175, z, 0.055, "#fbe4b8", BRASS)
        tv.scale(0.355 * side, 0.175, 0.06, "#e3c887", legend)
    badge = tv.plate(Shape(0, 0.158, 0.2, 0.07, 0.035, steps=4), z, paints.flat("#2a120b"), 0.022)
    tv.bead(Shape(0, 0.158, 0.2, 0.07, 0.035, steps=4), badge - 0.003, 0.009, BRASS)
    tv.front.text(0, 0.158, "ALBION", 0.033, "#f0d28c", tracking=0.14)
    tv.lamp(0.4, 0.3, z, 0.01, BRASS)
    for y in (0.1, 0.158, 0.216):
        tv.add(slab(Shape(0, y, 1.064, 0.028, 0.013), -0.56, -0.04, 0.01, solid=True), resin)
    tv.feet(0.33, (-0.12, -0.46))
    if rods:
        tv.aerial(0, -0.3, rods)
    return tv


def hifi(case: Paint) -> Cabinet:
    """1988: a square-cut set with presets, a lit channel number and a speaker bar."""
    tv = Cabinet(_body(1.16, 0.88, 0.018), picture(-0.085, 0.495, 0.86, 0.045, 0.02), 0.38, GREEN)
    recess, z = tv.shell(0.6, case, edge=0.01, lip=0.022, recess=0.008), -0.008
    tv.face(recess, z, paints.brushed("#b9bcbe"), paints.flat("#232426"), border=0.028, sink=0.04)
    tv.plate(Shape(-0.085, 0.082, 0.92, 0.09), z, paints.perforated(paints.flat("#4a4c4f")))
    tv.strip(0, 0.134, 1.1, 0.008, z)
    panel = tv.plate(Shape(0.47, 0.495, 0.14, 0.7), z, paints.flat("#1e1f21"))
    for row in range(3):
        tv.window(Shape(0.468, 0.815 - 0.034 * row, 0.034, 0.008, steps=1), panel)
    tv.window(Shape(0.49, 0.781, 0.008, 0.07, steps=1), panel)
    for row in range(8):
        tv.key(0.49, 0.69 - 0.056 * row, panel, 0.06, 0.032, "#c9cbcc")
        tv.front.text(0.43, 0.69 - 0.056 * row, str(row + 1), 0.024, IVORY)
    tv.key(0.47, 0.2, panel, 0.09, 0.04, "#d24a2a")
    tv.front.text(0.47, 0.095, "KAIRO", 0.034, INK)
    for index, ink in enumerate(["#d8392b", "#2f9e55", "#2f62c8"]):
        tv.front.patch(Shape(0.436 + 0.034 * index, 0.058, 0.028, 0.01), ink)
    tv.side_vents(-0.4, 0.5, 0.24, 8)
    tv.feet(0.37, (-0.1, -0.46))
    return tv


def portable(shell: Paint, rods: Rods) -> Cabinet:
    """1976: a kitchen portable with a carrying handle, a tuning scale and a whip aerial."""
    tv = Cabinet(_body(1.1, 0.8, 0.1), picture(-0.11, 0.405, 0.72, 0.11), 0.3, AMBER)
    recess, z = tv.shell(0.56, shell, edge=0.035, lip=0.05, recess=0.02), -0.02
    mask = tv.face(recess, z, paints.flat("#2b2a29"), paints.flat("#8e8d88"), border=0.03, sink=0.035)
    tv.bead(mask, z, 0.012)
    tv.dial(0.395, 0.6, z, 0.072, VHF, (IVORY, INK), CHROME)
    tv.window(Shape(0.395, 0.478, 0.15, 0.022), z)
    for x in (0.352, 0.438):
        tv.knob(x, 0.405, z, 0.026, "#d9d6cc")
    tv.slats(Shape(0.395, 0.225, 0.16, 0.22), z, 7, shell)
    tv.front.text(-0.11, 0.079, "PICNIC 12", 0.03, IVORY, tracking=0.3)
    arch = [(-0.3, 0.795), (-0.285, 0.87), (-0.2, 0.895), (0.2, 0.895), (0.285, 0.87), (0.3, 0.795)]
    tv.handle([(x, y, -0.16) for x, y in arch], 0.02, "#48484a")
    tv.aerial(0.1, -0.42, rods)
    tv.side_vents(-0.34, 0.24, 0.24, 10)
    tv.feet(0.33, (-0.11, -0.42))
    return tv


def console(veneer: Paint) -> Cabinet:
    """1962: a long teak console with a cloth-fronted speaker and piano keys."""
    tv = Cabinet(_body(1.42, 0.8, 0.025), picture(0.2, 0.4, 0.8, 0.13, 0.055), 0.45, AMBER)
    recess, z = tv.shell(0.66, veneer, edge=0.012, lip=0.04, recess=0.034), -0.034
    mask = tv.face(recess, z, veneer, paints.flat("#b9b39f"), border=0.034, sink=0.036)
    tv.bead(mask, z, 0.014, BRASS)
    speaker = Shape(-0.465, 0.5, 0.36, 0.47, 0.012)
    tv.bead(speaker, tv.plate(speaker, z, paints.cloth("#d9c9a0", "#54452c", 0.018)), 0.012, BRASS)
    tv.strip(-0.465, 0.67, 0.14, 0.022, z + 0.006, BRASS)
    panel = tv.plate(Shape(-0.465, 0.15, 0.37, 0.17, 0.012), z, paints.flat("#26211c"))
    tv.window(Shape(-0.465, 0.198, 0.3, 0.018), panel)
    for index in range(4):
        tv.key(-0.534 + 0.046 * index, 0.122, panel, 0.038, 0.066, IVORY)
    for x in (-0.602, -0.328):
        tv.knob(x, 0.122, panel, 0.032, IVORY, BRASS)
    tv.legs(0.54, (-0.12, -0.52), 0.17, veneer)
    return tv
