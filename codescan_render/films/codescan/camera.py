"""Turns a scene's description into placements, and has them drawn."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from codescan_render.assets.clips import ClipReader
from codescan_render.assets.model import Part
from codescan_render.films.codescan.scene import Scene
from codescan_render.films.codescan.stage import Stage
from codescan_render.gl.post.chain import Chain, Focused
from codescan_render.gl.renderer import SceneRenderer
from codescan_render.scene.look import linear
from codescan_render.scene.placement import Placement, Sky
from codescan_render.scene.surfaces import Geometry, Map, Material, Picture, Surface
from codescan_render.scene.transforms import Array, box_around
from codescan_render.stopwatch import Stopwatch
from codescan_render.timeline.motion import mix
from codescan_render.units import AnyPixels, Pixels, Point, Size


def _quad() -> Geometry:
    """A unit square about the origin, facing +Z."""
    uvs = np.array([(0.0, 0), (0, 1), (1, 1), (1, 0)])
    positions = np.pad((uvs - 0.5) * (1, -1), ((0, 0), (0, 1)))
    return Geometry(positions, np.array([(0, 1, 2), (0, 2, 3)]), box_around(positions), uvs=(uvs,))


class SceneCamera:
    def __init__(self, stage: Stage, size: Size, stopwatch: Stopwatch) -> None:
        self._stage, settings, dressing = stage, stage.settings, stage.dressing
        self._readers: dict[Picture, ClipReader] = {}
        self._signs = {Picture(f"sign {index}"): sign for index, sign in enumerate(stage.signs)}
        colour, quad = linear(settings.signs.colour or settings.theme.accent), _quad()
        self._sign_surfaces = [
            Surface(quad, Material(colour, colour_map=Map(picture), alpha="BLEND", unlit=True))
            for picture in self._signs
        ]
        floor = stage.room.floor
        self._floor = floor.matrix * (settings.floor.scale, 1, settings.floor.scale, 1)

        scales = dict.fromkeys(self._sign_surfaces, 1.0)
        world = stage.room.model.world(roots={floor.root: self._floor})
        enlarged = {member.piece.root for member in stage.carousel.members}
        for part, surface in dressing.surfaces.items():
            scale = np.linalg.norm(part.joints(world)[:, :3, :3], axis=1).max()
            scale *= max(settings.carousel.scale, 1) if part.root in enlarged else 1
            scales[surface] = max(scales.get(surface, 0), scale)
        scales |= dict.fromkeys(dressing.stills, scales[dressing.surfaces[stage.closing.member.screen.part]])
        self._renderer = SceneRenderer(size, scales, settings.lights, settings.fog, self._supply, stopwatch)
        self._post = Chain(settings, size, stage.viewport, stopwatch)

    def draw(self, exposure: Sequence[Scene], into: AnyPixels) -> None:
        self._post.run(lambda index, jitter: self._draw(exposure[index], jitter), len(exposure), exposure[0].time, into)

    def _draw(self, scene: Scene, jitter: Point) -> Focused:
        frames = {picture: clip.frame_at(scene.time) for picture, clip in self._stage.dressing.feeds.items()}
        frames |= {list(self._signs)[sign.line]: sign.step for sign in scene.signs}
        placements = [*self._room(scene), *self._carousel(scene), *self._lines(scene)]
        drawn = self._renderer.draw(
            scene.lens, self._sky(scene), placements, frames, jitter, whole_depth=scene.blur > 0
        )
        return Focused(drawn, scene.focus, scene.blur)

    def close(self) -> None:
        for reader in self._readers.values():
            reader.close()

    def _supply(self, picture: Picture, frame: int) -> Pixels:
        if picture in self._signs:
            return self._signs[picture].pixels(frame)
        if picture not in self._readers:
            self._readers[picture] = ClipReader(self._stage.dressing.feeds[picture])
        return self._readers[picture].frame(frame)

    def _sky(self, scene: Scene) -> Sky:
        sky, head = self._stage.settings.sky, math.radians(scene.lens.fov) / 2
        r, g, b = (mix(*ends, scene.sky) for ends in zip(linear(sky.top), linear(sky.turned), strict=True))
        return Sky((r, g, b), linear(sky.bottom), (head * (1 - 2 * sky.horizon), head))

    def _room(self, scene: Scene) -> Iterator[Placement]:
        stage, room = self._stage, self._stage.room
        roots = {room.floor.root: self._floor} | {room.sets[placed.which].root: placed.matrix for placed in scene.sets}
        if scene.still:
            roots[room.figure.root] = stage.closing.figure
        world = room.model.world(scene.figure_clock, roots)
        for part, surface in stage.dressing.surfaces.items():
            opacity = scene.figure_opacity if part.root == room.figure.root else None
            if opacity != 0:
                ground = part.root == room.floor.root
                yield Placement(surface, world[part.node], _joints(part, world), opacity, ground=ground)

    def _carousel(self, scene: Scene) -> Iterator[Placement]:
        stage = self._stage
        for placed in scene.members:
            member, matrix = stage.carousel.members[placed.which], placed.matrix
            for part, world in zip(member.piece.parts, matrix @ member.piece.within, strict=True):
                joints = _joints(part, stage.room.rest)
                if joints is not None:
                    joints = matrix @ np.linalg.inv(member.piece.matrix) @ joints
                if scene.still and part is member.screen.part:
                    yield Placement(stage.dressing.stills[scene.still.mirrored], world, joints, glow=scene.still.glow)
                else:
                    yield Placement(stage.dressing.surfaces[part], world, joints)

    def _lines(self, scene: Scene) -> Iterator[Placement]:
        for sign in scene.signs:
            yield Placement(self._sign_surfaces[sign.line], self._stage.signs[sign.line].matrix, opacity=sign.opacity)


def _joints(part: Part, world: Array) -> Array | None:
    return part.joints(world) if part.skin else None
