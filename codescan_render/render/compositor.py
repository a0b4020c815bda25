"""Compositing that the painter cannot do in place.

That is a dissolve, and the overlay of a frame that has 16 bits, keeps its alpha, or moves during the exposure.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from codescan_render.core.units import AnyPixels
from codescan_render.overlay.marks import Blur, Canvas, Mark
from codescan_render.overlay.painter import Painter
from codescan_render.protocol.editing import OverlayItem

BAND = 32
"""Rows composited at a time, which keeps the floats small."""

Marks = Sequence[Mark | Blur]


def composite(
    pixels: AnyPixels, painter: Painter, overlays: Sequence[tuple[OverlayItem, ...]], *, straight: bool
) -> None:
    """Composites the mean of `overlays` over `pixels`, or if `straight`, puts it there with straight alpha.

    Overlays are averaged as display values, premultiplied, since that is how they blend with what is under them. Most
    of an overlay stands still, so each band of rows is painted only once for all the overlays that agree in it.
    """
    painted = [(list(painter.marks(overlay)), count) for overlay, count in Counter(overlays).items()]
    for mark in () if straight else painted[0][0]:
        if isinstance(mark, Blur):
            _blur(pixels, mark)
    # A blur reads all of its rows, so no band may end among them.
    blurred = {mark.bounds[1::2] for marks, _ in painted for mark in marks if isinstance(mark, Blur)}
    edges = [row for row in range(BAND, len(pixels), BAND) if not any(top < row < end for top, end in blurred)]
    for top, bottom in pairwise([0, *edges, len(pixels)]):
        versions: dict[Hashable, tuple[Marks, int]] = {}
        for marks, count in painted:
            here = [mark for mark in marks if mark.bounds[1] < bottom and mark.bounds[3] > top]
            key = tuple(map(_identity, here))
            versions[key] = here, count + versions.get(key, (here, 0))[1]
        if any(versions):
            _lay(pixels[top:bottom], _summed(list(versions.values()), top, pixels[top:bottom]), len(overlays), straight)


def _identity(mark: Mark | Blur) -> Hashable:
    return id(mark) if isinstance(mark, Blur) else (mark.bounds, mark.colour, id(mark.image))


def _summed(versions: Sequence[tuple[Marks, int]], top: int, band: AnyPixels) -> AnyPixels:
    """Returns the sum of a band's versions, each counted so many times, as premultiplied colour and coverage."""
    total = np.zeros(band.shape, np.uint16)
    for marks, count in versions:
        canvas = Canvas(np.zeros(band.shape, np.uint8))
        for mark in marks:
            canvas.lay(mark.moved(0, -top))
        total += canvas.pixels if count == 1 else canvas.pixels * np.uint16(count)
    return total


def _lay(band: AnyPixels, total: AnyPixels, count: int, straight: bool) -> None:
    white, pixels, total = np.iinfo(band.dtype).max, band.reshape(-1, 4), total.reshape(-1, 4)
    coverage = total[:, 3].copy()
    if coverage.min() == 255 * count:
        pixels[:] = total * np.float32(white / (255 * count)) + np.float32(0.5)
        return
    covered = np.flatnonzero(coverage)
    over = total.take(covered, axis=0) / np.float32(255 * count)
    alpha = over[:, 3].repeat(4).reshape(-1, 4)
    if straight:
        over[:, :3] /= alpha[:, :3]
    laid = np.minimum(over * white + pixels.take(covered, axis=0) * (1 - alpha) + 0.5, white).astype(band.dtype)
    # Seen as one number each, pixels are put in place far sooner.
    whole = f"u{4 * band.itemsize}"
    pixels.view(whole).put(covered, laid.view(whole))


def _blur(pixels: AnyPixels, blur: Blur) -> None:
    """The painter blurs at eight bits, so only the pixels that it changes are taken from it."""
    left, top, right, bottom = (max(edge, 0) for edge in blur.bounds)
    part, level = pixels[top:bottom, left:right], np.iinfo(pixels.dtype).max // 255
    if part.size:
        sharp = np.rint(part / np.float32(level)).astype(np.uint8)
        canvas = Canvas(sharp.copy())
        canvas.lay(blur.moved(-left, -top))
        np.copyto(part, canvas.pixels.astype(pixels.dtype) * level, where=canvas.pixels != sharp)


def dissolve(under: AnyPixels, over: AnyPixels, share: float, *, straight: bool) -> None:
    """Mixes `under` into `over`, in place, which keeps `share` of its own. `straight` pixels have straight alpha."""
    for top in range(0, len(over), BAND):
        before, after = (pixels[top : top + BAND].astype(np.float32) for pixels in (under, over))
        shares: Any = np.float32(share)
        if straight:
            # Each colour counts by how much of the pixel it covers.
            covered = share * after[..., 3:]
            shares = np.repeat(covered / np.maximum(covered + (1 - share) * before[..., 3:], 1e-9), 4, axis=2)
            shares[..., 3] = share
        after -= before
        after *= shares
        after += before + 0.5
        over[top : top + BAND] = after
