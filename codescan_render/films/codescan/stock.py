"""Codescan's words and pictures, as `assets stock` lists them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from codescan_render.films.codescan import packs
from codescan_render.films.codescan.content import WORK_CLIPS, TeamMember, Work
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
    yield from _words(settings)
    for place, line in enumerate(settings.signs.lines, 1):
        yield ContentItem(f"signs.lines.{place}.text", "copy", line.text)
    team = settings.team if settings.overlay.team else ()
    lists: dict[str, Sequence[Work | TeamMember]] = {"works": settings.works, "team": team}
    for key, subjects in lists.items():
        for place, subject in enumerate(subjects, 1):
            yield ContentItem(f"{key}.{place}.name", "copy", subject.name)
            for index, tag in enumerate(subject.tags, 1):
                yield ContentItem(f"{key}.{place}.tags.{index}", "copy", tag)
    yield from _pictures(settings, pack)


def _words(settings: Settings) -> Iterator[ContentItem]:
    shown = {key for switch, keys in SHOWN_BY.items() if getattr(settings.overlay, switch) for key in keys}
    for key, value in settings.words:
        if key not in shown or (key == "mark" and settings.theme.logo):
            continue
        if key == "cards":
            for place, card in enumerate(value, 1):
                yield ContentItem(f"words.cards.{place}.text", "copy", card.text)
        elif key == "lead":
            for place, clause in enumerate(value, 1):
                yield ContentItem(f"words.lead.{place}", "copy", clause)
        else:
            yield ContentItem(f"words.{key}", "copy" if key in COPY else "label", value)


def _pictures(settings: Settings, pack: Path) -> Iterator[ContentItem]:
    for place, (work, name) in enumerate(zip(settings.works, WORK_CLIPS, strict=False), 1):
        if not work.clip:
            yield ContentItem(f"works.{place}.clip", "picture", pack / packs.CLIPS[name])
    for place, member in enumerate(settings.team if settings.overlay.team else (), 1):
        if not member.portrait:
            yield ContentItem(f"team.{place}.portrait", "picture", pack / packs.portrait(place))
    for place, card in enumerate(settings.words.cards if settings.overlay.about else (), 1):
        if not card.icon:
            yield ContentItem(f"words.cards.{place}.icon", "picture", "an outline on a tile")
    if not settings.closing.still:
        yield ContentItem("closing.still", "picture", pack / packs.STILL)
