"""How far apart two frames are, and how far apart they may be. tests/review/test_tolerances.py tests the limits.

The film is dark and its faults are small, so an average over the frame is not enough: a changed word or missing
dust moves it by hundredths of a level.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.units import Size

Bitmap = NDArray[np.uint8]
"""An array of (height, width, 3) sRGB bytes. A frame that is not opaque has alpha too, and is premultiplied."""

CELL = 8
"""The side of a cell, in pixels. A window is two cells by two, and windows overlap by a cell."""
SPECK_LEVELS = 8
UNDER_A_LEVEL = 0.5
MEANINGS = {
    "mean": "the difference, averaged over the frame",
    "local": f"the difference, averaged over the worst {2 * CELL} px window",
    "tone": "how far the average colour of any such window moved, so that noise cancels",
    "specks": f"how many {CELL} px cells hold a pixel that is more than {SPECK_LEVELS} levels out",
    "peak": "the largest difference in one pixel",
}
"""What each score measures, in the words of the reports."""
SCORES = tuple(MEANINGS)
_LUMA = np.array([54, 183, 19]) / 256
"""BT.709's luma weights, in fractions that add up exactly."""


class Scores(NamedTuple):
    """How far apart two frames are, in 8-bit levels but for `specks`. All are 0 for equal frames."""

    mean: float = 0.0
    """The absolute difference, averaged over every pixel and channel."""
    local: float = 0.0
    """The absolute difference, averaged over the worst 16 px window, in its worst channel."""
    tone: float = 0.0
    """How far any window's average colour moved, so noise cancels. Chroma counts half, since encoders blur it."""
    specks: int = 0
    """How many 8 px cells hold a pixel more than `SPECK_LEVELS` levels out."""
    peak: float = 0
    """The largest difference in one pixel. It is `UNDER_A_LEVEL` if the frames differ only beyond 8 bits."""
    worst: tuple[int, int] = (0, 0)
    """The middle of the window that gave `local`: x and y in pixels."""


class Tolerance(NamedTuple):
    """The most that each score may be. One with no limit is not judged."""

    name: str
    mean: float | None = None
    local: float | None = None
    tone: float | None = None
    specks: int | None = None
    """The limit for a frame of up to a megapixel. It grows in proportion above that."""
    peak: int | None = None
    sound: float = 0.0
    """The most that the sound may differ, as a share of its level. At 0 every sample must be equal."""

    def limits(self, size: Size) -> dict[str, float]:
        limits = {score: getattr(self, score) for score in SCORES if getattr(self, score) is not None}
        if self.specks is not None:
            limits["specks"] = round(self.specks * max(1, size.width * size.height / 1e6))
        return limits

    def ratios(self, scores: Scores, size: Size) -> dict[str, float]:
        """Returns each judged score divided by its limit, so that over 1 fails. A limit of 0 fails any difference."""
        limits = self.limits(size)
        return {score: getattr(scores, score) / (limit or UNDER_A_LEVEL / 2) for score, limit in limits.items()}


EXACT = Tolerance("exact", peak=0)
DEFAULT = Tolerance("default", mean=1.5, local=4.0, specks=20, sound=0.01)
LOOSE = Tolerance("loose", mean=8.0, tone=12.0, sound=0.25)
TOLERANCES = {tolerance.name: tolerance for tolerance in (EXACT, DEFAULT, LOOSE)}


def tolerance_named(name: str) -> Tolerance:
    if name not in TOLERANCES:
        raise BadInput(f'--tolerance: there is no "{name}". {suggest(name, TOLERANCES)}')
    return TOLERANCES[name]


def size_of(pixels: Bitmap) -> Size:
    return Size(pixels.shape[1], pixels.shape[0])


def distance(before: Bitmap, after: Bitmap) -> Bitmap:
    """Returns the absolute difference in each channel."""
    return np.maximum(before, after) - np.minimum(before, after)


def composited(bitmap: Bitmap, grey: int | NDArray[np.uint8]) -> Bitmap:
    """Returns the frame laid over a grey level, or over a (height, width, 1) pattern of them."""
    if bitmap.shape[2] == 3:
        return bitmap
    behind = ((255 - bitmap[..., 3:].astype(np.uint16)) * grey + 127) // 255
    return np.asarray(np.minimum(bitmap[..., :3] + behind, 255), np.uint8)


def over_black_and_white(before: Bitmap, after: Bitmap) -> list[tuple[Bitmap, Bitmap]]:
    """Returns two frames over black and, if either has alpha, over white. Together these show any change of alpha."""
    greys = (0,) if before.shape[2] == after.shape[2] == 3 else (0, 255)
    return [(composited(before, grey), composited(after, grey)) for grey in greys]


def score(before: Bitmap, after: Bitmap) -> Scores:
    """Scores two frames of one size. Where there is alpha, each score is the worse of those over black and white."""
    found = [_score_opaque(*frames) for frames in over_black_and_white(before, after)]
    worst = max(found, key=lambda scores: scores.local)
    return worst._replace(**{name: max(getattr(scores, name) for scores in found) for name in SCORES})


def _score_opaque(before: Bitmap, after: Bitmap) -> Scores:
    if np.array_equal(before, after):
        return Scores()
    height, width = before.shape[:2]
    absolute, signed, peaks = _cells(before, after)
    # A window that hangs over the edge is averaged over its whole area, or one pixel in a corner could fail a frame.
    area = min(2 * CELL, height) * min(2 * CELL, width)
    local = _windows(absolute).max(axis=2)
    moved = _windows(signed)
    row, column = divmod(int(local.argmax()), local.shape[1])
    return Scores(
        mean=int(absolute.sum(dtype=np.int64)) / before.size,
        local=int(local.max()) / area,
        tone=float(np.abs(moved + (moved @ _LUMA)[..., None]).max()) / 2 / area,
        specks=int((peaks > SPECK_LEVELS).sum()),
        peak=int(peaks.max()),
        worst=(min((column + 1) * CELL, width - 1), min((row + 1) * CELL, height - 1)),
    )


def _cells(before: Bitmap, after: Bitmap) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]:
    """Returns each cell's sums of absolute and of signed differences, (rows, columns, 3), and its largest one."""
    height, width = before.shape[:2]
    rows, columns = -(-height // CELL), -(-width // CELL)
    signed = np.zeros((rows * CELL, columns * CELL, 3), np.int16)
    np.subtract(after, before, out=signed[:height, :width], dtype=np.int16)
    absolute = np.abs(signed)

    def sums(values: NDArray[np.int16]) -> NDArray[np.int32]:
        # Rows first: numpy adds whole rows far faster than it reduces a short axis.
        strips = values.reshape(rows, CELL, columns, CELL, 3).sum(axis=1, dtype=np.int16)
        return np.asarray(np.einsum("rcxk->rck", strips), np.int32)

    peaks = absolute.reshape(rows, CELL, columns, 3 * CELL).max(axis=1).max(axis=2)
    return sums(absolute), sums(signed), peaks.astype(np.int32)


def _windows(cells: NDArray[np.int32]) -> NDArray[np.int32]:
    """Returns the sum over each window of 2×2 cells, as (rows - 1, columns - 1, 3). A single row or column stays."""
    tall = cells[:-1] + cells[1:] if cells.shape[0] > 1 else cells
    return tall[:, :-1] + tall[:, 1:] if cells.shape[1] > 1 else tall
