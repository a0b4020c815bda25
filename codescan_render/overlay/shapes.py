"""Rasterises boxes, gradients, cells, pictures and cards to sprites."""

import math
import re
from typing import NamedTuple

import numpy as np
from PIL import Image

from codescan_render.assets.pictures import load_picture, picture_size
from codescan_render.core.inputs import Asset
from codescan_render.core.maths import clamp
from codescan_render.core.units import Point, Size
from codescan_render.overlay.coverage import Shares, rounded, to_mask
from codescan_render.overlay.items import Box, Cells, GradientBox, PictureBox, Rect, SoftBox
from codescan_render.overlay.sprites import Sprite, around, coverage_blocks

CARD_MARGIN = 2
"""The number of clear pixels round a card's texture, from which its edges get their antialiasing."""


class PixelTransform(NamedTuple):
    """The mapping from CSS px to pixels, which scales and then shifts."""

    scale_x: float
    scale_y: float
    x: float = 0.0
    y: float = 0.0

    def point(self, point: Point) -> Point:
        return point[0] * self.scale_x + self.x, point[1] * self.scale_y + self.y

    def rect(self, rect: Rect) -> Rect:
        return Rect(*self.point(rect[:2]), *self.point(rect[2:]))

    def length(self, length: float) -> float:
        return length * min(self.scale_x, self.scale_y)

    def within(self, offset: Point, zoom: float) -> "PixelTransform":
        return PixelTransform(self.scale_x * zoom, self.scale_y * zoom, *self.point(offset))


def box_sprites(box: Box, to_pixels: PixelTransform) -> list[Sprite]:
    rect, radius, border = to_pixels.rect(box.rect), to_pixels.length(box.radius), to_pixels.length(box.border)
    if not radius and not border:
        return [Sprite(bounds, box.colour.faded(share)) for bounds, share in coverage_blocks(rect)]
    bounds = around([rect])
    shares = rounded(rect, radius, bounds)
    if border:
        shares = np.maximum(shares - rounded(rect.inset(border, border), radius - border, bounds), 0)
    return [Sprite.of(to_mask(shares), bounds[0], bounds[1], box.colour)]


def gradient_sprites(gradient: GradientBox, to_pixels: PixelTransform) -> list[Sprite]:
    rect = to_pixels.rect(gradient.rect)
    bounds = left, top, right, bottom = around([rect])
    if gradient.axis == "x":
        along = (np.arange(left, right) + 0.5 - rect.left) / rect.width
    else:
        along = (np.arange(top, bottom)[:, None] + 0.5 - rect.top) / rect.height
    places, opacities = zip(*gradient.stops, strict=True)
    shares = rounded(rect, 0, bounds) * np.interp(along, places, opacities)
    return [Sprite.of(to_mask(shares), left, top, gradient.colour)]


def soft_box_sprites(box: SoftBox, to_pixels: PixelTransform) -> list[Sprite]:
    rect, feather = to_pixels.rect(box.rect), to_pixels.length(box.feather)
    left, top, right, bottom = around([rect])

    def profile(first: int, last: int, start: float, end: float) -> Shares:
        centres = np.arange(first, last, dtype=np.float32) + 0.5
        inside: Shares = np.clip(np.minimum(centres - start, end - centres) / feather, 0, 1)
        return inside * inside * (3 - 2 * inside)

    shares = np.outer(profile(top, bottom, rect.top, rect.bottom), profile(left, right, rect.left, rect.right))
    return [Sprite.of(to_mask(shares), left, top, box.colour)]


def cell_sprites(cells: Cells, to_pixels: PixelTransform) -> list[Sprite]:
    sprites = []
    for row, bits in enumerate(cells.rows):
        for run in re.finditer("1+", f"{bits:b}"[::-1]):
            rect = Rect(run.start() * cells.size, row * cells.size, run.end() * cells.size, (row + 1) * cells.size)
            left, top, right, bottom = (math.floor(edge + 0.5) for edge in to_pixels.rect(rect))
            sprites.append(Sprite((left, top, right, bottom), cells.colour))
    return sprites


def contained(asset: Asset, width: float, height: float) -> Point:
    """Returns the largest width and height in a picture's proportions that fit a box."""
    own = picture_size(asset)
    zoom = min(width / own.width, height / own.height)
    return own.width * zoom, own.height * zoom


def picture_sprites(picture: PictureBox, to_pixels: PixelTransform) -> list[Sprite]:
    rect = to_pixels.rect(picture.rect)
    sides = contained(picture.asset, rect.width, rect.height) if picture.fit == "contain" else (rect.width, rect.height)
    size = Size(*(max(round(side), 1) for side in sides))
    source = load_picture(picture.asset, cover=size)
    zoom = min(source.width / size.width, source.height / size.height)
    width, height = min(zoom * size.width, source.width), min(zoom * size.height, source.height)
    left = clamp(picture.centre[0] * source.width - width / 2, 0, source.width - width)
    top = clamp(picture.centre[1] * source.height - height / 2, 0, source.height - height)
    image = source.convert("RGBa").resize(size, Image.Resampling.HAMMING, (left, top, left + width, top + height))
    return [Sprite.of(image, round(rect.centre[0] - size.width / 2), round(rect.centre[1] - size.height / 2))]


def card_sprites(texture: Image.Image, corners: list[Point]) -> list[Sprite]:
    """Warps a texture with a `CARD_MARGIN` by the homography that puts its corners at these pixels."""
    left, top, right, bottom = around(((x, y, x, y) for x, y in corners), 1)
    near, far_x, far_y = CARD_MARGIN, texture.width - CARD_MARGIN, texture.height - CARD_MARGIN
    sources = (near, near), (far_x, near), (far_x, far_y), (near, far_y)
    equations = []
    for (x, y), (u, v) in zip(((x - left, y - top) for x, y in corners), sources, strict=True):
        equations += [(x, y, 1, 0, 0, 0, -u * x, -u * y), (0, 0, 0, x, y, 1, -v * x, -v * y)]
    homography = np.linalg.solve(np.array(equations), np.ravel(sources)).tolist()
    size = right - left, bottom - top
    warped = texture.transform(size, Image.Transform.PERSPECTIVE, homography, Image.Resampling.BILINEAR)
    return [Sprite.of(warped, left, top)]
