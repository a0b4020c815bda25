"""glTF animation: every clip plays at once, each looping on its own length, as under three.js's AnimationMixer."""

import bisect
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from codescan_render.assets.glb import Glb
from codescan_render.scene.transforms import Array

Pose = dict[str, Array]
"""Each node's "translation" (n, 3), "rotation" (n, 4, as x, y, z, w) and "scale" (n, 3)."""


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-30)[:, None])


def _mix(path: str, a: Array, b: Array, share: float | Array) -> Array:
    """Between (n, width) values; rotations go the short way round, at an even speed."""
    if path != "rotation":
        return a + (b - a) * share
    cosine = np.vecdot(a, b)[:, None]
    angle = np.arccos(np.minimum(np.abs(cosine), 1 - 1e-12))
    return _unit(a * np.sin((1 - share) * angle) + b * np.copysign(np.sin(share * angle), cosine))


@dataclass(frozen=True)
class Track:
    """The channels of one clip that share a property, key times and an interpolation."""

    path: str
    interpolation: str
    loop: float
    nodes: NDArray[np.int64]
    times: list[float]
    values: Array
    """(keys, 1, nodes, width); a cubic spline has 3 in place of the 1: in-tangent, value, out-tangent."""

    def at(self, clock: float) -> Array:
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
        return _unit(value) if self.path == "rotation" else np.asarray(value)


def read_tracks(glb: Glb) -> list[Track]:
    tracks = []
    for clip in glb.json.get("animations", []):
        groups = defaultdict(list)
        loop = 0.0
        for channel in clip["channels"]:
            sampler, target = clip["samplers"][channel["sampler"]], channel["target"]
            times = tuple(glb.floats(sampler["input"]).ravel().tolist())
            loop = max(loop, times[-1])
            if "node" in target and target["path"] in ("translation", "rotation", "scale"):
                values = glb.floats(sampler["output"])
                keyed = values.reshape(len(times), -1, values.shape[1])
                groups[target["path"], sampler.get("interpolation", "LINEAR"), times].append((target["node"], keyed))
        for (path, interpolation, times), channels in groups.items():
            nodes, values_of = zip(*channels, strict=True)
            tracks.append(Track(path, interpolation, loop, np.array(nodes), list(times), np.stack(values_of, axis=2)))
    return tracks


def animate(rest: Pose, tracks: list[Track], clock: float) -> Pose:
    """The pose `clock` seconds in. Clips that move the same property share it equally."""
    pose = {path: values.copy() for path, values in rest.items()}
    voices = {path: np.zeros((len(values), 1)) for path, values in rest.items()}
    for track in tracks:
        values, heard = track.at(clock), voices[track.path][track.nodes]
        if heard.any():
            values = _mix(track.path, pose[track.path][track.nodes], values, 1 / (heard + 1))
        pose[track.path][track.nodes], voices[track.path][track.nodes] = values, heard + 1
    return pose
