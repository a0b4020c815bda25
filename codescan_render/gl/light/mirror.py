"""The floor's reflection: proxies drawn through the floor, then blurred by their height above it."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from codescan_render.core.units import Size
from codescan_render.geometry.culling import cull
from codescan_render.geometry.look import LookValues
from codescan_render.geometry.placement import Ground, Placement
from codescan_render.geometry.surfaces import TextureSource
from codescan_render.geometry.transforms import Array, compose, transform
from codescan_render.gl.forward.mesh_renderer import MeshRenderer
from codescan_render.gl.forward.view import View
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ScreenShader
from codescan_render.gl.textures import DEPTH

SPAN, MIDDLE = (1.15, 1.3), (0.0, 0.3)
"""The mirror's picture is larger than the frame, most of all below it, so that what lies just outside blurs in.
These are its half size and its middle, in units of half the frame."""
LEVELS = 6
FINEST_STEP = 1 / 200
"""The reach of the narrowest blur, as a share of the frame's height. Each level doubles it."""
POLISH = 0.24
"""The floor's finish is smoother than what lies under it: its GGX alpha is this share of the material's."""


class Mirror:
    def __init__(self, setup: Setup, meshes: MeshRenderer, frame: Size, rows: int) -> None:
        """`frame` is the count of texels that cover the frame. Each is the mean of so many `rows` of samples."""
        half = Size(*(math.ceil(side * span / 2) for side, span in zip(frame, SPAN, strict=True)))
        size = Size(2 * half.width, 2 * half.height)
        self._meshes, self._aspect = meshes, setup.size.aspect
        tall = Size(size.width, rows * size.height)
        self._image = setup.framebuffer(setup.texture("mirror", tall), depth=setup.texture("mirror depth", tall, DEPTH))
        self._sharp = {name: setup.texture(f"mirror {name}", size) for name in ("uImage", "uCover")}
        self._resolved = setup.framebuffer(*self._sharp.values())
        self._resolve = ScreenShader(setup, "light/mirror_resolve.frag", {"ROWS": rows})
        self._halves = [setup.target(f"mirror blur {index}", half) for index in range(2)]
        self._blurred = setup.target("mirror blurred", size)
        defines = {"SPAN": SPAN, "MIDDLE": MIDDLE, "LEVELS": LEVELS, "FINEST_STEP": FINEST_STEP}
        self._blur = ScreenShader(setup, "light/mirror_blur.frag", defines | {"ASPECT": self._aspect})
        self.defines = {"MIRROR_MAPPING": (*np.divide(1, SPAN), *(0.5 - (np.add(MIDDLE, 1) / SPAN) / 2))}

    def draw(
        self,
        look: LookValues,
        view: View,
        ground: Ground,
        proxies: Sequence[Placement],
        frames: Mapping[TextureSource, int],
    ) -> Uniforms:
        """Returns `uMirror`: what the floor mirrors, premultiplied by how much it covers."""
        level, roughness = ground
        longest = float(np.linalg.norm(np.abs(view.rays) @ (*np.add(SPAN, MIDDLE), 1)))
        flip = compose((0, 2 * level, 0), np.diag((1.0, -1, 1)))
        matrix = np.linalg.inv(compose((*MIDDLE, 0), np.diag((*SPAN, 1)))) @ view.matrix @ flip
        # The floor is the near plane, which cuts off what is sunk in it. A depth is then height over distance.
        matrix[2] = np.array((0, 2, 0, -2 * level)) / longest - matrix[3]
        seen = cull(proxies, matrix)
        self._blurred.clear()
        if view.eye[1] > level and seen.visible.any():
            self._image.clear()
            self._image.clear_depth()
            calls = self._meshes.prepare(look, proxies, seen, View(matrix, transform(flip, view.eye[None])[0]), frames)
            self._meshes.draw(calls, mirrored=True)
            self._resolve.run(self._resolved, look, {"uRows": self._image.texture, "uRowDepths": self._image.depth})
            uniforms = {
                **self._sharp,
                "uRays": view.rays,
                "uUp": view.matrix[(0, 1, 3), 1],
                "uFinish": (POLISH * roughness**2, longest, 0.5 / np.linalg.norm(view.rays[:, 1])),
            }
            self._blur_image(look, uniforms, seen.bounds[seen.visible])
        return {"uMirror": self._blurred.texture}

    def _blur_image(self, look: LookValues, uniforms: Uniforms, bounds: Array) -> None:
        """Each level adds the light that calls for its width to that of the wider ones, and the next blurs them all."""
        reach = FINEST_STEP * 2**LEVELS / np.multiply(SPAN, (self._aspect, 1))
        box = np.array([bounds[:, 0].min(axis=0) - reach, bounds[:, 1].max(axis=0) + reach])
        for half in self._halves:
            half.clear()
        for level in range(LEVELS, 0, -1):
            target, wider = self._halves[level % 2], self._halves[1 - level % 2].texture
            self._blur.run(
                target, look, {**uniforms, "uWider": wider, "uLevel": level}, within=[target.whole.around(box)]
            )
        frame = 0.5 + (np.array([(-1.02, -1.02), (1.02, 1.02)]) - MIDDLE) / SPAN / 2
        last = {**uniforms, "uWider": self._halves[1].texture, "uLevel": 0}
        self._blur.run(self._blurred, look, last, within=[self._blurred.whole.around(box.clip(*frame))])
