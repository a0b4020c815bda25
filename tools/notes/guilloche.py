"""Guilloche patterns: families of waves wound about a closed curve."""

import numpy as np

from .plate import Curve

TURN = np.linspace(0, 2 * np.pi, 2401)


def superellipse(centre: complex, half_width: float, half_height: float, power: float = 2) -> Curve:
    """Evenly spaced points, clockwise on the page. A higher `power` has squarer corners."""
    turn = np.linspace(0, 2 * np.pi, 20001)
    radius = (np.abs(np.cos(turn)) ** power + np.abs(np.sin(turn)) ** power) ** (-1 / power)
    return _evenly(centre + radius * (half_width * np.cos(turn) + 1j * half_height * np.sin(turn)))


def _evenly(curve: Curve) -> Curve:
    run = np.concatenate([[0], np.cumsum(np.abs(np.diff(curve)))])
    return np.interp(np.linspace(0, run[-1], len(TURN)), run, curve)


def offset(spine: Curve, distance: float | np.ndarray) -> Curve:
    """The closed curve that lies `distance` outside `spine`."""
    tangent = np.roll(spine[:-1], -1) - np.roll(spine[:-1], 1)
    normal = -1j * tangent / np.abs(tangent)
    return spine + np.append(normal, normal[0]) * distance


def weave(inner: Curve, outer: Curve, waves: int, strands: int) -> list[Curve]:
    """Strands that swing between two curves, each a little behind the last."""
    lags = 2 * np.pi * np.arange(strands) / strands
    return [inner + (outer - inner) * (0.5 + 0.5 * np.sin(waves * TURN + lag)) for lag in lags]


def lobed(centre: complex, radius: float, lobes: int, depth: float) -> Curve:
    """A circle with petals. A negative `depth` puts them where a positive one has its gaps."""
    swing = np.cos(lobes * TURN) - 0.22 * np.sign(depth) * np.cos(2 * lobes * TURN)
    return centre + 1j * radius * (1 + depth * swing) * np.exp(1j * TURN)


def rosette(centre: complex, radius: float, lobes: int, strands: int) -> tuple[Curve, list[Curve], list[Curve]]:
    """Its outline, and two sets of rings that interlock, to be printed in two inks."""
    shapes = (1, 0.06), (0.8, -0.07), (0.84, 0.07), (0.58, 0.1), (0.62, -0.09), (0.36, -0.1), (0.4, 0.12), (0.12, 0)
    edges = [lobed(centre, radius * share, lobes, depth) for share, depth in shapes]
    rings = [
        weave(edges[2 * ring + 1], edges[2 * ring], lobes * waves, strands) for ring, waves in enumerate((3, 2, 1, 1))
    ]
    return edges[0], rings[0] + rings[2], rings[1] + rings[3]
