"""The overlay's settings that every film shares: its fonts, logo, cursor and safe area."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field

from codescan_render.core.errors import BadSetting, suggest
from codescan_render.core.inputs import Inputs
from codescan_render.core.maths import clamp
from codescan_render.core.schema import File, Rate, Table, table
from codescan_render.core.units import Size
from codescan_render.overlay.font_files import Font, fonts_in
from codescan_render.overlay.fonts import DISPLAY, SANS, SANS_BOLD, SYMBOLS, Typeface
from codescan_render.overlay.items import Rect

Role = Literal["sans", "sans_bold", "display", "headline"]
Inset = Annotated[float, Field(ge=0, le=0.35)]

_REGULAR, _SEMIBOLD = 400, 600


class FileTable(Table):
    """A file with options, for which a bare path stands for `{ file = … }`."""

    shorthand = "file"
    file: File
    """The file's path, from the script's folder."""


class FontFile(FileTable):
    """A TTF, OTF, TTC, WOFF or WOFF2 file."""

    name: str | None = None
    """The name of the font to take from a collection. Without it, the first is taken."""
    axes: dict[str, float] = Field(default_factory=dict)
    """A variable font's axes by their tags, each in its own unit, such as `{ wght = 350, wdth = 80 }`."""

    def __hash__(self) -> int:
        return hash((self.file, self.name, frozenset(self.axes.items())))


class Fallback(FontFile):
    """A font for the characters that a role's own font lacks."""

    roles: tuple[Role, ...] = ()
    """The roles for which this font is a fallback, such as `["display"]`. By default it is one for all."""

    __hash__ = FontFile.__hash__


def _language(tag: str) -> str:
    if not re.fullmatch("[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,6}", tag):
        raise ValueError(f'"{tag:.40}" is not a language tag. Write one as "ar", "ja" or "zh-Hant".')
    return tag.replace("_", "-")


class Fonts(Table):
    """The fonts, their fallbacks and the copy's language."""

    sans: FontFile = table(FontFile, file=SANS)
    """The font of body copy, tags and readouts. A variable font is set at weight 400."""
    sans_bold: FontFile = table(FontFile, file=SANS_BOLD)
    """The font of the nav, buttons and chips. A variable font is set at weight 600."""
    display: FontFile = table(FontFile, file=DISPLAY)
    """The font of headings, names, the preloader's count and the signs. A variable font is set at weight 400."""
    fallback: Annotated[tuple[Fallback, ...], Field(max_length=32)] = ()
    """The fonts that are tried, in order, for a character that a role's own font lacks, before the built-in symbols."""
    language: Annotated[str, AfterValidator(_language)] = "en"
    """The copy's language as a BCP 47 tag. It decides capitals, local letter forms, line breaks and direction."""


def face_for(fonts: Fonts, role: Role, inputs: Inputs) -> Typeface:
    """Returns a role's face, with its fallbacks, weight and language. Refuses a font that cannot be used."""
    named: dict[str, FontFile] = {f"fonts.{role}": getattr(fonts, role)}
    for place, fallback in enumerate(fonts.fallback, 1):
        if role in (fallback.roles or (role,)):
            named[f"fonts.fallback.{place}"] = fallback
    weight = _SEMIBOLD if role == "sans_bold" else _REGULAR
    own = (_font(setting, weight, key, inputs) for key, setting in named.items())
    return Typeface((*own, *inputs.load(fonts_in, SYMBOLS)), fonts.language)


def label_face(settings: Table, built_in: Path, inputs: Inputs) -> Typeface:
    """Returns a face for the renderer's own labels: a `built_in` font, backed by all those of a film's `settings`."""
    fonts: Fonts = getattr(settings, "fonts", None) or Fonts()
    roles = [role for role in get_args(Role) if hasattr(fonts, role)]
    own = (font for role in roles for font in face_for(fonts, role, inputs).fonts[:-1])
    ordered = dict.fromkeys([*inputs.load(fonts_in, built_in), *own, *inputs.load(fonts_in, SYMBOLS)])
    return Typeface(tuple(ordered), fonts.language)


def _font(setting: FontFile, weight: int, key: str, inputs: Inputs) -> Font:
    held, file = inputs.load(fonts_in, setting.file), setting.file.name
    font = next((font for font in held if setting.name is None or setting.name in font.names()), None)
    if font is None:
        names = [name for font in held for name in font.names()[:1]]
        raise BadSetting(f"{key}.name", f'{file} holds no font "{setting.name}". {suggest(str(setting.name), names)}')
    ranges = {axis.tag: (axis.min_value, axis.max_value) for axis in font.harfbuzz.face.axis_infos}
    for tag, value in setting.axes.items():
        if tag not in ranges:
            advice = suggest(tag, ranges) if ranges else "It is not a variable font."
            raise BadSetting(f"{key}.axes.{tag}", f'{file} has no axis "{tag}". {advice}')
        least, most = ranges[tag]
        if not least <= value <= most:
            raise BadSetting(f"{key}.axes.{tag}", f"should be from {least:g} to {most:g} in {file}, not {value:g}.")
    of_role = {"wght": clamp(weight, *ranges["wght"])} if "wght" in ranges else {}
    return replace(font, axes=tuple(sorted((of_role | setting.axes).items())))


class Branding(Table):
    """The part of `[theme]` that every film has."""

    logo: File | None = None
    """The picture for a `brand` title, Codescan's nav and Banknotes' corner. It keeps its shape and transparency."""
    logo_size: Annotated[float, Field(ge=0.25, le=2.5)] = 1.0
    """The logo's size, as a multiple of its usual size. Codescan's nav grows to hold it."""


class CursorSettings(Table):
    """The drawn mouse cursor."""

    size: Annotated[float, Field(ge=0.25, le=4)] = 1.15
    """The cursor's scale. At 1 it is about 24 CSS px tall."""
    fade: Rate = 0.16
    """The share of the way to shown, or to hidden, that the cursor goes in each 1/60 s."""


class SafeArea(Table):
    """The margins of the frame that type, a page's controls and a turntable's model keep out of."""

    top: Inset = 0.0
    """The top margin, as a share of the frame's height."""
    right: Inset = 0.0
    """The right margin, as a share of the frame's width."""
    bottom: Inset = 0.0
    """The bottom margin, as a share of the frame's height."""
    left: Inset = 0.0
    """The left margin, as a share of the frame's width."""

    def within(self, viewport: Size) -> Rect:
        """Returns what the margins leave of a viewport, in CSS px."""
        width, height = viewport
        return Rect(self.left * width, self.top * height, width - self.right * width, height - self.bottom * height)
