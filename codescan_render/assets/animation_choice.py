"""Chooses which of a model's animations play together, and how long each loop is.

Blender writes an animation for each action. So a file's animations may be the parts of one scene, each on its own
object, or alternatives for one object or rig, or both.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from codescan_render.assets.animation import KeyframeTrack
from codescan_render.assets.model import Model
from codescan_render.assets.scene_graph import with_tracks

SEAM = 0.1
"""A track is a cycle if its last value differs from its first by at most this fraction of its largest swing."""


def rigs(model: Model) -> NDArray[np.int64]:
    """Returns a label for each node. The joints of one skeleton share a label, and every other node has its own."""
    labels = np.arange(len(model.names))
    skins = {part.skin for part in model.parts if part.skin}
    joints = {int(joint) for skin in skins for joint in skin.joints}
    bones = [np.array([joint, model.parents[joint]]) for joint in joints if model.parents[joint] in joints]
    for nodes in [*(skin.joints for skin in skins), *bones]:
        labels[np.isin(labels, labels[nodes])] = labels[nodes].min()
    return labels


def compatible_animations(model: Model, candidates: Iterable[int], *, by_property: bool = False) -> tuple[int, ...]:
    """Returns the indices in `candidates`, less any that animates the same object, rig or morph as an earlier one.

    `by_property`, one that moves an object goes with one that turns or scales it.
    """
    labels, taken, chosen = rigs(model), set[tuple[str, int]](), []
    moved = defaultdict[int, set[tuple[str, int]]](set)
    for track in model.tracks:
        moved[track.animation] |= {(track.path * by_property, int(labels[node])) for node in track.nodes}
    for part in model.parts:
        for track in part.morph.tracks if part.morph else ():
            moved[track.animation].add(("weights", part.node))
    for animation in candidates:
        if moved[animation].isdisjoint(taken):
            taken |= moved[animation]
            chosen.append(animation)
    return tuple(chosen)


def playing(model: Model, animations: tuple[int, ...]) -> Model:
    """Returns the model with only these animations.

    A cycle that starts with the first animation loops on its own length. Any other is a step in a sequence, so it
    holds its last pose until the longest has ended.
    """
    chosen = set(animations)
    model = with_tracks(model, lambda track: track if track.animation in chosen else None)
    tracks, longest = model.all_tracks, model.loop
    starts = dict.fromkeys(chosen, longest)
    for track in tracks:
        starts[track.animation] = min(starts[track.animation], track.times[0])
    late = min(starts.values(), default=0) + 0.05
    steps = {track.animation for track in tracks if starts[track.animation] > late or not _is_cycle(track)}
    return with_tracks(model, lambda track: replace(track, loop=longest) if track.animation in steps else track)


def _is_cycle(track: KeyframeTrack) -> bool:
    values = track.values[:, track.values.shape[1] // 2]
    gaps = np.linalg.norm(values - values[0], axis=2)
    if track.path == "rotation":
        # A quaternion and its negative are one rotation.
        gaps = np.minimum(gaps, np.linalg.norm(values + values[0], axis=2))
    return bool(gaps[-1].max() <= SEAM * gaps.max() + 1e-3)
