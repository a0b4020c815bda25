"""Opens clips and stills. A `Clip` says which frame is shown at any time, and a `ClipReader` gives its pixels."""

import math
import os
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Literal

import av
import numpy as np
from PIL import Image

from codescan_render.assets.chunks import RIFF, chunks
from codescan_render.assets.colour import ColourSpace, UnreadableProfile, laid_over
from codescan_render.assets.containers import description
from codescan_render.assets.fitting import (
    Box,
    Orientation,
    Window,
    contain,
    contained_shares,
    cover,
    letterboxed,
    size_of,
)
from codescan_render.assets.footage import Footage
from codescan_render.assets.frame_cache import FrameCache
from codescan_render.assets.frame_conversion import FrameConverter, Plane, orientation_of
from codescan_render.assets.ink import ink_of
from codescan_render.assets.pictures import (
    NotAPicture,
    check_picture,
    load_picture,
    open_picture,
    picture_frames,
    picture_size,
    picture_space,
)
from codescan_render.assets.timing import FrameTimes, open_track, read_timing
from codescan_render.assets.video import VideoDecoder, later_sizes
from codescan_render.core.caching import weak_cache
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset, Inputs
from codescan_render.core.units import Pixels, Point, Size

_FULL_HD = 1080
"""A clip that starts with this many pixels on its shorter side is not searched for larger frames."""
_WORTH_CACHING = 16
"""Decoded frames are cached only if scaling divides their count of pixels by at least this."""
_INK_ROOM = 0.8
"""The most of a frame's width or height that the ink of a picture with alpha takes, unless it is given a `fit`."""
_LARGEST_DRAWING = 8192
"""The most pixels on a side at which a vector picture is drawn."""


@dataclass(frozen=True)
class Clip:
    """A looping clip, or a still. Its `repr` and a frame's index together decide that frame's pixels."""

    asset: Asset
    size: Size
    """The size of the frames that a reader gives."""
    crop: Box | None = None
    """The part of the stored frame that is scaled to fit a screen, or None if the clip is not fitted to one."""
    inset: Size | None = None
    """The size of the picture in the middle of each frame, if it is letterboxed."""
    centre: Point | None = None
    """The point of the stored frame that a crop keeps in the middle, or None if all of the picture is shown."""
    background: str = "#000000"
    """The colour behind its alpha and its bars."""
    loop: tuple[Fraction, Fraction] = field(default=(Fraction(0), Fraction(1)), repr=False, hash=False)
    """The in and out points, in seconds from the file's first frame."""
    # The file's contents decide the rest.
    kind: Literal["video", "pictures", "still", "vector"] = field(default="still", repr=False, compare=False)
    """How the file is read. FFmpeg decodes "video". "pictures" is an animated WebP or AVIF, which Pillow decodes."""
    stored: Size = field(default=Size(0, 0), repr=False, compare=False)
    """The size of the first frame. A recording may change size as it goes."""
    aperture: Box = field(default=(0, 0, 0, 0), repr=False, compare=False)
    """The part of the stored frame that the container says is picture."""
    pixel_aspect: Fraction = field(default=Fraction(1), repr=False, compare=False)
    """A stored pixel's width over its height."""
    coded_aspect: Fraction = field(default=Fraction(1), repr=False, compare=False)
    """The pixel aspect ratio in the codec's header for the first frame, which the container may override."""
    space: ColourSpace | None = field(default=None, repr=False, compare=False)
    """The colour space of frames that are PNG files, which FFmpeg does not report in full."""
    orientation: Orientation = field(default=Orientation(), repr=False, compare=False)
    timing: FrameTimes | None = field(default=None, repr=False, compare=False)

    @property
    def still(self) -> bool:
        return self.timing is None

    @property
    def aspect(self) -> float:
        """The whole picture's width over its height, as it is meant to be seen."""
        stored = size_of(self.aperture).aspect * self.pixel_aspect
        return 1 / stored if self.orientation.swap else stored

    @property
    def window(self) -> Window:
        """The part of the picture that a reader's frames hold."""
        whole = np.reshape(self.aperture, (2, 2))
        corners = (np.reshape(self.crop or whole, (2, 2)) - whole[0]) / (whole[1] - whole[0])
        upright = np.sort([self.orientation.upright_point(corner) for corner in corners], axis=0)
        left, top, right, bottom = (0.5 + (upright - 0.5) * self.size / (self.inset or self.size)).ravel().tolist()
        return left, top, right, bottom

    def position_at(self, time: Fraction) -> Fraction:
        """Returns the seconds into the file that show `time` seconds after the clip is at its in point.

        The clip has always been looping, so `time` may be negative.
        """
        start, end = self.loop
        return start + time % (end - start)

    def frame_at(self, time: Fraction) -> int:
        """Returns the index, in the whole file, of the frame at that `position_at`."""
        return self.timing.index_at(self.position_at(time)) if self.timing else 0


@weak_cache
def open_clip(asset: Asset) -> Clip:
    """Opens a clip or still whole and at its own size, as a browser would hand it to WebGL."""
    try:
        with open_picture(asset) as image:
            format = image.format
            # A phone's JPEG and a TIFF may hold several pictures too, but not as an animation.
            count = getattr(image, "n_frames", 1) if format in ("GIF", "PNG", "WEBP", "AVIF") else 1
            if count > 1 and format in ("GIF", "PNG"):
                # FFmpeg would play the frames that are there. Pillow raises an error if the last is not whole.
                image.seek(count - 1)
                image.load()
    except NotAPicture:
        return _open_video(asset)
    if count > 1 and format in ("GIF", "PNG"):
        return _open_video(asset)
    size = picture_size(check_picture(asset))
    clip = Clip(asset, size, kind="vector" if format == "SVG" else "still", stored=size, aperture=(0, 0, *size))
    if count == 1:
        return clip
    timing = _webp_timing(asset) if format == "WEBP" else read_timing(asset)
    return replace(clip, kind="pictures", timing=timing, loop=(Fraction(0), timing.length))


def open_together(paths: Iterable[Path]) -> list[Clip | None]:
    """Opens clips in parallel, to fill the cache of `open_clip` for as long as the result is kept.

    A bad file gives None here. Its error is raised when it is opened again.
    """

    def attempt(path: Path) -> Clip | None:
        with suppress(BadInput):
            return open_clip(Asset.at(path))
        return None

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return list(threads.map(attempt, dict.fromkeys(paths)))


def open_whole(footage: Footage, inputs: Inputs, ground: str) -> Clip:
    """Opens a user's clip or still with its loop and its background. `ground` is the colour that the brand prefers."""
    clip = inputs.load(open_clip, footage.file)
    ink = ink_of(clip.asset) if clip.still and not footage.background else None
    clip = replace(clip, background=ink.background(ground) if ink else footage.background or clip.background)
    if clip.timing:
        # The time is taken as written, not as the nearest float: 0.12 s is a frame's start at 25 fps.
        start, length = Fraction(str(footage.start)), clip.timing.length
        if start >= length:
            cause = f'"in" is {footage.start:g} s, but the clip is only {float(length):g} s long'
            raise BadInput(f"{footage.file}: {cause}.")
        clip = replace(clip, loop=(start, length if footage.end is None else min(Fraction(str(footage.end)), length)))
    return clip


def whole_shares(footage: Footage, clip: Clip, aspect: float, seen: Point = (1, 1)) -> Point | None:
    """Returns the shares of a frame's width and height that a picture takes, or None if it is to cover the frame.

    Ink keeps a margin, and stays within the shares of the frame that are sure to be `seen`.
    """
    across, down = contained_shares(clip.aspect, aspect)
    if clip.still and "fit" not in footage.model_fields_set and (ink := ink_of(clip.asset)):
        scale = min(1, float((np.minimum(seen, _INK_ROOM) / ink.reach / (across, down)).min()))
        return across * scale, down * scale
    return (across, down) if footage.fit == "contain" else None


def scaled_down(clip: Clip, size: Size) -> Clip:
    """Returns a whole clip, opaque, to be read at `size`. It keeps its own size if that has no more detail."""
    height = round(_growth(clip) * max(clip.size.height, clip.size.width / clip.aspect))
    height = round(_LARGEST_DRAWING * min(1, 1 / clip.aspect)) if clip.kind == "vector" else height
    own = Size(max(1, round(height * clip.aspect)), max(1, height))
    return replace(clip, crop=clip.aperture, size=min(own, size))


def open_footage(
    footage: Footage, aspect: float, height: int, inputs: Inputs, ground: str = "#000000", seen: Point = (1, 1)
) -> Clip:
    """Opens a user's clip or still, fitted to a screen of that aspect ratio, and at most `height` px tall."""
    clip = open_whole(footage, inputs, ground)
    growth = _growth(clip)
    if shares := whole_shares(footage, clip, aspect, seen):
        return _contained(clip, aspect, shares, height, growth)
    stored_aspect = (1 / aspect if clip.orientation.swap else aspect) / clip.pixel_aspect
    centre = clip.orientation.stored_point(footage.centre)
    clip = replace(clip, crop=(crop := cover(clip.aperture, stored_aspect, centre)), centre=centre)
    if clip.kind == "vector":
        return replace(clip, size=Size(max(1, round(height * aspect)), height))
    kept = clip.orientation.size(Size(*(round(side * growth) for side in size_of(crop))))
    height = max(1, min(height, kept.height, round(kept.width / aspect)))
    return replace(clip, size=Size(max(1, min(kept.width, round(height * aspect))), height))


class ClipReader(ExitStack):
    """Decodes a clip's frames in any order, and fastest in sequence.

    What is transparent is laid over the clip's background, unless `alpha` is set or it is a still that is not fitted.
    Frames of video that are scaled far down are kept in `cache`, if one is given.
    """

    def __init__(self, clip: Clip, *, alpha: bool = False, cache: FrameCache | None = None) -> None:
        super().__init__()
        self._clip, self._converter = clip, FrameConverter()
        self._cache = cache if math.prod(clip.stored) >= _WORTH_CACHING * math.prod(clip.size) else None
        self._under = None if alpha or (clip.still and clip.crop is None) else clip.background
        self._last: tuple[int, Pixels] | None = None
        self._box, self._size = clip.crop or clip.aperture, clip.orientation.size(clip.inset or clip.size)
        self._outer = clip.orientation.size(clip.size)
        if clip.kind == "pictures":
            self._pictures = picture_frames(clip.asset)

    @cached_property
    def _decoder(self) -> VideoDecoder:
        """The file is opened only when a frame is not in the cache."""
        assert self._clip.timing
        return self.enter_context(VideoDecoder(self._clip.asset, self._clip.timing))

    def frame(self, index: int) -> Pixels:
        """Returns sRGB with alpha, of shape (height, width, 4), top row first, C-contiguous and read-only."""
        if self._last is None or self._last[0] != index:
            pixels = self._clip.orientation.upright(self._stored(index))
            pixels.flags.writeable = False
            self._last = index, pixels
        return self._last[1]

    def planes(self, index: int) -> list[Plane] | None:
        """Returns a frame as `FrameConverter.planes` does, but upright, or None if only `frame` can give it."""
        clip = self._clip
        if clip.kind != "video" or clip.inset or self._cache or self._is_reshaped(frame := self._decoder.frame(index)):
            return None
        with _refusing_colours(clip.asset):
            planes = self._converter.planes(frame, self._box, self._size)
        return planes and [clip.orientation.turned(plane) for plane in planes]

    def _is_reshaped(self, frame: av.VideoFrame) -> bool:
        """Whether the latest frame's size, or its pixels' shape, differs from the first frame's."""
        return (frame.width, frame.height, self._decoder.pixel_aspect) != (*self._clip.stored, self._clip.coded_aspect)

    def _stored(self, index: int) -> Pixels:
        """Returns a frame cropped, scaled and letterboxed, but not yet rotated or flipped upright."""
        clip = self._clip
        if clip.kind == "video":
            decode = partial(self._decoded, index)
            return self._cache.frame(repr((clip, self._under, index)), self._outer, decode) if self._cache else decode()
        if clip.kind == "pictures":
            picture = self._pictures(index)
        else:
            kept = size_of(self._box)
            scale = max(self._size.width / kept.width, self._size.height / kept.height)
            picture = load_picture(clip.asset, cover=Size(*(math.ceil(scale * side) for side in clip.stored)))
        if (self._box, self._size) != ((0, 0, *picture.size), picture.size):
            across, down = picture.width / clip.stored.width, picture.height / clip.stored.height
            left, top, right, bottom = self._box
            box = int(left * across), int(top * down), math.ceil(right * across), math.ceil(bottom * down)
            picture = picture.crop(box).resize(self._size, Image.Resampling.LANCZOS)
        pixels = np.asarray(picture)
        return letterboxed(laid_over(pixels, self._under) if self._under else pixels, self._outer, clip.background)

    def _decoded(self, index: int) -> Pixels:
        """Decodes and fits a frame of video. If its shape differs from the first frame's, it gets its own crop."""
        clip, frame = self._clip, self._decoder.frame(index)
        box, size, coded_aspect = self._box, self._size, self._decoder.pixel_aspect
        if self._is_reshaped(frame):
            box, size = (0, 0, frame.width, frame.height), self._outer
            widening = clip.pixel_aspect if coded_aspect == clip.coded_aspect else coded_aspect
            if clip.crop is None:  # A whole clip's pixels keep the shape of its first frame's.
                widening /= clip.pixel_aspect
            if clip.centre:
                box = cover(box, size.aspect / widening, clip.centre)
            else:
                size = contain(frame.width / frame.height * widening, size)
        with _refusing_colours(clip.asset):
            pixels = self._converter.srgb(frame, box, size, clip.space, self._under)
        return letterboxed(pixels, self._outer, clip.background)


def _open_video(asset: Asset) -> Clip:
    timing, space = read_timing(asset), None
    with VideoDecoder(asset, timing, alpha=False) as decoder:
        first, stream = decoder.frame(0), decoder.track.stream
        side_data = description(decoder.track.container, stream)
        pixel_aspect, coded_aspect = Fraction(stream.sample_aspect_ratio or 1), decoder.pixel_aspect
        if decoder.track.format == "apng":
            space = picture_space(asset)
        elif stream.codec_context.name == "png":
            with open_track(asset) as track:  # Of a video that is made of PNG files, only an ICC profile is taken.
                space = picture_space(bytes(next(track.packets())), str(asset.path))
            space = space if space.profile else None
    # With no HDR10, HLG or SDR base layer, it would show false colours.
    if re.search(r"DOVI configuration record:.*compatibility id: 0\b", side_data):
        raise BadInput(f"{asset.path}: its colours need a Dolby Vision player. Export it as HDR10, HLG or BT.709.")
    with _refusing_colours(asset):  # One pixel shows that the rest will convert.
        FrameConverter().srgb(first, (0, 0, 1, 1), Size(1, 1), None, None)
    # A clean aperture or a Matroska crop hides these margins.
    margins = re.search(r"^ +Frame [Cc]ropping: (\d+)/(\d+)/(\d+)/(\d+)", side_data, re.MULTILINE)
    left, right, top, bottom = map(int, margins.groups()) if margins else (0, 0, 0, 0)
    stored, orientation = Size(first.width, first.height), orientation_of(first)
    aperture = left, top, stored.width - right, stored.height - bottom
    if min(size_of(aperture)) < 1:
        aperture = 0, 0, *stored
    return Clip(
        asset,
        orientation.size(size_of(aperture)),
        loop=(Fraction(0), timing.summed or timing.length),
        kind="video",
        stored=stored,
        aperture=aperture,
        pixel_aspect=pixel_aspect,
        coded_aspect=coded_aspect,
        space=space,
        orientation=orientation,
        timing=timing,
    )


def _webp_timing(asset: Asset) -> FrameTimes:
    """Reads each frame's delay from its header. Pillow reports one only once it has decoded the frame."""
    with asset.open() as file:
        riff = next(chunks(file, RIFF, 0))
        frames = (chunk for chunk in chunks(file, RIFF, 12) if chunk.name == b"ANMF")
        delays = [int.from_bytes(file.read(15)[12:], "little") for chunk in frames if chunk.start < riff.end]
    return FrameTimes.from_delays(delays, Fraction(1, 1000))


@lru_cache(maxsize=32)
def _growth(clip: Clip) -> float:
    """Returns how many times larger later frames are than the first. A recorded video call may start small."""
    if clip.kind != "video" or not clip.timing or min(clip.stored) >= _FULL_HD:
        return 1
    (width, height), later = clip.stored, later_sizes(clip.asset, clip.timing)
    return max([1, *(min(size.width / width, size.height / height) for size in later)])


def _contained(clip: Clip, aspect: float, shares: Point, height: int, growth: float) -> Clip:
    """Returns the clip letterboxed to that aspect ratio, with its picture in those `shares` of it, never scaled up."""
    across, down = shares
    if clip.kind != "vector":
        height = max(1, min(height, round(clip.size.height * growth / down)))
    size = Size(max(1, round(height * aspect)), height)
    inset = Size(max(1, round(across * size.width)), max(1, round(down * size.height)))
    return replace(clip, size=size, crop=clip.aperture, inset=inset)


@contextmanager
def _refusing_colours(asset: Asset) -> Iterator[None]:
    try:
        yield
    except UnreadableProfile as error:
        raise BadInput(f"{asset.path}: {error}") from None
    except av.FFmpegError:
        raise BadInput(f"{asset.path}: its colour encoding cannot be converted. Export it as BT.709.") from None
