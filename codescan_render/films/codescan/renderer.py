"""Codescan's passes, in order."""

from collections.abc import Sequence

from codescan_render.films.codescan.look import mean_gain
from codescan_render.films.codescan.passes.crt import Crt
from codescan_render.films.codescan.passes.dust import Dust
from codescan_render.films.codescan.passes.room import RoomPass
from codescan_render.films.codescan.scene import Scene, SetDesign
from codescan_render.geometry.lens import Lens
from codescan_render.geometry.look import from_look
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.bloom import Bloom
from codescan_render.gl.post.bokeh import Bokeh
from codescan_render.gl.post.defocus import Defocus
from codescan_render.gl.post.flat import FlatLight
from codescan_render.gl.post.focus import Focus, page_focus, thin_lens
from codescan_render.gl.post.image import FinalImage, Image
from codescan_render.gl.post.tone_map import ToneMap
from codescan_render.gl.setup import Setup
from codescan_render.protocol.film import FlatScene

LATER_GAIN = from_look("grain.intensity", "crt.scanline", derive=mean_gain)


class CodescanPipeline:
    def __init__(self, setup: Setup, design: SetDesign) -> None:
        self._setup, self._room = setup, RoomPass(setup, design)
        self._defocus = Defocus(setup) if setup.constants["defocus.respect_depth"] else Bokeh(setup)
        self._bloom = Bloom(setup)
        self._tone_map = ToneMap(setup, LATER_GAIN)
        self._dust, self._crt = Dust(setup), Crt(setup)

    def draw(self, samples: Sequence[Sample[Scene]], output: FinalImage) -> None:
        for sample in samples:
            light = self._room.draw(sample, self._lens(sample)[0])
        scene, look, *_ = samples[0]
        if (focus := self._lens(samples[0])[1]).widest:
            light = self._defocus.run(look, light, focus)
        # The bloom follows the defocus, so that the glow spreads from screens that are already soft.
        shown = self._tone_map.run(look, light, self._bloom.run(look, light), scene.time)
        dust = self._dust.run(look, scene, light, shown, self._room.emitters)
        self._crt.run(look, shown, dust, scene.time, output)

    def _lens(self, sample: Sample[Scene]) -> tuple[Lens | None, Focus]:
        """Returns the sample's point on a thin lens, if it has one, and the blur that is left for the defocus pass."""
        setup, (scene, look, *_) = self._setup, sample
        focus = page_focus(setup, look, scene.focus, scene.blur)
        # With fewer samples, a highlight would show as separate copies and not as a disc.
        if scene.blur and setup.jittered and look["lights.cast"] and look["lights.thin_lens"]:
            return thin_lens(sample, setup.size, focus)
        return None, focus


class FootagePipeline:
    """The passes that need no depth, for a footage cut that asks for any of them."""

    def __init__(self, setup: Setup) -> None:
        self._light, self._bloom = FlatLight(setup), Bloom(setup) if setup.constants["bloom.strength"] != 0 else None
        self._tone_map, self._crt = ToneMap(setup, LATER_GAIN), Crt(setup)
        self._no_dust = setup.choose(Image)(setup, "dust", channels=1)

    def draw(self, samples: Sequence[Sample[FlatScene]], output: FinalImage) -> None:
        scene, look, *_ = samples[0]
        light = self._light.run(look, scene.pixels)
        shown = self._tone_map.run(look, light, self._bloom.run(look, light) if self._bloom else None, scene.time)
        self._no_dust.target.clear()
        self._crt.run(look, shown, self._no_dust, scene.time, output)
