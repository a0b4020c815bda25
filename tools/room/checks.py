"""What must be true of the room before it is written. Each check yields a sentence for every fault."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations, product

import numpy as np

from .mesh import Floats, Mesh, join
from .rays import first_hits
from .television import Television

CAMERA = np.array([0, 1.42, 5.6])
CLIPS = {"magic", "hands", "chelik", "bridge", "cat", "noise", "color noise"}
STACK_GAP, STACK_OVERLAP = 0.22, 0.3  # the page's rests-on rule
FOOT_TOLERANCE = 0.002
FLIGHT_RADIUS = 0.3
# What the headline covers at 16:9, as slopes from the camera: half its width, then its lower and upper edges.
HEADLINE = 0.16, 0.085, 0.2


def _near(mesh: Mesh, other: Mesh) -> Floats:
    """The triangles of `mesh` that reach into the bounding box of `other`."""
    corners = mesh.corners
    return corners[((corners.max(1) >= other.points.min(0)) & (corners.min(1) <= other.points.max(0))).all(1)]


def _pierces(edges_of: Floats, triangles: Floats) -> bool:
    starts, ends = edges_of.reshape(-1, 3), np.roll(edges_of, 1, axis=1).reshape(-1, 3)
    return bool(np.isfinite(first_hits(starts, ends, triangles)).any())


def intersections(solids: Mapping[str, Mesh]) -> Iterator[str]:
    for (name, mesh), (other_name, other) in combinations(solids.items(), 2):
        mine, theirs = _near(mesh, other), _near(other, mesh)
        if _pierces(mine, theirs) or _pierces(theirs, mine):
            yield f"{name} intersects {other_name}"


def floating(sets: Sequence[Television]) -> Iterator[str]:
    """All four feet of every set stand on the floor, or on the sets it is meant to rest on."""
    solids = {tv.name: tv.solid for tv in sets}
    for tv in sets:
        soles = tv.soles
        if tv.rests_on:
            below = join(solids[name] for name in tv.rests_on).corners
            touching = np.isfinite(first_hits(soles, soles - (0, FOOT_TOLERANCE, 0), below))
        else:
            touching = np.abs(soles[:, 1]) <= FOOT_TOLERANCE
        for sole in soles[~touching]:
            yield f"{tv.name} has a foot in the air at {sole.round(2)}"


def _page_box(tv: Television) -> Floats:
    """(2, 3): a set's box as the page measures it, from the corners of each primitive's own box."""
    cabinet = tv.cabinet
    groups = (
        [part.mesh for part in cabinet.parts],
        [mesh for mesh, _ in cabinet.metals],
        cabinet.lamps,
        [cabinet.screen],
    )
    clouds = [join(group).points for group in groups]
    corners = tv.points(np.array([c for p in clouds for c in product(*zip(p.min(0), p.max(0), strict=True))]))
    return np.array([corners.min(0), corners.max(0)])


def misread_stacks(sets: Sequence[Television]) -> Iterator[str]:
    """The page derives exactly the stacks that the layout means."""
    boxes = {tv.name: _page_box(tv) for tv in sets}
    for upper, lower in permutations(sets, 2):
        b, a = boxes[upper.name], boxes[lower.name]
        shared = np.maximum(np.minimum(a[1], b[1]) - np.maximum(a[0], b[0]), 0)[::2].prod()
        overlap = shared / min((box[1] - box[0])[::2].prod() for box in (a, b))
        found = b[0, 1] > a[0, 1] and abs(b[0, 1] - a[1, 1]) <= STACK_GAP and overlap >= STACK_OVERLAP
        if found != (lower.name in upper.rests_on):
            yield f"the page would {'' if found else 'not '}rest {upper.name} on {lower.name} (overlap {overlap:.2f})"


def obstructions(solids: Mapping[str, Mesh]) -> Iterator[str]:
    """Nothing stands near the flight line, or behind the headline."""
    half_width, low, high = HEADLINE
    for name, mesh in solids.items():
        x, y, z = (mesh.points - CAMERA).T
        if np.hypot(x, y).min() < FLIGHT_RADIUS:
            yield f"{name} is within {FLIGHT_RADIUS} of the flight line"
        if ((np.abs(x / z) < half_width) & (-y / z > low) & (-y / z < high)).any():
            yield f"{name} is behind the headline"


def faults(sets: Sequence[Television], props: Mapping[str, Mesh]) -> list[str]:
    solids = {tv.name: tv.solid for tv in sets} | dict(props)
    unplayed = [f"no set plays {clip}" for clip in sorted(CLIPS - {tv.clip for tv in sets})]
    return [*unplayed, *intersections(solids), *floating(sets), *misread_stacks(sets), *obstructions(solids)]
