"""Turns a finished cabinet into primitives, and stands it in the room."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from .atlas import bake
from .cabinet import Cabinet
from .glb import Document, Primitive, Surface
from .mesh import Floats, Mesh, join, unit
from .paints import rgb
from .rays import sky_visibility

TRIM = Surface("trim", roughness=0.34, metalness=0.72)


@dataclass(frozen=True)
class Television:
    name: str
    clip: str
    cabinet: Cabinet
    position: tuple[float, float, float]  # of the cabinet's own (0, 0, 0)
    yaw: float  # degrees
    scale: float
    atlas: int  # texels a side
    rests_on: tuple[str, ...]

    def placed(self, mesh: Mesh) -> Mesh:
        return mesh.scaled(self.scale).turned("y", self.yaw).moved(*self.position)

    def points(self, local: Floats) -> Floats:
        return self.placed(Mesh(np.atleast_2d(local), np.zeros((0, 3), int))).points

    @property
    def solid(self) -> Mesh:
        return self.placed(self.cabinet.solid)

    @property
    def soles(self) -> Floats:
        return self.points(np.array(self.cabinet.soles))

    @property
    def top(self) -> float:
        """The height of the cabinet's lid, which a handle or an aerial may rise above."""
        return self.position[1] + self.scale * self.cabinet.body.height


def tinted(surface: Surface, pieces: Sequence[tuple[Mesh, str]], blockers: Floats, crease: float = 50) -> Primitive:
    """Coloured `pieces` as one untextured primitive, with the shade of `blockers` in its vertex colours."""
    mesh = join(piece for piece, _ in pieces)
    normals = mesh.corner_normals(crease)
    colours = np.concatenate([np.tile(rgb(colour), (len(piece.faces), 3, 1)) for piece, colour in pieces])
    sky = sky_visibility(mesh.corners.reshape(-1, 3), normals.reshape(-1, 3), blockers, lights=64).reshape(-1, 3, 1)
    return Primitive(surface, mesh.corners, normals, colours=colours * (0.35 + 0.65 * sky))


def _screen(cabinet: Cabinet, clip: str) -> Primitive:
    # The page finds a screen's clip by its texture's name, and never shows the texture itself.
    blank = io.BytesIO()
    Image.new("RGB", (8, 8), "#182022").save(blank, "JPEG")
    tube_face, corners = cabinet.tube_face, cabinet.screen.corners
    uvs = (corners[..., :2] - (tube_face.x, tube_face.y)) / (tube_face.width, -tube_face.height) + 0.5
    # The carousel aims a set by a sample of these normals, so any sideways lean would turn it off square.
    normals = unit(cabinet.screen.corner_normals() * (0, 1, 1))
    return Primitive(Surface(clip, roughness=1, image=blank.getvalue()), corners, normals, uvs=np.clip(uvs, 0, 1))


def casing(tv: Television) -> list[Primitive]:
    """The painted case, its bright trim and its lamps."""
    cabinet, lamps = tv.cabinet, join(tv.cabinet.lamps)
    blockers, decals = cabinet.solid.corners, (cabinet.front, cabinet.sides)
    lit = Surface("lamp", roughness=1, colour=(0, 0, 0), glow=tuple(rgb(cabinet.lamplight).round(4).tolist()))
    return [
        bake(cabinet.parts, decals, blockers, tv.atlas, f"cabinet {tv.name}", cabinet.roughness),
        tinted(TRIM, cabinet.metals, blockers, crease=65),
        Primitive(lit, lamps.corners, lamps.corner_normals()),
    ]


def write(document: Document, tv: Television) -> None:
    origin = tv.cabinet.origin()

    def node(name: str, primitives: list[Primitive]) -> int:
        centred = [replace(primitive, corners=primitive.corners - origin) for primitive in primitives]
        return document.add("nodes", name=name, mesh=document.mesh(name, centred))

    half = np.radians(tv.yaw) / 2
    document.root(
        name=tv.name,
        translation=tv.points(origin)[0].round(5).tolist(),
        rotation=[0.0, float(np.sin(half)), 0.0, float(np.cos(half))],
        scale=[tv.scale] * 3,
        children=[node(f"cabinet {tv.name}", casing(tv)), node(f"screen {tv.name}", [_screen(tv.cabinet, tv.clip)])],
    )
