"""Holds the bit rate of an H.264 film to Instagram's limits, although each segment is encoded on its own.

x264's buffer model (VBV) lets a segment spend what its buffer holds at the start, and then the rate. No segment knows
what the others spent, so the limits have to hold even if every one spends all that it may.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from codescan_render.core.limits import MAX_FPS
from codescan_render.encode.codecs import H264, Codec, Encoding
from codescan_render.render.cache.keys import segments_of

WIDEST = 1920
"""The most columns of pixels that Instagram takes."""
MOST_BYTES = 300_000_000
LONGEST = 900
"""The longest video that Instagram takes, in seconds."""
SOUND_AND_INDEX = 160_000
"""The bits a second reserved for audio and the MP4 index, even in a silent film, so adding sound redraws nothing."""

# Instagram takes 25 Mb/s at most. One second touches three segments, so it can hold the rate, one whole buffer and two
# starts: 16 + 3 + 2 × 2.7 = 24.4 Mb.
RATE, BUFFER, INITIAL_BITS = 16_000_000, 3_000_000, 2_700_000
"""The VBV parameters: the rate in bits a second, the buffer's size in bits, and its initial occupancy in bits."""
SHORT_CUT_RATE = 19_000_000
"""The bits a second, initial occupancy included, for cuts shorter than a segment, of which one second may hold many."""
LENGTH_STEP = 0.85
"""A film's length is rounded up to a power of this ratio, so that a small edit keeps its rate and its segments."""


def capped_h264(frames: int, fps: Fraction, cuts: Sequence[int]) -> Codec:
    """Returns H.264 with the VBV limits for a film and any part of it. `cuts` are its `Composition.cut_starts`.

    A film that is too long to upload gets the limits of the longest that is not, so that any uploadable part fits.
    """
    usual = _usual_frames(fps)
    # A short cut may cost as much as a whole segment.
    extra = sum(max(usual - (end - start), 0) for start, end in pairwise(cuts))
    seconds = min(float(frames / fps), LONGEST) + extra / fps
    rounded_up = LONGEST * LENGTH_STEP ** math.floor(math.log(seconds / LONGEST, LENGTH_STEP))
    allowed, starts = 8 * MOST_BYTES / rounded_up - SOUND_AND_INDEX, fps / usual
    share = allowed / (RATE + INITIAL_BITS * starts)
    if share >= 1:
        return _capped(RATE, INITIAL_BITS)
    # The initial bits pay for the keyframe. They shrink less than the rate, or text would blur twice a second.
    start = INITIAL_BITS * share ** (2 / 3)
    return _capped(allowed - start * starts, start)


def for_segment(encoding: Encoding, numbers: range, cuts: Sequence[int]) -> Encoding:
    """Returns the encoding of the segment of frames `numbers`. A cut shorter than a segment gets tighter limits."""
    options, fps, following = encoding.codec.options, encoding.fps, bisect_right(cuts, numbers.start)
    is_short = following < len(cuts) and cuts[following] - cuts[following - 1] < _usual_frames(fps)
    if "maxrate" not in options or not is_short:
        return encoding
    rate = int(options["maxrate"])
    start = float((SHORT_CUT_RATE * len(numbers) - rate * (len(numbers) - 1)) / fps)
    return encoding._replace(codec=_capped(rate, min(start, int(options["rc_init_occupancy"]))))


def _capped(rate: float, start: float) -> Codec:
    limits = {"maxrate": rate, "bufsize": start * BUFFER / INITIAL_BITS, "rc_init_occupancy": start}
    return H264._replace(options={**H264.options, **{name: str(round(bits)) for name, bits in limits.items()}})


def _usual_frames(fps: Fraction) -> int:
    """Returns the number of frames in a full segment."""
    return len(segments_of(range(MAX_FPS), fps)[0])
