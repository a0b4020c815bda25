"""The model's surfaces, with the materials that the page gives its screens and its floor, and the signs."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from codescan_render.assets.frame_cache import FrameCache
from codescan_render.assets.model import Part
from codescan_render.core.caching import weak_cache
from codescan_render.films.codescan.room import Room, Screen
from codescan_render.films.codescan.scene import SetDesign
from codescan_render.films.codescan.screens import Feed
from codescan_render.films.codescan.settings import CLOSING_GLOW, SCREEN_GLOW
from codescan_render.films.codescan.signs import Sign, SignDesign
from codescan_render.geometry.look import linear
from codescan_render.geometry.screens import covered, glowing, self_lit
from codescan_render.geometry.surfaces import LINEAR, TRILINEAR, Geometry, Map, Material, Surface, TextureSource
from codescan_render.geometry.transforms import Array, box_around
from codescan_render.gl.device import Device
from codescan_render.gl.forward.footage import clip_source

MIRROR = np.array([(-1.0, 0, 1), (0, 1, 0), (0, 0, 1)])


@weak_cache
def _quad() -> Geometry:
    """Returns a unit square about the origin, facing +Z."""
    uvs = np.array([(0.0, 0), (0, 1), (1, 1), (1, 0)])
    positions = np.pad((uvs - 0.5) * (1, -1), ((0, 0), (0, 1)))
    return Geometry(positions, np.array([(0, 1, 2), (0, 2, 3)]), box_around(positions), uvs=(uvs,))


@weak_cache
def _covered(room: Room, screen: Screen, aspect: float) -> Geometry:
    return covered(screen.part.surface.geometry, room.rest[screen.part.node], aspect)


class _Lettering:
    """A sign's texture, whose frames are the steps of its reveal, its material and its place."""

    def __init__(self, _: Device, design: SignDesign) -> None:
        sign = Sign(*design)
        self.source, self.matrix = TextureSource("sign", frames=sign.pixels), sign.matrix
        self.material = Material(linear(sign.tint), colour_map=Map(self.source), alpha="BLEND", unlit=True)


class SignSurface(NamedTuple):
    surface: Surface
    source: TextureSource
    matrix: Array


class RoomSurfaces:
    def __init__(self, device: Device, room: Room, design: SetDesign, cache: FrameCache | None) -> None:
        self._room, self._design = room, design
        # The page gives its clips no mipmaps. A user's footage needs them, since it is decoded for the carousel and
        # also plays on the wall, at a quarter of the size.
        self.clips = [
            device.shared(clip_source, clip, TRILINEAR if clip.crop or index == design.still.clip else LINEAR, cache)
            for index, clip in enumerate(design.clips)
        ]
        """The source of each of the design's clips."""
        self._letterings = [device.shared(_Lettering, sign) for sign in design.signs]
        self.signs = [
            SignSurface(Surface(_quad(), sign.material), sign.source, sign.matrix) for sign in self._letterings
        ]
        self.parts: dict[Part, Surface] = {part: part.surface for part in room.model.parts}
        for screen, feed in zip(room.screens, design.feeds, strict=True):
            surface = screen.part.surface
            self.parts[screen.part] = (
                self._playing(screen, feed) if feed else glowing(surface, surface.material.colour_map, design.glow)
            )

        closing, texture = room.screens[design.members[design.closing]], self.clips[design.still.clip]
        still = design.still
        true = self._playing(closing, still, CLOSING_GLOW)
        mirrored = self._showing(closing.part.surface, Map(texture, transform=MIRROR), still, CLOSING_GLOW)
        self.stills = true, true if design.clips[still.clip].crop else mirrored
        """The closing screen, for UVs that read true and for UVs that read mirrored."""

        floor = design.floor
        for part in room.floor.parts:
            surface = self.parts[part]
            r, g, b = (channel * floor.specular for channel in surface.material.reflectance)
            material = replace(
                surface.material,
                colour=linear(floor.colour),
                roughness=min(surface.material.roughness, floor.roughness),
                metalness=floor.metalness,
                reflectance=(r, g, b),
                grazing=surface.material.grazing * floor.specular,
            )
            self.parts[part] = replace(surface, material=material)

    def _playing(self, screen: Screen, feed: Feed, usual_glow: float = 1.0) -> Surface:
        """A pack's clip follows the model's UVs. A user's footage gets new ones, which cover the screen upright."""
        surface, clip, texture = screen.part.surface, self._design.clips[feed.clip], self.clips[feed.clip]
        if not clip.crop:
            return self._showing(surface, Map(texture), feed, usual_glow)
        geometry = _covered(self._room, screen, clip.size.aspect)
        return self._showing(replace(surface, geometry=geometry), Map(texture, len(geometry.uvs) - 1), feed, usual_glow)

    def _showing(self, surface: Surface, picture: Map, feed: Feed, usual_glow: float) -> Surface:
        """A screen in true colour takes no light, and is as bright as its picture at a placement's `usual_glow`."""
        if not feed.true:
            return glowing(surface, picture, self._design.glow, feed.glow)
        return self_lit(surface, picture, feed.glow * self._design.glow / SCREEN_GLOW, usual_glow, *feed.true)
