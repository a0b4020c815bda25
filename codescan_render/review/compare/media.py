"""Opens stills, videos and folders, and reads their frames in the form in which they are compared."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from fractions import Fraction
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, ImageSequence

from codescan_render.assets.clips import Clip, ClipReader, open_clip
from codescan_render.assets.colour import laid_over
from codescan_render.assets.picture_decoders import read_with_ffmpeg
from codescan_render.assets.pictures import load_picture, open_picture
from codescan_render.assets.video import VideoDecoder
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset, Inputs
from codescan_render.core.units import Pixels
from codescan_render.review.compare.scores import Bitmap

_STILLS = {".png", ".jpg", ".jpeg", ".webp", ".avif", ".tif", ".tiff", ".bmp", ".heic", ".heif"}
_VIDEOS = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".gif", ".apng", ".avi", ".mxf"}
_SYSTEM_FILES = {"thumbs.db", "desktop.ini"}

Rgba16 = NDArray[np.uint16]
"""An array of (height, width, 4) 16-bit values, with straight alpha."""


class DecodedFrame(NamedTuple):
    """One frame's pixels."""

    bitmap: Bitmap
    precise: Callable[[], Rgba16] | None = None
    """Returns the stored values. It is None for an opaque frame of 8 bits, whose `bitmap` has lost nothing."""

    def same_values(self, other: "DecodedFrame") -> bool:
        """Returns whether two frames with equal bitmaps are also equal at their full bit depth."""
        return not (self.precise or other.precise) or np.array_equal(self._visible(), other._visible())

    def _visible(self) -> Rgba16:
        opaque = np.full(self.bitmap.shape[:2], 255, np.uint8)
        values = self.precise() if self.precise else _widened(np.dstack([self.bitmap, opaque]))
        return values * (values[..., 3:] > 0)


class LazyFrame(NamedTuple):
    """A frame that has not been decoded yet."""

    name: str
    time: Fraction | None
    read: Callable[[], DecodedFrame]
    later_pages: tuple[bytes, ...] = ()
    """The digests of a TIFF's pages after its first."""


class Folder(NamedTuple):
    """The files at any depth of a folder, by their paths within it. Stills and videos go without their suffixes."""

    stills: dict[str, LazyFrame]
    videos: dict[str, Clip]
    others: dict[str, Path]


def read_still(asset: Asset) -> DecodedFrame:
    rgba = np.asarray(load_picture(asset))
    with open_picture(asset) as image, asset.open() as file:
        # Pillow narrows every picture to 8 bits. A PNG's depth is its 25th byte, and an AVIF's is a flag in `av1C`.
        head = file.read(1 << 16)
        deep = (
            (image.format == "AVIF" and any(box[2] & 0x40 for box in re.findall(rb"av1C(\x81..)", head, re.DOTALL)))
            or (image.format == "PNG" and head[24] > 8)
            or (image.format == "TIFF" and np.max(image.getexif().get(ExifTags.Base.BitsPerSample, 1)) > 8)
        )
    return _decoded(rgba, partial(_deep_still, asset) if deep else None)


def still_frame(name: str, asset: Asset) -> LazyFrame:
    """Returns a still as a frame. A name such as `2.500` gives its time."""
    time = Fraction(name) if re.fullmatch(r"[0-9]+\.[0-9]{3}", name) else None
    return LazyFrame(name, time, partial(read_still, asset), _later_pages(asset))


def _later_pages(asset: Asset) -> tuple[bytes, ...]:
    with open_picture(asset) as image:
        pages = islice(ImageSequence.Iterator(image), 1, None) if image.format == "TIFF" else ()
        return tuple(hashlib.sha256(page.tobytes()).digest() for page in pages)


@contextmanager
def video_frames(clip: Clip, prefix: str = "") -> Iterator[list[LazyFrame]]:
    """Yields a video's frames, which can be read until the block ends."""
    assert clip.timing is not None
    with ExitStack() as opened:
        reader = opened.enter_context(ClipReader(clip, alpha=True))
        # The reader gives 8 bits, so any further bits come from a second decoder.
        deep = None
        if clip.kind != "pictures":
            decoder = opened.enter_context(closing(VideoDecoder(clip.asset, clip.timing)))
            deep = decoder if any(part.bits > 8 for part in decoder.frame(0).format.components) else None

        def read(index: int) -> DecodedFrame:
            return _decoded(reader.frame(index), partial(_deep_frame, deep, index) if deep else None)

        timing = clip.timing
        yield [LazyFrame(f"{prefix}frame {i}", timing.time_of(i), partial(read, i)) for i in range(len(timing))]


def files_under(folder: Path, skipped: Collection[Path] = ()) -> list[Path]:
    """Returns the files at any depth, apart from hidden ones and those whose real paths are `skipped`."""

    def walk(path: Path, above: frozenset[Path]) -> Iterator[Path]:
        real = Path(os.path.realpath(path))
        if not path.is_dir():
            yield from () if real in skipped else (path,)
        elif real not in above:
            for child in sorted(path.iterdir()):
                if not child.name.startswith(".") and child.name.lower() not in _SYSTEM_FILES:
                    yield from walk(child, above | {real})

    try:
        return list(walk(folder, frozenset()))
    except OSError as error:
        raise BadInput(f"{error.filename}: {error.strerror}.") from None


def open_folder(folder: Path, files: Collection[Path], inputs: Inputs) -> Folder:
    """Sorts a folder's files by kind. Suffixes are dropped unless two names would clash, so PNGs match JPEGs."""
    found, suffixes = Folder({}, {}, {}), _STILLS | _VIDEOS
    stems = Counter(file.with_suffix("") for file in files if file.suffix.lower() in suffixes)
    for file in files:
        within = file.relative_to(folder)
        if file.suffix.lower() not in suffixes:
            found.others[within.as_posix()] = file
            continue
        name = (within.with_suffix("") if stems[file.with_suffix("")] == 1 else within).as_posix()
        asset = inputs.asset(file)
        if (file.suffix.lower() in _VIDEOS or _is_animated(asset)) and (clip := open_clip(asset)).timing:
            found.videos[name] = clip
        else:
            found.stills[name] = still_frame(name, asset)
    return found


def _is_animated(asset: Asset) -> bool:
    with open_picture(asset) as image:
        return bool(getattr(image, "is_animated", False))


def _decoded(rgba: Pixels, deep: Callable[[], Rgba16] | None) -> DecodedFrame:
    """Returns a frame from its 8-bit values with straight alpha. `deep` gives the stored values, if they have more."""
    opaque = rgba[..., 3].min() == 255
    on_black = rgba if opaque else laid_over(rgba)
    channels = [on_black[..., channel] for channel in range(3)] + ([] if opaque else [rgba[..., 3]])
    return DecodedFrame(np.stack(channels, axis=-1), deep or (None if opaque else partial(_widened, rgba)))


def _widened(values: NDArray[np.uint8]) -> Rgba16:
    return values * np.uint16(257)


def _deep_frame(decoder: VideoDecoder, index: int) -> Rgba16:
    return np.asarray(decoder.frame(index).to_ndarray(format="rgba64le"), np.uint16)


def _deep_still(asset: Asset) -> Rgba16:
    try:
        return read_with_ffmpeg(asset.read()).signal
    except OSError:
        raise BadInput(f"{asset.path}: its full bit depth cannot be read. Export it as PNG.") from None
