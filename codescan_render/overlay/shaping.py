"""Shaping: from a paragraph's characters to the glyphs of one of its lines. All lengths are ems.

A paragraph is cut into runs, each of one font, script and direction. HarfBuzz shapes each run, and the runs of a line
are then put in the order in which they are seen.
"""

import itertools
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from codescan_render.overlay.accents import has_buried_mark, is_accented, without_dot
from codescan_render.overlay.font_files import Font
from codescan_render.overlay.unicode import SOFT_HYPHEN, bidi_levels, graphemes, visible

_COMMON = "Zyyy"
"""The script of digits, punctuation and symbols."""
COMPACT_SCRIPTS = frozenset({_COMMON, "Latn", "Grek", "Cyrl"})
"""The scripts that need no more room between lines than Latin does."""
_UNJOINED_SCRIPTS = COMPACT_SCRIPTS | {"Armn", "Geor", "Hebr", "Ethi", "Hani", "Hira", "Kana", "Hang", "Bopo"}
_HYPHENS = str.maketrans("\u2010\u2011", "--")
"""Many fonts lack the true hyphen and the no-break one, which look like the keyboard's."""
_EMOJI_STYLE, _TEXT_STYLE = "\ufe0f", "\ufe0e"
_CONTEXT = 5
"""The number of characters on each side of a run that HarfBuzz reads to join it to its neighbours."""

_Shaped = list[tuple[Any, Any]]
"""HarfBuzz's `GlyphInfo` and `GlyphPosition` for each glyph."""


class Glyph(NamedTuple):
    font: int
    """The font's index in its typeface."""
    id: int
    x: float
    y: float
    """The height above the baseline."""


class Cluster(NamedTuple):
    """The glyphs of a letter with its marks, a ligature or a syllable, which can only move together."""

    start: int
    """The place of its first character in the paragraph."""
    text: str
    advance: float
    glyphs: tuple[Glyph, ...]
    """Its glyphs, placed from its own left. A space has none."""
    script: str

    @property
    def joins(self) -> bool:
        """Whether its script joins letters, as Arabic and Devanagari do, so that they cannot be spaced apart."""
        return self.script not in _UNJOINED_SCRIPTS


class Line(NamedTuple):
    """One shaped line of a paragraph."""

    clusters: tuple[Cluster, ...]
    """The clusters from left to right."""
    right_to_left: bool
    """Whether the line's paragraph runs right to left."""
    width: float

    @classmethod
    def of(cls, clusters: Iterable[Cluster], right_to_left: bool = False) -> "Line":
        kept = tuple(clusters)
        return cls(kept, right_to_left, sum(cluster.advance for cluster in kept))

    @property
    def text(self) -> str:
        """The line's characters in reading order."""
        return "".join(cluster.text for cluster in sorted(self.clusters))

    @property
    def glyphs(self) -> tuple[Glyph, ...]:
        """All the line's glyphs from left to right, placed from its left."""
        pairs = zip(self._lefts(), self.clusters, strict=False)
        return tuple(Glyph(font, glyph, left + x, y) for left, cluster in pairs for font, glyph, x, y in cluster.glyphs)

    def placed(self) -> list[tuple[float, Cluster]]:
        """Returns (distance from the line's left, cluster) for each cluster, in reading order."""
        return sorted(zip(self._lefts(), self.clusters, strict=False), key=lambda pair: pair[1].start)

    def _lefts(self) -> Iterator[float]:
        return itertools.accumulate((cluster.advance for cluster in self.clusters), initial=0.0)


class _TextRun(NamedTuple):
    start: int
    end: int
    level: int
    script: str
    font: int


@lru_cache(maxsize=4096)
def font_for(grapheme: str, fonts: tuple[Font, ...]) -> int | None:
    """Returns the place of the first font that draws all of a grapheme. A variation selector may ask for colour."""
    order, needed = list(range(len(fonts))), " " * grapheme[0].isspace() + visible(grapheme) or " "
    if _EMOJI_STYLE in grapheme or _TEXT_STYLE in grapheme:
        order.sort(key=lambda place: fonts[place].in_colour != (_EMOJI_STYLE in grapheme))
    spellings = needed, needed.translate(_HYPHENS), unicodedata.normalize("NFD", needed)
    return next((place for place in order if any(map(fonts[place].has, spellings))), None)


@lru_cache(maxsize=2048)
def shape(paragraph: str, fonts: tuple[Font, ...], language: str, start: int, end: int, lettered: bool) -> Line:
    """Shapes `paragraph[start:end]` as one line.

    If `lettered`, each letter of a script that does not join is shaped alone, with no kerning or ligature.
    """
    right_to_left, _ = bidi_levels(paragraph, language)
    runs = [run for run in _runs(paragraph, fonts, language, lettered) if run.start < end and run.end > start]
    if start < end < len(paragraph) and paragraph[end - 1] == SOFT_HYPHEN:
        paragraph = f"{paragraph[: end - 1]}-{paragraph[end:]}"
    clusters = (
        cluster
        for run in _in_visual_order(runs)
        for cluster in _shaped_run(paragraph, run, max(run.start, start), min(run.end, end), fonts[run.font], language)
    )
    return Line.of(clusters, right_to_left)


@lru_cache(maxsize=512)
def _runs(paragraph: str, fonts: tuple[Font, ...], language: str, lettered: bool) -> tuple[_TextRun, ...]:
    _, levels = bidi_levels(paragraph, language)
    # Spaces and punctuation take the script of the letters before them, or else of the first.
    script = next((script for script in map(_script, paragraph) if script != _COMMON), _COMMON)
    runs: list[_TextRun] = []
    for start, end in graphemes(paragraph):
        grapheme, own = paragraph[start:end], _script(paragraph[start])
        script = script if own == _COMMON else own
        ignorable = not (visible(grapheme) or grapheme[0].isspace() or grapheme == SOFT_HYPHEN)
        font = runs[-1].font if runs and ignorable else font_for(grapheme, fonts) or 0
        # The rules of the script round an emoji could break up its sequence.
        kind = levels[start], own if font and fonts[font].in_colour else script, font
        if runs and runs[-1][2:] == kind and not (lettered and kind[1] in _UNJOINED_SCRIPTS):
            start = runs.pop().start
        runs.append(_TextRun(start, end, *kind))
    return tuple(runs)


@lru_cache(maxsize=4096)
def _script(character: str) -> str:
    """Returns the ISO 15924 code of a character's script."""
    import uharfbuzz as hb  # type: ignore[import-untyped]

    buffer = hb.Buffer()
    buffer.add_str(character)
    buffer.guess_segment_properties()
    return str(buffer.script or _COMMON)


def _in_visual_order(runs: list[_TextRun]) -> list[_TextRun]:
    """Applies rule L2 of UAX 9: from the deepest level up, each stretch at that level or deeper is reversed."""
    for level in range(max((run.level for run in runs), default=0), 0, -1):
        stretches = itertools.groupby(runs, lambda run: run.level >= level)  # noqa: B023 (it is used at once)
        runs = [run for deep, stretch in stretches for run in list(stretch)[:: -1 if deep else 1]]
    return runs


def _shaped_run(paragraph: str, run: _TextRun, start: int, end: int, font: Font, language: str) -> Iterator[Cluster]:
    """Yields the clusters of the part of `run` from `start` to `end`, from left to right."""
    first, em = max(start - _CONTEXT, 0), font.em
    text = paragraph[first : end + _CONTEXT]
    if ("\u2010" in text or "\u2011" in text) and not font.has("\u2010"):
        text = text.translate(_HYPHENS)
    shaped = _harfbuzz(text, start - first, end - first, run, font, language)
    ends = dict(itertools.pairwise([*sorted({info.cluster for info, _ in shaped}), end - first]))
    for at, group in itertools.groupby(shaped, lambda member: member[0].cluster):
        members, characters = list(group), paragraph[first + at : first + ends[at]]
        advance = sum(position.x_advance for _, position in members) / em
        if members[1:] and run.script in COMPACT_SCRIPTS and is_accented(characters):
            members = _with_clear_marks(characters, members, run, font, language)
        glyphs = _placed(members, run, em) if visible(characters) else ()
        yield Cluster(first + at, characters, advance, glyphs, run.script)


def _with_clear_marks(characters: str, shaped: _Shaped, run: _TextRun, font: Font, language: str) -> _Shaped:
    """Shapes an accented letter again if a mark is over the dot of an i, has no anchor, or is buried."""
    if (dotless := without_dot(characters)) and font.has(dotless):
        characters, shaped = dotless, _harfbuzz(dotless, 0, len(dotless), run, font, language)
    # HarfBuzz gives no offset to a mark that it found no anchor for.
    anchored = all(position.x_offset or position.y_offset for _, position in shaped[1:])
    if anchored and not has_buried_mark([font.ink(glyph, x, y) for _, glyph, x, y in _placed(shaped, run, font.em)]):
        return shaped
    return _harfbuzz(characters, 0, len(characters), run, replace(font, anchors=False), language)


def _placed(shaped: _Shaped, run: _TextRun, em: int) -> tuple[Glyph, ...]:
    """Converts HarfBuzz's advances and offsets, in font units, to glyphs that are placed in ems from the first pen."""
    pens = itertools.accumulate((position.x_advance for _, position in shaped), initial=0)
    return tuple(
        Glyph(run.font, info.codepoint, (pen + position.x_offset) / em, position.y_offset / em)
        for pen, (info, position) in zip(pens, shaped, strict=False)
    )


def _harfbuzz(text: str, start: int, end: int, run: _TextRun, font: Font, language: str) -> _Shaped:
    """Shapes `text[start:end]` with the script and direction of `run`."""
    import uharfbuzz as hb

    buffer = hb.Buffer()
    buffer.add_codepoints(list(map(ord, text)), start, end - start)
    buffer.direction, buffer.script, buffer.language = "rtl" if run.level % 2 else "ltr", run.script, language
    buffer.flags = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
    hb.shape(font.harfbuzz, buffer)
    return list(zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True))
