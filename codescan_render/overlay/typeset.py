"""Lays text out as Chromium does: shaped, wrapped, and on whole-px baselines. What will not fit is set smaller."""

import bisect
import itertools
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple, Protocol, TypeVar

from codescan_render.core.errors import BadSetting
from codescan_render.core.maths import half_up
from codescan_render.overlay.fonts import Typeface
from codescan_render.overlay.items import Rect, Rgba, Text
from codescan_render.overlay.shaping import COMPACT_SCRIPTS, Line
from codescan_render.overlay.unicode import bidi_levels, joiner, unbreakable

Align = float | Literal["start"]
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
"""These alignments are the share of a line's width that lies left of its anchor."""
START: Align = "start"
"""This alignment sets each line flush with the side of its block at which its paragraph starts."""

_SHRINK, SMALLEST = 0.96, 0.2
_LINE_CLEARANCE = 0.2
"""The least gap, in ems, between the ink of two lines in a script that is taller than Latin."""


@dataclass(frozen=True)
class TextStyle:
    """A typeface, its size in CSS px, its line height and its colour."""

    face: Typeface
    size: float
    leading: float
    """The line's height as a multiple of `size`."""
    colour: Rgba

    @property
    def em(self) -> float:
        """The size of the glyphs. Chromium rounds it down twice, which decides where a full line breaks."""
        return max(layout_unit(math.floor(round(self.size * 100, 4)) / 100), 1 / 64)

    @property
    def line(self) -> float:
        """The height of a line."""
        return layout_unit(half_up(self.size * 64) / 64 * self.leading)

    @property
    def baseline(self) -> int:
        """The baseline's distance from a line's top, with ascent and descent rounded as Chromium rounds them."""
        font = self.face.fonts[0]
        ascender, descender, _ = font.harfbuzz.get_font_extents("ltr")
        exact: tuple[float, float] = ascender * self.size / font.em, -descender * self.size / font.em
        ascent, descent = map(half_up, exact)
        return ascent - (descent < exact[1]) + math.floor((self.line - ascent - descent) / 2)

    def scaled(self, scale: float) -> "TextStyle":
        return replace(self, size=self.size * scale)

    def advance(self, text: str) -> float:
        return self.face.advance(text, self.em)

    def text(self, text: str | Line, x: float, top: float) -> Text:
        """Returns `text` with its left at `x`, on the line whose top is `top`."""
        at = x, half_up(top) + self.baseline
        if isinstance(text, str):
            return Text(at, text, self.face, self.em, self.colour)
        # Most text looks the same out of its context, and a frame that holds no glyphs is quicker to hash.
        alone = self.face.shape(text.text).glyphs == text.glyphs
        return Text(at, text.text, self.face, self.em, self.colour, None if alone else text)

    def checked(self, text: str, place: str) -> str:
        """Returns `text` cleaned for shaping, and refuses it if the face lacks one of its characters."""
        return self.face.require(text, place)


class Block(NamedTuple):
    """Lines of type, aligned on x = 0, from y = 0 down."""

    texts: tuple[Text, ...]
    width: float
    height: float
    right_to_left: bool = False
    """Whether the first paragraph runs right to left."""

    def at(self, x: float, top: float) -> tuple[Text, ...]:
        """Places the block, and rounds its baselines."""
        return tuple(replace(text, at=(text.at[0] + x, half_up(text.at[1] + top))) for text in self.texts)

    def between(self, left: float, right: float, top: float) -> tuple[Text, ...]:
        """Places a block whose alignment is `START` against the side at which it starts."""
        return self.at(right - self.width if self.right_to_left else left, top)


class TextBox(NamedTuple):
    """The most space that some copy may take, in CSS px. `place` is the copy's key in the settings, for errors."""

    width: float
    height: float
    place: str
    smallest: float = SMALLEST
    """The least factor on its size at which the copy may be set. Copy that would need less is refused."""


class Sized(Protocol):
    @property
    def width(self) -> float: ...
    @property
    def height(self) -> float: ...


T = TypeVar("T")
S = TypeVar("S", bound=Sized)


def layout_unit(length: float) -> float:
    """Rounds a length down to a 64th of a px, as Chromium does. That decides which way a half rounds."""
    return math.floor(length * 64) / 64


def snapped(rect: Rect) -> Rect:
    """Rounds each edge to a whole CSS px, as a browser does when it paints a box."""
    return Rect(*map(half_up, rect))


def fitted(make: Callable[[float], S], space: TextBox) -> S:
    """Returns what `make` gives at the largest scale, up to 1, that fits `space`."""
    scale = 1.0
    while scale >= space.smallest:
        made = make(scale)
        excess = max(made.width / space.width, made.height / space.height)
        if excess <= 1 + 1e-9:
            return made
        # Wrapped copy takes space by the square of its size, so this never passes a scale that would fit.
        scale *= min(_SHRINK, excess**-0.4)
    raise BadSetting(space.place, f"too long to fit, even at {space.smallest:.0%} of its size. Shorten it.")


def _wrap(words: Sequence[T], width_of: Callable[[Sequence[T]], float], measure: float) -> list[list[T]]:
    lines: list[list[T]] = []
    for word in words:
        if lines and width_of([*lines[-1], word]) <= measure:
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines


def break_lines(text: str, style: TextStyle, measure: float, heading: bool) -> list[Line]:
    """Breaks a paragraph into lines `measure` CSS px wide. As on the page, a heading keeps its trailing spaces."""
    right_to_left, _ = bidi_levels(text, style.face.language)

    def shaped(words: Sequence[tuple[int, int]]) -> Line:
        start, end = words[0][0], words[-1][1]
        kept = end if heading and not right_to_left else start + len(text[start:end].rstrip(" "))
        return style.face.shape(text, start, kept, lettered=heading)

    words = unbreakable(text, style.face.language, heading)
    return [shaped(line) for line in _wrap(words, lambda line: shaped(line).width * style.em, measure)]


class _Row(NamedTuple):
    """A line, and the texts that show it, which are placed from its own top left."""

    line: Line
    texts: list[Text]
    width: float


def _stacked(rows: Sequence[_Row], style: TextStyle, align: Align, gap: float = 0) -> Block:
    """Sets rows one under another, `gap` apart, and further apart where a tall script would make them touch."""
    pitch = style.line + gap
    if len(rows) > 1 and any(cluster.script not in COMPACT_SCRIPTS for row in rows for cluster in row.line.clusters):
        pairs = itertools.pairwise(style.face.ink_extents(row.line) for row in rows)
        pitch = max(pitch, *((upper[1] + lower[0] + _LINE_CLEARANCE) * style.em for upper, lower in pairs))
    texts, widest = [], max((row.width for row in rows), default=0.0)
    for number, (line, members, width) in enumerate(rows):
        left = (widest - width) * line.right_to_left if isinstance(align, str) else -align * width
        texts += [replace(text, at=(left + text.at[0], number * pitch + text.at[1])) for text in members]
    height = (len(rows) - 1) * pitch + style.line if rows else 0
    return Block(tuple(texts), widest, height, bool(rows) and rows[0].line.right_to_left)


def _paragraphs(text: str) -> list[str]:
    """Splits text at its newlines, and leaves one space between words. A no-break space stays as it is."""
    return [re.sub(" +", " ", part).strip(" ") for part in text.split("\n")]


@lru_cache(maxsize=1024, typed=True)
def wrapped(runs: tuple[tuple[str, Rgba], ...], style: TextStyle, measure: float, align: Align) -> Block:
    """Joins runs of checked text, each in its colour, and wraps them to `measure`."""
    paragraphs: list[list[tuple[str, Rgba]]] = [[]]
    for text, colour in runs:
        for number, part in enumerate(_paragraphs(text)):
            paragraphs += [[]] if number else []
            paragraphs[-1] += [(part, colour)] if part else []
    rows = []
    for parts in paragraphs:
        spaced = [text + joiner(text, after) for (text, _), (after, _) in itertools.pairwise([*parts, ("", None)])]
        ends, colours = list(itertools.accumulate(map(len, spaced))), [colour for _, colour in parts]
        rows += [_coloured(line, style, ends, colours) for line in break_lines("".join(spaced), style, measure, False)]
    return _stacked(rows, style, align)


def _coloured(line: Line, style: TextStyle, ends: Sequence[int], colours: Sequence[Rgba]) -> _Row:
    """Makes a text of each stretch of one colour. `ends` are the places in the paragraph where the colours end."""
    texts, x = [], 0.0
    for colour, clusters in itertools.groupby(line.clusters, lambda c: colours[bisect.bisect(ends, c.start)]):
        stretch = Line.of(clusters)
        texts += [replace(style, colour=colour).text(stretch, x, 0)] if stretch.glyphs else []
        x += stretch.width * style.em
    return _Row(line, texts, x)


def paragraph(text: str, style: TextStyle, space: TextBox, align: Align = LEFT) -> Block:
    """Sets body copy, wrapped to `space` and made smaller if it would not fit."""
    runs = ((style.checked(text, space.place), style.colour),)
    return fitted(lambda scale: wrapped(runs, style.scaled(scale), space.width, align), space)


def lettered(text: str, style: TextStyle, space: TextBox, align: Align = LEFT, tracking: float = 0.0) -> Block:
    """Sets a heading with one `Text` for each cluster, in reading order, so that each can move alone.

    Letters that do not join are unkerned, as on the page, and are `tracking` ems further apart.
    """
    paragraphs = _paragraphs(style.checked(text, space.place))

    def make(scale: float) -> Block:
        sized = style.scaled(scale)
        lines = (line for part in paragraphs for line in break_lines(part, sized, space.width, True))
        return _stacked([_letters(line, sized, tracking) for line in lines], sized, align)

    return fitted(make, space)


def _letters(line: Line, style: TextStyle, tracking: float) -> _Row:
    spread = [c._replace(advance=c.advance + tracking * (not c.joins)) for c in line.clusters[:-1]]
    tracked = Line.of([*spread, *line.clusters[-1:]])
    texts = [style.text(Line.of([c]), x * style.em, 0) for x, c in tracked.placed() if c.glyphs]
    return _Row(line, texts, tracked.width * style.em)


def tags(labels: Sequence[str], style: TextStyle, space: TextBox, gaps: tuple[float, float]) -> Block:
    """Sets centred rows of labels in reading order, each kept whole. `gaps` are those across and down."""
    whole = [style.checked(label, space.place).replace("\n", " ") for label in labels]
    step = -1 if style.face.shape(" ".join(whole)).right_to_left else 1

    def make(scale: float) -> Block:
        sized, gap = style.scaled(scale), gaps[0] * scale

        def row(members: Sequence[str]) -> _Row:
            texts, x = [], 0.0
            for label in members[::step]:
                texts += [sized.text(label, x, 0)] if label.strip() else []
                x += sized.advance(label) + gap
            return _Row(sized.face.shape(" ".join(members)), texts, x - gap)

        rows = _wrap(whole, lambda members: sum(map(sized.advance, members)) + gap * (len(members) - 1), space.width)
        return _stacked([row(members) for members in rows], sized, CENTRE, gaps[1] * scale)

    return fitted(make, space)
