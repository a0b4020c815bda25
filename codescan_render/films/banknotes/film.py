"""Banknotes' implementation of the `Film` and `Production` protocols."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from pathlib import Path
from typing import cast

from codescan_render.core.inputs import Inputs
from codescan_render.core.units import Size
from codescan_render.films.banknotes import packs
from codescan_render.films.banknotes.headline import Headlines
from codescan_render.films.banknotes.look import Look, LookSettings
from codescan_render.films.banknotes.scene import Scene, SetDesign, describe_scene, leading_flight
from codescan_render.films.banknotes.settings import Settings
from codescan_render.films.banknotes.stage import Stage
from codescan_render.films.banknotes.targets import Locator
from codescan_render.films.banknotes.visit import Moment, Visit
from codescan_render.protocol.editing import Animation, Titler, Viewpoint
from codescan_render.protocol.film import Film, Frame, Picture, RendererOptions, SceneRenderer


class Banknotes:
    def __init__(
        self,
        settings: Settings,
        pack: Path,
        size: Size,
        viewport: Size,
        inputs: Inputs,
        marks: Mapping[str, Fraction] = {},
    ) -> None:
        self.viewport, self.ground = viewport, settings.post.navy
        self.stage, self._inputs = Stage(settings, pack, viewport, inputs), inputs
        self._design, self._look = SetDesign.of(self.stage), Look.of(settings)
        self._headlines = Headlines(self.stage)

    def visit(self) -> Visit:
        return Visit(self.stage, self._headlines.close)

    def scripted_visit(self) -> tuple[Visit, Locator]:
        visit = self.visit()
        return visit, Locator(visit)

    def progress(self, moment: Moment) -> float:
        return moment.flight

    def situation(self, moment: Moment) -> tuple[float, str]:
        return moment.flight, moment.doing

    def describe(
        self,
        moment: Moment,
        time: Fraction,
        *,
        overlay: bool = True,
        viewpoint: Viewpoint | None = None,
        animation: Animation | None = None,
    ) -> Frame[Scene]:
        settings, (cell, progress) = self.stage.settings, leading_flight(moment)
        items = self._headlines.items(self.stage.grid.tile(cell).design, progress)
        items += moment.cursor.items(settings.cursor.size) if settings.overlay.cursor else ()
        return Frame(
            describe_scene(self.stage, self._design, self._look_of(animation), moment), items if overlay else ()
        )

    def subjects(self) -> None:
        """Returns None: there is no second camera, since the table is flat and only ever seen from above."""

    def pictures(self) -> Mapping[str, Picture]:
        named = {f"notes.{place}.picture": note for place, note in enumerate(self.stage.notes, 1)}
        return {
            key: Picture(shown.asset.location) for key, shown in (named | {"wood.picture": self.stage.wood}).items()
        }

    def footage_look(self, asked: Collection[str], animation: Animation | None) -> Look:
        """Returns the look as it is, since `post` is the only effect."""
        return self._look_of(animation)

    def _look_of(self, animation: Animation | None) -> Look:
        return Look.of(cast(Settings, animation.settings), animation.keys) if animation else self._look

    def titler(self) -> Titler:
        from codescan_render.films.banknotes.titles import titles  # Its colour library is slow to import.

        return titles(self.stage, self._inputs)


def _renderer(options: RendererOptions) -> SceneRenderer[Scene]:
    # OpenGL is loaded only by a process that draws.
    from codescan_render.films.banknotes.renderer import BanknotesPipeline, FootagePipeline
    from codescan_render.gl.renderer import PipelineRenderer

    return PipelineRenderer(BanknotesPipeline, FootagePipeline, options)


FILM = Film[Settings, Moment, Scene](
    settings=Settings,
    open=Banknotes,
    renderer=_renderer,
    pack=packs.BUILT_IN,
    files=packs.FILES,
    survey=packs.survey,
    content=packs.content,
    look=tuple(LookSettings.model_fields),
    cosmetic=(*LookSettings.model_fields, "overlay"),
    effects=("post",),
    branding=("fonts", "headline", "theme", "palette", "safe_area"),
    progress_name="flight",
    examples=Path(__file__).parent / "templates" / "examples.toml",
    repeatable={"note": "notes"},
    without_cursor={"overlay": {"cursor": False}},
)
