"""The model's surfaces as they are drawn: merged where that is quicker, and with footage on its screens."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from codescan_render.assets.batching import batched
from codescan_render.assets.clips import ClipReader
from codescan_render.assets.frame_cache import FrameCache
from codescan_render.assets.model import Part
from codescan_render.core.units import Pixels
from codescan_render.films.scene.scene import SetDesign
from codescan_render.films.scene.screens import Feed
from codescan_render.films.scene.staging import Staged, staged
from codescan_render.geometry.surfaces import TRILINEAR, Geometry, Map, Material, Surface, TextureSource
from codescan_render.geometry.transforms import Array, box_around, winding
from codescan_render.gl.device import Device
from codescan_render.gl.forward.footage import clip_source
from codescan_render.gl.forward.lights import MOST_LAMPS
from codescan_render.gl.light.casters import Casters

MOST_TRIANGLES = 150_000
"""Rays meet simplified meshes if the model has more triangles than this."""


class Drawn(NamedTuple):
    part: Part
    surface: Surface
    matrix: Array
    """The (4, 4) matrix from the mesh to the part's node."""
    screen: int | None = None
    """The index of the feed that it shows."""


class _Parts:
    """All the parts but some, which pipelines share whatever their screens show."""

    def __init__(self, _: Device, model: Staged, without: frozenset[int], moved: frozenset[int], scale: float) -> None:
        parts = [part for index, part in enumerate(model.model.parts) if index not in without]
        # With many lamps, each part needs its own choice of them.
        merges = len(model.model.lamps) <= MOST_LAMPS
        found = batched(model.model, parts, moved) if merges else [(part, np.eye(4)) for part in parts]
        self.drawn = [Drawn(part, _on_stage(part.surface, scale), matrix) for part, matrix in found]


class SceneSurfaces:
    def __init__(self, device: Device, design: SetDesign, moved: frozenset[int], cache: FrameCache | None) -> None:
        """`moved` has the nodes that a script changes."""
        model, feeds = staged(design.model), design.feeds
        self._parts = device.shared(_Parts, model, frozenset(feed.part for feed in feeds), moved, design.stage.scale)
        surfaces = [device.shared(_screen, model, feed, cache) for feed in feeds]
        self.sources = [surface.material.maps["base_colour"].picture for surface in surfaces]
        """The source of each feed."""
        fronts = {
            surface: device.shared(_front, model, feed, surface.material)
            for surface, feed in zip(surfaces, feeds, strict=True)
        }
        screens = {
            feed.part: Drawn(model.model.parts[feed.part], surfaces[n], np.eye(4), n) for n, feed in enumerate(feeds)
        }
        self.drawn = [*self._parts.drawn, *screens.values()]

        world = design.stage.matrix @ model.model.world()
        scaled = [
            (surface, float(np.linalg.norm(part.joints(world)[:, :3, :3], axis=1).max()) or design.stage.scale)
            for part, surface, *_ in self.drawn
        ]
        self.casters = Casters(device, scaled, MOST_TRIANGLES, fronts)
        self.moving = np.zeros(len(world), bool)
        """Whether each node is animated, or is changed by the script."""
        for node in {*moved, *(node for track in model.model.tracks for node in track.nodes.tolist())}:
            self.moving |= model.below(node)


def _on_stage(surface: Surface, scale: float) -> Surface:
    """Returns the surface with its volume as deeply coloured as it is at the model's own size."""
    r, g, b = (coefficient / scale for coefficient in surface.material.absorption)
    return replace(surface, material=replace(surface.material, absorption=(r, g, b))) if r or g or b else surface


def _screen(device: Device, model: Staged, feed: Feed, cache: FrameCache | None) -> Surface:
    """Returns a part with the UVs and the material that show its footage."""
    part = model.model.parts[feed.part]
    if feed.rows:
        page = ClipReader(feed.clip)

        def rows(first: int) -> Pixels:
            return page.frame(0)[first : first + feed.rows]

        source = TextureSource(repr(feed.clip), frames=rows)
    else:
        source = device.shared(clip_source, feed.clip, TRILINEAR, cache)
    uvs = feed.rectangle.uvs(part.vertices(model.model.world(), None))
    material = Material(colour_map=Map(source), unlit=True, double_sided=part.surface.material.double_sided)
    return Surface(replace(part.surface.geometry, uvs=(uvs,), colours=None), material)


def _front(_: Device, model: Staged, feed: Feed, material: Material) -> Surface:
    """Returns a screen's rectangle in its mesh's own space. The mesh itself may be closed, or face away."""
    matrix, (centre, right, up) = model.model.world()[model.model.parts[feed.part].node], feed.rectangle
    corners = centre + np.array([(-1, 1), (-1, -1), (1, -1), (1, 1)]) @ (right, up)
    positions = (corners - matrix[:3, 3]) @ np.linalg.pinv(matrix[:3, :3]).T
    faces = np.array([(0, 1, 2), (0, 2, 3)])[:, :: winding(matrix)]
    return Surface(Geometry(positions, faces, box_around(positions), uvs=(feed.rectangle.uvs(corners),)), material)
