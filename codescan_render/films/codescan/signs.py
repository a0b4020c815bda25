"""The lines that stand in the corridor, and arrive letter by letter as the camera nears them."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from codescan_render.core.inputs import Inputs
from codescan_render.core.maths import clamp, half_up, phase, sine_hash, smooth
from codescan_render.core.units import Size
from codescan_render.films.codescan.page.stylesheet import display_face
from codescan_render.films.codescan.settings import Settings, SignLine, Signs
from codescan_render.geometry.transforms import Array, compose
from codescan_render.overlay.coverage import SummedMask
from codescan_render.overlay.fonts import Typeface
from codescan_render.overlay.glyphs import Bitmap, add_coverage, colour_glyph, outlines, split_by_colour
from codescan_render.overlay.items import Rgba
from codescan_render.overlay.shaping import Cluster
from codescan_render.overlay.sprites import overlap
from codescan_render.overlay.unicode import cleaned

# The page's canvas, in pixels and ems. Its proportions are the quad's, so they are kept even where we draw finer.
CANVAS_WIDTH, FONT_SIZES, MARGIN, HEIGHT, BASELINE = 2048, (24, 190), 0.3, 1.5, 0.32125
INK_MARGIN = 0.02
"""The least clear space, in ems, between the ink and the canvas's top or bottom."""
REVEAL_STEPS = 24
LATEST_START = 0.55
"""The share of the reveal by which every letter has begun."""
OVERSAMPLE = 4
"""Glyphs are drawn this much larger and then reduced, so that they land between pixels, unhinted."""
_WHITE = Rgba(255, 255, 255)


class VisibleSign(NamedTuple):
    line: int
    opacity: float
    step: int
    """The step of its reveal, from 0 to `REVEAL_STEPS`."""


def visible_signs(signs: Signs, camera_z: float) -> tuple[VisibleSign, ...]:
    """Returns the signs that can be seen. That depends on the camera's z, in world units, and not on the scroll."""
    shown = []
    for index, line in enumerate(signs.lines):
        ahead = camera_z - line.position[2]
        arriving = smooth(phase(ahead, *line.fade_in))
        opacity = signs.opacity * smooth(phase(camera_z, *signs.clear_of)) * smooth(1 - phase(ahead, *signs.fade_out))
        if opacity > 0.002 and arriving > 0.001:
            shown.append(VisibleSign(index, opacity, half_up(REVEAL_STEPS * arriving)))
    return tuple(shown)


class SignDesign(NamedTuple):
    """The arguments of a `Sign`, as a value."""

    line: SignLine
    face: Typeface
    widest: float
    fringed: bool
    colour: str


def design_signs(settings: Settings, viewport: Size, inputs: Inputs) -> tuple[SignDesign, ...]:
    """Returns the signs' designs, and refuses a line that the display face cannot set."""
    signs, camera = settings.signs, settings.camera
    face = display_face(settings.fonts, inputs, inline=settings.theme.inline_headings)

    def widest(line: SignLine) -> float:
        """Returns how wide a sign may be and still be read whole, half-way from its arrival to its fading."""
        ahead = (line.fade_in[1] + signs.fade_out[0]) / 2
        half = ahead * math.tan(math.radians(camera.fov) / 2) * viewport.aspect
        return 2 * max(half - abs(line.position[0] - camera.position[0]), half / 4)

    for place, line in enumerate(signs.lines, 1):
        face.require(line.text, f"signs.lines.{place}.text")
    fringed, colour = not settings.tone.neutral, signs.colour or settings.theme.accent
    return tuple(
        SignDesign(line, face, widest(line) if signs.fit else math.inf, fringed, colour) for line in signs.lines
    )


class Sign:
    """A line's quad in the world, and its texture at each step of the reveal."""

    def __init__(self, line: SignLine, face: Typeface, widest: float, fringed: bool, colour: str) -> None:
        """A line wider than `widest`, in world units, is made smaller to fit.

        If `fringed`, clear texels are black, as on the page, so that filtering darkens the letters' edges.
        """
        self._fringed = fringed
        self._face, self._shaped = face, face.shape(cleaned(line.text).replace("\n", " "), lettered=True)
        ems, (above, below) = self._shaped.width + 2 * MARGIN, face.ink_extents(self._shaped)
        # The canvas grows about its middle for a script that reaches past the page's.
        height = max(HEIGHT, 2 * (max(above - BASELINE, below + BASELINE) + INK_MARGIN))
        self._em = clamp(CANVAS_WIDTH / ems, *FONT_SIZES)
        # A material's colour would multiply an emoji's, so a line that has one carries its letters' colour itself.
        in_colour = bool(split_by_colour(self._shaped.glyphs, face)[1])
        self._ink = Rgba.of(colour) if in_colour else _WHITE
        self.tint = "#ffffff" if in_colour else colour
        """The colour by which the texture is to be multiplied."""
        self._canvas = math.ceil(ems * self._em - 1e-6), math.ceil(height * self._em)
        size = min(line.size, widest / ems)
        self.size = self._canvas[0] / self._em * size, self._canvas[1] / self._em * size
        self.matrix: Array = compose(line.position, np.diag([*self.size, 1]))

    @cached_property
    def _bitmaps(self) -> list[tuple[int, Bitmap]]:
        """The line's bitmaps, cropped to the canvas, each paired with its cluster's index in reading order."""
        bitmaps = []
        for index, (left, cluster) in enumerate(self._shaped.placed()):
            for bitmap in self._rasterise(cluster, MARGIN + left, self._canvas[1] / 2 / self._em + BASELINE):
                if kept := overlap(bitmap.bounds, (0, 0, *self._canvas)):
                    x, y, right, bottom = np.subtract(kept, (bitmap.left, bitmap.top) * 2)
                    bitmaps.append((index, Bitmap(bitmap.pixels[y:bottom, x:right], *kept[:2])))
        return bitmaps

    def _rasterise(self, cluster: Cluster, left: float, baseline: float) -> Iterator[Bitmap]:
        """Draws a cluster at a place on the canvas that is given in ems."""
        face, em = self._face, self._em
        plain, coloured = split_by_colour([g._replace(x=g.x + left, y=g.y - baseline) for g in cluster.glyphs], face)
        if plain:
            large, x, y = outlines(plain, face, em * OVERSAMPLE)
            mask, x, y = SummedMask.of(large, (-x, -y), OVERSAMPLE).resample((0, 0), (1, 1))
            yield Bitmap(np.asarray(mask), x, y)
        for glyph in coloured:
            pixels, x, y = colour_glyph(face.fonts[glyph.font], glyph.id, em, self._ink)
            straight = Image.frombytes("RGBa", pixels.shape[1::-1], pixels.tobytes()).convert("RGBA")
            yield Bitmap(np.asarray(straight), x + round(glyph.x * em), y - round(glyph.y * em))

    def pixels(self, step: int) -> NDArray[np.uint8]:
        """Returns the texture at a step of the reveal: (height, width, 4) RGBA with straight alpha, before `tint`."""
        pixels, ink = np.zeros((*self._canvas[::-1], 4), np.uint8), np.array(self._ink[:3], np.uint8)
        if not self._fringed:
            pixels[..., :3] = ink
        for index, (source, left, top) in self._bitmaps:
            shown = smooth(phase(step / REVEAL_STEPS, LATEST_START * sine_hash(index + 1, 78.233), 1))
            window = pixels[top : top + source.shape[0], left : left + source.shape[1]]
            in_colour = source.ndim == 3
            alpha = ((source[..., 3] if in_colour else source) * np.float32(shown) + 0.5).astype(np.uint8)
            add_coverage(window[..., 3], alpha)
            np.copyto(window[..., :3], source[..., :3] if in_colour else ink, where=alpha[..., None] > 0)
        return pixels
