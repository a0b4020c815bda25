"""The edge blur, the table and the grade: see shaders/banknotes/blur.frag and grade.frag."""

import math
from functools import cached_property

import numpy as np

from codescan_render.assets.pictures import load_picture
from codescan_render.core.inputs import Asset
from codescan_render.films.banknotes.scene import Scene, SetDesign
from codescan_render.geometry.look import FromLook, LookValues, edges, from_look, rgb
from codescan_render.geometry.surfaces import REPEAT, TRILINEAR
from codescan_render.gl.device import Device
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.image import FinalImage, Image
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Defines, ScreenShader, running_mean
from codescan_render.gl.textures import RGBA8, Texture


def _span(ring: str) -> FromLook:
    return from_look(f"post.{ring}.start", f"post.{ring}.end", derive=edges)


def _edge_defines(setup: Setup) -> Defines:
    side = math.sqrt(math.prod(setup.size))
    radius = from_look("post.blur.strength", derive=lambda thousandths: thousandths * side / 1000)
    return {"BLUR": radius, "BLUR_SPAN": _span("blur")}


class EdgeBlur:
    def __init__(self, setup: Setup) -> None:
        self._setup, size = setup, setup.size
        self._halved, self._blurred = setup.target("halved", size.divided(2)), setup.target("blur", size.divided(4))
        self._shrink = ScreenShader(setup, "post/shrink.frag")
        defines = {**_edge_defines(setup), "BLUR_STRETCH": from_look("post.blur.stretch")}
        self._blur = ScreenShader(setup, "banknotes/blur.frag", defines)

    def run(self, look: LookValues, notes: Texture, edge: float) -> Texture:
        """Returns the notes at a quarter size, blurred more towards the frame's edge. `edge` is the scene's."""
        mapping = 2 / notes.size.width, 2 / notes.size.height, 0, 0
        self._shrink.run(self._halved, look, {"uSource": notes, "uMapping": mapping})
        self._blur.run(self._blurred, look, {"uHalved": self._halved.texture, "uEdge": edge})
        self._setup.stopwatch.lap("edge blur")
        return self._blurred.texture


def _wood(device: Device, picture: Asset) -> Texture:
    return Texture.of(device, np.asarray(load_picture(picture)), RGBA8, minify=TRILINEAR, wrap=(REPEAT, REPEAT))


def grade_shader(setup: Setup) -> ScreenShader:
    defines = {
        **_edge_defines(setup),
        "VIGNETTE": from_look("post.vignette.strength"),
        "VIGNETTE_SPAN": _span("vignette"),
        "CORNER": from_look("post.corner.strength"),
        "CORNER_SPAN": _span("corner"),
        "NAVY": from_look("post.navy", derive=rgb),
        "GRADE": from_look("post.grade"),
    }
    return ScreenShader(setup, "banknotes/grade.frag", defines)


class Grade:
    """Lays the notes on the table and grades the picture. With motion blur, it averages the samples in linear light."""

    def __init__(self, setup: Setup, design: SetDesign) -> None:
        self._setup, self._wood_width = setup, design.wood_width
        self._wood = setup.device.shared(_wood, design.wood)
        self._grade = grade_shader(setup)
        self._encode = ScreenShader(setup, "banknotes/encode.frag")

    @cached_property
    def _exposure(self) -> Image:
        return self._setup.choose(Image)(self._setup, "exposure", channels=3)

    def run(self, sample: Sample[Scene], notes: Texture, blurred: Texture, output: FinalImage) -> None:
        """Adds one sample to the exposure. After the last, `output` holds the finished picture."""
        uniforms = {"uNotes": notes, "uBlurred": blurred, "uEdge": sample.scene.edge, **self._table(sample.scene)}
        if sample.total == 1:
            output.shade(self._grade, sample.look, uniforms)
        else:
            self._exposure.shade(self._grade, sample.look, uniforms, blend=running_mean(sample.number), LINEAR=True)
            self._setup.stopwatch.lap("motion blur")
            if sample.number == sample.total - 1:
                output.shade(self._encode, sample.look, {"uImage": self._exposure.texture})
        self._setup.stopwatch.lap("grade")

    def _table(self, scene: Scene) -> Uniforms:
        """Returns the wood's texture and where it lies. It is filtered to two pixels, to be softer than the notes."""
        (width, height), (x, y) = self._setup.size, scene.view.centre
        zoom = scene.view.zoom * height / self._setup.viewport.height
        across, down = self._wood_width, self._wood_width / self._wood.size.aspect
        return {
            "uTable": self._wood,
            "uTableView": (x / across % 1, y / down % 1, width / zoom / across, height / zoom / down),
            "uTableLook": (math.log2(2 * self._wood.size.width / across / zoom), scene.wood_tone),
        }
