"""What each screen shows, and the materials the page gives its screens and floor."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from codescan_render.assets.clips import Clip, open_clip, open_footage
from codescan_render.assets.footage import Footage
from codescan_render.assets.model import Part
from codescan_render.errors import BadInput
from codescan_render.films.codescan import packs
from codescan_render.films.codescan.content import NOISE_CLIPS, WORK_CLIPS
from codescan_render.films.codescan.glass import front_view
from codescan_render.films.codescan.room import Room, Screen
from codescan_render.films.codescan.settings import Settings
from codescan_render.scene.look import linear
from codescan_render.scene.surfaces import LINEAR, TRILINEAR, Map, Picture, Surface
from codescan_render.units import Size

MIRROR = np.array([(-1.0, 0, 1), (0, 1, 0), (0, 0, 1)])
CAROUSEL_GLASS = 0.6
"""The most of the picture's height that a work's glass takes up, which is how large its footage is decoded."""


class Dressing:
    def __init__(self, room: Room, settings: Settings, pack: Path, size: Size) -> None:
        self._room, self._settings = room, settings
        self.feeds: dict[Picture, Clip] = {}
        """The clip or still behind each picture that the model does not hold."""
        self.surfaces: dict[Part, Surface] = {part: part.surface for part in room.model.parts}
        self.works, self.sources = _assign_works(room, settings)
        """The work on each screen that shows one; the screen of the set that stands for each work."""

        pack_pictures = {name: self._feed(open_clip(pack / file), LINEAR) for name, file in packs.CLIPS.items()}
        own_pictures = {
            index: self._fit(work.clip, self.sources[index], round(CAROUSEL_GLASS * size.height))
            for index, work in enumerate(settings.works)
            if work.clip
        }
        for screen in room.screens:
            work = self.works.get(screen)
            if work is not None and (footage := settings.works[work].clip):
                self.surfaces[screen.part] = self._upright(screen, own_pictures[work], footage)
            else:
                name = screen.clip if work is None else WORK_CLIPS[work]
                worn = Map(pack_pictures[name]) if name else screen.part.surface.material.colour_map
                self.surfaces[screen.part] = self._glowing(screen.part.surface, worn)

        closing, own_still = self.sources[settings.closing.work - 1], settings.closing.still
        if own_still:
            self.stills = (self._upright(closing, self._fit(own_still, closing, size.height), own_still),) * 2
        else:
            still = self._feed(open_clip(pack / packs.STILL), TRILINEAR)
            self.stills = (
                self._glowing(closing.part.surface, Map(still)),
                self._glowing(closing.part.surface, Map(still, transform=MIRROR)),
            )
        """The closing screen, as it is hung on glass that reads true and on glass that reads mirrored."""

        floor = settings.floor
        for part in room.floor.parts:
            surface = self.surfaces[part]
            roughness = min(surface.material.roughness, floor.roughness)
            dark = replace(
                surface.material, colour=linear(floor.colour), roughness=roughness, metalness=floor.metalness
            )
            self.surfaces[part] = replace(surface, material=dark)

    def _feed(self, clip: Clip, minify: int) -> Picture:
        picture = Picture(repr((clip, clip.loop)), minify=minify)
        self.feeds[picture] = clip
        return picture

    def _fit(self, footage: Footage, screen: Screen, height: int) -> Picture:
        glass = front_view(screen.part.surface.geometry, self._room.rest[screen.part.node])
        # Mipmaps, because the same footage also plays on the wall, a quarter of the size.
        return self._feed(open_footage(footage, glass.aspect, height), TRILINEAR)

    def _upright(self, screen: Screen, picture: Picture, footage: Footage) -> Surface:
        """The screen with UVs of our own, whatever the model's do, cropped to cover this glass."""
        surface = screen.part.surface
        glass = front_view(surface.geometry, self._room.rest[screen.part.node])
        wider = self.feeds[picture].size.aspect / glass.aspect
        uvs = 0.5 + (glass.uvs - 0.5) * (min(1 / wider, 1), min(wider, 1))
        geometry = replace(surface.geometry, uvs=(*surface.geometry.uvs, uvs))
        return self._glowing(replace(surface, geometry=geometry), Map(picture, len(geometry.uvs) - 1), footage.glow)

    def _glowing(self, surface: Surface, picture: Map | None, gain: float = 1.0) -> Surface:
        """Matte, so that the lamps leave no hot spot on the picture, and lit from inside."""
        glow = self._settings.screens.glow * gain
        r, g, b = (channel * min(gain, 1) for channel in surface.material.colour)
        material = replace(
            surface.material,
            colour=(r, g, b),
            colour_map=picture,
            emissive=(glow, glow, glow),
            emissive_map=picture,
            roughness=1.0,
            metalness=0.0,
        )
        return replace(surface, material=material)


def _assign_works(room: Room, settings: Settings) -> tuple[dict[Screen, int], list[Screen]]:
    """With fewer works than the pack has clips, the spare screens repeat them. With more, they take spare sets."""
    count = len(settings.works)
    works = {screen: WORK_CLIPS.index(screen.clip) % count for screen in room.screens if screen.clip in WORK_CLIPS}
    sources = [next(screen for screen in room.screens if screen.clip == clip) for clip in WORK_CLIPS[:count]]
    for index in range(len(sources), count):
        if not settings.works[index].clip:
            raise BadInput(f'works.{index + 1} needs a "clip": the pack has clips for only {len(WORK_CLIPS)} works.')
        taken = {source.part.root for source in sources}
        spare = [s for s in room.screens if s.part.root not in taken and room.pieces[s.part.root] in room.sets]
        if not spare:
            raise BadInput(f"{room.model.asset.path}: the model has sets for {index} works, not {count}.")
        sources.append(min(spare, key=lambda screen: screen.clip in NOISE_CLIPS))
        works[sources[-1]] = index
    return works, sources
