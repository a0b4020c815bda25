"""Parses the sizes, frame rates and times that users write, and derives a default viewport from a size."""

import re
from fractions import Fraction
from typing import NamedTuple

from codescan_render.core.errors import BadInput
from codescan_render.core.limits import MAX_FPS, MAX_SECONDS, MAX_SIDE, MIN_SIDE
from codescan_render.core.units import Size


class Quality(NamedTuple):
    size: Size
    fps: Fraction
    motion_blur: bool = False


QUALITIES = {
    "draft": Quality(Size(640, 360), Fraction(30)),
    "standard": Quality(Size(1920, 1080), Fraction(60)),
    "master": Quality(Size(3840, 2160), Fraction(60), motion_blur=True),
}

_DECIMAL = r"[0-9]{1,9}(\.[0-9]{0,20})?|\.[0-9]{1,20}"


def parse_size(text: str | tuple[int, int], name: str, *, even: bool = False) -> Size:
    """Reads WIDTHxHEIGHT. Here and below, `name` is the option or key that the value was given for."""
    text = text if isinstance(text, str) else f"{text[0]}x{text[1]}"
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})\s*", text)
    if not found:
        raise BadInput(f'{name} "{text}": write a size as WIDTHxHEIGHT, such as 1920x1080.')
    size = Size(int(found[1]), int(found[2]))
    if not all(MIN_SIDE <= side <= MAX_SIDE for side in size):
        raise BadInput(f"{name} {size}: each side must be from {MIN_SIDE} to {MAX_SIDE}.")
    if even and (size.width % 2 or size.height % 2):
        rounded = Size(*(side + side % 2 for side in size))
        raise BadInput(f"{name} {size}: video needs an even width and height. Try {rounded}.")
    return size


def parse_fps(value: str | float | Fraction, name: str) -> Fraction:
    """Reads a frame rate. 23.976, 29.97 and the like stand for the exact NTSC rates, such as 30000/1001."""
    text = str(value).strip()
    if not re.fullmatch(rf"{_DECIMAL}|[0-9]{{1,9}}/[1-9][0-9]{{0,8}}", text) or not 1 <= Fraction(text) <= MAX_FPS:
        raise BadInput(f'{name} "{text}": give a frame rate from 1 to {MAX_FPS}, such as 60, 29.97 or 30000/1001.')
    fps = Fraction(text)
    ntsc = Fraction(1000 * round(fps), 1001)
    return ntsc if "." in text and round(fps) % 6 == 0 and abs(fps - ntsc) < 0.005 else fps.limit_denominator(1001)


def parse_seconds(value: str | float | Fraction, name: str) -> Fraction:
    text = str(value).strip()
    exact = isinstance(value, Fraction) or re.fullmatch(_DECIMAL, text)
    if not exact or not 0 <= Fraction(text) <= MAX_SECONDS:
        raise BadInput(f'{name} "{text}": give a time in seconds, from 0 to {MAX_SECONDS}, such as 2.5.')
    return Fraction(text)


def parse_factor(text: str, name: str) -> Fraction:
    if not re.fullmatch(rf"{_DECIMAL}|[0-9]{{1,40}}/[1-9][0-9]{{0,39}}", text.strip()) or not Fraction(text):
        raise BadInput(f'{name} "{text}": give a factor above 0, such as 0.5 or "30/47".')
    return Fraction(text)


def parse_shutter(value: str | float, name: str) -> Fraction:
    text = str(value).strip()
    if not re.fullmatch(_DECIMAL, text) or Fraction(text) > 360:
        raise BadInput(f'{name} "{text}": give an angle in degrees, from 0 to 360, such as 180.')
    return Fraction(text)


def time_code(number: int, fps: Fraction) -> str:
    """Returns a frame's time as hours:minutes:seconds:frames. No frames are dropped, so 29.97 counts as 30 does."""
    seconds, frames = divmod(number, round(fps))
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frames:02}"


def scaled_to_fit(size: Size, box: Size) -> Size:
    """Returns the largest even size of this shape that fits `box`, which is turned upright for an upright shape."""
    scale = max(min(max(box) / max(size), min(box) / min(size)), MIN_SIDE / min(size))
    return Size(*(2 * round(side * scale / 2) for side in size))


def default_viewport(size: Size) -> Size:
    """Returns the viewport for a picture of this shape: a desktop's if it is wide, or else a phone's or a tablet's."""
    if size.aspect >= 1:
        return Size(round(1080 * size.aspect), 1080)
    width = 450 if 16 * size.width <= 9 * size.height else 820
    return Size(width, round(width / size.aspect))
