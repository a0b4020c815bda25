"""Codescan, as the engine sees it."""

from fractions import Fraction
from pathlib import Path

from codescan_render.assets.files import Asset
from codescan_render.assets.pictures import check_picture
from codescan_render.errors import BadInput
from codescan_render.film import Camera, Film, Frame
from codescan_render.films.codescan import packs
from codescan_render.films.codescan.acts import acts_at
from codescan_render.films.codescan.page.compose import compose, hides_scene
from codescan_render.films.codescan.page.layout import Layout
from codescan_render.films.codescan.scene import describe_scene, fingerprint
from codescan_render.films.codescan.settings import Settings
from codescan_render.films.codescan.stage import Stage
from codescan_render.films.codescan.survey import survey
from codescan_render.films.codescan.targets import Guide
from codescan_render.films.codescan.visit import Moment, Visit
from codescan_render.stopwatch import Stopwatch
from codescan_render.units import Size


class Codescan:
    def __init__(self, settings: Settings, pack: Path, size: Size, viewport: Size) -> None:
        packs.require_whole(pack)
        self.size, self.viewport = size, viewport
        self.stage = Stage(settings, pack, size, viewport)
        self.layout = Layout(settings, viewport, _portraits(settings, pack))
        self._digest = fingerprint(self.stage)

    def visit(self) -> Visit:
        return Visit(self.stage, self.layout)

    def guide(self, visit: Visit) -> Guide:
        return Guide(visit, self.layout)

    def describe(self, moment: Moment, time: Fraction, *, overlay: bool = True) -> Frame:
        stage, drivers = self.stage, moment.scene
        acts = acts_at(moment.scroll, stage.settings.scroll)

        def edge_at(y: float) -> float:
            pose, lens = stage.closing.pose(acts.reveal, drivers.closing_hover), stage.lens(acts, drivers.parallax)
            return stage.closing.left_edge(pose, lens, y / self.viewport.height) * self.viewport.width

        hidden = overlay and hides_scene(self.layout, moment.page, acts)
        return Frame(
            scene=None if hidden else describe_scene(stage, self._digest, drivers, acts, time),
            overlay=compose(self.layout, moment.page, acts, drivers.front, edge_at) if overlay else (),
        )

    def camera(self, stopwatch: Stopwatch) -> Camera:
        from codescan_render.films.codescan.camera import SceneCamera

        return SceneCamera(self.stage, self.size, stopwatch)


def _portraits(settings: Settings, pack: Path) -> list[Asset]:
    portraits = []
    for place, member in enumerate(settings.team, 1):
        path = member.portrait or pack / packs.portrait(place)
        if not member.portrait and not path.exists():
            raise BadInput(f'team.{place} needs a "portrait": the pack has no {packs.portrait(place)}.')
        portraits.append(check_picture(path))
    return portraits


EXAMPLES = Path(__file__).parent / "templates" / "examples.toml"
FILM = Film(Settings, packs.BUILT_IN, packs.FILES, packs.ORIGIN, Codescan, survey, EXAMPLES)
