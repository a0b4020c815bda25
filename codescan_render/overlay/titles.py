"""Titles, cards and captions, set in a film's fonts and colours, large enough to be read on a phone."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from codescan_render.core.maths import clamp, mix, phase, smooth
from codescan_render.core.units import Size
from codescan_render.overlay.fonts import Typeface
from codescan_render.overlay.items import Box, Drawing, GradientBox, PictureBox, Rect, Rgba, Stroke, Text, grouped
from codescan_render.overlay.ruby import annotated
from codescan_render.overlay.shapes import contained
from codescan_render.overlay.typeset import CENTRE, LEFT, RIGHT, Block, TextBox, TextStyle, fitted, lettered, paragraph
from codescan_render.protocol.editing import Graphic, Place, TitleContent

# Lengths are in hundredths of the side of a square that is as large as the frame, so they suit any shape of frame.
MARGIN, GAP, LINE, CAPTION = 5.5, 1.8, 3.7, 3.4
LARGE_HEADING, HEADING, WORDMARK = 13.0, 9.5, 4.6
CARD_PICTURE, TITLE_PICTURE = (38.0, 12.0), (24.0, 9.0)
RULE, BRACKET, WEIGHT = 9.0, 4.5, 0.28
"""The length of a card's rule, the side of each of its corner brackets, and the thickness of both."""
CENTRE_SHARE, EDGE_SHARE = 0.85, 0.36
"""The shares of the height within the margins that copy may take, in the centre and anywhere else."""
HEADING_LINES = 3
"""A heading that needs more lines than this is set smaller."""
LONE_PICTURE = 2.0
"""The factor on a picture's size when it has no text beside it."""
SCRIM_FALLOFF = 20.0
ARRIVAL, ARRIVAL_SHARE, LEAVING = 1.6, 0.45, 0.3
"""Type arrives in this many seconds, or in this share of its time if that is less, and leaves in this many seconds."""
VEIL = 0.6
"""The share of the scrim that lies over the whole frame, behind a title in the centre."""

ANCHORS: dict[Place, tuple[float, float]] = {
    "centre": (CENTRE, 0.5),
    "lower third": (LEFT, 0.94),
    "top": (CENTRE, 0),
    "bottom": (CENTRE, 1),
    "top left": (LEFT, 0),
    "top right": (RIGHT, 0),
    "bottom left": (LEFT, 1),
    "bottom right": (RIGHT, 1),
}
"""Each place, as the shares of the spare space that lie to the left of the title and above it."""


class _TitleLayout(NamedTuple):
    """A picture over a heading over smaller lines."""

    picture: tuple[Drawing, ...]
    heading: tuple[Text, ...]
    rule: Rect | None
    lines: tuple[Text, ...]
    width: float
    height: float
    scale: float
    """The factor by which it was made smaller to fit."""


@dataclass(frozen=True, kw_only=True)
class Titles:
    """Sets titles, cards and captions in one film's style. It implements `Titler`."""

    viewport: Size
    safe_area: Rect
    heading_face: Typeface
    body_face: Typeface
    heading_colour: Rgba
    body_colour: Rgba
    ground: Rgba
    """The background colour of a card. Both colours of text can be read on it."""
    arriving: Callable[[tuple[Text, ...], float], tuple[Drawing, ...]]
    """Animates a heading's letters as the page does, given the progress of their entrance from 0 to 1."""
    wordmark: str = ""
    """The brand's name, which heads a card that has words and no picture."""

    @property
    def _unit(self) -> float:
        return math.sqrt(math.prod(self.viewport)) / 100

    @property
    def _area(self) -> Rect:
        return self.safe_area.inset(*[MARGIN * self._unit] * 2)

    def title(self, copy: TitleContent, place: Place, scrim: float, length: float, *, leaves: bool) -> Graphic:
        across, down = ANCHORS[place]
        if place == "lower third" and self.heading_face.shape(" ".join(copy.lines).replace("\n", " ")).right_to_left:
            across = RIGHT
        sizes = (LARGE_HEADING, CARD_PICTURE) if place == "centre" else (HEADING, TITLE_PICTURE)
        layout, top = self._lay_out(copy, *sizes, across, down)
        shade = self._scrim(top, top + layout.height, down, scrim) if any(copy.lines) and scrim else ()

        def items(elapsed: float) -> tuple[Drawing, ...]:
            left = smooth(clamp((length - elapsed) / min(LEAVING, length / 4))) if leaves else 1.0
            entered = smooth(clamp(3 * elapsed / _arrival(length)))
            words = self._animated(layout, elapsed, length)
            return grouped(shade, opacity=entered * left) + grouped(words, opacity=left)

        return items

    def card(self, copy: TitleContent, background: str | None, length: float) -> Graphic:
        if background:
            from codescan_render.core.colours import BODY_CONTRAST, readable  # Its library is slow to import.

            heading, body = (
                Rgba.of(readable(f"#{bytes(colour[:3]).hex()}", background, BODY_CONTRAST))
                for colour in (self.heading_colour, self.body_colour)
            )
            recoloured = replace(self, ground=Rgba.of(background), heading_colour=heading, body_colour=body)
            return recoloured.card(copy, None, length)
        layout, _ = self._lay_out(copy, LARGE_HEADING, CARD_PICTURE, *ANCHORS["centre"], card=True)
        ground = Box(Rect(0, 0, *self.viewport), self.ground)

        def items(elapsed: float) -> tuple[Drawing, ...]:
            brackets = self._brackets(clamp(elapsed / _arrival(length))) if any(copy.lines) else ()
            return ground, *brackets, *self._animated(layout, elapsed, length)

        return items

    def caption(self, text: str, where: str, *, at_top: bool = False) -> tuple[Drawing, ...]:
        area, padding = self._area, self._unit
        style = TextStyle(self.body_face, CAPTION * self._unit, 1.25, self.body_colour)
        block = annotated(text, style, TextBox(area.width - 3 * padding, area.height / 3, where))
        middle = area.top + block.height / 2 if at_top else area.bottom - block.height / 2
        bounds = Rect.around((area.centre[0], middle), block.width, block.height)
        ground = Box(bounds.inset(-1.5 * padding, -0.6 * padding), self.ground.faded(0.78), padding / 2)
        return ground, *block.at(area.centre[0], bounds.top)

    def _lay_out(
        self,
        copy: TitleContent,
        size: float,
        picture_box: tuple[float, float],
        across: float,
        down: float,
        card: bool = False,
    ) -> tuple[_TitleLayout, float]:
        """Returns the copy laid out in the safe area, and the place of its top. `size` is the heading's."""
        area = self._area.inset(*[card * GAP * self._unit] * 2)
        x, box = mix(area.left, area.right, across), TextBox(area.width, math.inf, f"{copy.where}.text")
        heading, *rest = copy.lines or [""]
        body = list(filter(None, rest))

        def laid_out(scale: float, top: float) -> _TitleLayout:
            unit, y = self._unit * copy.scale * scale, top
            picture: tuple[Drawing, ...] = ()
            if copy.picture:
                zoom = unit * (1 if heading or body else LONE_PICTURE)
                width, height = contained(copy.picture, min(picture_box[0] * zoom, area.width), picture_box[1] * zoom)
                picture = (PictureBox(Rect.sized(x - across * width, y, width, height), copy.picture, "contain"),)
                y += height + (2.4 * GAP * unit if heading or body else 0)
            elif card and heading and self.wordmark:
                style = TextStyle(self.body_face, WORDMARK * unit, 1.2, self.body_colour)
                name = paragraph(self.wordmark, style, box, across)
                picture, y = name.at(x, y), y + name.height + 2 * GAP * unit
            large = _balanced(heading, TextStyle(self.heading_face, size * unit, 1, self.heading_colour), box, across)
            style = TextStyle(self.body_face, LINE * unit, 1.3, self.body_colour)
            small = paragraph("\n".join(_broken_list(line, style, box) for line in body), style, box, across)
            gap = (3.6 if card else 1) * GAP * unit if heading and body else 0
            below = y + large.height + gap
            rule = Rect.around((x, below - 0.42 * gap), RULE * unit, WEIGHT * unit) if card and gap else None
            height = below + small.height - top
            return _TitleLayout(picture, large.at(x, y), rule, small.at(x, below), area.width, height, scale)

        space = box._replace(height=area.height * (CENTRE_SHARE if down == 0.5 else EDGE_SHARE))
        trial = fitted(lambda scale: laid_out(scale, 0), space)
        top = area.top + down * (area.height - trial.height)
        return laid_out(trial.scale, top), top

    def _scrim(self, top: float, bottom: float, down: float, opacity: float) -> tuple[Drawing, ...]:
        """Returns the scrim: a gradient that covers the title and the margin beside it, and fades above and below."""
        (width, height), falloff = self.viewport, SCRIM_FALLOFF * self._unit
        if down == 0.5:
            return (Box(Rect(0, 0, width, height), self.ground.faded(VEIL * opacity)),)
        area = self.safe_area
        upper, lower = (top + falloff / 4, area.bottom) if down > 0.5 else (area.top, bottom - falloff / 4)
        band = Rect(0, upper - falloff, width, lower + falloff)
        rising = [(step / 8 * falloff / band.height, smooth(step / 8)) for step in range(9)]
        stops = (*rising, *((1 - share, level) for share, level in reversed(rising)))
        return (GradientBox(band, self.ground.faded(opacity), "y", stops),)

    def _brackets(self, share: float) -> tuple[Drawing, ...]:
        """Returns the corners of a viewfinder, which close in on a card's copy as it arrives."""
        unit, entered = self._unit, 1 - (1 - share) ** 3
        edge, side = self.safe_area.inset(*[MARGIN * unit * mix(0.3, 0.8, entered)] * 2), BRACKET * unit
        corners = tuple(
            ((x + inward * side, y), (x, y), (x, y + downward * side))
            for x, inward in ((edge.left, 1), (edge.right, -1))
            for y, downward in ((edge.top, 1), (edge.bottom, -1))
        )
        colour = self.heading_colour.faded(0.7 * entered)
        return tuple(Stroke((0, 0), (corner,), WEIGHT * unit, colour) for corner in corners if colour.alpha)

    def _animated(self, layout: _TitleLayout, elapsed: float, length: float) -> tuple[Drawing, ...]:
        share = clamp(elapsed / _arrival(length))
        early, late = smooth(phase(share, 0, 0.5)), smooth(phase(share, 0.15, 0.7))
        rule = layout.rule and layout.rule.inset((1 - late) * layout.rule.width / 2, 0)
        return (
            *grouped(layout.picture, opacity=early),
            *([Box(rule, self.heading_colour)] if rule and late else ()),
            *self.arriving(layout.heading, share),
            *grouped(layout.lines, offset=(0, self._unit * (1 - late)), opacity=late),
        )


def _arrival(length: float) -> float:
    return min(ARRIVAL, ARRIVAL_SHARE * length)


def _balanced(text: str, style: TextStyle, space: TextBox, across: float) -> Block:
    """Sets a heading in lines of about one length, so that no word is left alone on the last."""
    lines = max(HEADING_LINES, text.count("\n") + 1)
    block = lettered(text, style, space._replace(height=(lines + 0.5) * style.line), across)
    if block.texts and block.height > 1.5 * style.line:
        style = replace(style, size=block.texts[0].size)
        while True:
            narrower = lettered(text, style, space._replace(width=0.95 * block.width), across)
            if narrower.height > block.height or narrower.texts[0].size < style.em:
                break
            block = narrower
    # The page counts the space at a line's end as a part of it, which would push the line off centre.
    letters: list[Text] = []
    for _, members in itertools.groupby(block.texts, lambda letter: letter.at[1]):
        line = [letter for letter in members if letter.text.strip()]
        left = min((letter.at[0] for letter in line), default=0)
        right = max((letter.at[0] + letter.width for letter in line), default=0)
        letters += [replace(letter, at=(letter.at[0] - mix(left, right, across), letter.at[1])) for letter in line]
    return block._replace(texts=tuple(letters))


def _broken_list(line: str, style: TextStyle, space: TextBox) -> str:
    """Breaks a list such as "a · b" between its items, with no dot at a row's end."""
    first, *items = (style.checked(item, space.place) for item in line.split(" · "))
    rows = [first]
    for item in items:
        longer = f"{rows[-1]}\xa0 ·\xa0 {item}"
        rows[-1:] = [longer] if style.advance(longer) <= space.width else [rows[-1], item]
    return "\n".join(rows)
