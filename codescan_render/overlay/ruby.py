"""Ruby: a reading in small type over the word that it spells, as Japanese subtitles have."""

import re

from codescan_render.overlay.items import Text
from codescan_render.overlay.typeset import CENTRE, Block, TextBox, TextStyle, break_lines, fitted, paragraph

SIZE = 0.5
"""The size of a reading, as a share of its word's."""
_ANNOTATED = re.compile("\ufff9([^\ufff9-\ufffb]*)\ufffa([^\ufff9-\ufffb]*)\ufffb")

Reading = tuple[range, str]
"""The characters of a paragraph that are annotated, and the text that goes over them."""


def with_ruby(word: str, reading: str) -> str:
    """Joins a word and its reading in one text, with Unicode's interlinear annotation characters."""
    return f"\ufff9{word}\ufffa{reading}\ufffb"


def annotated(text: str, style: TextStyle, space: TextBox) -> Block:
    """Sets centred body copy as `paragraph` does, with each reading over its word."""
    if not _ANNOTATED.search(text):
        return paragraph(text, style, space, CENTRE)
    paragraphs = [_split_readings(part, style, space.place) for part in text.split("\n")]
    return fitted(lambda scale: _lay_out(paragraphs, style.scaled(scale), space.width), space)


def _split_readings(text: str, style: TextStyle, place: str) -> tuple[str, list[Reading]]:
    """Returns a paragraph's text without its readings, and the list of those readings."""
    plain, *rest = (style.checked(piece, place) for piece in _ANNOTATED.split(text))
    readings = []
    for word, reading, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        readings.append((range(len(plain), len(plain) + len(word)), reading))
        plain += word + after
    return plain, readings


def _lay_out(paragraphs: list[tuple[str, list[Reading]]], style: TextStyle, measure: float) -> Block:
    small, texts, top, half = style.scaled(SIZE), list[Text](), 0.0, 0.0
    for plain, readings in paragraphs:
        for line in break_lines(plain, style, measure, False):
            left, right = -line.width * style.em / 2, -measure
            starts = {cluster.start for cluster in line.clusters}
            here = [(word, reading) for word, reading in readings if word and reading and word.start in starts]
            for word, reading in here:
                edges = [edge for x, c in line.placed() if c.start in word for edge in (x, x + c.advance)]
                # A reading that is wider than its word pushes the next one along.
                start = max(left + (min(edges) + max(edges)) / 2 * style.em - small.advance(reading) / 2, right)
                right = start + small.advance(reading)
                texts.append(small.text(reading, start, top))
                half = max(half, -start, right)
            top += small.line if here else 0
            texts.append(style.text(line, left, top))
            top, half = top + style.line, max(half, -left)
    return Block(tuple(texts), 2 * half, top)
