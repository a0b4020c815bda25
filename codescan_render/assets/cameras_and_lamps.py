"""The cameras and the KHR_lights_punctual lamps on a glTF file's nodes. Each points down its node's -Z."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

from codescan_render.assets.gltf import LIGHTS, Gltf
from codescan_render.core.schema import Vec3


class ModelCamera(NamedTuple):
    node: int
    name: str
    """The name of its node, or else its own. One that has neither is numbered, as "camera 1"."""
    fov: float | None
    """The vertical field of view in degrees, or None for an orthographic camera."""
    half_height: float
    """Half the height of an orthographic camera's view, or 0 for a perspective camera."""
    near: float
    far: float
    """It is infinite if the file gives none."""


class ModelLamp(NamedTuple):
    node: int
    kind: Literal["directional", "point", "spot"]
    colour: Vec3
    """The linear colour times the intensity, in the file's own lux or candela."""
    range: float
    """It is infinite if the file gives none."""
    cone: tuple[float, float]
    """A spot's inner and outer angles from its axis, in radians."""


def read_cameras(gltf: Gltf, nodes: Iterable[int]) -> list[ModelCamera]:
    """Returns the cameras on these nodes, in the order of the file's table of cameras."""
    table, cameras = gltf.json.get("nodes", []), []
    for index, node in sorted((table[node]["camera"], node) for node in nodes if "camera" in table[node]):
        entry = gltf.json["cameras"][index]
        # Blender before 3.2 puts a camera on a child of its object, which it names so.
        name = table[node].get("name", "").removesuffix("_Orientation") or entry.get("name") or f"camera {index + 1}"
        lens = entry[entry["type"]]
        if entry["type"] == "perspective":
            fov, half_height = math.degrees(lens["yfov"]), 0.0
        else:
            fov, half_height = None, abs(float(lens["ymag"]))
        near, far = float(lens["znear"]), float(lens.get("zfar") or math.inf)
        if not (near < far and (half_height > 0 if fov is None else 0 < fov < 180)):
            raise ValueError(f'camera "{name}" has an empty view')
        cameras.append(ModelCamera(node, name, fov, half_height, near, far))
    return cameras


def read_lamps(gltf: Gltf, nodes: Iterable[int]) -> list[ModelLamp]:
    """Returns the lamps on these nodes."""
    lamps = []
    for node in nodes:
        if link := gltf.json["nodes"][node].get("extensions", {}).get(LIGHTS):
            entry = gltf.json["extensions"][LIGHTS]["lights"][link["light"]]
            if entry["type"] not in ("directional", "point", "spot"):
                raise ValueError(f'a light is of the unknown type "{entry["type"]}"')
            r, g, b = (float(each) * entry.get("intensity", 1) for each in entry.get("color", (1, 1, 1)))
            spot = entry.get("spot", {})
            cone = float(spot.get("innerConeAngle", 0)), float(spot.get("outerConeAngle", math.pi / 4))
            lamps.append(ModelLamp(node, entry["type"], (r, g, b), float(entry.get("range") or math.inf), cone))
    return lamps
