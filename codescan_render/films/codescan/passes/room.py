"""The scene pass, which turns a scene's description into placements and has them drawn."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from codescan_render.assets.model import Part
from codescan_render.core.maths import mix, phase, smooth
from codescan_render.films.codescan.passes.light import FIGURE_GAIN, RoomLight
from codescan_render.films.codescan.room import Room, open_room
from codescan_render.films.codescan.scene import Scene, SetDesign
from codescan_render.films.codescan.surfaces import RoomSurfaces
from codescan_render.geometry.emitters import Emitters
from codescan_render.geometry.lens import Lens
from codescan_render.geometry.look import linear
from codescan_render.geometry.placement import Placement, Sky
from codescan_render.geometry.proxies import face_vectors
from codescan_render.geometry.transforms import Array
from codescan_render.gl.forward.renderer import ForwardRenderer, World
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.image import Image
from codescan_render.gl.setup import Setup

PAINTED_SHADE = "Shade"
"""The name of a prop on which shadows are painted. It is left out where they are cast."""
SIGN_HAZE = 0.02
"""A sign makes this share of a screen's glow in the fog, so that the corridor keeps the colour of the background."""
LEAVING = 0.7, 0.98
"""The shares of the way to where a member of the carousel is dropped, between which all that it casts fades."""


class RoomPass:
    def __init__(self, setup: Setup, design: SetDesign) -> None:
        self._room = room = open_room(design.model, design.noise, design.figure)
        self._surfaces = surfaces = setup.device.shared(RoomSurfaces, room, design, setup.frame_cache)
        self._floor = room.floor.matrix * (design.floor.scale, 1, design.floor.scale, 1)
        self._members = [room.screens[index].part for index in design.members]

        scales = {sign.surface: 1.0 for sign in surfaces.signs}
        world = room.model.world(roots={room.floor.root: self._floor})
        enlarged = {screen.root for screen in self._members}
        for part, surface in surfaces.parts.items():
            scale = np.linalg.norm(part.joints(world)[:, :3, :3], axis=1).max()
            scale *= max(design.member_scale, 1) if part.root in enlarged else 1
            scales[surface] = max(scales.get(surface, 0), scale)
        scales |= dict.fromkeys(surfaces.stills, scales[surfaces.parts[self._members[design.closing]]])

        self._screens, self._parts = {screen.part for screen in room.screens}, dict(surfaces.parts)
        cast = setup.constants["lights.cast"]
        for part, surface in surfaces.parts.items():
            if cast and room.model.names[part.root] == PAINTED_SHADE:
                del self._parts[part]
            # The page's fade replaces its own figure's opacity.
            elif part.root == room.figure.root and not design.figure.model and surface.material.opacity != 1:
                self._parts[part] = replace(surface, material=replace(surface.material, opacity=1.0))
                scales[self._parts[part]] = scales[surface]
        self._light = RoomLight(setup, [*scales.items()], _floor_level(room, world)) if cast else None
        self._renderer = setup.choose(ForwardRenderer)(setup, self._light)

    @property
    def emitters(self) -> Emitters | None:
        """The area lights of the latest sample, if the screens cast light."""
        return self._light.emitters if self._light else None

    def draw(self, sample: Sample[Scene], lens: Lens | None) -> Image:
        """Draws one sample, and returns the exposure so far, in linear light."""
        scene = sample.scene
        frames = dict(zip(self._surfaces.clips, scene.frames, strict=True))
        frames |= {self._surfaces.signs[showing.line].source: showing.step for showing in scene.signs}
        world = World(scene.camera, _sky(scene), self._placements(scene), frames, lens, scene.blur > 0)
        return self._renderer.draw(sample, world)

    def _placements(self, scene: Scene) -> list[Placement]:
        placements = [*self._wall(scene), *self._carousel(scene)]
        for showing in scene.signs:
            sign = self._surfaces.signs[showing.line]
            placements.append(Placement(sign.surface, sign.matrix, opacity=showing.opacity, emits=True, haze=SIGN_HAZE))
        return placements

    def _wall(self, scene: Scene) -> Iterator[Placement]:
        room = self._room
        roots = {room.floor.root: self._floor} | {room.sets[placed.which].root: placed.matrix for placed in scene.sets}
        moved = {room.sets[placed.which].root for placed in scene.sets}
        if scene.still:
            roots[room.figure.root] = np.reshape(scene.still.figure, (4, 4))
        world = room.model.world(scene.figure_clock, roots)
        for part, surface in self._parts.items():
            figure = part.root == room.figure.root
            if figure and not scene.figure_opacity:
                continue
            yield Placement(
                surface,
                world[part.node],
                _joints(part, world),
                opacity=scene.figure_opacity if figure else None,
                ground=part.root == room.floor.root,
                morphed=part.morphed(scene.figure_clock) if part.morph else None,
                emits=part in self._screens,
                favour=FIGURE_GAIN if figure else 1,
                moves=figure or part.root in moved,
            )

    def _carousel(self, scene: Scene) -> Iterator[Placement]:
        middle, edge = scene.design.ring
        for placed in scene.members:
            screen, matrix = self._members[placed.which], placed.matrix
            piece = self._room.pieces[screen.root]
            stays = scene.still or placed.which in scene.kept
            casts = 1.0 if stays else 1 - smooth(phase(abs(matrix[0, 3] - middle) / (edge or 1), *LEAVING))
            for part, world in zip(piece.parts, matrix @ piece.within, strict=True):
                joints = _joints(part, self._room.rest)
                if joints is not None:
                    joints = matrix @ np.linalg.inv(piece.matrix) @ joints
                placement = Placement(
                    self._parts[part], world, joints, emits=part in self._screens, casts=casts, moves=True
                )
                if scene.still and part is screen:
                    still = self._surfaces.stills[scene.still.mirrored]
                    placement = placement._replace(surface=still, glow=scene.still.glow)
                yield placement


def _floor_level(room: Room, world: Array) -> float:
    """Returns the height of the floor's largest face that is turned up."""
    found = []
    for part in room.floor.parts:
        faces = part.vertices(world, None)[part.surface.geometry.faces]
        upward = face_vectors(faces)[:, 1] * np.sign(np.linalg.det(world[part.node]))
        found.append((upward.max(), float(faces[upward.argmax(), :, 1].mean())))
    return max(found, default=(0, 0.0))[1]


def _sky(scene: Scene) -> Sky:
    sky, head = scene.look.sky, math.radians(scene.sky_fov) / 2
    r, g, b = (mix(*ends, scene.sky) for ends in zip(linear(sky.top), linear(sky.turned), strict=True))
    return Sky((r, g, b), linear(sky.bottom), (head * (1 - 2 * sky.horizon), head))


def _joints(part: Part, world: Array) -> Array | None:
    return part.joints(world) if part.skin else None
