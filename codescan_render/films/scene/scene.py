"""The description of one 3D frame of a model."""

from fractions import Fraction
from typing import NamedTuple

from codescan_render.core.inputs import Asset
from codescan_render.core.schema import Vec3
from codescan_render.core.units import Size
from codescan_render.films.scene.cameras import Shot, Stage
from codescan_render.films.scene.screens import Feed
from codescan_render.films.scene.settings import Look, Node
from codescan_render.films.scene.staging import ModelFiles


class Studio(NamedTuple):
    """The built-in environment."""

    sweep: str
    """The colour that its floor bounces."""


class SetDesign(NamedTuple):
    """What the scene is built from, which is the same in every frame."""

    viewport: Size
    model: ModelFiles
    stage: Stage
    environment: Asset | Studio | str
    """A panorama, the studio, or one colour."""
    shows_panorama: bool
    sweeps: bool
    """Whether the background is a gradient."""
    transparent: bool
    ground: bool
    feeds: tuple[Feed, ...]


class Sweep(NamedTuple):
    """A background of linear colours."""

    edge: Vec3
    glow: Vec3
    """The colour of the pool of light in its middle."""

    def uniforms(self) -> dict[str, Vec3]:
        """Returns its uniforms in shaders/scene/backdrop.frag."""
        return {"uEdge": self.edge, "uGlow": self.glow}


class Scene(NamedTuple):
    design: SetDesign
    look: Look
    time: Fraction
    """The time that seeds the grain, or 0 if there is none."""
    clock: float
    """The seconds into the model's animations."""
    shot: Shot
    sweep: Sweep
    lux: float
    nodes: tuple[tuple[int, Node], ...]
    colours: tuple[tuple[str, str], ...]
    """The name and the colour of each material that is changed."""
    screens: tuple[tuple[int, float], ...]
    """The frame and the glow of each of the design's feeds."""
