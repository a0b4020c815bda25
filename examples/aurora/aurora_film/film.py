"""The film's settings, and the description of each of its frames."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

from codescan_render.core.inputs import Inputs
from codescan_render.core.schema import Colour, Table, table
from codescan_render.core.units import Size
from codescan_render.overlay.items import Rect, Rgba
from codescan_render.overlay.settings import Fonts, face_for
from codescan_render.overlay.titles.style import TitleStyle, rising
from codescan_render.overlay.titles.titler import Titles
from codescan_render.protocol.editing import Animation
from codescan_render.protocol.film import Film, Frame, RendererOptions, SceneRenderer
from codescan_render.protocol.unattended import Instant, Unattended


class Sky(Table):
    night: Colour = "#0a1430"
    """The colour of the sky."""
    glow: Colour = "#3cffa0"
    """The colour of the curtains' lower edge."""


class Settings(Table):
    sky: Sky = table(Sky)
    fonts: Fonts = table(Fonts)


class Design(NamedTuple):
    viewport: Size


class Look(NamedTuple):
    sky: Sky
    animated: tuple[str, ...] = ()


class Scene(NamedTuple):
    """All that decides the picture. The cache keys a frame by this."""

    design: Design
    look: Look
    progress: float


class Aurora(Unattended):
    def __init__(
        self, settings: Settings, pack: Path, size: Size, viewport: Size, inputs: Inputs, marks: Mapping[str, Fraction]
    ) -> None:
        super().__init__(viewport, marks)
        self.ground, self._settings, self._inputs = settings.sky.night, settings, inputs

    def describe(
        self, moment: Instant, time: Fraction, *, animation: Animation | None = None, **_: object
    ) -> Frame[Scene]:
        look = Look(cast(Settings, animation.settings).sky, animation.keys) if animation else Look(self._settings.sky)
        return Frame(Scene(Design(self.viewport), look, moment.progress), ())

    def titler(self) -> Titles:
        fonts, white = self._settings.fonts, Rgba.of("#ffffff")
        face = partial(face_for, fonts, inputs=self._inputs)
        style = TitleStyle(
            viewport=self.viewport,
            safe_area=Rect(0, 0, *self.viewport),
            fonts=fonts,
            face=face,
            heading_face=face("display"),
            body_face=face("sans"),
            heading_colour=white,
            body_colour=white,
            ground=Rgba.of(self.ground),
            arriving=partial(rising, 14),
        )
        return Titles(style)


def renderer(options: RendererOptions) -> SceneRenderer[Scene]:
    # OpenGL is loaded only by a process that draws.
    from aurora_film.pipeline import AuroraPipeline
    from codescan_render.gl.renderer import PipelineRenderer

    return PipelineRenderer(AuroraPipeline, None, options)


FILM = Film[Settings, Instant, Scene](
    settings=Settings, open=Aurora, renderer=renderer, seconds=lambda *_: Fraction(12), look=["sky"], branding=["fonts"]
)
