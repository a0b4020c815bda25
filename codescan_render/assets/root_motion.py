"""Removes root motion: the translation and yaw by which an animation carries a model away from its start.

It is measured in the world, so it is found on any node or bone, under parents of any scale or orientation. A point on
the ground is the complex number z + ix, so that multiplying by exp(i·yaw) turns it about +Y.
"""

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from codescan_render.assets.animation import KeyframeTrack, animate
from codescan_render.assets.animation_choice import rigs
from codescan_render.assets.model import Model
from codescan_render.assets.primitives import Indices, unit
from codescan_render.geometry.transforms import Array

Ground = NDArray[np.complex128]

STILL = 1e-3
"""A yaw below this many radians, or a move below this fraction of the model's size, is ignored."""
BODY_VERTICES, BODY_HEIGHT = 0.5, 0.75
"""Moving nodes are the body, and not a limb or a prop, if they have these fractions of the vertices and height."""
SURGE, SWAY = 0.05, 0.25
"""Motion along and across a steady path is kept if it stays within these fractions of the model's size."""
SPIN = math.pi / 3
"""A turn that ends this near to a whole number of revolutions is a spin, and is rounded to that number."""
SAMPLES = 240
"""A root's motion is sampled in this many even steps, as well as at its keys."""


def in_place(model: Model, animations: Collection[int]) -> Model:
    """Returns the model with only these animations, less their root motion. A bob, a sway or an orbit is kept."""
    spans: dict[tuple[float, float], list[KeyframeTrack]] = {}
    for animation in sorted({track.animation for track in model.tracks if track.animation in animations}):
        tracks = [track for track in model.tracks if track.animation == animation]
        span = min(track.times[0] for track in tracks), max(track.times[-1] for track in tracks)
        spans.setdefault(span, []).extend(tracks)
    if not model.parts:
        return model
    # Objects that travel together may have an animation each, and then those animations span the same time.
    held = (_without_root_motion(replace(model, tracks=tracks), *span) for span, tracks in spans.items())
    return replace(model, tracks=[track for tracks in held for track in tracks])


def _root_motion(model: Model, start: float, end: float) -> tuple[Indices, int, float, float] | None:
    """Finds the nodes that move the whole body between two times in seconds, or returns None if none does.

    With them come the node whose path is the body's, the height that it gains, and the longest side of the model's box.
    """
    first, last = model.world(start), model.world(end)
    before, after = (np.concatenate([part.vertices(world, None) for part in model.parts]) for world in (first, last))
    size = float(np.ptp([before, after], axis=1).max())
    yaws, moves = _yaws(last, first), last[:, :3, 3] - first[:, :3, 3]
    drifting = _under(model, np.flatnonzero((np.linalg.norm(moves, axis=1) > STILL * size) | (np.abs(yaws) > STILL)))
    tops = np.flatnonzero(drifting & ~(drifting[model.parents] & (model.parents >= 0)))
    if not len(tops):
        return None

    bones = _bones(model)
    carried = np.bincount(bones, minlength=len(first))
    for nodes in reversed(model.generations[1:]):
        np.add.at(carried, model.parents[nodes], carried[nodes])
    main = tops[carried[tops].argmax()]
    # Feet may be siblings of the hips. They are roots too if they end about where the hips' move would put them.
    expected = _ground(last[main]) + np.exp(1j * yaws[main]) * (_ground(first[tops]) - _ground(first[main]))
    roots = tops[np.abs(_ground(last[tops]) - expected) <= np.abs(expected - _ground(first[tops])) / 2 + STILL * size]
    body, labels = _under(model, roots)[bones], rigs(model)
    rig = np.bincount(labels[bones[body]], minlength=1).argmax()
    whole = labels[bones] == rig if body.any() and np.count_nonzero(labels == rig) > 1 else np.ones_like(body)
    if body[whole].mean() <= BODY_VERTICES or np.ptp(before[body, 1]) < BODY_HEIGHT * np.ptp(before[whole, 1]):
        return None
    # The vertices may coincide in another order, as those of a coin do after half a turn.
    if np.isfinite(KDTree(before[body]).query(after[body], distance_upper_bound=STILL * size)[0]).all():
        return None

    # Travel and turn may be split between a node and its child, so the pivot is the deepest with as many vertices.
    keyed, downwards = np.concatenate([[main], *(track.nodes for track in model.tracks)]), np.hstack(model.generations)
    chain = _under(model, main) & (carried == carried[main])
    pivot = downwards[chain[downwards] & np.isin(downwards, keyed)][-1]
    # A climb lifts the root and the feet alike. A fall or a crouch lowers only the root, and is left to do so.
    climb = float(np.median([0, moves[pivot, 1], after[body, 1].min() - before[body, 1].min()]))
    return roots, pivot, climb, size


def _without_root_motion(model: Model, start: float, end: float) -> list[KeyframeTrack]:
    """Returns the model's tracks, whose keys lie between those times, with those of its travelling roots replaced."""
    # At its very end an animation has already looped.
    end = math.nextafter(end, 0)
    if end <= start or not (found := _root_motion(model, start, end)):
        return model.tracks
    roots, pivot, climb, size = found
    times = _sample_times(model.tracks, start, end)
    parents = model.parents[roots]
    worlds = np.array([model.world(time)[[pivot, *roots, *parents]] for time in times])
    shares = (np.array(times) - start) / (end - start)
    places, turns = _in_place_path(worlds[:, 0], shares, size)

    own, above = np.split(worlds[:, 1:], 2, axis=1)
    above[:, parents < 0] = np.eye(4)
    ground = places[:, None] + np.exp(1j * turns)[:, None] * (_ground(own) - _ground(worlds[:, :1]))
    origins = np.stack([ground.imag, own[..., 1, 3] - climb * shares[:, None], ground.real], axis=-1)
    inverse = np.linalg.pinv(above[..., :3, :3])
    translations = np.einsum("tnij,tnj->tni", inverse, origins - above[..., :3, 3])
    axes = unit(inverse[..., 1]) * np.sign(np.linalg.det(inverse))[..., None]
    rotations = np.array([animate(model.rest, model.tracks, time)["rotation"][roots] for time in times])
    turned = Rotation.from_rotvec((axes * turns[:, None, None]).reshape(-1, 3)) * Rotation(rotations.reshape(-1, 4))
    baked = {"translation": translations, "rotation": turned.as_quat().reshape(rotations.shape)}

    tracks, like = [], model.tracks[0]
    for track in model.tracks:
        kept = ~np.isin(track.nodes, roots if track.path in baked else [])
        tracks += [replace(track, nodes=track.nodes[kept], values=track.values[:, :, kept])] if kept.any() else []
    return tracks + [
        KeyframeTrack(like.animation, path, "LINEAR", like.loop, roots, times, values[:, None])
        for path, values in baked.items()
    ]


def _in_place_path(pivot: Array, shares: Array, size: float) -> tuple[Ground, Array]:
    """Returns the (n,) ground positions and the (n,) added yaws, in radians, that keep the pivot in place.

    `pivot` holds its (n, 4, 4) world matrices, and `shares` the fraction of the animation at which each was sampled.
    """
    yaw = float(np.unwrap(_yaws(pivot, pivot[0]))[-1])
    yaw = short if abs(short := math.remainder(yaw, math.tau)) < SPIN else yaw
    travel = _ground(pivot) - _ground(pivot[0])
    # The steady path is the arc along which a constant speed and rate of turn would reach the same end.
    arc = shares * np.sinc(shares * yaw / math.tau) / np.sinc(yaw / math.tau) * np.exp(0.5j * yaw * (shares - 1))
    heading = np.exp(1j * (np.angle(travel[-1]) - yaw / 2))
    stray = (travel - travel[-1] * arc) * np.exp(-1j * yaw * shares) / heading
    along, across = (
        # A stray that is larger than the travel is an orbit which has not quite closed.
        part * (not limit * size < np.abs(part).max() < abs(travel[-1]))
        for part, limit in ((stray.real, SURGE), (stray.imag, SWAY))
    )
    return _ground(pivot[0]) + heading * (along + 1j * across), -yaw * shares


def _sample_times(tracks: list[KeyframeTrack], start: float, end: float) -> list[float]:
    """Returns evenly spaced times, the time of every key, and the instant before each stepped key."""
    times = set(np.linspace(start, end, SAMPLES + 1).tolist())
    for track in tracks:
        times |= {*track.times, *(time - 1e-6 for time in track.times if track.interpolation == "STEP")}
    return sorted(time for time in times if start <= time <= end)


def _bones(model: Model) -> Indices:
    """Returns the node with the greatest skin weight on each vertex, in the order of the parts."""
    bones = []
    for part in model.parts:
        geometry = part.surface.geometry
        if part.skin and geometry.joints is not None and geometry.weights is not None:
            bones.append(part.skin.joints[np.take_along_axis(geometry.joints, geometry.weights.argmax(1)[:, None], 1)])
        else:
            bones.append(np.full(len(geometry.positions), part.node))
    return np.concatenate(bones, axis=None)


def _under(model: Model, nodes: Indices) -> NDArray[np.bool_]:
    """Returns a flag for each node, which is set for these `nodes` and their descendants."""
    flags = np.isin(np.arange(len(model.names)), nodes)
    for generation in model.generations[1:]:
        flags[generation] |= flags[model.parents[generation]]
    return flags


def _ground(matrices: Array) -> Ground:
    """Returns the origins of (…, 4, 4) matrices as points on the ground."""
    return np.asarray(matrices[..., 2, 3] + 1j * matrices[..., 0, 3])


def _yaws(matrices: Array, since: Array) -> Array:
    """Returns the twist about +Y, in radians, of the rotations that lead from `since` to `matrices`."""
    turn = matrices[..., :3, :3] @ np.linalg.pinv(since[..., :3, :3])
    return np.asarray(np.arctan2(turn[..., 0, 2] - turn[..., 2, 0], turn[..., 0, 0] + turn[..., 2, 2] + 1e-6))
