"""The description of one 3D frame."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from codescan_render.assets.clips import Clip
from codescan_render.core.inputs import Asset
from codescan_render.core.units import Size
from codescan_render.films.codescan.acts import Acts
from codescan_render.films.codescan.figure import FigureDesign
from codescan_render.films.codescan.look import Look
from codescan_render.films.codescan.screens import Feed
from codescan_render.films.codescan.settings import Floor
from codescan_render.films.codescan.signs import SignDesign, VisibleSign, visible_signs
from codescan_render.films.codescan.stage import FIGURE_DRAWN, Drivers, Stage
from codescan_render.geometry.camera import Camera
from codescan_render.geometry.transforms import Array

DEFOCUS_ON = 0.001
"""The fade above which there is any defocus."""


class Placed(NamedTuple):
    which: int
    values: tuple[float, ...]

    @property
    def matrix(self) -> Array:
        return np.reshape(self.values, (4, 4))


class Still(NamedTuple):
    mirrored: bool
    glow: float
    figure: tuple[float, ...]
    """The root matrix of the figure, which stands beside the closing set."""


class SetDesign(NamedTuple):
    """What the scene is built from, which is the same in every frame of a visit."""

    viewport: Size
    model: Asset
    noise: tuple[int, ...]
    """The numbers of the screens that play noise."""
    figure: FigureDesign
    clips: tuple[Clip, ...]
    feeds: tuple[Feed | None, ...]
    """What each of the room's screens shows."""
    glow: float
    members: tuple[int, ...]
    """For each work, the index of the screen whose set is copied into the carousel."""
    member_scale: float
    ring: tuple[float, float]
    """The x of the carousel's middle, and how far to either side of it a member is dropped, in world units."""
    closing: int
    """The index of the member that stands in the closing shot."""
    still: Feed
    floor: Floor
    signs: tuple[SignDesign, ...]

    @classmethod
    def of(cls, stage: Stage) -> "SetDesign":
        settings, playlist = stage.settings, stage.playlist
        return cls(
            viewport=stage.viewport,
            model=stage.room.model.asset,
            noise=settings.screens.noise,
            figure=stage.figure,
            clips=tuple(playlist.clips),
            feeds=playlist.feeds,
            glow=settings.screens.glow,
            members=tuple(map(stage.room.screens.index, playlist.sources)),
            member_scale=settings.carousel.scale,
            ring=(
                settings.camera.position[0] + settings.camera.flight[0] + settings.carousel.centre[0],
                abs(settings.carousel.spread) * settings.carousel.hide_beyond,
            ),
            closing=settings.closing.work - 1,
            still=playlist.still,
            floor=settings.floor,
            signs=stage.signs,
        )


class Scene(NamedTuple):
    design: SetDesign
    look: Look
    time: Fraction
    frames: tuple[int, ...]
    """The frame that each of the design's clips is on."""
    camera: Camera
    sky: float
    """How far the sky has turned."""
    sky_fov: float
    """The field of view, in degrees, over which the sky's gradient is laid out."""
    focus: float
    blur: float
    """The share of the defocus that is left."""
    sets: tuple[Placed, ...]
    """The sets of the wall that are not at rest."""
    members: tuple[Placed, ...]
    figure_clock: float
    figure_opacity: float
    signs: tuple[VisibleSign, ...]
    still: Still | None
    """The closing screen, while that shot is staged."""
    kept: tuple[int, ...] = ()
    """The members that a second camera follows, which are never dropped."""


def describe_scene(
    stage: Stage,
    design: SetDesign,
    look: Look,
    drivers: Drivers,
    acts: Acts,
    time: Fraction,
    kept: Mapping[int, float] = {},
) -> Scene:
    """`kept` has the members of the carousel that may not be dropped, as `Carousel.poses` takes them."""
    closing, camera = stage.settings.closing, stage.camera(acts, drivers.parallax)
    members = stage.members(drivers, acts, float(time), camera, kept)
    still = None
    if acts.staged > 0:
        mirrored = stage.closing.mirrored(members[closing.work - 1], camera)
        glow = closing.glow + closing.hover_glow * drivers.closing_hover
        still = Still(mirrored, glow, tuple(stage.closing.figure.ravel().tolist()))
    return Scene(
        design=design,
        look=look,
        time=time,
        frames=stage.playlist.frames_at(time),
        camera=camera,
        sky=acts.travel * (1 - acts.staged),
        sky_fov=stage.settings.camera.fov,
        focus=drivers.focus,
        blur=acts.blur_fade if acts.blur_fade > DEFOCUS_ON else 0.0,
        sets=_placed(stage.wall.poses(drivers.steps, float(time))),
        members=_placed(members),
        figure_clock=drivers.figure_clock,
        figure_opacity=acts.figure_opacity if acts.figure_opacity > FIGURE_DRAWN else 0.0,
        signs=visible_signs(stage.settings.signs, camera.position[2]),
        still=still,
    )


def _placed(poses: dict[int, Array]) -> tuple[Placed, ...]:
    return tuple(Placed(index, tuple(matrix.ravel().tolist())) for index, matrix in poses.items())
