"""Codescan's titles, whose letters resolve out of a blur as the page's headings do."""

from functools import cache

from codescan_render.assets.pictures import check_picture
from codescan_render.core.inputs import Inputs
from codescan_render.core.units import Size
from codescan_render.films.codescan.page.controls import HeadingSprings
from codescan_render.films.codescan.page.moment import Letters
from codescan_render.films.codescan.page.settings import Words
from codescan_render.films.codescan.page.stylesheet import display_face
from codescan_render.films.codescan.settings import Settings
from codescan_render.overlay.fonts import Typeface
from codescan_render.overlay.items import Drawing, Rgba, Text
from codescan_render.overlay.scatter import scattered
from codescan_render.overlay.settings import Role, face_for
from codescan_render.overlay.titles.style import TitleStyle
from codescan_render.overlay.titles.titler import Titles
from codescan_render.timeline.interpolation import between
from codescan_render.timeline.springs import Springs

TICKS = 120
"""A title's entrance plays this many ticks of the page's heading animation, scaled so that each letter ends at 1."""
PAGE_HEADING = 72
"""The size, in CSS px, of the heading for which the page gives its blur."""


def titles(settings: Settings, viewport: Size, inputs: Inputs) -> Titles:
    scatter, theme, fonts = settings.motion.scatter, settings.theme, settings.fonts

    @cache
    def arrival(count: int) -> list[Letters]:
        springs = Springs()
        heading = HeadingSprings(count, scatter, springs)
        heading.show(True)
        ticks = [heading.snapshot()]
        for _ in range(TICKS):
            springs.step()
            ticks.append(heading.snapshot())
        return [tuple(min(now / last, 1.0) for now, last in zip(tick, ticks[-1], strict=True)) for tick in ticks]

    def arriving(letters: tuple[Text, ...], share: float) -> tuple[Drawing, ...]:
        if share >= 1 or not letters:
            return letters
        ticks, (tick, rest) = arrival(len(letters)), divmod(share * TICKS, 1)
        resolved = between(ticks[int(tick)], ticks[int(tick) + 1], rest)
        return scattered(letters, resolved, scatter.blur * letters[0].size / PAGE_HEADING)

    def face(role: Role) -> Typeface:
        return display_face(fonts, inputs, inline=False) if role == "display" else face_for(fonts, role, inputs)

    style = TitleStyle(
        viewport=viewport,
        safe_area=settings.safe_area.within(viewport),
        fonts=fonts,
        face=face,
        heading_face=face("display"),
        body_face=face("sans"),
        heading_colour=Rgba.of(theme.accent),
        body_colour=Rgba.of(theme.text),
        ground=Rgba.of(theme.panel),
        arriving=arriving,
        logo=inputs.load(check_picture, theme.logo) if theme.logo else None,
        wordmark=settings.words.mark,
        signs_cards=not theme.logo and settings.words.mark != Words().mark,
    )
    return Titles(style)
