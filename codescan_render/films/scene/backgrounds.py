"""The colours behind a model."""

import numpy as np

from codescan_render.films.scene.scene import Sweep
from codescan_render.films.scene.settings import ENVIRONMENT, TRANSPARENT, Settings
from codescan_render.geometry.look import linear

POOL_GAIN, POOL_LIFT = 1.3, 0.026
"""The pool of light on a sweep is this many times its colour, plus this much of its hue, which shows on a dark one."""


def sweep_of(settings: Settings, environment: str | None) -> Sweep:
    """Returns the background that is not a picture. `environment` is a colour of light that is seen, if one is."""
    if settings.background and settings.background not in (ENVIRONMENT, TRANSPARENT):
        return Sweep(*[linear(settings.background)] * 2)
    if environment:
        r, g, b = (channel * settings.lights.environment * settings.tone.exposure for channel in linear(environment))
        return Sweep((r, g, b), (r, g, b))
    edge = linear(settings.palette.background)
    hue = np.add(edge, 1e-3)
    glow = np.multiply(edge, POOL_GAIN) + POOL_LIFT * hue / hue.max()
    r, g, b = (glow / max(glow.max(), 1)).tolist()
    return Sweep(edge, (r, g, b))
