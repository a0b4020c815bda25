"""Reads and plays glTF animations. All play at once, each looping on its own length, as in three.js."""

import bisect
import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from codescan_render.assets.gltf import Gltf
from codescan_render.assets.primitives import AT_REST, unit
from codescan_render.geometry.transforms import Array

Pose = dict[str, Array]
"""For each glTF path, an array with a row per node: "translation", "rotation" (x, y, z, w), "scale" or "weights"."""


def _mix(path: str, a: Array, b: Array, share: float | Array) -> Array:
    """Interpolates between (n, width) values. Rotations use slerp, by the shorter arc."""
    if path != "rotation":
        return a + (b - a) * share
    cosine = np.vecdot(a, b)[:, None]
    angle = np.arccos(np.minimum(np.abs(cosine), 1 - 1e-12))
    return unit(a * np.sin((1 - share) * angle) + b * np.copysign(np.sin(share * angle), cosine))


@dataclass(frozen=True)
class KeyframeTrack:
    """The channels of one animation that share a property, key times and an interpolation."""

    animation: int
    """The animation's index in the file."""
    path: str
    interpolation: str
    loop: float
    """The length of the animation, in seconds."""
    nodes: NDArray[np.int64]
    times: list[float]
    values: Array
    """The shape is (keys, 1, nodes, width). A cubic spline has 3 for the 1: in-tangent, value and out-tangent."""

    def at(self, clock: float) -> Array:
        """Returns the (nodes, width) values `clock` seconds in."""
        time, middle = clock % self.loop if self.loop else 0.0, self.values.shape[1] // 2
        key = bisect.bisect_right(self.times, time) - 1
        if self.interpolation == "STEP" or not 0 <= key < len(self.times) - 1:
            return np.asarray(self.values[max(key, 0), middle])
        span = self.times[key + 1] - self.times[key]
        s, before, after = (time - self.times[key]) / span, self.values[key], self.values[key + 1]
        if self.interpolation == "LINEAR":
            return _mix(self.path, before[0], after[0], s)
        eased = s * s * (3 - 2 * s)
        value = (1 - eased) * before[1] + eased * after[1] + span * s * (1 - s) * ((1 - s) * before[2] - s * after[0])
        return unit(value) if self.path == "rotation" else np.asarray(value)


def read_tracks(gltf: Gltf) -> tuple[list[KeyframeTrack], dict[int, list[KeyframeTrack]]]:
    """Returns the tracks that move nodes, and each node's tracks of morph weights, which write row 0 of a pose."""
    tracks, morphs = [], defaultdict(list)
    for index, animation in enumerate(gltf.json.get("animations", [])):
        channels = [(channel["target"], animation["samplers"][channel["sampler"]]) for channel in animation["channels"]]
        key_times = [gltf.floats(sampler["input"]).ravel().tolist() for _, sampler in channels]
        loop = max((times[-1] for times in key_times), default=0.0)
        groups = defaultdict(list)
        for (target, sampler), times in zip(channels, key_times, strict=True):
            node, path, interpolation = target.get("node"), target["path"], sampler.get("interpolation", "LINEAR")
            pointer = target.get("extensions", {}).get("KHR_animation_pointer", {}).get("pointer", "")
            if pointed := re.fullmatch(r"/nodes/([0-9]+)/(\w+)", pointer):
                node, path = int(pointed[1]), pointed[2]
            if node is None or path not in (*AT_REST, "weights"):
                continue
            per_key = 3 if interpolation == "CUBICSPLINE" else 1
            values = gltf.floats(sampler["output"]).reshape(len(times), per_key, 1, -1)
            if path == "weights":
                morphs[node].append(KeyframeTrack(index, path, interpolation, loop, np.array([0]), times, values))
            else:
                groups[path, interpolation, tuple(times)].append((node, values))
        for (path, interpolation, shared_times), group in groups.items():
            nodes, keyed = zip(*group, strict=True)
            values = np.concatenate(keyed, axis=2)
            tracks.append(KeyframeTrack(index, path, interpolation, loop, np.array(nodes), list(shared_times), values))
    return tracks, dict(morphs)


def animate(rest: Pose, tracks: list[KeyframeTrack], clock: float) -> Pose:
    """Returns the pose `clock` seconds in. Animations of the same property are blended with equal weights."""
    pose = {path: values.copy() for path, values in rest.items()}
    counts = {path: np.zeros((len(values), 1)) for path, values in rest.items()}
    for track in tracks:
        values, earlier = track.at(clock), counts[track.path][track.nodes]
        if earlier.any():
            values = _mix(track.path, pose[track.path][track.nodes], values, 1 / (earlier + 1))
        pose[track.path][track.nodes], counts[track.path][track.nodes] = values, earlier + 1
    return pose
