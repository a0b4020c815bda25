"""The passes that fill the light buffer of one layer of a frame, which shaders/light/buffer.glsl looks up.

The light has four signals. Each takes one sample for each texel, and more where those differ, and is then blurred.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from OpenGL import GL

from codescan_render.core.units import Size
from codescan_render.geometry.look import LookValues
from codescan_render.gl.forward.mesh_renderer import DrawCall, MeshRenderer
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ADD, REPLACE, Blend, Defines, ScreenShader
from codescan_render.gl.textures import DEPTH, Framebuffer, Region, Texture

SIGNALS = "diffuse", "lamps", "screens", "reflections"
"""The shader of each signal."""
DIFFUSE, LAMPS, SCREENS, REFLECTIONS = range(len(SIGNALS))
LAYERS = "ground", "solids", "glass"
POINTS = 3
"""A texel has this many points along each side."""
POOL = 4
"""The first samples' statistics are pooled over squares of this many texels a side."""
MULTIPLY = Blend(GL.GL_ZERO, GL.GL_SRC_COLOR)


class _Sampling(NamedTuple):
    """A pass that takes samples of one signal."""

    signal: int
    target: Framebuffer
    counts: Texture
    variant: Defines


def _named(name: str, textures: Sequence[Texture]) -> dict[str, Texture]:
    return {f"{name}{index}": texture for index, texture in enumerate(textures)}


class LightBuffers:
    """The depth buffer marks the texels in which a pass has work, since a CPU can skip the others in no other way."""

    def __init__(self, setup: Setup, meshes: MeshRenderer, size: Size, defines: Defines) -> None:
        self._setup, self._meshes = setup, meshes
        fine, coarse = (Size(*(math.ceil(side * factor) for side in size)) for factor in (POINTS, 1 / POOL))
        names = *SIGNALS, "reduce", "mark", "sums", "pool", "plan", "blur", "resolve", "join"
        # With no SIZE compiled in, pictures of every size share these programs.
        defines = {**defines, "POOL": POOL, "SIZE": None}
        self._shaders = {name: ScreenShader(setup, f"light/{name}.frag", defines) for name in names}

        def textures(name: str, count: int, size: Size = size) -> list[Texture]:
            return [setup.texture(f"{name} {index}", size) for index in range(count)]

        def marked(*colours: Texture) -> Framebuffer:
            return setup.framebuffer(*colours, depth=setup.texture("light", size, DEPTH))

        self._points = setup.framebuffer(*textures("points", 2, fine), depth=setup.texture("points", fine, DEPTH))
        self._guide, self._plan = marked(*textures("guide", 2)), marked(*textures("plan", 4))
        self._sums = setup.framebuffer(*textures("sums", 5, coarse))
        self._pooled = setup.framebuffer(*textures("pooled", 3, coarse))
        planes, statistics, unshadowed = textures("signals", 8), textures("statistics", 4), textures("area lights", 2)
        self._planes = marked(*planes), marked(*textures("signals blurred", 8))
        self._layers = {name: setup.target(f"light on {name}", Size(2 * size.width, size.height)) for name in LAYERS}
        self._resolved = marked(*textures("resolved", 2))

        counts, across, down, bounces = self._plan.colours
        filled = planes[:4], planes[4:5], [planes[5], *unshadowed], planes[6:]
        whole = {"FIRST_PLANE": 0}
        self._first = [_Sampling(n, marked(*each, statistics[n]), counts, whole) for n, each in enumerate(filled)]
        self._later = [
            _Sampling(DIFFUSE, marked(*planes[:2]), counts, {**whole, "OCCLUSION": True}),
            _Sampling(DIFFUSE, marked(*planes[2:4]), bounces, {"FIRST_PLANE": 2}),
            *(_Sampling(n, marked(*filled[n]), counts, whole) for n in (LAMPS, SCREENS, REFLECTIONS)),
        ]
        self._textures = {
            **dict(zip(("uPointGuide", "uPointFinish"), self._points.colours, strict=True)),
            **dict(zip(("uGuide", "uFinish"), self._guide.colours, strict=True)),
            **dict(zip(("uAreaLight", "uHighlights"), unshadowed, strict=True)),
            **{"uAcross": across, "uDown": down, "uWide": bounces, "uBounce": planes[2]},
            **_named("uStatistics", statistics),
            **_named("uSums", self._sums.colours),
            **_named("uPooled", self._pooled.colours),
        }

    def fill(
        self,
        layer: str,
        calls: Sequence[DrawCall],
        region: Region,
        look: LookValues,
        uniforms: Uniforms,
        variant: Mapping[str, bool],
    ) -> Uniforms:
        """Finds the light on the nearest surface of some calls, which lie within a region of the buffer."""
        uniforms = {**uniforms, **self._textures}
        present = True, uniforms["uLampCount"] > 0, uniforms["uEmitterCount"] > 0, True

        def run(name: str, target: Framebuffer, own: Uniforms, **how: Any) -> None:
            self._shaders[name].run(target, look, {**uniforms, **own}, within=[region], **{"depth": GL.GL_EQUAL, **how})

        def mark(each: _Sampling, later: bool) -> Uniforms:
            own = {"uSignal": each.signal, "uLater": later, "uCounts": each.counts}
            each.target.clear_depth()
            run("mark", each.target, own, blend=MULTIPLY, depth=GL.GL_ALWAYS)
            return own

        def sample(each: _Sampling, later: bool) -> None:
            if present[each.signal]:
                own, blend = mark(each, later), ADD if later else REPLACE
                run(SIGNALS[each.signal], each.target, own, blend=blend, **variant, **each.variant)

        for target in self._points, self._guide, self._resolved, *(each.target for each in self._first):
            target.clear()
        self._points.clear_depth()
        self._meshes.draw_guide(calls)
        run("reduce", self._guide, {}, depth=None)
        # The diffuse signal comes last, since it leaves a mark in every texel that shows anything.
        for each in reversed(self._first):
            sample(each, later=False)
        self._shaders["sums"].run(self._sums, look, uniforms)
        self._shaders["pool"].run(self._pooled, look, uniforms)
        run("plan", self._plan, {})
        for each in self._later:
            sample(each, later=True)

        mark(self._later[0], later=False)
        source, target = self._planes
        for level in reversed(range(uniforms["uLevelCount"])):
            run("blur", target, {**_named("uPlane", source.colours), "uLevel": level})
            source, target = target, source
        run("resolve", self._resolved, _named("uPlane", source.colours))
        self._shaders["join"].run(self._layers[layer], look, _named("uPlane", self._resolved.colours))
        self._setup.stopwatch.lap("cast light")
        return {"uLight": self._layers[layer].texture}
