"""The description of one 3D frame."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from codescan_render.assets.files import digest_of
from codescan_render.films.codescan.acts import Acts
from codescan_render.films.codescan.page.settings import PageSettings
from codescan_render.films.codescan.signs import Showing, showing
from codescan_render.films.codescan.stage import FIGURE_DRAWN, Drivers, Stage
from codescan_render.scene.lens import Lens
from codescan_render.scene.transforms import Array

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


class Scene(NamedTuple):
    stage: str
    """A digest of all that is the same in every frame: see `fingerprint`."""
    time: Fraction
    lens: Lens
    sky: float
    """How far the sky has turned."""
    focus: float
    blur: float
    """The share of the defocus that is left."""
    sets: tuple[Placed, ...]
    """Those of the wall that are not at rest."""
    members: tuple[Placed, ...]
    figure_clock: float
    figure_opacity: float
    signs: tuple[Showing, ...]
    still: Still | None
    """The closing screen, while that shot is staged."""


def fingerprint(stage: Stage) -> str:
    """Covers every setting but the page's own, of which the scene reads only what is named here, and every asset."""
    settings, dressing = stage.settings, stage.dressing
    surfaces = *dressing.surfaces.values(), *dressing.stills
    constant = (
        settings.model_dump(exclude={**dict.fromkeys(PageSettings.model_fields, True), "closing": {"still": {"file"}}}),
        settings.signs.colour or settings.theme.accent,
        [work.clip and work.clip.glow for work in settings.works],
        stage.face,
        stage.viewport,
        stage.room.model.asset,
        [worn.picture.name for surface in surfaces if (worn := surface.material.emissive_map)],
    )
    return digest_of(constant)


def describe_scene(stage: Stage, digest: str, drivers: Drivers, acts: Acts, time: Fraction) -> Scene:
    closing, lens = stage.settings.closing, stage.lens(acts, drivers.parallax)
    members = stage.members(drivers, acts, float(time), lens)
    still = None
    if acts.staged > 0:
        mirrored = stage.closing.mirrored(members[closing.work - 1], lens)
        still = Still(mirrored, closing.glow + closing.hover_glow * drivers.closing_hover)
    return Scene(
        stage=digest,
        time=time,
        lens=lens,
        sky=acts.travel * (1 - acts.staged),
        focus=drivers.focus,
        blur=acts.blur_fade if acts.blur_fade > DEFOCUS_ON else 0.0,
        sets=_placed(stage.wall.poses(drivers.steps, float(time))),
        members=_placed(members),
        figure_clock=drivers.figure_clock,
        figure_opacity=acts.figure_opacity if acts.figure_opacity > FIGURE_DRAWN else 0.0,
        signs=showing(stage.settings.signs, lens.position[2]),
        still=still,
    )


def _placed(poses: dict[int, Array]) -> tuple[Placed, ...]:
    return tuple(Placed(index, tuple(matrix.ravel().tolist())) for index, matrix in poses.items())
