"""Mipmaps of a picture. Made here they are alike on every driver, and llvmpipe need not compile a shader for them."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from codescan_render.core.srgb import LEVELS, LIGHT_OF_LEVEL
from codescan_render.core.units import Pixels

WHITE = (1 << 14) - 1
"""Light is averaged in whole numbers up to this, so that the sum of four fits in 16 bits."""
BAND = 64
"""The rows that are looked up at a time."""


@cache
def _tables(colour: bool) -> tuple[NDArray[np.uint16], Pixels]:
    """Returns the light of each level, and the level of each light."""
    lights = WHITE * (LIGHT_OF_LEVEL if colour else LEVELS)
    levels = np.interp(np.arange(WHITE + 1), lights, np.arange(256))
    return np.rint(lights).astype(np.uint16), np.rint(levels).astype(np.uint8)


@cache
def _pair_table(colour: bool) -> NDArray[np.uint32]:
    """Returns the light of each pair of levels: of red and green in its first half, and then of blue and alpha."""
    levels = np.arange(1 << 16, dtype=np.uint16).view(np.uint8)
    pairs = np.array([_tables(colour)[0].take(levels)] * 2)
    pairs[1, 1::2] = _tables(False)[0].take(levels[1::2])
    return pairs.view(np.uint32).ravel()


def _light_of(pixels: Pixels, colour: bool) -> NDArray[np.uint16]:
    """Looking up two channels at once, in bands that stay in the processor's cache, takes half the time."""
    pairs = np.ascontiguousarray(pixels).view(np.uint16).reshape(len(pixels), -1)
    light, halves = np.empty(pairs.shape, np.uint32), np.arange(pairs.shape[1]) % 2 << 16
    for top in range(0, len(pairs), BAND):
        _pair_table(colour).take(pairs[top : top + BAND] + halves, out=light[top : top + BAND], mode="wrap")
    return light.view(np.uint16).reshape(pixels.shape)


def _summed_in_pairs(texels: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Halves the count of rows. Each new row is twice the mean of those that it covers, in whole or in part."""
    count, odd = divmod(len(texels), 2)
    if not count:
        return texels + texels
    if not odd:
        return texels[::2] + texels[1::2]
    rows = np.ascontiguousarray(texels).view(np.uint16)
    covered = np.arange(count, 0, -1, dtype=np.float32)[:, None] / count
    total = rows[:-1:2] * covered + rows[1::2] + rows[2::2] * covered[::-1]
    return np.asarray(total * np.float32(2 * count / len(rows)) + 0.5, np.uint16).view(np.uint64)


def mipmaps(pixels: Pixels, colour: bool) -> Iterator[Pixels]:
    """Yields each smaller level of RGBA pixels. A `colour` is sRGB, and is averaged in linear light."""
    to_level, to_alpha = _tables(colour)[1], _tables(False)[1]
    light = _light_of(pixels, colour)
    while max(light.shape[:2]) > 1:
        # As one number each, texels add far sooner than their channels do.
        summed = _summed_in_pairs(_summed_in_pairs(light.view(np.uint64)[..., 0]).T).T
        light = (np.ascontiguousarray(summed)[..., None].view(np.uint16) + np.uint16(2)) >> np.uint16(2)
        level = to_level.take(light)
        level[..., 3] = to_alpha.take(light[..., 3])
        yield level
