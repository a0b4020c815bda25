"""Dust: see shaders/codescan/dust.vert. It is added after the defocus, which would make rosettes of it."""

import numpy as np

from codescan_render.films.codescan.scene import Scene
from codescan_render.gl.cast.light import MOST_EMITTERS
from codescan_render.gl.device import Device
from codescan_render.gl.forward.view import View
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.blocks import CHANNELS, SPARE, halved
from codescan_render.gl.program import Uniforms
from codescan_render.gl.pyrender_adapter import VertexArray
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Blend, Shader, paint_in_order
from codescan_render.scene.look import from_look
from codescan_render.scene.transforms import Array

DESIGN_HEIGHT = 1000
"""The picture height for which a mote's size is given."""
CELLS = 12
"""The motes are sorted into this many cells along each side of their cloud."""


def seeds(count: int) -> Array:
    """Returns (count, 3) numbers from 0 to 1, from the page's own hashes."""
    waves = np.sin(np.outer(np.arange(count), (12.9898, 78.233, 39.425)))
    return np.asarray(waves * (43758.5453, 12345.6789, 24634.6345) % 1)


def _motes(device: Device, count: int) -> VertexArray:
    """A CPU shades several motes at once, and can pass over them only if all are out of sight. So they are sorted."""
    motes = seeds(count or 1)
    return VertexArray(device, motes[np.lexsort(np.floor(CELLS * motes.T))])


class Dust:
    """Returns each pixel's share of dust, in blocks, as `uDust`.

    The light that motes catch from the screens has colours of its own, so it is added straight to the picture.
    """

    stage = "dust"

    def __init__(self, setup: Setup) -> None:
        self._size, self._css_px = setup.size, setup.size.height / setup.viewport.height
        self._target = setup.target(SPARE, halved(setup.size))
        self._shader = Shader(setup, "codescan/dust.vert", "codescan/dust.frag")
        defines = {"GLINT": from_look("lights.glint"), "MOST_EMITTERS": MOST_EMITTERS}
        self._glints = Shader(setup, "codescan/dust.vert", "codescan/dust.frag", defines)
        self._setup, self._picture = setup, self._target
        self._motes = setup.device.shared(_motes, setup.constants["dust.count"])

    def run(self, sample: Sample[Scene], inputs: Uniforms) -> Uniforms:
        scene, look = sample.scene, sample.look
        uniforms = {
            "uViewProjection": View.of(scene.camera, self._size).matrix,
            "uArea": look["dust.area"],
            "uSize": self._size,
            "uMote": (look["dust.size"] * self._size.height / DESIGN_HEIGHT, self._css_px, look["dust.opacity"]),
            "uWander": (float(scene.time) * look["dust.speed"], look["dust.drift"]),
            # With no defocus, the page has no depth for dust to hide behind.
            "uHiding": float(scene.blur > 0),
        }
        self._target.clear()
        paint_in_order(Blend.ADD)
        self._shader.use(look, {**inputs, **uniforms})
        self._motes.draw_points(look["dust.count"])
        if inputs.get("uEmitterCount"):
            # The framebuffer is kept, so that the next frame finds it.
            self._picture = self._setup.framebuffer(*(inputs[channel] for channel in CHANNELS))
            self._picture.use()
            self._glints.use(look, {**inputs, **uniforms, "uHiding": 1.0}, (("LIT", True),))
            self._motes.draw_points(look["dust.count"])
        return {"uDust": self._target.texture}
