"""Codescan, as the engine sees it."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from pathlib import Path
from typing import cast

from codescan_render.assets.pictures import check_picture
from codescan_render.core.errors import BadSetting
from codescan_render.core.inputs import Asset, Inputs
from codescan_render.core.units import Size
from codescan_render.films.codescan import packs, stock
from codescan_render.films.codescan.acts import acts_at
from codescan_render.films.codescan.look import WITHOUT_EFFECT, Look, LookSettings
from codescan_render.films.codescan.page.compose import compose, hides_scene
from codescan_render.films.codescan.page.layout import Layout
from codescan_render.films.codescan.page.settings import SCRIPTED
from codescan_render.films.codescan.scene import Scene, SetDesign, describe_scene
from codescan_render.films.codescan.settings import Settings
from codescan_render.films.codescan.stage import Stage
from codescan_render.films.codescan.subjects import RoomSubjects
from codescan_render.films.codescan.survey import survey
from codescan_render.films.codescan.targets import Locator, situation
from codescan_render.films.codescan.visit import Moment, Visit
from codescan_render.protocol.editing import Animation, Titler, Viewpoint
from codescan_render.protocol.film import Film, Frame, Picture, RendererOptions, SceneRenderer


class Codescan:
    def __init__(
        self,
        settings: Settings,
        pack: Path,
        size: Size,
        viewport: Size,
        inputs: Inputs,
        marks: Mapping[str, Fraction] = {},
    ) -> None:
        packs.require_whole(pack)
        self.viewport, self._inputs = viewport, inputs
        self.stage = Stage(settings, pack, size, viewport, inputs, marks)
        self.ground, self._portraits = settings.theme.panel, _portraits(settings, pack, inputs)
        self.layout = Layout(settings, viewport, self._portraits, inputs)
        self._design, self._look = SetDesign.of(self.stage), Look.of(settings)

    def visit(self) -> Visit:
        return Visit(self.stage, self.layout)

    def scripted_visit(self) -> tuple[Visit, Locator]:
        visit = self.visit()
        return visit, Locator(visit, self.layout)

    def progress(self, moment: Moment) -> float:
        return moment.scroll

    def situation(self, moment: Moment) -> tuple[float, str]:
        return situation(moment, self.stage.settings)

    def describe(
        self,
        moment: Moment,
        time: Fraction,
        *,
        overlay: bool = True,
        viewpoint: Viewpoint | None = None,
        animation: Animation | None = None,
    ) -> Frame[Scene]:
        look, stage, drivers = self._look_of(animation), self.stage, moment.scene
        acts = acts_at(moment.scroll, stage.settings.scroll)

        def edge_at(y: float) -> float:
            pose, camera = stage.closing.pose(acts.reveal, drivers.closing_hover), stage.camera(acts, drivers.parallax)
            return stage.closing.left_edge(pose, camera, y / self.viewport.height) * self.viewport.width

        hidden = overlay and hides_scene(self.layout, moment.page, acts)
        scene = None if hidden else describe_scene(stage, self._design, look, drivers, acts, time)
        if scene and viewpoint:
            camera = scene.camera.moved(viewpoint.position, viewpoint.look_at, viewpoint.fov, viewpoint.roll)
            scene = scene._replace(camera=camera, focus=viewpoint.focus, blur=1.0)
        return Frame(scene, compose(self.layout, moment.page, acts, drivers.front, edge_at) if overlay else ())

    def subjects(self) -> RoomSubjects:
        return RoomSubjects(self.stage)

    def pictures(self) -> Mapping[str, Picture]:
        team = {f"team.{place}.portrait": Picture(asset.location) for place, asset in enumerate(self._portraits, 1)}
        return team | self.stage.playlist.pictures

    def footage_look(self, asked: Collection[str], animation: Animation | None) -> Look:
        return self._look_of(animation).for_footage(asked)

    def _look_of(self, animation: Animation | None) -> Look:
        return Look.of(cast(Settings, animation.settings), animation.keys) if animation else self._look

    def titler(self) -> Titler:
        from codescan_render.films.codescan.titles import titles  # Its colour library is slow to import.

        return titles(self.stage.settings, self.viewport, self._inputs)


def _renderer(options: RendererOptions) -> SceneRenderer[Scene]:
    # OpenGL is loaded only by a process that draws.
    from codescan_render.films.codescan.renderer import CodescanPipeline, FootagePipeline
    from codescan_render.gl.renderer import PipelineRenderer

    return PipelineRenderer(CodescanPipeline, FootagePipeline, options)


def _portraits(settings: Settings, pack: Path, inputs: Inputs) -> list[Asset]:
    portraits = []
    for place, member in enumerate(settings.team, 1):
        path = member.portrait.file if member.portrait else pack / packs.portrait(place)
        if not member.portrait and not path.exists():
            raise BadSetting(f"team.{place}", f'this needs a "portrait": the pack has no {packs.portrait(place)}.')
        portraits.append(inputs.load(check_picture, path))
    return portraits


FILM = Film[Settings, Moment, Scene](
    settings=Settings,
    open=Codescan,
    renderer=_renderer,
    pack=packs.BUILT_IN,
    files=packs.FILES,
    survey=survey,
    content=stock.content,
    look=tuple(LookSettings.model_fields),
    cosmetic=(*LookSettings.model_fields, "overlay"),
    effects=tuple(WITHOUT_EFFECT),
    branding=("fonts", "theme", "palette", "safe_area", "words.mark", "motion.scatter"),
    progress_name="scroll",
    origin=packs.ORIGIN,
    examples=Path(__file__).parent / "templates" / "examples.toml",
    scripted={**SCRIPTED, "defocus": {"respect_depth": True}},
    repeatable={"work": "works", "member": "team"},
    without_grain={"grain": {"noise": False}},
    without_cursor={"overlay": {"cursor": False}},
)
