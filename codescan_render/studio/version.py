"""One version of the film: what the script and the assets said when they were last read."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from codescan_render.core.notation import QUALITIES, scaled_to_fit
from codescan_render.core.units import Size
from codescan_render.geometry.look import flatten
from codescan_render.project.project import Project, Request
from codescan_render.protocol.film import AnyFrame, Frame
from codescan_render.render.exposure import Exposure, mapped
from codescan_render.render.frame_renderer import Raster
from codescan_render.render.options import Options, output_spec
from codescan_render.render.sources import LiveSources, SourceCache
from codescan_render.studio.watching import Stamps, WatchedInputs

QUICK = QUALITIES["draft"].size
"""The box that the quick picture and the segments fit."""
QUICK_DETAIL = 35
"""The `lights.detail` of the quick picture, which the sharp one soon replaces."""
_numbers = itertools.count(1)


class Version:
    def __init__(
        self, request: Request, options: Options, live: LiveSources, stamps: Stamps, texts: Mapping[Path, str]
    ) -> None:
        """Opens the film, and adds each file that it tries to `stamps`. `texts` replace their files' contents."""
        self.number, self.request = next(_numbers), request
        new_inputs = partial(WatchedInputs, stamps, texts)
        sources, inputs = SourceCache(new_inputs, live), new_inputs()
        request = replace(request, sound=bool(options.audio))
        self.project = project = Project(request, sources, inputs, alone=False)
        for source in project.source, *(cut.source for cut in project.programme.cuts):
            # One that an earlier version opened has tried its files already.
            stamps |= cast(WatchedInputs, source.inputs).own
        self.script = project.direction
        self.output = self.script.output(request.output)
        self.frames = len(project.frame_numbers())
        if options.audio:
            project.inputs.protect(inputs.watch(Path(options.audio)))
        heard = Options(codec="ffv1", audio=options.audio, audio_in=options.audio_in, audio_fade=options.audio_fade)
        self.soundtrack = output_spec(project, ".mkv", heard, preview=True).soundtrack

    def simulation(self) -> Iterator[None]:
        """Simulates every visit, and yields after every few ticks. It refuses a beat or camera that cannot play."""
        for source in self.project.source, *(cut.source for cut in self.project.programme.cuts):
            yield from source.playback.simulation()
        self.exposures([0])

    def raster(self, box: Size = QUICK) -> Raster:
        """Returns the raster at which the film fits `box`, or the film's own if that is smaller."""
        size = min(scaled_to_fit(self.project.size, box), self.project.size)
        return Raster(size, self.project.viewport)

    def exposures(self, numbers: range | list[int]) -> list[Exposure]:
        return [with_uniform_look(one) for one in self.project.exposures(n / self.project.fps for n in numbers)]


def with_uniform_look(exposure: Exposure) -> Exposure:
    """Marks the look as animated, so that its values are uniforms and changing one compiles no shader."""

    def marked(frame: AnyFrame) -> AnyFrame:
        scene: Any = frame.scene
        return Frame(scene._replace(look=_animated(scene.look)), frame.overlay) if scene and scene.look else frame

    return mapped(exposure, marked)


def _animated(look: Any) -> Any:
    """Marks every nonzero float of the look. A 0 stays compiled in, since that is how a pass is left out."""
    keys = (key for key, value in flatten(look)[0].items() if value and not isinstance(value, int | str))
    return look._replace(animated=tuple(sorted({*look.animated, *keys})))


def with_coarse_light(exposure: Exposure) -> Exposure:
    """Lowers the `lights.detail` of a film that has one."""

    def coarse(frame: AnyFrame) -> AnyFrame:
        scene: Any = frame.scene
        lights: Any = scene and getattr(scene.look, "lights", None)
        if not hasattr(lights, "detail"):
            return frame
        lights = lights.model_copy(update={"detail": min(lights.detail, QUICK_DETAIL)})
        return Frame(scene._replace(look=scene.look._replace(lights=lights)), frame.overlay)

    return mapped(exposure, coarse)
