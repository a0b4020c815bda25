"""What every part of the layout shares: the root size, the breakpoints, the styles, and the common pieces."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from codescan_render.assets.pictures import check_picture
from codescan_render.core.inputs import Inputs
from codescan_render.core.maths import clamp, half_up
from codescan_render.core.units import Point, Size
from codescan_render.films.codescan.content import TeamMember, Work
from codescan_render.films.codescan.page.settings import PageSettings
from codescan_render.overlay.font_files import fonts_in
from codescan_render.overlay.fonts import DISPLAY, Typeface
from codescan_render.overlay.items import Box, Drawing, Rect, Rgba, Stroke, Text
from codescan_render.overlay.settings import Fonts, face_for
from codescan_render.overlay.typeset import (
    CENTRE,
    Block,
    TextBox,
    TextStyle,
    layout_unit,
    lettered,
    paragraph,
    snapped,
    tags,
)

SM, LG = 640, 1024
"""The viewport widths at which the layout changes."""

SOLID_DISPLAY = DISPLAY.with_name("BigShouldersDisplay-SemiBold.ttf")
_ASCENT = 0.82
"""The share of an em that a plate allows above the baseline."""
_LEAST_HEIGHT, _AMPLE_HEIGHT = 36, 48
"""The least height of the safe area, in rems, in which copy can be fitted, and the height that leaves it slack."""


def root_size(width: float) -> float:
    """Returns the page's rem, in CSS px."""
    if width > 1920:
        return 5.3344 + 0.005555 * width
    if width > 1440:
        return 0.00833333 * width
    if width >= LG:
        return 0.01111111 * width
    return max(0.015625 * width, 12) if width >= SM else min(0.04444444 * width, 18)


def display_face(fonts: Fonts, inputs: Inputs, *, inline: bool) -> Typeface:
    """Returns the face of headings. `inline` chooses between the built-in font's inline version and its solid one."""
    face = face_for(fonts, "display", inputs)
    if inline or fonts.display.file != DISPLAY:
        return face
    return replace(face, fonts=(*inputs.load(fonts_in, SOLID_DISPLAY), *face.fonts))


class Button(NamedTuple):
    rect: Rect
    radius: float
    label: tuple[Text, ...]

    def filled(self, colour: Rgba) -> Box:
        return Box(self.rect, colour, self.radius)

    def outline(self, colour: Rgba) -> Box:
        return Box(self.rect, colour, self.radius, border=1)


class PageStylesheet:
    """The page's settings at one viewport."""

    def __init__(self, settings: PageSettings, viewport: Size, inputs: Inputs) -> None:
        self.settings, self.words, self.viewport = settings, settings.words, viewport
        width, height = viewport
        self.frame = Rect(0, 0, width, height)
        self.area = snapped(settings.safe_area.within(viewport))
        """The safe area, in which everything is laid out."""
        self.middle = self.area.centre[0]
        self.sm, self.lg = width >= SM, width >= LG
        # A safe area first uses up the layout's slack, and then makes everything smaller.
        root = root_size(width)
        needed_width = min(width, self.pick(22.5, 48, 72) * root)
        needed_height = clamp(height, _LEAST_HEIGHT * root if settings.layout.limit_lines else 0, _AMPLE_HEIGHT * root)
        self._root = root * min(1, self.area.width / needed_width, self.area.height / needed_height)

        theme, fonts = settings.theme, settings.fonts
        self.accent, self.ink, self.text, self.panel = map(Rgba.of, (theme.accent, theme.ink, theme.text, theme.panel))
        self.fill = Rgba.of(theme.fill or theme.accent)
        self.muted = Rgba.of(theme.muted) if theme.muted else self.accent.faded(0.5)
        self._sans, self._bold = face_for(fonts, "sans", inputs), face_for(fonts, "sans_bold", inputs)
        self._display = display_face(fonts, inputs, inline=theme.inline_headings)
        self.logo = inputs.load(check_picture, theme.logo) if theme.logo else None
        self.icons = [inputs.load(check_picture, card.icon) if card.icon else None for card in self.words.cards]

        self.corner = self.rem(0.375)
        self.heading_top = self.area.top + self.rem(5.25, 6.0625)
        self.column_foot = self.area.bottom - self.rem(4.5, 3.125)
        self.measure = self.area.width - 2 * self.rem(1.5)
        """The width that centred copy may take."""
        self.plate_padding = (self.rem(0.875, 1.5), self.rem(0.875, 1.125)) if theme.plated_copy else (0.0, 0.0)
        """The space across and down between a block of copy and the edge of its plate."""
        self.button_height, self.heading_style = self.rem(2.5, 2.6875), self.display(2.25, 3, 4.5)

    def pick(self, base: float, sm: float | None = None, lg: float | None = None) -> float:
        """Returns `base`, or `sm` or `lg` in a viewport at least as wide as that breakpoint, as a media query would."""
        if self.lg and lg is not None:
            return lg
        return sm if self.sm and sm is not None else base

    def rem(self, base: float, sm: float | None = None, lg: float | None = None) -> float:
        """Picks a length in rems for this viewport, and returns it in CSS px."""
        return layout_unit(self.pick(base, sm, lg) * self._root)

    def body(self, *rems: float, leading: float = 1.2, colour: Rgba | None = None) -> TextStyle:
        return TextStyle(self._sans, self.pick(*rems) * self._root, leading, colour or self.text)

    def bold(self, *rems: float, colour: Rgba) -> TextStyle:
        return TextStyle(self._bold, self.pick(*rems) * self._root, 1.2, colour)

    def display(self, *rems: float, colour: Rgba | None = None) -> TextStyle:
        return TextStyle(self._display, self.pick(*rems) * self._root, 1, colour or self.accent)

    def plate(self, rect: Rect, radius: float) -> tuple[Box, ...]:
        """Returns the outlined box that keeps copy readable over the scene, if the theme asks for one."""
        theme, rect = self.settings.theme, snapped(rect)
        if not theme.plated_copy:
            return ()
        return Box(rect, Rgba.of(theme.plate or theme.panel), radius), Box(rect, self.text.faded(0.14), radius, 1)

    def plate_under(self, texts: Sequence[Text], across: float, down: float, radius: float) -> tuple[Box, ...]:
        """Returns a `plate` that holds these texts, with padding `across` and `down`."""
        if not (texts and self.settings.theme.plated_copy):
            return ()
        left, top = min(text.at[0] for text in texts), min(text.at[1] - _ASCENT * text.size for text in texts)
        right = max(text.at[0] + text.width for text in texts)
        bottom = max(text.at[1] + (1 - _ASCENT) * text.size for text in texts)
        return self.plate(Rect(left, top, right, bottom).inset(-across, -down), radius)

    def lines(self, style: TextStyle, free: float, most: int) -> float:
        """Returns the height that copy may take of `free`: one line at least, and `most` lines at most."""
        return max(style.line, min(free, most * style.line)) if self.settings.layout.limit_lines else math.inf

    def heading(self, key: str) -> tuple[Text, ...]:
        """Returns the letters of the centred heading whose words are `words.key`."""
        style = self.heading_style
        space = TextBox(self.measure, style.line, f"words.{key}")
        return lettered(getattr(self.words, key), style, space, CENTRE).at(self.middle, self.heading_top)

    def label(self, key: str, style: TextStyle, width: float, align: float = CENTRE) -> Block:
        """Sets `words.key` in the height of one line."""
        return paragraph(getattr(self.words, key), style, TextBox(width, style.line, f"words.{key}"), align)

    def button_labels(self, widest: float, **outlined: bool) -> list[tuple[Block, float]]:
        """Returns a label and its button's width for each key of `words`. The labels share one size."""

        def labels(scale: float) -> list[tuple[Block, float]]:
            made = []
            for key, outline in outlined.items():
                style = self.bold(0.875, 1, colour=self.accent if outline else self.ink).scaled(scale)
                padding = 2 * (self.rem(1) + outline)
                label = self.label(key, style, widest - padding)
                made.append((label, label.width + padding))
            return made

        full = self.bold(0.875, 1, colour=self.ink).em
        return labels(min((text.size / full for label, _ in labels(1) for text in label.texts), default=1))

    def button(self, label: Block, left: float, top: float, width: float, shift: float = 0) -> Button:
        """Returns a button. `shift` moves it down after its label's line is rounded, as a CSS transform does."""
        rect = Rect.sized(left, top, width, self.button_height)
        line = half_up(rect.centre[1] - label.height / 2) + shift
        return Button(snapped(rect.moved(0, shift)), self.corner, label.at(rect.centre[0], line))

    def caption(self, subject: Work | TeamMember, place: str, foot: float, ceiling: float) -> tuple[Drawing, ...]:
        """Returns a name over its tags, standing on `foot` and staying below `ceiling`."""
        name_style, tag_style = self.display(1.5, 2), self.body(0.875, 1)
        name = paragraph(subject.name, name_style, TextBox(self.measure, name_style.line, f"{place}.name"), CENTRE)
        gap = self.rem(1, 1.5)
        space = TextBox(self.measure, self.lines(tag_style, foot - ceiling - gap - name.height, 4), f"{place}.tags")
        row = tags(self.tag_labels(subject, tag_style), tag_style, space, (self.rem(1.25, 2), self.rem(0.25)))
        top = foot - row.height
        return name.at(self.middle, top - gap - name.height) + row.at(self.middle, top)

    def tag_labels(self, subject: Work | TeamMember, style: TextStyle) -> list[str]:
        before, after = (style.checked(end, "words.tag_brackets") for end in self.words.tag_brackets)
        return [before + tag + after for tag in subject.tags]

    def bracketed(self, text: str, style: TextStyle, place: str) -> str:
        before, after = (style.checked(end, "words.readout_brackets") for end in self.words.readout_brackets)
        return (before + style.checked(text, place) + after).replace("\n", " ") if text else ""


def icon(rect: Rect, units: float, paths: tuple[tuple[Point, ...], ...], weight: float, colour: Rgba) -> Stroke:
    """Returns lines that are given in a square `units` wide, scaled to `rect`."""
    unit = rect.width / units
    scaled = tuple(tuple((x * unit, y * unit) for x, y in path) for path in paths)
    return Stroke((rect.left, rect.top), scaled, weight * unit, colour)
