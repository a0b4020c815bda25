"""The colours behind a model."""

import numpy as np

from codescan_render.films.scene.scene import Sweep
from codescan_render.films.scene.settings import ENVIRONMENT, TRANSPARENT, Settings
from codescan_render.geometry.look import linear

POOL_GAIN, POOL_ACCENT = 1.3, 0.022
"""The pool of light on a sweep is this many times its colour, plus this much of the accent's hue."""


def sweep_of(settings: Settings, environment: str | None) -> Sweep:
    """Returns the background that is not a picture. `environment` is a colour of light that is seen, if one is."""
    if settings.background and settings.background not in (ENVIRONMENT, TRANSPARENT):
        return Sweep(*[linear(settings.background)] * 2)
    if environment:
        r, g, b = (channel * settings.lights.environment * settings.tone.exposure for channel in linear(environment))
        return Sweep((r, g, b), (r, g, b))
    edge, accent = linear(settings.palette.background), np.add(linear(settings.palette.accent), 0.02)
    glow = np.multiply(edge, POOL_GAIN) + POOL_ACCENT * (accent / accent.max() + 0.5) * (1 - max(edge))
    r, g, b = (glow / max(glow.max(), 1)).tolist()
    return Sweep(edge, (r, g, b))
