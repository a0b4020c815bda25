"""Reads still pictures as a browser shows them: upright and in sRGB."""

import io
import struct
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from codescan_render.assets.colour import SRGB, ColourSpace, UnreadableProfile, apply_profile, to_srgb
from codescan_render.assets.picture_colour import declared_space
from codescan_render.assets.picture_decoders import HEIC_BRANDS, ffmpeg_codec, open_heic, read_with_ffmpeg
from codescan_render.assets.svg.markup import is_svg
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.core.limits import MAX_PAGE_HEIGHT, MAX_TEXTURE_SIDE
from codescan_render.core.units import Size

_FORMATS = "PNG", "JPEG", "GIF", "BMP", "WEBP", "AVIF", "TIFF", "ICO", "PSD", "JPEG2000", "QOI", "PPM"
"""The formats that Pillow may open. It knows many more, and reads some of those by starting another program."""

_DAMAGE = OSError, SyntaxError, ValueError, EOFError, IndexError, RuntimeError, struct.error
"""The errors that the decoders raise for a damaged file."""
_WARNINGS = threading.RLock()
"""Python's warnings filter is global, so only one thread at a time may change it."""


class NotAPicture(BadInput):
    """The file is in no known picture format. It may still be a video."""


def load_picture(source: Asset | bytes, name: str = "", cover: Size | None = None) -> Image.Image:
    """Returns RGBA with straight alpha, upright, in sRGB. Errors start with `name`, or else with the path.

    A vector picture is drawn large enough to cover `cover` pixels, or else 4096 px long. Any other has its own size.
    """
    with _opened(source, name, cover) as (image, file):
        space, orientation = declared_space(image, file), _orientation(image)
        picture = _at_full_depth(image, file, space) if space.needs_linear_light else None
        if picture is None:
            picture = _in_srgb(_decoded(image, file), space)
    return _upright(picture, orientation)


def load_texture(encoded: bytes, name: str) -> Image.Image:
    """Returns a model's texture as RGBA, exactly as stored. glTF says to ignore profiles, gamma and EXIF."""
    with _opened(encoded, name) as (image, file):
        return _in_srgb(_decoded(image, file), SRGB)


def picture_size(asset: Asset) -> Size:
    """Returns, from the picture's header, the size that `load_picture` gives with no `cover`."""
    with _opened(asset) as (image, _):
        return Size(image.height, image.width) if _orientation(image) in (5, 6, 7, 8) else Size(*image.size)


def check_picture(asset: Asset) -> Asset:
    """Returns the asset, unless `load_picture` would refuse it."""
    check_encoded(asset)
    picture_space(asset)
    return asset


def check_encoded(source: Asset | bytes, name: str = "") -> None:
    """Raises `BadInput` if `load_texture` would.

    To save time, it accepts a PNG whose checksums are right, and a JPEG that decodes at an eighth of its size.
    """
    with _opened(source, name, Size(1, 1)) as (image, _), suppress(*_DAMAGE):
        if image.format == "PNG":
            image.verify()
        else:
            image.draft(None, (1, 1))
            image.load()
        return
    with _opened(source, name) as (image, file):
        _decoded(image, file)


@contextmanager
def open_picture(asset: Asset) -> Iterator[Image.Image]:
    """Opens a picture with only its header read. A failure to decode it within the block becomes `BadInput`."""
    with _opened(asset) as (image, _):
        yield image


def picture_space(source: Asset | bytes, name: str = "") -> ColourSpace:
    with _opened(source, name) as (image, file):
        return declared_space(image, file)


def picture_frames(asset: Asset) -> Callable[[int], Image.Image]:
    """Returns a function that gives any frame of an animated WebP or AVIF, as `load_picture` gives a still."""
    with _opened(asset) as (image, file):  # Pillow reads all of such a file as it opens it.
        space = declared_space(image, file)

    def frame(index: int) -> Image.Image:
        with _refusing_damage(str(asset.path)):
            image.seek(index)
            return _upright(_in_srgb(image, space), _orientation(image))

    return frame


def _in_srgb(image: Image.Image, space: ColourSpace) -> Image.Image:
    """Returns a decoded image of any mode as RGBA in sRGB, with no metadata."""
    if image.mode == "F" or image.mode.startswith("I"):
        picture = Image.fromarray(to_srgb(_grey_as_16_bit(image), space))
    elif space.needs_linear_light:
        picture = Image.fromarray(to_srgb(np.asarray(image.convert("RGBA")), space))
    else:
        picture = apply_profile(image, space.profile) if space.profile else image.convert("RGBA")
    picture.info = {}
    return picture


@contextmanager
def _opened(source: Asset | bytes, name: str = "", cover: Size | None = None) -> Iterator[tuple[Image.Image, BinaryIO]]:
    """Yields a picture and its file, and refuses one that is empty or too large. `cover` sizes an SVG."""
    name = name or (str(source.path) if isinstance(source, Asset) else "picture")
    file = source.open() if isinstance(source, Asset) else io.BytesIO(source)
    with file, _refusing_damage(name):
        if not file.read(1):
            raise BadInput(f"{name}: the file is empty.")
        image = _identified(file, name, cover)
        # A picture of its own may be a whole page, of which a screen shows a part. A model's is uploaded whole.
        if image.width > MAX_TEXTURE_SIDE or image.height > (
            MAX_PAGE_HEIGHT if isinstance(source, Asset) else MAX_TEXTURE_SIDE
        ):
            raise Image.DecompressionBombError
        # A PSD's "version info" says whether its flattened picture is a blank stand-in.
        if any(code == 1057 and data[4:5] == b"\0" for code, _, data in getattr(image, "resources", ())):
            raise BadInput(f'{name}: it holds only layers. Save it with "Maximize Compatibility", or export a PNG.')
        yield image, file


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        # Pillow warns of large pictures and odd EXIF, and reads both.
        with _WARNINGS, warnings.catch_warnings(action="ignore"):
            yield
    except Image.DecompressionBombError:
        limit = f"{MAX_TEXTURE_SIDE} px a side, or {MAX_PAGE_HEIGHT} px tall outside a model, and 178 megapixels"
        raise BadInput(f"{name}: the picture is too large. The limit is {limit}.") from None
    except UnreadableProfile as error:
        raise BadInput(f"{name}: {error}") from None
    except _DAMAGE:
        raise BadInput(f"{name}: the picture is cut short or damaged. Export it again.") from None


def _identified(file: BinaryIO, name: str, cover: Size | None) -> Image.Image:
    """Returns the picture, not yet decoded unless it is one of the few that only FFmpeg can read."""
    with suppress(UnidentifiedImageError):
        return Image.open(file, formats=_FORMATS)
    file.seek(0)
    head = file.read(1 << 16)
    file.seek(0)
    if head[4:8] == b"ftyp" and head[8:12] in HEIC_BRANDS:
        return open_heic(file)
    if ffmpeg_codec(head):
        signal, space, stored_as = read_with_ffmpeg(file.read())
        return Image.fromarray(stored_as.upright(np.ascontiguousarray(to_srgb(signal, space))))
    if is_svg(head):
        from codescan_render.assets.svg.document import open_svg

        return open_svg(file.read(), name, cover, load_picture)
    raise NotAPicture(f"{name}: not a picture. Use PNG, JPEG, SVG, HEIC, WebP, AVIF, GIF, TIFF or BMP.")


def _orientation(image: Image.Image) -> int:
    """Returns the EXIF orientation that is still to be applied. Pillow turns a TIFF itself."""
    # A PNG's own method would decode it, to look for EXIF data behind its pixels, where browsers do not look.
    return 1 if image.format == "TIFF" else Image.Image.getexif(image).get(ExifTags.Base.Orientation, 1)


def _upright(picture: Image.Image, orientation: int) -> Image.Image:
    if orientation != 1:
        picture.getexif()[ExifTags.Base.Orientation] = orientation
        ImageOps.exif_transpose(picture, in_place=True)
    return picture


def _decoded(image: Image.Image, file: BinaryIO) -> Image.Image:
    try:
        image.load()
    except OSError:
        if image.format not in ("JPEG", "MPO"):
            raise
        # Pillow refuses a JPEG that lacks only its end marker. FFmpeg reads that, and refuses one that lacks rows.
        file.seek(0)
        return Image.fromarray(to_srgb(read_with_ffmpeg(file.read()).signal, SRGB))
    return image


def _at_full_depth(image: Image.Image, file: BinaryIO, space: ColourSpace) -> Image.Image | None:
    """Converts a PNG or an AVIF from all its bits, where Pillow's 8 would leave bands in linear light or HDR."""
    if image.format not in ("PNG", "AVIF") or image.mode not in ("RGB", "RGBA"):
        return None
    alpha = image.convert("RGBA").getchannel("A")  # FFmpeg takes an AVIF's alpha for a second picture.
    file.seek(0)
    picture = Image.fromarray(to_srgb(read_with_ffmpeg(file.read()).signal, space))
    if picture.size != image.size:  # The AVIF is a grid, and this is one tile of it.
        return None
    picture.putalpha(alpha)
    return picture


def _grey_as_16_bit(image: Image.Image) -> NDArray[np.uint16]:
    """Returns grey of 16 or 32 bits as 16-bit RGBA. Pillow's own conversion clips at 255 instead of scaling."""
    stored = np.asarray(image)
    if image.mode == "F":
        grey = np.rint(65535 * np.nan_to_num(stored).clip(0, 1))
    elif image.format == "TIFF":
        tags = image.getexif()
        bits, signed = tags[ExifTags.Base.BitsPerSample], tags.get(ExifTags.Base.SampleFormat) == 2
        grey = np.rint((stored.clip(0) if signed else stored.astype(np.uint32)) * (65535 / (2 ** (bits - signed) - 1)))
    else:
        grey = stored
    alpha = np.where(stored == image.info.get("transparency", np.nan), 0, 65535)
    return np.dstack([grey, grey, grey, alpha]).astype(np.uint16)
