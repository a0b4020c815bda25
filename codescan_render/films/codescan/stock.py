"""Codescan's words and pictures, as `assets stock` lists them."""

import filecmp
from collections.abc import Iterator, Sequence
from pathlib import Path

from codescan_render.assets.footage import Footage
from codescan_render.assets.ink import ink_of
from codescan_render.core.inputs import Asset
from codescan_render.films.codescan import packs
from codescan_render.films.codescan.content import WORK_CLIPS, TeamMember, Work
from codescan_render.films.codescan.page.team import is_lined_up
from codescan_render.films.codescan.settings import Settings
from codescan_render.protocol.content import ContentItem

COPY = {"fps", "tally", "date", "headline", "intro", "lead", "cards", "closing", "closing_line", "closing_chip"}
"""The keys of `words` that say something of the studio. The others are labels."""
SHOWN_BY = {
    "nav": ("mark", "menu", "contact"),
    "readouts": ("fps", "tally", "date"),
    "headline": ("headline",),
    "hero": ("intro", "primary", "secondary"),
    "chip": ("explore", "noise_chip", "ring_chip", "closing_chip"),
    "cases": ("cases", "explore", "previous", "next"),
    "team": ("team",),
    "about": ("about", "lead", "cards"),
    "closing": ("closing", "closing_line"),
}
"""The keys of `words` that each switch of `overlay` shows."""


def content(settings: Settings, pack: Path) -> Iterator[ContentItem]:
    """Yields the film's words, and the pack's pictures that it shows."""
    shown = {key for switch, keys in SHOWN_BY.items() if getattr(settings.overlay, switch) for key in keys}
    left_out = {"mark": settings.theme.logo, "ring_chip": is_lined_up(settings)}
    for key, value in settings.words:
        if key not in shown or left_out.get(key):
            continue
        if key == "cards":
            yield from _listed("words.cards.{}.text", [card.text for card in value])
        elif key == "lead":
            yield from _listed("words.lead.{}", value)
        else:
            yield ContentItem(f"words.{key}", "copy" if key in COPY else "label", value)
    yield from _listed("signs.lines.{}.text", [line.text for line in settings.signs.lines])
    team = settings.team if settings.overlay.team else ()
    lists: dict[str, Sequence[Work | TeamMember]] = {"works": settings.works, "team": team}
    for key, subjects in lists.items():
        for place, subject in enumerate(subjects, 1):
            yield ContentItem(f"{key}.{place}.name", "copy", subject.name)
            yield from _listed(f"{key}.{place}.tags.{{}}", subject.tags)

    for place, (work, name) in enumerate(zip(settings.works, WORK_CLIPS, strict=False), 1):
        if not work.clip:
            yield ContentItem(f"works.{place}.clip", "picture", pack / packs.CLIPS[name])
    for place, member in enumerate(team, 1):
        if not member.portrait:
            yield ContentItem(f"team.{place}.portrait", "picture", pack / packs.portrait(place))
    for place, card in enumerate(settings.words.cards if settings.overlay.about else (), 1):
        if not card.icon:
            yield ContentItem(f"words.cards.{place}.icon", "picture", "an outline on a tile")
    if not closing_still(settings, pack):
        yield ContentItem("closing.still", "picture", pack / packs.STILL)


def closing_still(settings: Settings, pack: Path) -> Footage | None:
    """Returns the footage that replaces the pack's closing still, if any does.

    The built-in still has the stock words and colours, so a brand with a palette and a logo closes on its logo.
    """
    named, logo = settings.closing.still, settings.theme.logo
    if named or not (settings.palette and logo):
        return named
    is_built_in = filecmp.cmp(pack / packs.STILL, packs.BUILT_IN / packs.STILL, shallow=False)
    # A logo with alpha is whole by default, and only then has a margin.
    whole = {} if ink_of(Asset.at(logo)) else {"fit": "contain"}
    return Footage.read({"file": logo, **whole}, "theme.logo") if is_built_in else None


def _listed(key: str, texts: Sequence[str]) -> list[ContentItem]:
    return [ContentItem(key.format(place), "copy", text) for place, text in enumerate(texts, 1)]
