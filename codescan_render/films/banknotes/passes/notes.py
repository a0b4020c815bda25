"""The scene pass: the shadow and the paper of each note in turn, from the bottom of the pile."""

import math
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from codescan_render.core.schema import Vec3
from codescan_render.core.units import Point
from codescan_render.films.banknotes.passes.prefiltered import Prefiltered
from codescan_render.films.banknotes.scene import Pose, Scene, SetDesign
from codescan_render.geometry.look import LookValues, from_look
from codescan_render.gl.device import Device
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.pyrender_adapter import VertexArray
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import OVER, Defines, Shader, draw_in_order
from codescan_render.gl.textures import Texture

COLUMNS, ROWS = 32, 16
STRIDES = 1, 2, 4, 8, 16
"""A stride of n draws every nth row and column of the same vertices. Small triangles are dear on a CPU."""
PAPER_ERROR, SHADOW_ERROR = 0.5, 3.0
"""The pixels of height by which a coarser mesh may miss a bend. Only a fraction of a height shows from above."""


def _triangles(lattice: NDArray[np.int64]) -> NDArray[np.int64]:
    corners = lattice[:-1, :-1], lattice[:-1, 1:], lattice[1:, 1:], lattice[1:, :-1]
    return np.stack([corners[corner] for corner in (0, 1, 2, 0, 2, 3)], -1).reshape(-1, 3)


class _PaperMesh:
    """A square from -1 to 1, which the vertex shader bends into each note."""

    def __init__(self, device: Device) -> None:
        x, y = np.meshgrid(np.linspace(-1, 1, COLUMNS + 1), np.linspace(-1, 1, ROWS + 1))
        lattice = np.arange(x.size).reshape(x.shape)
        faces = [_triangles(lattice[::stride, ::stride]) for stride in STRIDES]
        spans = pairwise(accumulate((part.size for part in faces), initial=0))
        self._indices = {stride: range(*span) for stride, span in zip(STRIDES, spans, strict=True)}
        self._vertices = VertexArray(device, np.stack([x, y, 0 * x], -1).reshape(-1, 3), np.concatenate(faces))

    def draw(self, pose: Pose, error: float) -> None:
        """Draws the coarsest mesh that is within `error` of the paper: a chord of length l misses z = cu² by cl²/4."""
        diagonal = math.hypot(2 * pose.half[0] / COLUMNS, 2 * pose.half[1] / ROWS)
        miss = (pose.buckle.curvature + pose.flex.curvature + pose.curl.curvature) * diagonal**2 / 4
        stride = max((stride for stride in STRIDES if miss * stride**2 <= error), default=1)
        self._vertices.draw_triangles(self._indices[stride])


def _towards_light(bearing: float, elevation: float) -> Vec3:
    bearing, elevation = math.radians(bearing), math.radians(elevation)
    return math.cos(elevation) * math.sin(bearing), -math.cos(elevation) * math.cos(bearing), math.sin(elevation)


class NotesPass:
    def __init__(self, setup: Setup, design: SetDesign) -> None:
        def defines(*names: str) -> Defines:
            light = from_look("light.bearing", "light.elevation", derive=_towards_light)
            own = {name.upper(): from_look(f"light.{name}") for name in names}
            return {"LIGHT": light, "SWELL": float(design.swell), "SIZE": setup.size, **own}

        self._stopwatch, self._css_px = setup.stopwatch, setup.size.height / setup.viewport.height
        self._usual_zoom = design.base_zoom * self._css_px
        self._pictures = [setup.device.shared(Prefiltered, note, self._usual_zoom) for note in design.notes]
        self._mesh, self._target = setup.device.shared(_PaperMesh), setup.target("notes", setup.size)
        shadow = defines("shadow", "shadow_blur", "shadow_fade", "rest_height")
        self._shadow = Shader(setup, "banknotes/shadow.vert", "banknotes/shadow.frag", shadow)
        paper = defines("shading", "headroom", "sheen", "gloss")
        self._paper = Shader(setup, "banknotes/note.vert", "banknotes/note.frag", paper)

    def draw(self, sample: Sample[Scene]) -> Texture:
        """Returns the notes, in display values, premultiplied."""
        scene, jitter, (width, height) = sample.scene, sample.jitter, self._target.size
        self._target.clear()
        draw_in_order(OVER)
        for pose in scene.notes:
            x, y = (self._css_px * length for length in scene.view.offset_of(pose.centre))
            centre = x + width / 2 + jitter[0], y + height / 2 + jitter[1]
            self._draw_note(sample.look, pose, centre, scene.view.zoom * self._css_px)
        self._stopwatch.lap("scene")
        return self._target.texture

    def _draw_note(self, look: LookValues, pose: Pose, centre: Point, zoom: float) -> None:
        shape = {
            "uHalf": pose.half,
            "uCentre": centre,
            "uTurn": (math.cos(pose.angle), math.sin(pose.angle)),
            "uZoom": zoom,
            "uHeight": pose.height,
            "uBuckle": pose.buckle,
            "uFlex": pose.flex,
            "uCurl": pose.curl,
        }
        if pose.shadow:
            silhouette = self._pictures[pose.design].silhouette
            cast = {"uShadow": pose.shadow, **({"uSilhouette": silhouette} if silhouette else {})}
            self._shadow.use(look, {**shape, **cast}, (("SILHOUETTE", bool(silhouette)),))
            self._mesh.draw(pose, SHADOW_ERROR / zoom)
        if pose.opacity:
            coarse, fine, share = self._pictures[pose.design].at(2 * pose.half[0], zoom * pose.detail)
            ink = {
                "uCoarse": coarse.texture,
                "uFine": fine.texture,
                "uFineShare": share,
                "uShares": (*coarse.share, *fine.share),
                "uTone": pose.tone,
                "uOpacity": pose.opacity,
            }
            self._paper.use(look, {**shape, **ink}, (("FADING", share > 0),))
            self._mesh.draw(pose, PAPER_ERROR / zoom / pose.detail)
