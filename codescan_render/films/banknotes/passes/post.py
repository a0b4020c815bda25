"""The edge blur, the table and the grade: see shaders/banknotes/blur.frag and grade.frag."""

import math

import numpy as np

from codescan_render.assets.pictures import load_picture
from codescan_render.core.inputs import Asset
from codescan_render.films.banknotes.scene import Scene, SetDesign
from codescan_render.geometry.look import FromLook, edges, from_look, rgb
from codescan_render.geometry.surfaces import REPEAT, TRILINEAR
from codescan_render.gl.device import Device
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.blocks import PixelRows, halved
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Defines, ScreenShader
from codescan_render.gl.textures import RGBA8, Texture


def _span(ring: str) -> FromLook:
    return from_look(f"post.{ring}.start", f"post.{ring}.end", derive=edges)


def _edge_defines(setup: Setup) -> Defines:
    side = math.sqrt(math.prod(setup.size))
    radius = from_look("post.blur.strength", derive=lambda thousandths: thousandths * side / 1000)
    return {"BLUR": radius, "BLUR_SPAN": _span("blur")}


def grade_defines(setup: Setup) -> Defines:
    return {
        **_edge_defines(setup),
        "VIGNETTE": from_look("post.vignette.strength"),
        "VIGNETTE_SPAN": _span("vignette"),
        "CORNER": from_look("post.corner.strength"),
        "CORNER_SPAN": _span("corner"),
        "NAVY": from_look("post.navy", derive=rgb),
        "GRADE": from_look("post.grade"),
    }


class EdgeBlur:
    """Returns the blurred notes at a quarter size, as `uBlurred`."""

    stage = "edge blur"

    def __init__(self, setup: Setup) -> None:
        self._size = size = setup.size
        self._halved, self._blurred = setup.target("halved", halved(size)), setup.target("blur", halved(halved(size)))
        self._shrink = ScreenShader(setup, "common/shrink.frag")
        defines = {**_edge_defines(setup), "BLUR_STRETCH": from_look("post.blur.stretch"), "SIZE": size}
        self._blur = ScreenShader(setup, "banknotes/blur.frag", defines)

    def run(self, sample: Sample[Scene], inputs: Uniforms) -> Uniforms:
        mapping, edge = (2 / self._size.width, 2 / self._size.height, 0, 0), sample.scene.edge
        self._shrink.run(
            self._halved, sample.look, {"uSource": inputs["uNotes"], "uMapping": mapping, "uLimit": (1, 1)}
        )
        self._blur.run(self._blurred, sample.look, {"uHalved": self._halved.texture, "uEdge": edge})
        return {"uBlurred": self._blurred.texture, "uEdge": edge}


def _wood(device: Device, picture: Asset) -> Texture:
    return Texture.of(device, np.asarray(load_picture(picture)), RGBA8, minify=TRILINEAR, wrap=(REPEAT, REPEAT))


class PlaceTable:
    """Returns the table's texture and where it lies. The grade draws it under the notes, which saves a layer."""

    stage = "table"

    def __init__(self, setup: Setup, design: SetDesign) -> None:
        self._size, self._css_px = setup.size, setup.size.height / setup.viewport.height
        self._wood, self._width = setup.device.shared(_wood, design.wood), design.wood_width

    def run(self, sample: Sample[Scene], inputs: Uniforms) -> Uniforms:
        scene, (width, height) = sample.scene, self._size
        (x, y), zoom = scene.view.centre, scene.view.zoom * self._css_px
        across, down = self._width, self._width / self._wood.size.aspect
        texels_a_block = 2 * self._wood.size.width / across / zoom
        return {
            "uTable": self._wood,
            "uTableView": (x / across % 1, y / down % 1, width / zoom / across, height / zoom / down),
            "uTableLook": (math.log2(texels_a_block), scene.wood_tone),
        }


class Grade:
    """Writes the finished pixels. With motion blur each sample has been graded already, and their mean is encoded."""

    stage = "grade"

    def __init__(self, setup: Setup) -> None:
        self._grade = PixelRows(setup, "banknotes/grade.frag", grade_defines(setup))
        self._encode = PixelRows(setup, "banknotes/encode.frag")

    def run(self, sample: Sample[Scene], inputs: Uniforms) -> Uniforms:
        return (self._grade if sample.total == 1 else self._encode).write(sample, inputs)
