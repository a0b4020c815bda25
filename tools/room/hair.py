"""A tousled head of hair: a cap over the scalp, and tapered locks combed away from the crown."""

import numpy as np

from .mesh import Floats, Mesh, join, loft, ramp, unit
from .paints import noise
from .rays import first_hits

CENTRE = np.array([0, 1.655, 0.05])
_CROWN = unit((0.15, 0.85, -0.5))
_LOCKS = 170
# Degrees from the top of the head down to the hairline, at degrees round from the brow.
_HAIRLINE = (0, 35, 62, 75, 92, 112, 140, 180), (58, 60, 76, 98, 88, 104, 128, 134)


def _hairline(around: Floats) -> Floats:
    return np.radians(np.interp(np.abs(np.degrees(around)), *_HAIRLINE))


def _direction(around: Floats, down: Floats) -> Floats:
    return np.c_[np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)]


def _above_scalp(head: Mesh, directions: Floats, lift: Floats | float) -> Floats:
    reach = 0.2
    hits = first_hits(CENTRE + reach * directions, np.tile(CENTRE, (len(directions), 1)), head.corners)
    return CENTRE + directions * (reach * (1 - np.minimum(hits, 0.7)) + lift)[:, None]


def _volume(directions: Floats) -> Floats:
    """How far the hair stands off the scalp: full on top and at the brow, close at the nape."""
    _, up, forward = directions.T
    return 0.007 + ramp(up, -0.6, 0.8) * (0.016 + 0.007 * forward + 0.004 * noise(directions, 2.5))


def _cap(head: Mesh) -> Mesh:
    around = np.linspace(-np.pi, np.pi, 28, endpoint=False)
    rings = []
    for share, fullness in ((1, -0.1), (0.92, 0.7), (0.78, 0.9), (0.6, 1), (0.42, 1), (0.24, 1), (0.08, 1)):
        directions = _direction(around, share * _hairline(around))
        rings.append(_above_scalp(head, directions, fullness * _volume(directions)))
    return loft(rings, end=True)


def _lock(head: Mesh, root: Floats, rng: np.random.Generator) -> Mesh:
    curl, flick, stride = rng.normal(0, 0.3), rng.uniform(0.1, 1) ** 3, rng.uniform(0.12, 0.2)
    directions = [root]
    for step in range(4):
        here = directions[-1]
        comb = unit(here - _CROWN) + np.array([-0.7 * ramp(here[2], 0, 0.6), -0.25, -0.5 * ramp(here[1], 0.7, 0.2)])
        comb = unit(comb - here * (comb @ here))
        directions.append(unit(here + stride * (comb + curl * step * 0.6 * np.cross(here, comb))))
    outward = np.array(directions)
    rise = np.array([-0.004, 0.003, 0.005, 0.005, 0.002]) + flick * np.array([0, 0.004, 0.01, 0.018, 0.028])
    path = _above_scalp(head, outward, _volume(outward) + rise)
    across = unit(np.cross(outward, np.gradient(path, axis=0)))
    widths = rng.uniform(0.008, 0.014) * np.array([0.7, 1, 0.95, 0.6, 0])
    stations = zip(path, across, outward, widths, strict=True)
    return loft(
        [np.array([p + w * side, p + 0.45 * w * up, p - w * side - 0.2 * w * up]) for p, side, up, w in stations]
    )


def hair(head: Mesh) -> Mesh:
    rng = np.random.default_rng(405)
    index = np.arange(_LOCKS) + 0.5
    around = (index * np.pi * (3 - 5**0.5)) % (2 * np.pi) - np.pi
    roots = _direction(around, np.sqrt(index / _LOCKS) * (_hairline(around) - 0.3))
    return join([_cap(head), *(_lock(head, root, rng) for root in roots)])
