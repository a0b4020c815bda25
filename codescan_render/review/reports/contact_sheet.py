"""The contact sheet: a render's thumbnails as one PNG."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo

from codescan_render.assets.pictures import open_picture
from codescan_render.core.inputs import Asset, Inputs
from codescan_render.core.schema import Table
from codescan_render.core.units import Size
from codescan_render.overlay.fonts import DISPLAY, SANS, SANS_BOLD, Typeface
from codescan_render.overlay.items import Rgba, Text
from codescan_render.overlay.painter import Painter
from codescan_render.overlay.settings import label_face
from codescan_render.overlay.shaping import font_for
from codescan_render.review.compare.summary import printable
from codescan_render.review.reports.overwriting import SIGNATURE
from codescan_render.review.reports.shot_list import FrameThumbnail, ShotList

MINT, DIM, HAIRLINE = "#dbfffe", "#8b9b9b", "#333b3b"
MARGIN, GAP, HEAD, CAPTION = 72, 20, 196, 44
_INSET, _BRACKET = 20, 40
_LEAST_WIDTH = 960
_TITLE_SIZE, _LABEL_SIZE = 96, 17


def write_contact_sheet(
    target: Path, shot_list: ShotList, thumbnails: Sequence[FrameThumbnail], settings: Table
) -> None:
    """Writes the `thumbnails`, which are of one size, with their times, their frames and the names of their shots.

    The fonts of the film's `settings` supply the characters that the built-in ones lack.
    """
    width, height = thumbnails[0].picture.size
    columns = math.ceil(math.sqrt(len(thumbnails) * max(1, height / width)))
    rows = math.ceil(len(thumbnails) / columns)
    grid = columns * (width + GAP) - GAP
    sheet = Image.new("RGB", (max(grid + 2 * MARGIN, _LEAST_WIDTH), HEAD + rows * (height + CAPTION + GAP) + 40))
    draw = ImageDraw.Draw(sheet)
    _draw_border(draw, sheet.size)

    sans, bold, display = (label_face(settings, font, Inputs()) for font in (SANS, SANS_BOLD, DISPLAY))
    facts = f"[ {shot_list.format}, {len(shot_list.frames)} frames, {shot_list.seconds(len(shot_list.frames))} ]"
    start = sheet.width - MARGIN - sans.advance(facts, _LABEL_SIZE)
    title = _fitted(display.upper(shot_list.title), display, _TITLE_SIZE, start - MARGIN - GAP)
    labels = [
        Text((MARGIN, HEAD - 48), title, display, _TITLE_SIZE, Rgba.of(MINT)),
        Text((start, HEAD - 48), facts, sans, _LABEL_SIZE, Rgba(255, 255, 255)),
    ]

    shot = None
    for i, (frame, picture) in enumerate(thumbnails):
        left, top = MARGIN + i % columns * (width + GAP), HEAD + i // columns * (height + CAPTION + GAP)
        opens, shot = shot_list.shot_at(frame) != shot, shot_list.shot_at(frame)
        draw.rectangle((left - 1, top - 1, left + width, top + height), outline=MINT if opens else HAIRLINE)
        sheet.paste(picture, (left, top))
        when = _fitted(f"{shot_list.seconds(frame)}  /  {frame}", sans, _LABEL_SIZE, width)
        indent, baseline = width - sans.advance(when, _LABEL_SIZE), top + height + 26
        labels.append(Text((left + indent, baseline), when, sans, _LABEL_SIZE, Rgba.of(DIM)))
        if opens:
            name = _fitted(shot, bold, _LABEL_SIZE, indent - 8)
            labels.append(Text((left, baseline), name, bold, _LABEL_SIZE, Rgba.of(MINT)))
    pixels = np.array(sheet.convert("RGBA"))
    Painter(Size(*sheet.size), Size(*sheet.size)).paint(pixels, [label for label in labels if label.text])
    metadata = PngInfo()
    metadata.add_text("Software", SIGNATURE)
    Image.fromarray(pixels).convert("RGB").save(target, "PNG", pnginfo=metadata)


def is_our_sheet(file: Path) -> bool:
    """Returns whether the file is a contact sheet: it is signed, or has a sheet's top border to the pixel."""
    with open_picture(Asset.at(file)) as image:
        if image.info.get("Software") == SIGNATURE:
            return True
        border = Image.new("RGB", (image.width, 2 * _INSET))
        if image.width < _LEAST_WIDTH or image.height < HEAD:
            return False
        _draw_border(ImageDraw.Draw(border), image.size)
        return image.crop((0, 0, *border.size)).tobytes() == border.tobytes()


def _draw_border(draw: ImageDraw.ImageDraw, size: tuple[int, int]) -> None:
    """Draws a hairline with a bright bracket at each corner."""
    left, top, right, bottom = box = _INSET, _INSET, size[0] - _INSET, size[1] - _INSET
    draw.rounded_rectangle(box, 10, outline="white", width=2)
    draw.rectangle((left + _BRACKET, 0, right - _BRACKET, size[1]), "black")
    draw.rectangle((0, top + _BRACKET, size[0], bottom - _BRACKET), "black")
    for y in (top, bottom):
        draw.line((left + _BRACKET, y, right - _BRACKET, y), HAIRLINE)
    for x in (left, right):
        draw.line((x, top + _BRACKET, x, bottom - _BRACKET), HAIRLINE)


def _fitted(text: str, face: Typeface, size: float, room: float) -> str:
    """Returns `text`, cut short with three dots if it is wider than `room`. What no font has is given as an escape."""
    text = "".join(ascii(each)[1:-1] if font_for(each, face.fonts) is None else each for each in printable(text)[:200])
    choices = [text, *(f"{text[:length]}..." for length in range(len(text) - 1, 0, -1))]
    return next((choice for choice in choices if face.advance(choice, size) <= room), "")
