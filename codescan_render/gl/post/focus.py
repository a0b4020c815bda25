"""How much each depth is blurred, for either defocus pass."""

from typing import NamedTuple

from codescan_render.core.units import Size
from codescan_render.geometry.lens import Lens, aperture
from codescan_render.geometry.look import LookValues
from codescan_render.geometry.post_settings import WIDEST_BLUR
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.setup import Setup

DISC_RADIUS = 0.4
"""The radius of the disc of three.js's taps, for a blur of 1."""
DISC_VARIANCE = 0.3376
"""The variance of those taps along one axis, for a radius of 1."""
NEAR_SUBJECT, NEAR_EXCESS = 3.0, 1.2
"""A thin lens has no widest blur, so it is stopped down until a thing this many world units away has at most this
many times the page's."""


class Focus(NamedTuple):
    """The numbers of shaders/post/circle_of_confusion.glsl. Radii are in pixels."""

    depth: float
    """The depth that is sharp, in world units."""
    per_unit: float
    """The radius for each world unit from that depth."""
    at_infinity: float
    """The radius that a thin lens adds to what is infinitely far."""
    widest: float


def radius_of(setup: Setup, blur: float) -> float:
    """Converts a blur in CSS px, as `defocus.max_blur` gives one, to its disc's radius in pixels."""
    return DISC_RADIUS * blur * setup.size.width / setup.viewport.width


def largest_radius(setup: Setup) -> float:
    """Returns the radius, in pixels, of the widest blur that any frame of this pipeline can have."""
    return radius_of(setup, WIDEST_BLUR if setup.animates("defocus.max_blur") else setup.constants["defocus.max_blur"])


def page_focus(setup: Setup, look: LookValues, depth: float, share: float) -> Focus:
    """Returns the page's blur, which grows with the distance from `depth`, up to a `share` of the widest."""
    per_unit = DISC_RADIUS * setup.size.width * look["defocus.aperture"]
    return Focus(depth, per_unit, 0.0, radius_of(setup, share * look["defocus.max_blur"]))


def thin_lens(sample: Sample[object], size: Size, focus: Focus) -> tuple[Lens, Focus]:
    """Returns the sample's point on a thin lens, and the small blur that closes the gaps between all the samples'.

    Near the focus, the lens's blur grows as fast as that of `focus`.
    """
    stopped_down = focus.widest * NEAR_EXCESS / max(focus.depth / NEAR_SUBJECT - 1, NEAR_EXCESS)
    radius = min(focus.per_unit * max(focus.depth, 0), stopped_down)
    points, gap = aperture(sample.total)
    x, y = points[sample.number]
    lens = Lens(focus.depth, (radius * x / size.width, radius * y / size.width))
    return lens, Focus(focus.depth, 0.0, gap * radius, focus.widest)
