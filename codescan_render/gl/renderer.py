"""Draws a film's scenes, and keeps the pipelines that it builds for them."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, Protocol, TypeVar

from codescan_render.core.units import AnyPixels, Size
from codescan_render.geometry.look import Look, flatten
from codescan_render.gl.device import Device
from codescan_render.gl.pipeline import Pipeline, Sample
from codescan_render.gl.post.image import FinalImage
from codescan_render.gl.setup import Setup
from codescan_render.protocol.film import FlatDesign, FlatScene, RendererOptions

KEPT_PIPELINES = 3
"""This many of the latest combinations of design, look and size stay ready to draw."""
KEPT_FRAMES = 240
"""A pipeline that has drawn none of this many frames is dropped."""
JITTERED_SAMPLES = 6
"""The jitter of this many samples, or more, covers a pixel evenly."""


class Design(Protocol):
    """The hashable part of a scene that says what it is built from."""

    @property
    def viewport(self) -> Size: ...


class Scene(Protocol):
    @property
    def design(self) -> Design: ...
    @property
    def look(self) -> Look: ...


SceneT = TypeVar("SceneT", bound=Scene)


class PipelineRenderer(Generic[SceneT]):
    """A `SceneRenderer` that builds a pipeline for each design, size and set of constants in the look.

    Passes get their textures, meshes and programs through `Device.shared`. So a new pipeline takes over whatever it
    has in common with those that are kept, and what only a dropped one used is freed.
    """

    def __init__(
        self,
        build: Callable[[Setup, Any], Pipeline[SceneT]],
        build_flat: Callable[[Setup], Pipeline[FlatScene]] | None,
        options: RendererOptions,
    ) -> None:
        """`build` makes the film's pipeline for a design, and `build_flat` the one for footage, if it has effects."""
        self._build, self._build_flat = build, build_flat
        self._options, self._device, self._frames = options, Device(), 0
        if options.shortcuts:
            from codescan_render.gl.shortcuts import take_shortcuts

            take_shortcuts(self._device)
        self._pipelines: dict[object, tuple[Pipeline[SceneT], FinalImage, int]] = {}
        """Each pipeline with its output, and the count of frames at its last use. The longest unused comes first."""

    def draw(self, samples: Sequence[SceneT], into: AnyPixels, *, alpha: bool = False) -> None:
        size, total = Size(into.shape[1], into.shape[0]), len(samples)
        pipeline, output = self._pipeline(samples[0], size, total >= JITTERED_SAMPLES, into.itemsize > 1, alpha)
        pipeline.draw([Sample(scene, flatten(scene.look)[0], n, total) for n, scene in enumerate(samples)], output)
        output.read(into)
        self._device.collect()
        self._options.stopwatch.lap("read back")

    def close(self) -> None:
        self._pipelines.clear()
        self._device.close()

    def _pipeline(
        self, scene: SceneT, size: Size, jittered: bool, deep: bool, alpha: bool
    ) -> tuple[Pipeline[SceneT], FinalImage]:
        design, constants = scene.design, flatten(scene.look)[1]
        kept = self._pipelines.pop(key := (design, constants, size, jittered, deep, alpha), None)
        stopwatch, _, frame_cache = self._options
        setup = Setup(self._device, size, design.viewport, dict(constants), stopwatch, jittered, frame_cache, alpha)
        pipeline, output = kept[:2] if kept else (self._built(setup, design), setup.choose(FinalImage)(setup, deep))
        self._frames += 1
        self._pipelines[key] = pipeline, output, self._frames
        oldest, (*_, last_used) = next(iter(self._pipelines.items()))
        if len(self._pipelines) > KEPT_PIPELINES or self._frames - last_used > KEPT_FRAMES:
            del self._pipelines[oldest]
        return pipeline, output

    def _built(self, setup: Setup, design: Design) -> Pipeline[Any]:
        flat = self._build_flat if isinstance(design, FlatDesign) else None
        return flat(setup) if flat else self._build(setup, design)
