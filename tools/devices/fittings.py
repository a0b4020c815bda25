"""The materials of both devices, and the small parts that they share. Each part stands on z = 0."""

from ..room.glb import Surface
from .solids import Part, Station, bend, decal, pill, wall

BODY = Surface("Body", roughness=0.38, metalness=1.0, colour=(0.5, 0.51, 0.55))
BACK = Surface("Back", roughness=0.34, metalness=0.85, colour=(0.26, 0.27, 0.31), clearcoat=1.0)
DISPLAY = Surface("Display", roughness=0.08, colour=(0.0, 0.0, 0.0))
# These two are white, and each part's tint is its colour.
GLASS = Surface("Glass", roughness=0.08, specular=0.3)
TRIM = Surface("Trim", roughness=0.6, specular=0.3)

BLACK = 0.004
LAYER = 0.1
"""The height of one flat part over another, which a depth buffer can tell apart."""


def socket(width: float, height: float, x: float = 0, *, tongue: bool = False) -> list[Part]:
    """Returns a dark opening with a lip that catches the light."""
    mouth = pill(width, height, x, steps=4)
    parts = [wall(BODY, mouth, bend(0, 0, 0.25, 1.5 * LAYER, 20, 160, 2)), decal(TRIM, mouth, LAYER, BLACK)]
    return parts + [decal(TRIM, pill(width - 2.2, 0.6, x, steps=2), 2 * LAYER, 0.09)] * tongue


def lens(diameter: float, x: float, y: float) -> list[Part]:
    """Returns a camera's lens: a metal collar round black glass, with a coated dome in the middle."""
    collar, dome, rise = pill(diameter, diameter, x, y, 8), pill(diameter * 0.4, diameter * 0.4, x, y), diameter / 14
    lip = diameter / 28
    profile = [Station(0, 0, 0), *bend(lip, rise, lip, lip, 0, 180)]
    return [
        wall(BODY, collar, profile),
        decal(GLASS, collar.inset(lip), rise, BLACK),
        decal(TRIM, collar.inset(diameter * 0.22), rise + LAYER, 0.016),
        wall(BACK, dome, bend(dome.radius, rise + LAYER, dome.radius, 2.5 * lip, 10, 90), (0.1, 0.16, 0.4)),
    ]
