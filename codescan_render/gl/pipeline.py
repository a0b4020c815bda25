"""The shape of a pass, and the renderer that runs a film's list of them.

    for each sample of the exposure, in order             once, with the first sample
    ┌────────────────────────────────────────────┐      ┌────────────────────────────┐
    │ the scene ──► … ──► the accumulator        │ ───► │ … ──► finished pixel rows  │ ───► read back
    └────────────────────────────────────────────┘      └────────────────────────────┘

A pass is given all that the passes before it have returned, under the names of the uniforms that take it.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from codescan_render.core.stopwatch import Stopwatch
from codescan_render.core.units import AnyPixels, Point, Size
from codescan_render.geometry.look import Look, LookValues, flatten
from codescan_render.gl.device import Device
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup

KEPT_PIPELINES = 3
"""This many of the latest combinations of design, look and size stay ready to draw."""
ANTIALIASING_SAMPLES = 6
"""An exposure of this many samples smooths edges by their jitter, more finely than multisampling does."""
ROTATED_GRID = (-1 / 8, -3 / 8), (3 / 8, -1 / 8), (1 / 8, 3 / 8), (-3 / 8, 1 / 8)
"""The best jitter for four samples, which is that of multisampling. Fewer than these never smooth edges alone."""
UNSEEN_STEP, SEEN_WIDTH = 2.0, 1920
"""Copies of an edge that are at most this many pixels apart run together, so they need no sample between them. In a
picture wider than this, which is watched at the same size, they may be further apart in proportion."""
KEPT_FRAMES = 240
"""A pipeline that has drawn none of this many frames is dropped."""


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
SceneT_co = TypeVar("SceneT_co", covariant=True)
SceneT_contra = TypeVar("SceneT_contra", contravariant=True)


class Sample(NamedTuple, Generic[SceneT_co]):
    """One instant of a frame's exposure."""

    scene: SceneT_co
    look: LookValues
    number: int = 0
    """The sample's place in the exposure. Number 0 is at the frame's own time."""
    total: int = 1
    """The count of samples in the exposure."""
    deep: bool = False
    """Whether a channel of the finished frame has 16 bits, and not 8."""
    merged: int = 1
    """The count of the exposure's samples that this one stands for. It is 2 when so little moves that half will do."""
    step: float = math.inf
    """The most pixels that anything moves from one sample to the next."""

    @property
    def jitter(self) -> Point:
        """The sample's offset in pixels from the centre. Four, or any six or more, spread evenly both ways."""
        if self.total == len(ROTATED_GRID):
            return ROTATED_GRID[self.number]
        return (0.5 + self.number * 0.3819660113) % 1 - 0.5, (0.5 + self.number * 0.5698402910) % 1 - 0.5


class Pass(Protocol[SceneT_contra]):
    stage: str
    """The name under which `bench` lists the pass's time."""

    def run(self, sample: Sample[SceneT_contra], inputs: Uniforms) -> Uniforms:
        """Draws, and returns what it adds to `inputs` or replaces in them. A pass with nothing to do returns none."""


class Pipeline(NamedTuple, Generic[SceneT_contra]):
    """A film's passes, in order. The last one to draw returns "rows", from `gl.post.blocks.PixelRows`."""

    each_sample: Sequence[Pass[SceneT_contra]]
    once: Sequence[Pass[SceneT_contra]]
    travel: Callable[[SceneT_contra, SceneT_contra], float] | None = None
    """Returns the most pixels that anything moves between two scenes. Without it, every sample is always drawn."""


class PipelineRenderer(ABC, Generic[SceneT]):
    """A `SceneRenderer` that builds a pipeline for each design, size and set of constants in the look.

    Passes get their textures, meshes and programs through `Device.shared`. So a new pipeline takes over whatever it
    has in common with those that are kept, and what only a dropped one used is freed.
    """

    def __init__(self, stopwatch: Stopwatch) -> None:
        self._stopwatch, self._device, self._frames = stopwatch, Device(), 0
        self._pipelines: dict[object, tuple[Pipeline[SceneT], int]] = {}
        """Each pipeline with the count of frames at its last use, from the longest unused."""

    @abstractmethod
    def build(self, setup: Setup, design: Any) -> Pipeline[SceneT]:
        """Lists the film's passes."""

    def draw(self, samples: Sequence[SceneT], into: AnyPixels) -> None:
        size, count = Size(into.shape[1], into.shape[0]), len(samples)
        pipeline = self._pipeline(samples[0], size, count < ANTIALIASING_SAMPLES)
        step = pipeline.travel(samples[0], samples[-1]) / (count - 1) if pipeline.travel and count > 1 else math.inf
        # Samples of one instant can only have been asked for to smooth the edges further.
        paired = count >= 2 * len(ROTATED_GRID) and count % 2 == 0 and samples[0] != samples[-1]
        merged = 2 if paired and 2 * step <= UNSEEN_STEP * max(max(size) / SEEN_WIDTH, 1) else 1
        kept = [
            Sample(scene, flatten(scene.look)[0], number, count // merged, into.itemsize > 1, merged, merged * step)
            for number, scene in enumerate(samples[::merged])
        ]
        for sample in kept:
            outputs = self._run(pipeline.each_sample, sample, {})
        for first, texture in enumerate(self._run(pipeline.once, kept[0], outputs)["rows"]):
            texture.read(into[first::2])
        self._device.collect()
        self._stopwatch.lap("read back")

    def forget_unused(self) -> None:
        self._device.forget_unused()

    def close(self) -> None:
        self._pipelines.clear()
        self._device.close()

    def _pipeline(self, scene: SceneT, size: Size, multisampled: bool) -> Pipeline[SceneT]:
        design, constants = scene.design, flatten(scene.look)[1]
        kept = self._pipelines.pop(key := (design, constants, size, multisampled), None)
        setup = Setup(self._device, size, design.viewport, dict(constants), self._stopwatch, multisampled)
        pipeline = kept[0] if kept else self.build(setup, design)
        self._frames += 1
        self._pipelines[key] = pipeline, self._frames
        oldest, (_, last_used) = next(iter(self._pipelines.items()))
        if len(self._pipelines) > KEPT_PIPELINES or self._frames - last_used > KEPT_FRAMES:
            del self._pipelines[oldest]
        return pipeline

    def _run(self, passes: Sequence[Pass[SceneT]], sample: Sample[SceneT], inputs: dict[str, Any]) -> dict[str, Any]:
        for each in passes:
            if outputs := each.run(sample, inputs):
                inputs |= outputs
                self._stopwatch.lap(each.stage)
        return inputs
