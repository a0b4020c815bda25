"""Edits and combines models. Each function returns a new `Model`, which shares the originals' surfaces."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from codescan_render.assets.animation import KeyframeTrack
from codescan_render.assets.gltf import Json
from codescan_render.assets.model import Model
from codescan_render.assets.primitives import AT_REST


def with_roots(model: Model, roots: Sequence[int]) -> Model:
    """Returns the model with only these roots in its scene. Nodes keep their indices."""
    generations = [np.array(roots, np.int64), *model.generations[1:]]
    kept = np.zeros(len(model.names), bool)
    kept[generations[0]] = True
    for nodes in generations[1:]:
        kept[nodes] = kept[model.parents[nodes]]
    return replace(
        model,
        generations=generations,
        parts=[part for part in model.parts if kept[part.root]],
        cameras=[camera for camera in model.cameras if kept[camera.node]],
        lamps=[lamp for lamp in model.lamps if kept[lamp.node]],
    )


def with_tracks(model: Model, change: Callable[[KeyframeTrack], KeyframeTrack | None]) -> Model:
    """Returns the model with each node or morph track replaced by `change(track)`, or dropped if that is None."""

    def chosen(tracks: list[KeyframeTrack]) -> list[KeyframeTrack]:
        return [changed for track in tracks if (changed := change(track))]

    parts = [
        replace(part, morph=replace(part.morph, tracks=chosen(part.morph.tracks))) if part.morph else part
        for part in model.parts
    ]
    return replace(model, parts=parts, tracks=chosen(model.tracks))


def grafted(host: Model, guest: Model, name: str, chain: Sequence[Json]) -> Model:
    """Returns `host` with a new last root called `name`, with the scene of `guest` beneath it.

    `chain` gives the translation, rotation and scale of the new root, and then of each new node down to the guest.
    """
    root = len(host.names)
    shift, links = root + len(chain), np.arange(root, root + len(chain))
    parents = np.where(guest.parents < 0, links[-1], guest.parents + shift)
    added = [*links[:, None], *(nodes + shift for nodes in guest.generations)]
    levels = zip_longest(host.generations, added, fillvalue=links[:0])
    parts = [
        replace(
            part,
            node=part.node + shift,
            root=root,
            skin=part.skin and replace(part.skin, joints=part.skin.joints + shift),
        )
        for part in guest.parts
    ]
    return replace(
        host,
        names=[*host.names, *[name] * len(chain), *guest.names],
        parents=np.concatenate([host.parents, [-1], links[:-1], parents]),
        generations=[np.concatenate(level) for level in levels],
        parts=host.parts + parts,
        rest={
            path: np.vstack([host.rest[path], *(link.get(path, rest) for link in chain), guest.rest[path]])
            for path, rest in AT_REST.items()
        },
        tracks=host.tracks + [replace(track, nodes=track.nodes + shift) for track in guest.tracks],
        cameras=host.cameras + [camera._replace(node=camera.node + shift) for camera in guest.cameras],
        lamps=host.lamps + [lamp._replace(node=lamp.node + shift) for lamp in guest.lamps],
    )
