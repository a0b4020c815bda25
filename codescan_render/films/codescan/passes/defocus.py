"""Depth of field: see shaders/codescan/defocus.frag."""

import math
from itertools import pairwise

from codescan_render.core.units import Size
from codescan_render.films.codescan.look import WIDEST_BLUR
from codescan_render.films.codescan.scene import Scene
from codescan_render.geometry.lens import FEWEST_SAMPLES, Lens, aperture
from codescan_render.geometry.surfaces import REPEAT
from codescan_render.gl.forward.focus import Focus
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.blocks import SPARE, halved
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ScreenShader
from codescan_render.gl.textures import Region

DISC_RADIUS = 0.4
"""The radius of the disc of three.js's taps, for a blur of 1."""
SHARPEST_RADIUS = 4.5
"""The widest radius, in pixels, for which the half-size picture is read. Each smaller level doubles it."""
SPREAD = 1.5
"""With the smaller copies that it reads, a blur spreads a pixel by at most this many of its radii."""
NEAR_SUBJECT, NEAR_EXCESS = 3.0, 1.2
"""A thin lens has no widest blur, so it is stopped down until a thing this many world units away has at most this
many times the page's."""


def _levels_for(radius: float) -> int:
    return 1 + math.ceil(math.log2(max(radius / SHARPEST_RADIUS, 1)))


def defocused(inputs: Uniforms) -> bool:
    """Whether there is a blurred picture that has yet to be mixed with the sharp one."""
    return inputs.get("uBlurred") is not None


def _blur_at_infinity(sample: Sample[Scene]) -> float:
    """Returns the radius to which a thin lens blurs the most distant things, as a share of the frame's width.

    Near the focus its blur grows as fast as the page's. It is 0 where the exposure is not taken through a thin lens.
    """
    scene, look = sample.scene, sample.look
    if not (look["lights.cast"] and look["lights.thin_lens"] and sample.total * sample.merged >= FEWEST_SAMPLES):
        return 0.0
    widest = scene.blur * look["defocus.max_blur"] / scene.design.viewport.width
    widest *= NEAR_EXCESS / max(scene.focus / NEAR_SUBJECT - 1, NEAR_EXCESS)
    return float(DISC_RADIUS * min(look["defocus.aperture"] * max(scene.focus, 0), widest))


def _radius(blur: float, size: Size, viewport: Size) -> float:
    """Converts a blur in CSS px to its disc's radius in pixels."""
    return DISC_RADIUS * blur * size.width / viewport.width


def focus_of(sample: Sample[Scene], size: Size) -> Focus | None:
    """Returns what the scene pass must know of the defocus, or None if there is none."""
    scene = sample.scene
    if not scene.blur:
        return None
    widest = _radius(sample.look["defocus.max_blur"], size, scene.design.viewport)
    reach = SPREAD * widest + SHARPEST_RADIUS
    if radius := _blur_at_infinity(sample):
        first, views = sample.number * sample.merged, sample.merged
        points = aperture(sample.total * views, views).points[first : first + views]
        return Focus(reach, scene.focus, lenses=[Lens(scene.focus, (radius * x, radius * y)) for x, y in points])
    return Focus(reach, scene.focus, DISC_RADIUS * sample.look["defocus.aperture"] * size.width, widest * scene.blur)


class Defocus:
    """Returns the blurred picture at half size, as both `uBlurred` and `uHalf`."""

    stage = "defocus"

    def __init__(self, setup: Setup) -> None:
        self._setup, half = setup, halved(setup.size)
        max_blur = WIDEST_BLUR if setup.animates("defocus.max_blur") else setup.constants["defocus.max_blur"]
        # The levels lie side by side: choosing a mipmap for each pixel would cost llvmpipe half as much again.
        # A lookup at a level's edge touches the next texel too, so that one is black, and never part of a level.
        self._regions = [Region(0, 0, *half)]
        for _ in range(1, _levels_for(_radius(max_blur, setup.size, setup.viewport))):
            last = self._regions[-1]
            self._regions.append(Region(last.x + last.width + 1, 0, *halved(Size(last.width, last.height))))
        last = self._regions[-1]
        # No lookup strays outside, and llvmpipe is sooner done with one that would repeat than one that would clamp.
        size = Size(last.x + last.width, half.height)
        self._atlas = setup.framebuffer(setup.texture(f"defocus levels of {half}", size, wrap=REPEAT))
        self._beside = [Region(half.width, 0, size.width - half.width, half.height)]
        self.levels = self._atlas.texture
        """The pass before this one must leave the picture at half size in this texture's top left."""
        self._shrunk = [setup.target("defocus level", Size(*region[2:])) for region in self._regions[1:]]
        self._blurred = setup.target(SPARE, half)
        self._texel = 1 / self.levels.size.width, 1 / self.levels.size.height
        self._shrink = ScreenShader(setup, "common/shrink.frag")
        layout = {"LEVELS": len(self._regions), "HALF_SIZE": half, "TEXEL": self._texel}
        self._gather = ScreenShader(setup, "codescan/defocus.frag", layout)

    def run(self, sample: Sample[Scene], inputs: Uniforms) -> Uniforms:
        look, size, (u, v) = sample.look, self._setup.size, self._texel
        # OpenGL leaves this part undefined once the top left has been drawn together with smaller textures.
        self._atlas.clear(self._beside)
        if not (focus := focus_of(sample, size)):
            return {}
        widest = _radius(look["defocus.max_blur"], size, self._setup.viewport)
        # OpenGL 4.1 cannot draw into a texture that it is reading, so each level is drawn apart and copied in.
        for (source, region), shrunk in zip(pairwise(self._regions[: _levels_for(widest)]), self._shrunk, strict=False):
            mapping = 2 * u, 2 * v, source.x * u, 0
            limit = (source.x + source.width - 0.5) * u, (source.height - 0.5) * v
            self._shrink.run(shrunk, look, {"uSource": self.levels, "uMapping": mapping, "uLimit": limit})
            shrunk.copy_to(self.levels, region.x, region.y)
        lens, gap = (focus.depth, focus.per_unit, focus.widest), None
        # Through a thin lens, the samples are blurred only enough to meet their neighbours.
        if thin := _blur_at_infinity(sample):
            gap = aperture(sample.total * sample.merged).gap
            lens = focus.depth, gap * thin * size.width, widest
        uniforms, drawn = {**inputs, "uLevels": self.levels, "uLens": lens}, inputs["drawn tiles"]
        self._gather.run(self._blurred, look, uniforms, within=drawn.blocks, THIN_LENS=gap)
        self._gather.run(self._blurred, look, uniforms, within=(~drawn).blocks, THIN_LENS=gap, SMOOTH=True)
        return {"uBlurred": self._blurred.texture, "uHalf": self._blurred.texture}
