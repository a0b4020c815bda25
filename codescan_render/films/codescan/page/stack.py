"""Where the team and about panels are, and the wave of squares that wipes the first in and the last out."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codescan_render.core.maths import clamp, phase
from codescan_render.core.units import Size
from codescan_render.films.codescan.page.settings import Panels
from codescan_render.films.codescan.page.stylesheet import PageStylesheet
from codescan_render.overlay.items import Box, Cells, Drawing, grouped

TEAM, ABOUT = 1, 2
"""The stack's offset at which each panel fills the frame."""

_CONTENTS_FROM = 0.42
"""The wave's progress at which a panel's contents begin to show."""


class PanelPlace(NamedTuple):
    """A panel's distance down the frame in CSS px, its wave's progress from 0 to 1, and whether it is leaving."""

    y: float
    wave: float
    clearing: bool

    @property
    def opacity(self) -> float:
        """The opacity of the panel's contents."""
        return phase(self.wave, _CONTENTS_FROM, 1)


def place_of(panel: int, offset: float, sheet: PageStylesheet) -> PanelPlace:
    pitch = sheet.viewport.height + sheet.settings.motion.panels.gap
    if panel == TEAM:
        return PanelPlace((TEAM - max(offset, TEAM)) * pitch, clamp(offset), False)
    return PanelPlace((ABOUT - min(offset, ABOUT)) * pitch, 1 - clamp(offset - ABOUT), offset > ABOUT)


def covers(place: PanelPlace, sheet: PageStylesheet) -> bool:
    """Returns whether a panel hides the frame. That happens well before the smoothed scroll brings `wave` to 1."""
    if place.y or place.wave == 1:
        return not place.y
    motion = sheet.settings.motion.panels
    whole = (1 << math.ceil(sheet.viewport.width / motion.cell)) - 1
    return all(row == whole for row in wave_rows(place.wave, place.clearing, sheet.viewport, motion))


def ground_items(place: PanelPlace, sheet: PageStylesheet) -> tuple[Drawing, ...]:
    if place.wave == 1:
        return grouped((Box(sheet.frame, sheet.panel),), offset=(0, place.y))
    motion = sheet.settings.motion.panels
    rows = wave_rows(place.wave, place.clearing, sheet.viewport, motion)
    return (Cells(motion.cell, rows, sheet.panel),) if any(rows) else ()


def cell_offsets(count: int) -> NDArray[np.float64]:
    """Returns each cell's fixed delay, from 0 to 1, which is a 32-bit integer hash of its number."""
    x = np.arange(1, count + 1, dtype=np.uint32)
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B), (16, 1)):
        x = (x ^ x >> shift) * np.uint32(factor)
    return x / 2.0**32


def wave_rows(wave: float, clearing: bool, viewport: Size, motion: Panels) -> tuple[int, ...]:
    """Returns which cells are solid, as `Cells.rows`. Arriving or clearing, the front travels up the frame."""
    columns, rows = (math.ceil(side / motion.cell) for side in viewport)
    reach = (1 - wave if clearing else wave) * (1 + motion.spread)
    threshold = ((reach - 1 + np.arange(1, rows + 1) / rows) / motion.spread)[:, None]
    solid = (cell_offsets(rows * columns).reshape(rows, columns) <= threshold) != clearing
    return tuple(int.from_bytes(row.tobytes(), "little") for row in np.packbits(solid, axis=1, bitorder="little"))
