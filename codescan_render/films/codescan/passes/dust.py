"""Dust: see shaders/codescan/dust.vert. It is added after the defocus, which would make rosettes of it."""

from functools import cached_property

import numpy as np

from codescan_render.films.codescan.scene import Scene
from codescan_render.geometry.emitters import Emitters
from codescan_render.geometry.look import LookValues, from_look
from codescan_render.geometry.transforms import Array
from codescan_render.gl.device import Device
from codescan_render.gl.forward.view import View
from codescan_render.gl.light.area_lights import MOST_EMITTERS, emitter_uniforms
from codescan_render.gl.post.image import Image
from codescan_render.gl.pyrender_adapter import VertexArray
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ADD, Shader, draw_in_order

DESIGN_HEIGHT = 1000
"""The picture height for which a mote's size is given."""
NEAREST_GROWTH = 4
"""The largest mote, at the least depth at which it shows, is this many times as wide as `dust.size` says."""
CELLS = 12
"""The motes are sorted into this many cells along each side of their cloud."""


def seeds(count: int) -> Array:
    """Returns (count, 3) numbers from 0 to 1, from the page's own hashes."""
    waves = np.sin(np.outer(np.arange(count), (12.9898, 78.233, 39.425)))
    return np.asarray(waves * (43758.5453, 12345.6789, 24634.6345) % 1)


class _Motes:
    def __init__(self, device: Device, count: int) -> None:
        self._device, self._count, motes = device, count, seeds(count or 1)
        # A CPU shades several motes at once, and can pass over them only if all are out of sight. So they are sorted.
        self._seeds = motes[np.lexsort(np.floor(CELLS * motes.T))]
        self._points = VertexArray(device, self._seeds)

    @cached_property
    def _squares(self) -> VertexArray:
        faces = np.add.outer(4 * np.arange(len(self._seeds)), [(0, 1, 2), (2, 1, 3)]).reshape(-1, 3)
        return VertexArray(self._device, self._seeds.repeat(4, axis=0), faces)

    def draw(self, *, squares: bool) -> None:
        if squares:
            self._squares.draw_triangles(range(6 * self._count))
        else:
            self._points.draw_points(self._count)


class Dust:
    def __init__(self, setup: Setup) -> None:
        self._setup, self._shares = setup, setup.choose(Image)(setup, "dust", channels=1)
        self._shader = Shader(setup, "codescan/dust.vert", "codescan/dust.frag", {"SIZE": setup.size})
        defines = {"SIZE": setup.size, "LIT": True, "GLINT": from_look("lights.glint"), "MOST_EMITTERS": MOST_EMITTERS}
        self._glints = Shader(setup, "codescan/dust.vert", "codescan/dust.frag", defines)
        self._motes = setup.device.shared(_Motes, setup.constants["dust.count"])

    def run(self, look: LookValues, scene: Scene, depths: Image, shown: Image, emitters: Emitters | None) -> Image:
        """Returns each pixel's share of dust. Motes sink behind the scene, whose depth is in the alpha of `depths`.

        The light that they take from the `emitters` has colours of its own, so it is added straight to `shown`.
        """
        size, fragment = self._setup.size, self._shares.fragment_width
        width, css_px = look["dust.size"] * size.height / DESIGN_HEIGHT, size.height / self._setup.viewport.height
        # A driver crops a point that is too large for it, and OpenGL promises only one pixel.
        squares = (max(NEAREST_GROWTH * width, css_px) + 2) / fragment + 1 > self._setup.device.largest_point
        uniforms = {
            "uScene": depths.texture,
            "uViewProjection": View.of(scene.camera, size).matrix,
            "uArea": look["dust.area"],
            "uFragment": fragment,
            "uMote": (width, css_px, look["dust.opacity"]),
            "uWander": (float(scene.time) * look["dust.speed"], look["dust.drift"]),
            # With no defocus, the page has no depth for dust to hide behind.
            "uHiding": float(scene.blur > 0),
        }
        self._shares.target.clear()
        draw_in_order(ADD)
        self._shader.use(look, uniforms, (("SQUARES", squares),))
        self._motes.draw(squares=squares)
        if emitters and len(emitters.owners):
            shown.target.use()
            self._glints.use(look, {**uniforms, **emitter_uniforms(emitters), "uHiding": 1.0}, (("SQUARES", squares),))
            self._motes.draw(squares=squares)
        self._setup.stopwatch.lap("dust")
        return self._shares
