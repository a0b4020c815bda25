"""Animates a heading whose letters each fade in from a blur."""

import itertools
from dataclasses import replace
from functools import lru_cache

from codescan_render.overlay.items import Drawing, Text, grouped
from codescan_render.overlay.shaping import Line


def scattered(heading: tuple[Text, ...], letters: tuple[float, ...], blur: float) -> tuple[Drawing, ...]:
    """Returns the heading's items. Each of `letters` runs from 0, invisible and blurred by `blur`, to 1, finished."""
    pairs = zip(heading, letters, strict=True)
    items = tuple(item for letter, x in pairs for item in grouped((letter,), opacity=x, blur=blur * (1 - x)))
    return _rejoined(heading) if items == heading and not all(letter.text.isascii() for letter in heading) else items


@lru_cache(maxsize=32)
def _rejoined(heading: tuple[Text, ...]) -> tuple[Text, ...]:
    """Merges each line of a finished heading in a cursive script into one text, or seams would show in it."""
    texts: list[Text] = []
    for _, members in itertools.groupby(heading, lambda letter: (letter.at[1], letter.size, letter.colour)):
        letters = list(members)
        if not any(cluster.joins for letter in letters for cluster in letter.shaped.clusters):
            texts += letters
            continue
        seen = sorted(letters, key=lambda letter: letter.at[0])
        rights = [*(letter.at[0] for letter in seen[1:]), seen[-1].at[0] + seen[-1].width]
        line = Line.of(
            letter.shaped.clusters[0]._replace(
                advance=(right - letter.at[0]) / letter.size, glyphs=letter.shaped.glyphs
            )
            for letter, right in zip(seen, rights, strict=True)
        )
        texts.append(replace(seen[0], text="".join(letter.text for letter in letters), in_context=line))
    return tuple(texts)
