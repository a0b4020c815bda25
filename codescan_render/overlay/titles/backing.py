"""What lies behind type to keep it readable: a scrim, which is a soft shade, or a plate, which is an opaque box."""

import math

from codescan_render.assets.ink import ENOUGH_CONTRAST, ink_of
from codescan_render.core.colours import BODY_CONTRAST, HEADING_CONTRAST, Oklch, contrast
from codescan_render.core.inputs import Asset
from codescan_render.core.maths import clamp, smooth
from codescan_render.overlay.items import Box, Drawing, GradientBox, Rect, Rgba, SoftBox
from codescan_render.overlay.titles.layout import Layout
from codescan_render.overlay.titles.placement import MIDDLE, Column
from codescan_render.overlay.titles.style import TitleStyle
from codescan_render.overlay.typeset import LEFT, RIGHT

DARK = 0.4
"""The OKLCh lightness under which a ground makes a scrim that looks like shadow. A lighter one looks like a stain."""
SCRIM = 0.6
"""A scrim's usual opacity."""
BAND_FALLOFF, POOL_FALLOFF = 20.0, 30.0
"""The distance over which each shape of scrim fades."""
VEIL = 0.6
"""The share of the scrim that lies over the whole frame, behind a title in the centre."""
PADDING = 0.36
"""The space between a plate's edge and its copy, as a share of the heading's size."""
KEYLINE, KEYLINE_TINT, BAR = 0.14, 0.28, 0.7
"""The thickness of a plate's outline, the share of the type's colour in it, and the thickness of the plate's bar."""
PAPER, CONTRAST_ON_PAPER = 0.9, 2.0
"""On a ground of this lightness, a logo needs only this contrast ratio. Many are drawn in orange or green for white."""


def is_dark(ground: Rgba) -> bool:
    return Oklch.of(ground.hex).lightness < DARK


def can_be_read(style: TitleStyle, ground: Rgba) -> bool:
    ratios = (style.heading_colour, HEADING_CONTRAST), (style.body_colour, BODY_CONTRAST)
    return all(contrast(ink.hex, ground.hex) >= ratio for ink, ratio in ratios)


def readable_opacity(style: TitleStyle, least: float) -> float:
    """Returns the lowest opacity of the ground, from `least` up, at which the type can be read over any picture."""
    for percent in range(round(100 * least), 100, 2):
        seen = [picture.towards(style.ground, percent / 100) for picture in (Rgba(0, 0, 0), Rgba(255, 255, 255))]
        if all(can_be_read(style, ground) for ground in seen):
            return percent / 100
    return 1.0


def picture_plate(picture: Asset | None, ground: Rgba) -> Rgba | None:
    """Returns the colour to put behind a picture whose ink would be lost on the ground, or None if it is not."""
    ink = ink_of(picture) if picture else None
    enough = CONTRAST_ON_PAPER if Oklch.of(ground.hex).lightness > PAPER else ENOUGH_CONTRAST
    colour = Rgba.of(ink.background(ground.hex, enough)) if ink else ground
    return None if colour == ground else colour


def band(layout: Layout, down: float, style: TitleStyle, opacity: float) -> tuple[Drawing, ...]:
    """Returns a scrim as wide as the frame. It covers the title and the margin beside it, and fades above and below."""
    if down == MIDDLE:
        return (Box(style.frame, style.ground.faded(VEIL * opacity)),)
    top, area, falloff = layout.origin[1], style.safe_area, BAND_FALLOFF * style.unit
    bottom = top + layout.height
    upper, lower = (top + falloff / 4, area.bottom) if down > MIDDLE else (area.top, bottom - falloff / 4)
    rect = Rect(0, upper - falloff, style.viewport.width, lower + falloff)
    rising = [(step / 8 * falloff / rect.height, smooth(step / 8)) for step in range(9)]
    stops = (*rising, *((1 - share, level) for share, level in reversed(rising)))
    return (GradientBox(rect, style.ground.faded(opacity), "y", stops),)


def pool(layout: Layout, style: TitleStyle, opacity: float) -> tuple[Drawing, ...]:
    """Returns a scrim that covers only the title, and fades on every side."""
    falloff = POOL_FALLOFF * style.unit
    return (SoftBox(layout.ink.inset(*[-0.9 * falloff] * 2), style.ground.faded(opacity), falloff),)


def plate(layout: Layout, column: Column, style: TitleStyle) -> tuple[Box, ...]:
    """Returns a plate on whole px, with the column's padding round the copy, or less round copy that has shrunk.

    The room has the ground's colour too, so a bare box would look like a hole in whatever it covers. An outline, and a
    bar on the side at which the copy is aligned, make it an object. The first box holds the others.
    """
    ink, padding = layout.ink, column.padding
    if layout.heading:
        padding = clamp(PADDING * layout.heading[0].size, padding / 2, padding)
    left, top, right, bottom = ink.inset(-padding, -0.85 * padding)
    left, top, right, bottom = rect = Rect(math.ceil(left), math.ceil(top), math.floor(right), math.floor(bottom))
    line, bar = (max(round(min(length * style.unit, padding / 4)), 1) for length in (KEYLINE, BAR))
    bars = {LEFT: Rect(left, top, left + bar, bottom), RIGHT: Rect(right - bar, top, right, bottom)}
    return (
        Box(rect, style.ground.towards(style.body_colour, KEYLINE_TINT)),
        Box(rect.inset(line, line), style.ground),
        Box(bars.get(column.across, Rect(left, bottom - bar, right, bottom)), style.heading_colour),
    )
