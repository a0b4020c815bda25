"""The lines that stand in the corridor, and arrive letter by letter as the lens nears them."""

import math
import unicodedata
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from codescan_render.films.codescan.settings import SignLine, Signs
from codescan_render.overlay.fonts import Face
from codescan_render.scene.transforms import Array, compose
from codescan_render.timeline.motion import clamp, half_up, phase, sine_hash, smooth

# The page's canvas, in pixels and ems. Its proportions are the quad's, so they are kept even where we draw finer.
CANVAS_WIDTH, FONT_SIZES, MARGIN, HEIGHT, BASELINE = 2048, (24, 190), 0.3, 1.5, 0.32125
REVEAL_STEPS = 24
LATEST_START = 0.55
"""The share of the reveal by which every letter has begun."""
OVERSAMPLE = 4
"""Glyphs drawn this much larger and reduced land between pixels, unhinted."""


class Showing(NamedTuple):
    line: int
    opacity: float
    step: int
    """Of REVEAL_STEPS."""


def showing(signs: Signs, lens_z: float) -> tuple[Showing, ...]:
    """The signs that can be seen. They answer to being flown past, not to the scroll."""
    shown = []
    for index, line in enumerate(signs.lines):
        ahead = lens_z - line.position[2]
        arriving = smooth(phase(ahead, *line.fade_in))
        opacity = signs.opacity * smooth(phase(lens_z, *signs.clear_of)) * smooth(1 - phase(ahead, *signs.fade_out))
        if opacity > 0.002 and arriving > 0.001:
            shown.append(Showing(index, opacity, half_up(REVEAL_STEPS * arriving)))
    return tuple(shown)


class Sign:
    def __init__(self, line: SignLine, face: Face, widest: float = math.inf) -> None:
        """A line wider than `widest`, in world units, is made smaller to fit."""
        self._face, self._text = face, unicodedata.normalize("NFC", line.text)
        self._advances = [face.advance(letter, 1) for letter in self._text]
        ems = sum(self._advances) + 2 * MARGIN
        self._font = clamp(CANVAS_WIDTH / ems, *FONT_SIZES)
        self._canvas = math.ceil(ems * self._font - 1e-6), math.ceil(HEIGHT * self._font)
        size = min(line.size, widest / ems)
        self.size = self._canvas[0] / self._font * size, self._canvas[1] / self._font * size
        self.matrix: Array = compose(line.position, np.diag([*self.size, 1]))

    @cached_property
    def _letters(self) -> list[tuple[int, NDArray[np.uint8]]]:
        """Each letter's coverage, as tall as the canvas, and the column where it starts."""
        font, letters, pen = self._face.font(self._font * OVERSAMPLE), [], MARGIN * self._font
        width, height = self._canvas
        for letter, advance in zip(self._text, self._advances, strict=True):
            left = max(math.floor(pen - MARGIN * self._font), 0)
            right = min(math.ceil(pen + (advance + MARGIN) * self._font), width)
            large = Image.new("L", ((right - left) * OVERSAMPLE, height * OVERSAMPLE))
            origin = (pen - left) * OVERSAMPLE, (height / 2 + BASELINE * self._font) * OVERSAMPLE
            ImageDraw.Draw(large).text(origin, letter, 255, font, anchor="ls")
            letters.append((left, np.asarray(large.reduce(OVERSAMPLE))))
            pen += advance * self._font
        return letters

    def pixels(self, step: int) -> NDArray[np.uint8]:
        """RGBA: white letters, and black where there are none, as a canvas leaves it."""
        pixels = np.zeros((*self._canvas[::-1], 4), np.uint8)
        for index, (left, coverage) in enumerate(self._letters):
            alpha = smooth(phase(step / REVEAL_STEPS, LATEST_START * sine_hash(index + 1, 78.233), 1))
            columns = pixels[:, left : left + coverage.shape[1], 3]
            np.maximum(columns, (coverage * np.float32(alpha) + 0.5).astype(np.uint8), out=columns)
        pixels.view("<u4")[pixels[..., 3] > 0] |= 0xFFFFFF
        return pixels
