"""A scene's passes, in order."""

from collections.abc import Sequence

from codescan_render.films.scene.model_pass import ModelPass
from codescan_render.films.scene.scene import Scene, SetDesign, Sweep
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.bloom import Bloom
from codescan_render.gl.post.defocus import Defocus
from codescan_render.gl.post.flat import FlatLight
from codescan_render.gl.post.focus import Focus, radius_of
from codescan_render.gl.post.image import FinalImage, Image
from codescan_render.gl.post.tone_map import ToneMap
from codescan_render.gl.setup import Setup
from codescan_render.protocol.film import FlatScene

BLACK, WHITE = Sweep((0, 0, 0), (0, 0, 0)), Sweep((1, 1, 1), (1, 1, 1))


class _Picture:
    """The model over one background, with its defocus."""

    def __init__(self, setup: Setup, design: SetDesign, name: str, sweep: Sweep | None) -> None:
        self._setup, self._sweep, self._model = setup, sweep, ModelPass(setup, design, name)
        self._defocus = Defocus(setup, f"{name} defocused") if setup.constants["defocus.max_blur"] != 0 else None

    def draw(self, samples: Sequence[Sample[Scene]]) -> Image:
        for sample in samples:
            light = self._model.draw(sample, self._sweep or sample.scene.sweep)
        scene, look, *_ = samples[0]
        if not (self._defocus and (radius := radius_of(self._setup, look["defocus.max_blur"]))):
            return light
        return self._defocus.run(look, light, Focus(scene.shot.focus, 0.0, 2 * radius, radius))


class _Finish:
    """The bloom and the grain."""

    def __init__(self, setup: Setup, *, dither: bool = False) -> None:
        self._bloom = Bloom(setup) if setup.constants["bloom.strength"] != 0 else None
        self._tone_map = ToneMap(setup, curve=False, dither=dither)

    def run(self, sample: Sample[Scene | FlatScene], output: FinalImage, light: Image, white: Image | None) -> None:
        glow = self._bloom.run(sample.look, light) if self._bloom else None
        self._tone_map.run_into(output, sample.look, light, glow, sample.scene.time, white)


class ScenePipeline:
    """A transparent picture is drawn over black and over white, which gives glass, shadows and blurs their alpha."""

    def __init__(self, setup: Setup, design: SetDesign) -> None:
        matted = design.transparent and setup.alpha
        self._picture = _Picture(setup, design, "scene", BLACK if matted else None)
        self._finish = _Finish(setup, dither=design.sweeps and not matted)
        self._over_white = _Picture(setup, design, "over white", WHITE) if matted else None

    def draw(self, samples: Sequence[Sample[Scene]], output: FinalImage) -> None:
        white = self._over_white.draw(samples) if self._over_white else None
        self._finish.run(samples[0], output, self._picture.draw(samples), white)


class FootagePipeline:
    """The passes that need no depth, for a footage cut that asks for any of them."""

    def __init__(self, setup: Setup) -> None:
        self._light, self._finish = FlatLight(setup), _Finish(setup)

    def draw(self, samples: Sequence[Sample[FlatScene]], output: FinalImage) -> None:
        self._finish.run(samples[0], output, self._light.run(samples[0].look, samples[0].scene.pixels), None)
