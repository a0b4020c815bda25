"""The settings of the engine's post passes. A film's look has the table of each pass that it uses."""

from typing import Annotated

from pydantic import Field

from codescan_render.core.schema import Amount, Positive, Share, Table

WIDEST_BLUR = 100
MEAN_GRAIN = 0.595
"""The mean of the noise in shaders/post/grain.glsl, which is a tenth more than a uniform number, held to 1."""


class DefocusSettings(Table):
    aperture: Amount = 0.0032
    """The blur, as a share of the frame's width, for each world unit of depth out of focus."""
    max_blur: Annotated[float, Field(ge=0, le=WIDEST_BLUR)] = 22.0
    """The widest blur, in CSS px. The disc's radius is 0.4 of the blur."""
    respect_depth: bool = False
    """Whether a sharp thing keeps its edge against the blur behind it, and a near blur spreads over what is sharp. On
    the page, each pixel is blurred by its own depth alone, which leaves halos."""


class BloomSettings(Table):
    strength: Amount = 0.18
    """The factor on the glow that is added to the picture."""
    radius: Share = 1.0
    """The balance of the five blurs, from 0, which favours the narrowest, to 1, which favours the widest."""
    threshold: Amount = 0.6
    """The linear luminance at which light starts to bloom."""
    knee: Positive = 0.45
    """The range of linear luminance above the threshold over which light comes to bloom in full."""
    fine: Share = 0.0
    """The weight, from 0 to 1, of the sharpest blurs, which hug an edge."""


class ToneSettings(Table):
    exposure: Amount = 0.8
    """The factor on the linear light, before the curve."""
    neutral: bool = False
    """Whether the fog, the signs and every screen come out in the colours that they are given. If not, the light goes
    through the page's ACES curve, which adds contrast and dulls vivid colours."""


class GrainSettings(Table):
    intensity: Amount = 0.3
    """The share by which the strongest grain brightens a pixel."""
    noise: bool = True
    """Whether the grain varies. If not, every pixel gets its mean gain."""
