"""One note, through the presses: the tinted underprint, the foil, the intaglio and the serial number."""

from importlib.resources import files
from pathlib import Path

import numpy as np
import skia
from scipy import ndimage

from ..artwork.draw import Pixels, box, placed, rgba
from ..artwork.lettering import GROTESK, SERIF, SERIF_BLACK, words
from .designs import Design
from .engraving import Engraving
from .guilloche import TURN, lobed, offset, rosette, superellipse, weave
from .materials import handled, inked, paper
from .plate import (
    HEIGHT,
    INSET,
    SCALE,
    SHAPE,
    WIDTH,
    Curve,
    Field,
    X,
    Y,
    filled,
    noise,
    over,
    ramp,
    ruled,
    stroked,
    within,
)

ITALIC = Path(str(files("font_source_serif_pro") / "files" / "SourceSerifPro-SemiboldIt.ttf"))
BANK = "BANK OF ELSEWHERE"
PROMISE = "Payable to the bearer in daydreams. Legal tender nowhere."
MIDDLE = complex(WIDTH, HEIGHT) / 2
CORNER = 104
"""From each edge to the centre of a corner's rosette."""


def _line(text: str, face: Path, size: float, at: complex, tracking: float = 0, turn: float = 0) -> skia.Path:
    """Centred on `at` both ways."""
    outline = words(text, face, size, tracking=tracking, align=0.5)
    return placed(placed(outline, 0, -outline.computeTightBounds().centerY()), at.real, at.imag, turn)


def _microtext(text: str, spine: Curve, size: float) -> list[skia.Path]:
    """`text` over and over, all the way round `spine`."""
    run = np.concatenate([[0], np.cumsum(np.abs(np.diff(spine)))])
    shapes = [words(letter, GROTESK, size, align=0.5) for letter in text]
    advances = np.array([max(shape.computeTightBounds().width(), 0.15 * size) + 0.16 * size for shape in shapes])
    repeats = round(run[-1] / advances.sum())
    advances = np.tile(advances, repeats) * run[-1] / (repeats * advances.sum())
    middles = np.cumsum(advances) - advances / 2
    places, headings = np.interp(middles, run, spine), np.interp(middles, run, np.gradient(spine))
    turns = np.angle(headings, deg=True)
    return [placed(s, at.real, at.imag, turn) for s, at, turn in zip(shapes * repeats, places, turns, strict=True)]


def _frame(inset: float, radius: float) -> skia.Path:
    return box(inset, inset, WIDTH - 2 * inset, HEIGHT - 2 * inset, radius)


def _spread(plate: Field, units: float) -> Field:
    return ramp(ndimage.gaussian_filter(plate, units * SCALE), 0.03, 0.3)


class Note:
    def __init__(self, design: Design, number: int) -> None:
        self._design, self._number = design, number
        side = 1 if number % 2 else -1
        self._window_centre = MIDDLE - side * (335 if design.wide else 395)
        self._reach = (385, 262, 2.7) if design.wide else (290, 290, 2)
        self._window = superellipse(self._window_centre, *self._reach)
        self._seal = MIDDLE + side * (392 if design.wide else 318) - 14j
        self._strip = MIDDLE.real + side * (722 if design.wide else 700)
        self._legend = f"{BANK} · {design.name} · "

    def printed(self) -> Pixels:
        design, seed = self._design, 101 * self._number
        first, second = (rgba(tint)[:3] for tint in design.tints)
        iris = ramp(np.abs(X - self._seal.real + 0.12 * (Y - 400)), 330, 40)[..., None]
        window, vignette = filled(self._window), self._vignette()
        intaglio, covered = self._intaglio()

        sheet = inked(paper(seed), self._ground() * (1 - window) * (1 - 0.7 * covered), over(first, second, 0.8 * iris))
        _, outer, inner = rosette(self._seal, 268, design.lobes, 9)
        for strands, tint in ((outer, first**1.7), (inner, second**1.7)):
            sheet = inked(sheet, 0.8 * stroked(strands, 0.95) * (1 - covered), tint)
        # The tints thin out where the engraving does, so that its highlights are bare paper.
        depth = window * (0.12 + 0.88 * ramp(ndimage.gaussian_filter(vignette.ink, 4), 0.0, 0.34))
        sheet = inked(sheet, 0.7 * vignette.wash * (depth + window) / 2, second)
        sheet = inked(sheet, 0.45 * (1 - vignette.wash) * depth, first)
        sheet = self._foiled(sheet, 1 - covered)

        ink = over(intaglio, vignette.ink, window)
        sheet = inked(sheet, ink * (0.96 + 0.025 * noise(SHAPE, 30, seed)), design.ink)
        # The press leaves the ink standing on the paper, so its edges catch the light.
        down, across = np.gradient(ndimage.gaussian_filter(ink, 1.3))
        sheet = sheet * (1 + 0.2 * (down + across))[..., None]
        return handled(inked(sheet, 0.92 * self._serial(), "#b8282c"), seed)

    def _vignette(self) -> Engraving:
        whole = Engraving(X - np.float32(self._window_centre.real), Y - np.float32(self._window_centre.imag))
        part = whole.part(0, 0, self._reach[0] + 20)
        self._design.vignette(part)
        whole.inlay(part)
        return whole

    def _ground(self) -> Field:
        """Two sets of waves on a flat tint, which fade out across the margin."""
        swell = 9 * np.sin(X / 41) + 16 * np.sin(X / 113 + Y / 90 + self._number)
        weight = 0.2 + 0.1 * np.sin(X / 41 + 1) * np.sin(Y / 33)
        waves = np.maximum(ruled((Y + swell) / 7.5, weight), ruled((Y - swell) / 7.5, weight))
        return (0.16 + 0.2 * ramp(np.abs(Y - 400), 60, 330) + 0.62 * waves) * (0.16 + 0.84 * ramp(INSET, 30, 44))

    def _intaglio(self) -> tuple[Field, Field]:
        """The dark plate but for its vignette, and where that keeps the underprint clear."""
        design, seal = self._design, self._seal
        ink, covered = self._border()

        def lay(outline: Curve, plate: Field) -> None:
            nonlocal ink, covered
            inside = filled(outline)
            clearing = np.maximum(inside, stroked([outline], 7))
            ink, covered = ink * (1 - clearing) + plate * inside, np.maximum(covered, clearing)

        rim = offset(self._window, 43 + 5 * np.cos(48 * TURN))
        lace = stroked(weave(offset(self._window, 17), rim, 48, 6), 1.15) + stroked([rim, self._window], 3)
        lace += stroked([offset(self._window, 15.5)], 1.4)
        lay(rim, lace + filled(*_microtext(self._legend, offset(self._window, 5.5), 8.5)))

        corners = [complex(x, y) for x in (CORNER, WIDTH - CORNER) for y in (CORNER, HEIGHT - CORNER)]
        for centre, radius, strands in [(seal, 158, 6), *((corner, 68, 2) for corner in corners)]:
            outline, outer, inner = rosette(centre, radius, design.lobes, strands)
            size = radius * (1.5 if len(design.value) == 1 else 1.2)
            figure = _line(design.value, SERIF_BLACK, size, centre)
            face = filled(figure)
            whites = stroked(outer + inner, 1.05) * filled(lobed(centre, radius - 3, design.lobes, 0.06))
            whites *= 1 - np.maximum(stroked([figure], 0.19 * radius), filled(lobed(centre, 0.3 * radius, 1, 0)))
            shading = ruled(Y / 4.5, 0.4 * ramp(Y - centre.imag, -0.2 * radius, 0.5 * radius))
            lay(outline, over(1 - 0.92 * whites, shading * (1 - stroked([figure], 0.035 * radius)), face))

        name = _line(design.name, SERIF_BLACK, 56, seal + 226j, 0.05)
        letters = filled(_line(BANK, SERIF, 43, seal - 228j, 0.1), name, _line(PROMISE, ITALIC, 21, seal + 278j))
        shade = filled(placed(name, 3.5, 3.5)) * (1 - stroked([name], 2.5)) * ruled((X - Y) / 4, 0.5)
        return np.clip(ink + letters + shade, 0, 1), np.maximum(covered, 0.8 * _spread(letters, 4))

    def _border(self) -> tuple[Field, Field]:
        """A dark band, cut through with white lines, with a line of microtext inside it."""
        band = filled(_frame(36, 20)) * (1 - filled(_frame(78, 8)))
        strands = []
        level = [(complex(CORNER, y), complex(WIDTH - CORNER, y)) for y in (57, HEIGHT - 57)]
        upright = [(complex(x, CORNER), complex(x, HEIGHT - CORNER)) for x in (57, WIDTH - 57)]
        for start, end in level + upright:
            spine, out = np.linspace(start, end, len(TURN)), 1j * (end - start) / abs(end - start)
            waves = round(abs(end - start) / (44 + 2 * self._design.lobes))
            waist = out * (12.5 + 4.5 * np.cos(waves * TURN))
            strands += weave(spine - waist, spine + waist, waves, 6)
        inner = superellipse(MIDDLE, 811, 311, 60)
        lines = stroked([_frame(29, 26)], 1.3) + filled(*_microtext(self._legend, inner, 8))
        return band * (1 - 0.9 * stroked(strands, 1.1)) + lines, np.maximum(band, stroked([offset(inner, 4)], 13))

    def _foiled(self, sheet: Pixels, free: Field) -> Pixels:
        """A ribbon of metal, with the note's value etched out of it."""
        across = X - np.float32(self._strip)
        half = 23 + 3 * np.cos(Y / 8)
        figures = filled(
            *(_line(self._design.value, GROTESK, 24, complex(self._strip, y)) for y in range(200, 620, 50))
        )
        hue = (Y / 62 + across / 40 + 2.5 * figures + self._number)[..., None] + np.float32((0, 2.1, 4.2))
        gleam = (
            0.76 + 0.16 * np.sin(Y / 37 + across / 25) - 0.36 * figures - 0.14 * ruled((Y + np.abs(across)) / 6, 0.4)
        )
        metal = (gleam - 0.25 * ramp(np.abs(across) - half, -3, 0))[..., None] + 0.05 * np.cos(hue)
        return over(sheet, metal, (within(half - np.abs(across)) * within(322 - np.abs(Y - 400)) * free)[..., None])

    def _serial(self) -> Field:
        serial = f"{self._design.name.split()[1][:2]} {self._number * 7919 * 613 % 10**7:07d}"
        inwards = np.sign(MIDDLE.real - self._strip)
        return filled(_line(serial, GROTESK, 27, complex(self._strip + 56 * inwards, 388), 0.16, 90 * inwards))
