"""The room's cast light: the engine's global illumination, with the screens' glow in the fog."""

from collections.abc import Sequence

import numpy as np

from codescan_render.core.units import Size
from codescan_render.geometry.culling import Visibility
from codescan_render.geometry.emitters import Emitters
from codescan_render.geometry.look import from_look
from codescan_render.geometry.surfaces import Surface
from codescan_render.geometry.transforms import Array
from codescan_render.gl.forward.lights import PageLighting
from codescan_render.gl.forward.mesh_renderer import DrawCall
from codescan_render.gl.forward.renderer import World
from codescan_render.gl.forward.view import View
from codescan_render.gl.light.area_lights import MOST_EMITTERS, emitter_uniforms
from codescan_render.gl.light.casters import Casters
from codescan_render.gl.light.illumination import Gains, GlobalIllumination, Style
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Defines, ScreenShader

SCREEN_GAIN = 8.0
"""An artistic gain: a screen gives off this many times the light it shows, as its picture is exposed to be read."""
FIGURE_GAIN = 2.5
"""The other artistic gain: the figure takes this many times the screens' light, so that it stands out."""
REACH, MOST_REACH = 11.0, 12.0
"""A screen's light has faded to nothing at this many times its mean side, or at this many world units."""
MOST_TRIANGLES = 12_000
"""Rays meet simplified meshes, with about this many triangles in all."""
HAZE_ROWS = 68
"""The haze is drawn with no more texels than this along the picture's shorter side."""


def _reach(areas: Array) -> Array:
    return np.asarray(REACH * np.sqrt(areas)).clip(1e-6, MOST_REACH)


STYLE = Style(texel=10, creases=False, noise=0.02, lamp_angle=0.2, polish=(0.42, 0.0, 0.2), reach=_reach, deep=False)


class RoomLight:
    """It implements `Illumination`."""

    def __init__(self, setup: Setup, scaled: Sequence[tuple[Surface, float]], floor_level: float) -> None:
        """`scaled` has every surface, with the most that it is enlarged on its way into the world."""
        lighting = PageLighting(setup)
        self.defines: Defines = {name.upper(): from_look(f"lights.{name}") for name in ("reflection", "shadow")}
        self._casters = Casters(setup.device, scaled, MOST_TRIANGLES, {})
        self._illumination = GlobalIllumination(setup, lighting, STYLE)
        self.emitters: Emitters | None = None
        """The area lights of the latest sample."""
        own = {"MOST_EMITTERS": MOST_EMITTERS, "FLOOR_LEVEL": f"({floor_level!r})", "HAZE": from_look("lights.haze")}
        self._scatter = ScreenShader(setup, "codescan/haze.frag", {**lighting.defines, **own})
        shrunk = max(min(setup.size) / HAZE_ROWS, 12)
        self._haze = setup.target("haze", Size(*(int(np.ceil(side / shrunk)) for side in setup.size)))

    def light(
        self, sample: Sample[object], world: World, view: View, seen: Visibility, calls: list[DrawCall]
    ) -> Uniforms:
        look, haze = sample.look, {"uHaze": self._haze.texture}
        gains = Gains(SCREEN_GAIN * look["lights.screens"], SCREEN_GAIN)
        self.emitters = self._illumination.trace(sample, world, view, seen, calls, self._casters, gains).emitters
        self._scatter.run(self._haze, look, {**emitter_uniforms(self.emitters), "uEye": view.eye, "uRays": view.rays})
        for call in calls:
            call.variant["GROUND"] = call.placement.ground
            call.uniforms.update(haze)
        return haze
