"""What a screen shows: a clip or a still, as a value that says which frame is due, and a reader of its pixels."""

import math
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

import av
import numpy as np
from PIL import Image

from codescan_render.assets import chunks
from codescan_render.assets.colour import over_black
from codescan_render.assets.containers import stated_margins
from codescan_render.assets.conversion import Converter, turn_of
from codescan_render.assets.fitted_frames import fitted_once
from codescan_render.assets.framing import Box, Turn, cover, letterboxed, size_of
from codescan_render.assets.pictures import (
    NotAPicture,
    PictureFrames,
    check_picture,
    load_picture,
    open_picture,
    picture_size,
    picture_space,
)
from codescan_render.assets.timing import Timing, read_timing
from codescan_render.assets.video import Decoder
from codescan_render.core.caching import weak_cache
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset, Inputs
from codescan_render.core.units import Pixels, Size

if TYPE_CHECKING:
    from codescan_render.assets.footage import Footage

Kind = Literal["video", "apng", "pictures", "still", "vector"]
"""How a file is read. FFmpeg decodes the first two. "pictures" is an animated WebP or AVIF, which Pillow decodes."""


@dataclass(frozen=True)
class Clip:
    """A looping clip, or a still. Its `repr` and a frame's index together decide that frame's pixels."""

    asset: Asset
    size: Size
    """The size of the frames that a reader gives."""
    crop: Box | None = None
    """The part of the stored frame that is fitted to a screen, or None for the whole picture as it is."""
    inset: Size | None = None
    """The size of the picture in the middle of each frame, if it has black around it."""
    loop: tuple[Fraction, Fraction] = field(default=(Fraction(0), Fraction(1)), repr=False, hash=False)
    """The in and out points, in seconds from the file's first frame."""
    # The file's contents decide the rest.
    kind: Kind = field(default="still", repr=False, compare=False)
    stored: Size = field(default=Size(0, 0), repr=False, compare=False)
    aperture: Box = field(default=(0, 0, 0, 0), repr=False, compare=False)
    """The part of the stored frame that the container says is picture."""
    pixel_aspect: Fraction = field(default=Fraction(1), repr=False, compare=False)
    """A stored pixel's width over its height."""
    turn: Turn = field(default=Turn(), repr=False, compare=False)
    timing: Timing | None = field(default=None, repr=False, compare=False)

    @property
    def still(self) -> bool:
        return self.timing is None

    def frame_at(self, time: Fraction) -> int:
        """Returns the index, in the whole file, of the frame shown `time` seconds after the clip is at its in point.

        The clip has always been looping, so `time` may be negative.
        """
        if self.timing is None:
            return 0
        start, end = self.loop
        return self.timing.index_at(start + time % (end - start))


@weak_cache
def open_clip(asset: Asset) -> Clip:
    """Opens a clip or still whole and at its own size, as a browser would hand it to WebGL."""
    try:
        with open_picture(asset) as image:
            format = image.format
            # A phone's JPEG and a TIFF may hold several pictures too, but not as an animation.
            moving = format in ("GIF", "PNG", "WEBP", "AVIF") and getattr(image, "is_animated", False)
    except NotAPicture:
        return _open_video(asset, "video")
    if moving and format in ("GIF", "PNG"):
        return _open_video(asset, "apng" if format == "PNG" else "video")
    size = picture_size(check_picture(asset))
    clip = Clip(asset, size, kind="vector" if format == "SVG" else "still", stored=size, aperture=(0, 0, *size))
    if not moving:
        return clip
    timing = _webp_timing(asset) if format == "WEBP" else read_timing(asset)
    return replace(clip, kind="pictures", timing=timing, loop=(Fraction(0), timing.length))


def open_together(paths: Iterable[Path]) -> list[Clip | None]:
    """Opens clips on all the cores. `open_clip` then has each at once while the list lives, and names any fault."""

    def attempt(path: Path) -> Clip | None:
        with suppress(BadInput):
            return open_clip(Asset.at(path))
        return None

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return list(threads.map(attempt, dict.fromkeys(paths)))


def open_footage(footage: "Footage", aspect: float, height: int, inputs: Inputs) -> Clip:
    """Opens a user's clip or still, fitted to glass `aspect` times as wide as tall, and at most `height` px tall."""
    clip = inputs.load(open_clip, footage.file)
    clip = replace(clip, loop=_loop(footage, clip.timing.length)) if clip.timing else clip
    if footage.fit == "contain":
        return _contained(clip, aspect, height)
    stored_aspect = (1 / aspect if clip.turn.swap else aspect) / clip.pixel_aspect
    crop = cover(clip.aperture, stored_aspect, clip.turn.stored_point(footage.centre))
    kept = clip.turn.size(size_of(crop))
    if clip.kind == "vector":
        return replace(clip, size=Size(max(1, round(height * aspect)), height), crop=crop)
    height = max(1, min(height, kept.height, round(kept.width / aspect)))
    return replace(clip, size=Size(max(1, min(kept.width, round(height * aspect))), height), crop=crop)


class ClipReader:
    """Gives a clip's frames in any order. In sequence is cheapest.

    What is transparent is laid over black, unless `alpha` is set. A still that is opened whole always keeps its alpha.
    """

    def __init__(self, clip: Clip, *, alpha: bool = False) -> None:
        self._clip, self._opened = clip, ExitStack()
        self._alpha = alpha or (clip.still and clip.crop is None)
        self._last: tuple[int, Pixels] | None = None
        self._box, self._size = clip.crop or clip.aperture, clip.turn.size(clip.inset or clip.size)
        if clip.kind == "pictures":
            self._pictures = self._opened.enter_context(closing(PictureFrames(clip.asset)))
        elif clip.timing:
            space = picture_space(clip.asset) if clip.kind == "apng" else None
            self._convert = Converter(clip.stored, self._box, self._size, alpha=alpha, space=space)

    @cached_property
    def _decoder(self) -> Decoder:
        """Opening a file decodes a frame of it, which is spared while its fitted frames serve."""
        assert self._clip.timing
        return self._opened.enter_context(closing(Decoder(self._clip.asset, self._clip.timing)))

    def frame(self, index: int) -> Pixels:
        """Returns sRGB with alpha, of shape (height, width, 4), top row first, C-contiguous and read-only."""
        if self._last is None or self._last[0] != index:
            pixels = self._clip.turn.upright(self._stored(index))
            if self._clip.inset:
                pixels = letterboxed(pixels, self._clip.size)
            pixels.flags.writeable = False
            self._last = index, pixels
        return self._last[1]

    def _stored(self, index: int) -> Pixels:
        """Returns a frame cropped and scaled, but not yet turned."""
        clip = self._clip
        if clip.kind in ("video", "apng"):
            name = repr((clip, self._alpha, index))
            return fitted_once(
                name, clip.stored, self._size, lambda: _converted(self._decoder.frame(index), self._convert, clip.asset)
            )
        if clip.kind == "pictures":
            picture = self._pictures.frame(index)
        else:
            kept = size_of(self._box)
            scale = max(self._size.width / kept.width, self._size.height / kept.height)
            picture = load_picture(clip.asset, cover=Size(*(math.ceil(scale * side) for side in clip.stored)))
        if (self._box, self._size) != ((0, 0, *picture.size), picture.size):
            across, down = picture.width / clip.stored.width, picture.height / clip.stored.height
            left, top, right, bottom = self._box
            box = int(left * across), int(top * down), math.ceil(right * across), math.ceil(bottom * down)
            picture = picture.crop(box).resize(self._size, Image.Resampling.LANCZOS)
        return np.asarray(picture) if self._alpha else over_black(np.asarray(picture))

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _open_video(asset: Asset, kind: Kind) -> Clip:
    timing = read_timing(asset)
    with closing(Decoder(asset, timing, alpha=False)) as decoder:
        first = decoder.frame(0)
        stream = decoder.track.stream
        left, right, top, bottom = stated_margins(decoder.track.container, stream)
        pixel_aspect = Fraction(stream.sample_aspect_ratio or 1)
    stored = Size(first.width, first.height)
    _converted(first, Converter(stored, (0, 0, 1, 1), Size(1, 1)), asset)  # One pixel shows that the rest will convert.
    aperture = left, top, stored.width - right, stored.height - bottom
    if min(size_of(aperture)) < 1:
        aperture = 0, 0, *stored
    turn, loop = turn_of(first), (Fraction(0), timing.summed or timing.length)
    return Clip(
        asset, turn.size(size_of(aperture)), None, None, loop, kind, stored, aperture, pixel_aspect, turn, timing
    )


def _webp_timing(asset: Asset) -> Timing:
    """Reads each frame's delay from its header. Pillow reports one only once it has decoded the frame."""
    with asset.open() as file:
        riff = next(chunks.chunks(file, chunks.RIFF, 0))
        frames = (chunk for chunk in chunks.chunks(file, chunks.RIFF, 12) if chunk.name == b"ANMF")
        delays = [int.from_bytes(file.read(15)[12:], "little") for chunk in frames if chunk.start < riff.end]
    return Timing.of_delays(delays, Fraction(1, 1000))


def _contained(clip: Clip, aspect: float, height: int) -> Clip:
    """Returns the clip with all its picture inside frames of the glass's shape, never scaled up."""
    own = clip.size.aspect * (1 / clip.pixel_aspect if clip.turn.swap else clip.pixel_aspect)
    across, down = min(own / aspect, 1), min(aspect / own, 1)
    if clip.kind != "vector":
        height = max(1, min(height, round(clip.size.height / down)))
    size = Size(max(1, round(height * aspect)), height)
    inset = Size(max(1, round(across * size.width)), max(1, round(down * size.height)))
    return replace(clip, size=size, crop=clip.aperture, inset=inset)


def _converted(frame: av.VideoFrame, convert: Converter, asset: Asset) -> Pixels:
    try:
        return convert(frame)
    except av.FFmpegError:
        raise BadInput(f"{asset.path}: its colour encoding cannot be converted. Export it as BT.709.") from None


def _loop(footage: "Footage", length: Fraction) -> tuple[Fraction, Fraction]:
    # The time is taken as written, not as the nearest float: 0.12 s is a frame's start at 25 fps.
    start = Fraction(str(footage.start))
    if start >= length:
        raise BadInput(f'{footage.file}: "in" is {footage.start:g} s, but the clip is only {float(length):g} s long.')
    return start, length if footage.end is None else min(Fraction(str(footage.end)), length)
