"""One portrait, back to front: the tube, hair behind, neck, clothes, face, then hair and accessories."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import skia
from scipy.ndimage import gaussian_filter

from ..draw import Pixels, Sheet, box, fade, linear, mix, polygon
from .face import Face, draw_ears, draw_features, draw_neck, draw_skin

WIDTH, HEIGHT = 600, 816
NAPE = 130  # the head tilts about (0, NAPE)
GRAIN = 0.012

Layer = Callable[[Sheet], None]


def _nothing(_: Sheet) -> None:
    pass


@dataclass(frozen=True)
class Sitter:
    """Every layer is drawn in the face's coordinates; all but `clothes` tilt with the head."""

    face: Face
    glow: tuple[str, str]  # the tube, top and bottom
    ground: str
    clothes: Layer
    hair: Layer  # and whatever else lies over the face
    behind: Layer = _nothing
    under_features: Layer = _nothing  # a beard, freckles
    tilt: float = 0
    lean: float = 0
    mirrored: bool = False
    eye_line: float = 340
    size: float = 1.22


def _tube() -> skia.Path:
    """A picture tube's face, which is a superellipse."""
    angle = np.linspace(0, 2 * np.pi, 720, endpoint=False)
    circle = np.stack([np.cos(angle), np.sin(angle)], axis=1)
    return polygon((WIDTH / 2, 348) + (262, 308) * circle / np.linalg.norm(circle, 4.6, axis=1, keepdims=True))


def _backdrop(sheet: Sheet, sitter: Sitter) -> None:
    tube, (top, bottom) = _tube(), sitter.glow
    shadow = mix(sitter.ground, bottom, 0.3)
    sheet.fill(tube, fade(bottom, 0.55), blur=36)
    with sheet.inside(tube):
        sheet.wash(linear((0, 60), (0, 560), top, bottom))
        sheet.rim(tube, fade(bottom, 0.8), 0, 14, blur=26)
        for line in range(15):
            sheet.fill(box(0, 300 + 24 * line, WIDTH, 3 + 1.2 * line), fade(shadow, 0.2 + 0.07 * line))


@contextmanager
def _tilted(sheet: Sheet, degrees: float) -> Iterator[None]:
    with sheet.at(0, NAPE, degrees), sheet.at(0, -NAPE):
        yield


def portrait(sitter: Sitter) -> Pixels:
    sheet, face = Sheet(WIDTH, HEIGHT, sitter.ground), sitter.face
    _backdrop(sheet, sitter)
    scale = (-sitter.size if sitter.mirrored else sitter.size, sitter.size)
    with sheet.at(WIDTH / 2, sitter.eye_line, scale=scale), _tilted(sheet, sitter.lean):
        with _tilted(sheet, sitter.tilt):
            sitter.behind(sheet)
        draw_neck(sheet, face)
        sitter.clothes(sheet)
        with _tilted(sheet, sitter.tilt):
            draw_ears(sheet, face)
            draw_skin(sheet, face)
            sitter.under_features(sheet)
            draw_features(sheet, face)
            sitter.hair(sheet)
    # Paper grain, which also hides the steps of a 256-colour palette.
    grain = gaussian_filter(np.random.default_rng(0).standard_normal((HEIGHT, WIDTH), np.float32), 0.6)
    return sheet.pixels() + GRAIN * (grain / grain.std())[..., None]
