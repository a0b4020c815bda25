"""Builds the model and the panorama of the scene film's known frames: python -m tools.sampler

The model has a ball of each kind of material, before a striped wall, with a camera and a lamp of each kind.
"""

from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR
import trimesh

from codescan_render.assets.panoramas import directions
from codescan_render.render.known_frames import known_folder

GLASS = {"KHR_materials_transmission": {"transmissionFactor": 1}}
BALLS: dict[str, tuple[tuple[float, float, float], float, float, dict[str, Any]]] = {
    "Metal": ((1, 0.75, 0.35), 1, 0.15, {}),
    "Lacquer": ((0.3, 0.01, 0.01), 0, 0.8, {"KHR_materials_clearcoat": {"clearcoatFactor": 1}}),
    "Velvet": (
        (0.01, 0.01, 0.1),
        0,
        1,
        {"KHR_materials_sheen": {"sheenColorFactor": [0.3, 0.8, 1], "sheenRoughnessFactor": 0.5}},
    ),
    "Bubble": ((0.6, 1, 0.7), 0, 0, GLASS),
    "Crystal": ((1, 1, 1), 0, 0, GLASS | {"KHR_materials_volume": {"thicknessFactor": 0.5}}),
    "Frosted": ((1, 0.9, 0.9), 0, 0.5, GLASS),
}
"""Each ball's colour, metalness, roughness and extensions."""
LAMPS = [
    ({"type": "directional", "intensity": 700}, {"rotation": [-0.38, 0, 0, 0.925]}),
    ({"type": "point", "intensity": 5000, "color": [1, 0.3, 0.1]}, {"translation": [-2.5, 0.5, 1.5]}),
    ({"type": "spot", "intensity": 40000, "color": [0.2, 0.5, 1], "spot": {}}, {"translation": [1.5, 2, 4]}),
]


def model() -> bytes:
    scene, ball = trimesh.Scene(), trimesh.creation.icosphere(2, 0.6)
    for place, name in enumerate(BALLS):
        centre = 1.4 * (place % 3 - 1), 2 - 1.35 * (place // 3), 0
        scene.add_geometry(ball.copy(), name, name, transform=trimesh.transformations.translation_matrix(centre))
    bars = [trimesh.creation.box(bounds=[(x, 0, -1.1), (x + 0.3, 2.8, -1)]) for x in np.arange(-2.25, 2, 0.6)]
    scene.add_geometry(trimesh.util.concatenate(bars), "Bars", "Bars")

    def finish(tree: dict[str, Any]) -> None:
        tree["materials"] = []
        for mesh in tree["meshes"]:
            colour, metal, rough, extensions = BALLS.get(mesh["name"], ((0.9, 0.9, 0.9), 0, 1, {}))
            factors = {"baseColorFactor": [*colour, 1], "metallicFactor": metal, "roughnessFactor": rough}
            mesh["primitives"][0]["material"] = len(tree["materials"])
            tree["materials"].append({"name": mesh["name"], "pbrMetallicRoughness": factors, "extensions": extensions})
        tree["cameras"] = [{"type": "perspective", "perspective": {"yfov": 0.6, "znear": 0.1}}]
        tree["extensions"] = {"KHR_lights_punctual": {"lights": [lamp for lamp, _ in LAMPS]}}
        tree["extensionsUsed"] = sorted({*tree["extensions"], *(key for *_, used in BALLS.values() for key in used)})
        added = [{"name": "Camera", "camera": 0, "translation": [0, 1.2, 5.2]}]
        added += [{"extensions": {"KHR_lights_punctual": {"light": n}}, **at} for n, (_, at) in enumerate(LAMPS)]
        tree["scenes"][0]["nodes"] += range(len(tree["nodes"]), len(tree["nodes"]) + len(added))
        tree["nodes"] += added

    return bytes(trimesh.exchange.gltf.export_glb(scene, include_normals=True, tree_postprocessor=finish))


def panorama(path: Path) -> None:
    """Writes a sky of coloured stripes, with a sun."""
    rays = directions(128)
    light = 0.3 + 0.25 * np.sin(6 * rays + rays[..., :1] * 3) + 30 * (rays @ (0.5, 0.7, 0.51) > 0.985)[..., None]
    OpenEXR.File({"compression": OpenEXR.ZIP_COMPRESSION}, {"RGB": light.astype(np.float16)}).write(str(path))


if __name__ == "__main__":
    (known_folder("scene") / "sampler.glb").write_bytes(model())
    panorama(known_folder("scene") / "sky.exr")
