"""Draws CSS's linear, radial and conic gradients as pictures."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from codescan_render.assets.svg.colours import colour, in_srgb
from codescan_render.assets.svg.properties import ValueContext, computed
from codescan_render.assets.svg.transforms import position
from codescan_render.assets.svg.values import DEGREES, Token, Tokens, Units, function, number, split, word
from codescan_render.core.units import Point

_STEPS = 8192
_SIDES = {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "bottom": (0, 1)}
Field = NDArray[np.floating]


def gradient_picture(gradient: Token, size: Point, side: int, context: ValueContext, opacity: float = 1) -> Image.Image:
    """Returns a gradient over a box of that size, `side` pixels square. Raises one of `INVALID` if it cannot."""
    kind, parts = function(gradient), split(gradient.arguments)
    form = [] if computed("color", parts[0][0].serialize(), context) else parts.pop(0)
    shares = (np.arange(side, dtype=np.float32) + 0.5) / side
    places, units = _places(kind.removeprefix("repeating-"), form, shares * size[0], shares * size[1], size, context)
    stops = [(in_srgb(colour(first, context.colour)), place) for first, *given in parts for place in given or [None]]
    placed = {0: 0.0, len(stops) - 1: 100 * units["%"]}
    placed |= {at: number(place, units) for at, (_, place) in enumerate(stops) if place}
    indices, known = zip(*sorted(placed.items()), strict=True)
    offsets = np.interp(range(len(stops)), indices, np.maximum.accumulate(known))
    if kind.startswith("repeating-") and offsets[-1] > offsets[0]:
        places = (places - offsets[0]) % (offsets[-1] - offsets[0]) + offsets[0]
    colours = np.array([(*each.coords(nans=False), 1) for each, _ in stops]) * [[each.alpha()] for each, _ in stops]
    least, span = places.min(), np.ptp(places) or 1
    steps = np.linspace(least, least + span, _STEPS)
    table = np.stack([np.interp(steps, offsets, channel) for channel in colours.T * opacity], axis=-1)
    pixels = np.rint(255 * table).astype(np.uint8)[((places - least) / span * (_STEPS - 1)).astype(np.intp)]
    return Image.fromarray(pixels, "RGBa").convert("RGBA")


def _places(kind: str, form: Tokens, xs: Field, ys: Field, size: Point, context: ValueContext) -> tuple[Field, Units]:
    """Returns how far along the gradient each pixel is, and the units in which its stops are placed."""
    form, centre, *_ = *split(form, "at"), []
    words, (width, height) = [word(token) for token in form], size
    cx, cy = position(centre, context.lengths(), (0, 0, *size))
    x, y = xs - cx, ys[:, None] - cy
    if "in" in words:
        raise ValueError(form)
    if kind == "conic-gradient":
        start = number(form[1], DEGREES) if form else 0
        return (np.degrees(np.arctan2(x, -y)) - start) % 360, {**DEGREES, "%": 3.6}
    if kind == "linear-gradient":
        across, down = map(sum, zip(*(_SIDES[each] for each in words[1:] or ["bottom"]), strict=True))
        angle = math.radians(number(form[0], DEGREES)) if len(form) == 1 else math.atan2(across * height, -down * width)
        length = abs(width * math.sin(angle)) + abs(height * math.cos(angle))
        return x * math.sin(angle) - y * math.cos(angle) + length / 2, context.lengths(length)
    if kind != "radial-gradient":
        raise ValueError(kind)
    given = [token for token in form if not word(token)]
    extent = next((each for each in words if "-" in each), "farthest-corner")
    pick = min if extent.startswith("closest") else max
    rx, ry = pick(abs(cx), abs(width - cx)), pick(abs(cy), abs(height - cy))
    if given:
        rx, ry = number(given[0], context.lengths(width)), number(given[-1], context.lengths(height))
    elif "circle" in words:
        rx = ry = math.hypot(rx, ry) if extent.endswith("corner") else pick(rx, ry)
    elif extent.endswith("corner"):
        rx, ry = rx * math.sqrt(2), ry * math.sqrt(2)
    return np.hypot(x, y * (rx / ry)), context.lengths(rx)
