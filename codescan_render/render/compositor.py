"""Compositing in floating point, for what the painter's 8-bit blending in place cannot do.

That is a dissolve, and the overlay of a frame that has 16 bits, keeps its alpha, or has motion blur. All pixels here
are (height, width, 4) arrays of display-encoded RGBA, in uint8 or uint16.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from codescan_render.core.units import AnyPixels
from codescan_render.overlay.painter import Painter
from codescan_render.overlay.sprites import BackdropBlur, Canvas
from codescan_render.protocol.editing import OverlayItem

BAND = 32
"""The number of rows that are composited at a time, which keeps the float arrays small."""


def composite(
    pixels: AnyPixels, painter: Painter, overlays: Sequence[tuple[OverlayItem, ...]], *, straight: bool
) -> None:
    """Composites the mean of `overlays` over `pixels` in place. If they are `straight`, they have straight alpha.

    The overlays are averaged with premultiplied alpha, as display values, since that is how each would be blended.
    """
    total = np.zeros(pixels.shape, np.uint16)
    for index, overlay in enumerate(overlays):
        canvas = Canvas(np.zeros(pixels.shape, np.uint8))
        for sprite in painter.sprites(overlay):
            canvas.lay(sprite)
            if isinstance(sprite, BackdropBlur) and index == 0 and not straight:
                _blur(pixels, sprite)
        total += canvas.pixels
    for top in range(0, len(pixels), BAND):
        _blend(pixels[top : top + BAND].reshape(-1, 4), total[top : top + BAND].reshape(-1, 4), len(overlays), straight)


def _blend(pixels: AnyPixels, total: AnyPixels, count: int, straight: bool) -> None:
    """Blends the sum of `count` premultiplied 8-bit overlays over `pixels` in place. Both are (n, 4)."""
    white, coverage = np.iinfo(pixels.dtype).max, total[:, 3].copy()
    if coverage.min() == 255 * count:
        pixels[:] = total * np.float32(white / (255 * count)) + np.float32(0.5)
        return
    covered = np.flatnonzero(coverage)
    over = total.take(covered, axis=0) / np.float32(255 * count)
    alpha = over[:, 3].repeat(4).reshape(-1, 4)
    under = pixels.take(covered, axis=0) * (1 - alpha)
    if straight:
        under[:, :3] *= pixels[covered, 3:] / np.float32(white)
    over = over * white + under
    if straight:
        over[:, :3] *= white / over[:, 3:]
    mixed = np.minimum(over + 0.5, white).astype(pixels.dtype)
    # Scattering each pixel as one integer is far faster than scattering its four channels.
    whole = f"u{4 * pixels.itemsize}"
    pixels.view(whole).put(covered, mixed.view(whole))


def _blur(pixels: AnyPixels, blur: BackdropBlur) -> None:
    """Applies a backdrop blur in place. It is computed in 8 bits, so the pixels that it leaves keep their own 16."""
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
