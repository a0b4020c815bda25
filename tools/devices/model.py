"""Puts the devices into one glTF file, in metres, with their ambient occlusion baked into vertex colours."""

from collections.abc import Sequence

import numpy as np

from ..room.glb import Document, Primitive
from ..room.mesh import Floats
from ..room.rays import sky_visibility
from . import laptop, phone
from .fittings import DISPLAY, TRIM
from .solids import Outline, Part, decal

METRES = 0.001
DARKEST = 0.12
"""The share of its colour that a point keeps if it sees no sky. It stands for bounced light."""


def build() -> Document:
    document = Document("codescan-render", scene="Devices")
    lean = 90 - laptop.OPEN
    base, lid = laptop.base(), laptop.lid()
    opened = [part.placed(*laptop.HINGE, pitch=lean) for part in [*lid, laptop.screen()]]
    ground = decal(TRIM, Outline(340, 250, 1), 0).placed(pitch=-90)
    # Ports are only drawn on the wall, and would smear their shadows along it.
    blockers = np.concatenate([part.corners for part in [*base, *opened] if part.surface != TRIM] + [ground.corners])

    def node(name: str, parts: Sequence[Part], blockers: Floats | None = None, **rest: object) -> dict[str, object]:
        return {"name": name, "mesh": document.mesh(name, _primitives(parts, blockers)), **rest}

    def holding(**child: object) -> list[int]:
        return [document.add("nodes", **child)]

    half = np.radians(lean) / 2
    hinged = node(
        "Lid",
        lid,
        translation=[METRES * each for each in laptop.HINGE],
        rotation=[np.sin(half), 0, 0, np.cos(half)],
        children=holding(**node("LaptopScreen", [laptop.screen()])),
    )
    document.root(**node("Laptop", base, blockers, children=holding(**hinged)))
    shown = holding(**node("PhoneScreen", [phone.screen()]))
    document.root(**node("Phone", phone.body(), translation=[METRES * each for each in phone.STANDS], children=shown))
    return document


def _primitives(parts: Sequence[Part], blockers: Floats | None) -> list[Primitive]:
    """Returns one primitive for each material, shaded by the (F, 3, 3) `blockers` if there are any."""
    primitives = []
    for surface in dict.fromkeys(part.surface for part in parts):
        mine = [part for part in parts if part.surface == surface]
        corners, normals = np.concatenate([p.corners for p in mine]), np.concatenate([p.normals for p in mine])
        colours = np.concatenate([np.broadcast_to(part.tint, part.corners.shape) for part in mine])
        if blockers is not None and surface != TRIM:
            sky = sky_visibility(corners.reshape(-1, 3), normals.reshape(-1, 3), blockers, lights=512, size=1536)
            colours = colours * (DARKEST + (1 - DARKEST) * sky.reshape(-1, 3, 1))
        uvs = laptop.key_uvs(corners) if surface.image else None
        if surface == DISPLAY:
            flat = corners[..., :2] * (1, -1)
            uvs, colours = (flat - flat.min((0, 1))) / np.ptp(flat, axis=(0, 1)), None
        primitives.append(Primitive(surface, corners * METRES, normals, uvs, colours))
    return primitives
