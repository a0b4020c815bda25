"""The look's `lights` and `fog`, as the parameters of shaders/surface/lighting.glsl and fog.glsl."""

import math
from typing import NamedTuple, Protocol

import numpy as np

from codescan_render.core.schema import Vec3
from codescan_render.geometry.lamps import Lamps, bare_lamps
from codescan_render.geometry.look import LookValues, from_look, linear
from codescan_render.geometry.transforms import Array
from codescan_render.gl.forward.environment import Environment
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Defines

MOST_LAMPS = 32
"""The most lamps that light one mesh, which are the brightest there. Their numbers fit in OpenGL 4.1's 1,024."""
SHORTEST_RANGE = 1e-6
"""A lamp's range is at least this, in world units, so that its fourth power is not zero in 32 bits."""


def _direction(position: Vec3) -> Array:
    return np.divide(position, math.hypot(*position) or 1)


def _light(colour: str, intensity: float) -> Array:
    return np.array(linear(colour), np.float32) * intensity


class Light(NamedTuple):
    """The light that falls on one mesh, as its shader takes it."""

    variant: Defines
    uniforms: Uniforms


class Lighting(Protocol):
    """An environment, some direct lights and a fog."""

    @property
    def defines(self) -> Defines: ...

    @property
    def uniforms(self) -> Uniforms:
        """The uniforms of the environment."""

    def lamps(self, look: LookValues) -> Lamps:
        """Returns the direct lights, for rays to be traced to."""

    def falling_on(self, boxes: Array) -> list[Light]:
        """Returns the light for each of (n, 2, 3) boxes in the world."""


class PageLighting:
    """A key light and some lamps, in three.js's white room."""

    def __init__(self, setup: Setup) -> None:
        self._environment = environment = setup.device.shared(Environment)
        self.uniforms = environment.uniforms
        lamps = {f"LAMP_{n}": f"lights.spill.{n}" for n in range(1, setup.constants["lights.spill"] + 1)}
        self.defines: dict[str, object] = {
            **environment.defines,
            "KEY_DIRECTION": from_look("lights.key.position", derive=_direction),
            "KEY_COLOUR": from_look("lights.key.colour", "lights.key.intensity", derive=_light),
            "ENVIRONMENT": from_look("lights.environment"),
            "FOG_COLOUR": from_look("fog.colour", derive=linear),
            "FOG_DENSITY": from_look("fog.density"),
            "FOG_START": from_look("fog.start"),
        }
        for name, key in lamps.items():
            self.defines |= {
                f"{name}_POSITION": from_look(f"{key}.position", derive=tuple),
                f"{name}_COLOUR": from_look(f"{key}.colour", f"{key}.intensity", derive=_light),
                f"{name}_RANGE": from_look(f"{key}.distance", derive=lambda distance: max(distance, SHORTEST_RANGE)),
            }
        calls = " ".join(f"LAMP({name}_POSITION, {name}_COLOUR, {name}_RANGE)" for name in lamps)
        self._unreached, self._reached = (Light({"LAMPS": each}, environment.uniforms) for each in ("", calls))

        bounds = [(f"{key}.position", f"{key}.distance") for key in lamps.values()]
        # A lamp that moves is taken to reach everything, so that its moving never calls for another program.
        spheres = [
            (0, 0, 0, math.inf) if setup.animates(place, reach) else (*setup.constants[place], setup.constants[reach])
            for place, reach in bounds
        ]
        self._spheres = np.reshape(spheres, (-1, 4))

    def lamps(self, look: LookValues) -> Lamps:
        spill = [f"lights.spill.{n + 1}" for n in range(look["lights.spill"])]
        return bare_lamps(
            [(*_direction(look["lights.key.position"]), 0), *((*look[f"{key}.position"], 1) for key in spill)],
            [_light(look[f"{key}.colour"], look[f"{key}.intensity"]) for key in ("lights.key", *spill)],
            [math.inf, *(max(look[f"{key}.distance"], SHORTEST_RANGE) for key in spill)],
        )

    def falling_on(self, boxes: Array) -> list[Light]:
        places, ranges = self._spheres[:, :3], self._spheres[:, 3]
        gaps = np.maximum(boxes[:, :1] - places, places - boxes[:, 1:]).clip(0)
        reached = (np.linalg.norm(gaps, axis=2) < ranges).any(axis=1)
        return [self._reached if each else self._unreached for each in reached]
