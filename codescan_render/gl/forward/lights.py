"""The look's `lights` and `fog`, as the parameters of shaders/surface/lighting.glsl and fog.glsl."""

import math

import numpy as np
from numpy.typing import NDArray

from codescan_render.core.schema import Vec3
from codescan_render.geometry.look import from_look, linear
from codescan_render.geometry.transforms import Array
from codescan_render.gl.setup import Setup

SHORTEST_RANGE = 1e-6
"""A lamp's range is at least this, in world units, so that its fourth power is not zero in 32 bits."""


def _direction(position: Vec3) -> Array:
    return np.divide(position, math.hypot(*position) or 1)


def _light(colour: str, intensity: float) -> Array:
    return np.array(linear(colour), np.float32) * intensity


class Lighting:
    def __init__(self, setup: Setup) -> None:
        lamps = {f"LAMP_{n}": f"lights.spill.{n}" for n in range(1, setup.constants["lights.spill"] + 1)}
        self.defines = {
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
        self.lamp_calls = " ".join(f"LAMP({name}_POSITION, {name}_COLOUR, {name}_RANGE)" for name in lamps)
        """The macro LAMPS, for a draw that a lamp reaches."""

        bounds = [(f"{key}.position", f"{key}.distance") for key in lamps.values()]
        # A lamp that moves is taken to reach everything, so that its moving never calls for another program.
        spheres = [
            (0, 0, 0, math.inf) if setup.animates(place, reach) else (*setup.constants[place], setup.constants[reach])
            for place, reach in bounds
        ]
        self._spheres = np.reshape(spheres, (-1, 4))

    def reached(self, boxes: Array) -> NDArray[np.bool_]:
        """Returns whether any lamp reaches each of (n, 2, 3) boxes in the world."""
        places, ranges = self._spheres[:, :3], self._spheres[:, 3]
        gaps = np.maximum(boxes[:, :1] - places, places - boxes[:, 1:]).clip(0)
        return np.asarray((np.linalg.norm(gaps, axis=2) < ranges).any(axis=1))
