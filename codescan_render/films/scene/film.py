"""A scene's implementation of the `Film` and `Production` protocols."""

import logging
from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import cast
from weakref import WeakSet

import numpy as np

from codescan_render.assets.model import Model
from codescan_render.assets.radiance import load_radiance
from codescan_render.core.errors import BadSetting, suggest
from codescan_render.core.inputs import Inputs
from codescan_render.core.maths import half_up
from codescan_render.core.units import RATE, Size
from codescan_render.films.scene import cameras, packs
from codescan_render.films.scene.backgrounds import sweep_of
from codescan_render.films.scene.cameras import Shot, Stage, TurntableCamera
from codescan_render.films.scene.scene import Scene, SetDesign, Studio
from codescan_render.films.scene.screens import playlist
from codescan_render.films.scene.settings import (
    EFFECTS,
    ENVIRONMENT,
    STUDIO,
    TRANSPARENT,
    Look,
    LookSettings,
    Node,
    Screen,
    Settings,
)
from codescan_render.films.scene.staging import Pose, Staged
from codescan_render.films.scene.starter import starter
from codescan_render.films.scene.subjects import NodeSubjects
from codescan_render.protocol.editing import Animation, Titler, Viewpoint
from codescan_render.protocol.film import Film, Frame, Picture, RendererOptions, SceneRenderer
from codescan_render.protocol.unattended import Instant, Unattended

USUAL_SECONDS = 8
"""The length of a turntable, and of a scene in which nothing moves."""
TURNTABLE = "turntable"
BLENDER_WORLD = "#404040"
_WARNED = WeakSet[Model]()


def _seconds(settings: Settings, model: Staged) -> float:
    loop = model.model.loop
    if settings.seconds or not loop:
        return settings.seconds or USUAL_SECONDS
    return loop if model.cameras else loop * max(half_up(USUAL_SECONDS / loop), 1)


def _warn_of_missing_files(model: Model) -> None:
    if model.missing and model not in _WARNED:
        _WARNED.add(model)
        names = ", ".join(model.missing)
        logging.getLogger(__name__).warning("%s: drawn without %s. Copy that beside it.", model.asset.path, names)


class ModelScene(Unattended):
    def __init__(
        self, settings: Settings, pack: Path, size: Size, viewport: Size, inputs: Inputs, marks: Mapping[str, Fraction]
    ) -> None:
        super().__init__(viewport, marks)
        self._settings, self._inputs = settings, inputs
        files, self._model = packs.open_scene(settings, pack, inputs)
        model, stage = self._model, Stage.of(self._model)
        _warn_of_missing_files(model.original)
        own_colour = settings.background not in (None, ENVIRONMENT, TRANSPARENT)
        self.ground = settings.background if settings.background and own_colour else settings.palette.background

        environment = settings.environment or (BLENDER_WORLD if model.cameras and model.model.lamps else STUDIO)
        if isinstance(environment, Path):
            inputs.load(load_radiance, environment)
        shown = settings.background == ENVIRONMENT or (settings.background is None and bool(model.cameras))
        self._shown_colour = environment if shown and isinstance(environment, str) and environment != STUDIO else None

        first = next(iter(model.cameras.values()), None)
        eye = first and model.model.world(0.0)[first.node, :3, 3]
        self._playing = list(playlist(model, packs.screens_of(settings, pack), size, eye, self.ground, inputs))
        self._design = SetDesign(
            viewport=viewport,
            model=files,
            stage=stage,
            environment=inputs.asset(environment)
            if isinstance(environment, Path)
            else (Studio(self.ground) if environment == STUDIO else environment),
            shows_panorama=shown and isinstance(environment, Path),
            sweeps=not (own_colour or (shown and environment != STUDIO)),
            transparent=settings.background == TRANSPARENT,
            ground=not model.cameras if settings.ground.visible is None else settings.ground.visible,
            feeds=tuple(playing.feed for playing in self._playing),
        )
        self._look = Look.of(settings)
        self.describe(Instant(0.0, 0), Fraction(0))  # This refuses a name that the model lacks.

    def describe(
        self,
        moment: Instant,
        time: Fraction,
        *,
        overlay: bool = True,
        viewpoint: Viewpoint | None = None,
        animation: Animation | None = None,
    ) -> Frame[Scene]:
        settings, look = self._settings_under(animation), self._look_of(animation)
        self._require_known(settings)
        design = self._design
        if settings.background != self._settings.background:  # Only a colour can be animated.
            design = design._replace(shows_panorama=False, sweeps=False, transparent=False)
        screens = ((playing, settings.screens.get(playing.name, playing.footage)) for playing in self._playing)
        scene = Scene(
            design=design,
            look=look,
            time=time if look.grain.intensity else Fraction(0),
            clock=self._clock(time),
            shot=self._shot(time, viewpoint, animation),
            sweep=sweep_of(settings, self._shown_colour),
            lux=settings.lights.lux or self._model.lux,
            nodes=tuple(self._changes(settings).items()),
            colours=tuple((name, paint.colour) for name, paint in settings.materials.items() if paint.colour),
            screens=tuple((playing.frame_at(time, self.duration, now.scroll), now.glow) for playing, now in screens),
        )
        return Frame(scene, ())

    def _require_known(self, settings: Settings) -> None:
        file, model = self._model.model.asset.path.name, self._model
        for name in settings.materials.keys() - model.materials:
            raise BadSetting(f"materials.{name}", f'{file} has no material "{name}". {suggest(name, model.materials)}')
        for name in settings.screens.keys() - {playing.name for playing in self._playing}:
            raise BadSetting(f"screens.{name}", f'nothing is shown on "{name}". Give it a file under [screens].')
        for name, screen in settings.screens.items():
            for key, value in screen:
                if key not in ("scroll", "glow") and value != getattr(self._settings.screens.get(name, Screen()), key):
                    raise BadSetting(
                        f"screens.{name}", 'only "scroll" and "glow" can be animated. For this, use "set".'
                    )
        if settings.camera and settings.camera not in (names := [*model.cameras, TURNTABLE]):
            raise BadSetting("camera", f'{file} has no camera "{settings.camera}". {suggest(settings.camera, names)}')

    def _settings_under(self, animation: Animation | None) -> Settings:
        return cast(Settings, animation.settings) if animation else self._settings

    def _look_of(self, animation: Animation | None) -> Look:
        return Look.of(self._settings_under(animation), animation.keys) if animation else self._look

    def _changes(self, settings: Settings) -> dict[int, Node]:
        return {self._model.node(name, f"nodes.{name}"): change for name, change in settings.nodes.items()}

    def _clock(self, time: Fraction) -> float:
        """Returns the seconds into the animations. They keep their pace unless a duration or a loop needs another."""
        loop, seconds, since = self._model.model.loop, _seconds(self._settings, self._model), time % self.duration
        if not loop:
            return 0.0
        if not self._model.cameras:
            return float(since / self.duration) * loop * max(half_up(seconds / loop), 1)
        stretched = abs(self.duration - seconds) > 1 / RATE
        return float(since / self.duration) * seconds if stretched else min(float(since), seconds * (1 - 1e-9))

    def _pose(self, time: Fraction, animation: Animation | None) -> Pose:
        return self._model.pose(self._clock(time), self._changes(self._settings_under(animation)))

    def _shot(self, time: Fraction, viewpoint: Viewpoint | None, animation: Animation | None) -> Shot:
        stage, aspect, own = self._design.stage, self.viewport.aspect, self._model.cameras
        if viewpoint:
            return cameras.from_viewpoint(stage, viewpoint, aspect)
        camera = own.get(self._settings_under(animation).camera or next(iter(own), TURNTABLE))
        if camera is None:
            return self._turntable.at(float(time / self.duration % 1))
        return cameras.from_model(stage, camera, self._pose(time, animation).world[camera.node], self._middle, aspect)

    @cached_property
    def _turntable(self) -> TurntableCamera:
        settings, area = self._settings, self._settings.safe_area.within(Size(1, 1))
        return TurntableCamera(self._model, self._design.stage, settings.turntable, self.viewport.aspect, area)

    @cached_property
    def _middle(self) -> tuple[float, float, float]:
        """The place on the stage about which the parts gather, which a vast floor or sky does not move."""
        return self._design.stage.point(np.median(self._model.centres, axis=0))

    def subjects(self) -> NodeSubjects:
        model, screens = self._model, {}
        names = {index: name for name, index in model.nodes.items()}
        for playing in reversed(self._playing):
            node = model.model.parts[playing.feed.part].node
            screens[names[node]] = screens[playing.name] = node, playing.feed.rectangle
        return NodeSubjects(model, self._pose, screens, cameras.vertical_fov(self.viewport.aspect))

    def pictures(self) -> Mapping[str, Picture]:
        return {f"screens.{playing.name}": playing.picture(self.viewport.aspect) for playing in reversed(self._playing)}

    def footage_look(self, asked: Collection[str], animation: Animation | None) -> Look:
        return self._look_of(animation).for_footage(asked)

    def titler(self) -> Titler:
        from codescan_render.films.scene.titles import titles  # Its colour library is slow to import.

        return titles(self._settings, self.ground, self.viewport, self._inputs)


def _renderer(options: RendererOptions) -> SceneRenderer[Scene]:
    # OpenGL is loaded only by a process that draws.
    from codescan_render.films.scene.renderer import FootagePipeline, ScenePipeline
    from codescan_render.gl.renderer import PipelineRenderer

    return PipelineRenderer(ScenePipeline, FootagePipeline, options)


FILM = Film[Settings, Instant, Scene](
    settings=Settings,
    open=ModelScene,
    renderer=_renderer,
    seconds=lambda settings, pack, inputs: Fraction(_seconds(settings, packs.open_scene(settings, pack, inputs)[1])),
    transparent=lambda settings: settings.background == TRANSPARENT,
    pack=packs.BUILT_IN,
    survey=packs.survey,
    content=packs.content,
    look=(*LookSettings.model_fields, "nodes", "materials", "screens", "background"),
    cosmetic=tuple(Settings.model_fields),
    effects=tuple(EFFECTS),
    branding=("fonts", "theme", "palette", "safe_area", "words.mark"),
    examples=Path(__file__).parent / "templates" / "examples.toml",
    starter=starter,
    without_grain={"grain": {"noise": False}},
)
