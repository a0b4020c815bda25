"""Banknotes' titles, which rise into place as a note's headline does."""

from functools import partial

from codescan_render.core.inputs import Inputs
from codescan_render.films.banknotes.stage import Stage
from codescan_render.overlay.items import Rgba
from codescan_render.overlay.settings import face_for
from codescan_render.overlay.titles.style import TitleStyle, rising
from codescan_render.overlay.titles.titler import Titles


def titles(stage: Stage, inputs: Inputs) -> Titles:
    settings, look = stage.settings, stage.settings.headline
    style = TitleStyle(
        viewport=stage.viewport,
        safe_area=stage.area,
        fonts=settings.fonts,
        face=lambda role: face_for(settings.fonts, role, inputs),
        heading_face=stage.face,
        body_face=stage.face,
        heading_colour=Rgba.of(look.colour),
        body_colour=Rgba.of(look.name_colour),
        ground=Rgba.of(settings.post.navy),
        arriving=partial(rising, look.rise),
        logo=stage.logo,
    )
    return Titles(style)
