"""A scene's titles, which rise into place."""

from functools import partial

from codescan_render.assets.pictures import check_picture
from codescan_render.core.colours import BODY_CONTRAST, HEADING_CONTRAST, readable, type_on
from codescan_render.core.inputs import Inputs
from codescan_render.core.units import Size
from codescan_render.films.scene.settings import Settings
from codescan_render.overlay.items import Rgba
from codescan_render.overlay.settings import face_for
from codescan_render.overlay.titles.style import TitleStyle, rising
from codescan_render.overlay.titles.titler import Titles

RISE = 14
"""The CSS px by which a heading rises as it arrives."""


def titles(settings: Settings, ground: str, viewport: Size, inputs: Inputs) -> Titles:
    palette, face, logo = settings.palette, partial(face_for, settings.fonts, inputs=inputs), settings.theme.logo
    style = TitleStyle(
        viewport=viewport,
        safe_area=settings.safe_area.within(viewport),
        fonts=settings.fonts,
        face=face,
        heading_face=face("display"),
        body_face=face("sans"),
        heading_colour=Rgba.of(readable(palette.accent, ground, HEADING_CONTRAST)),
        body_colour=Rgba.of(readable(palette.text or type_on(ground), ground, BODY_CONTRAST)),
        ground=Rgba.of(ground),
        arriving=partial(rising, RISE),
        logo=inputs.load(check_picture, logo) if logo else None,
        wordmark=settings.words.mark,
    )
    return Titles(style)
