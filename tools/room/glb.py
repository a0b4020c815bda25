"""Writes a binary glTF file whose primitives are all Draco-compressed."""

import json
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import DracoPy
import numpy as np
from numpy.typing import NDArray

from .mesh import Floats, Ints

_DRACO = "KHR_draco_mesh_compression"
_COMPONENTS = {"uint8": 5121, "uint16": 5123, "float32": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_DRACO_KINDS = {0: "POSITION", 1: "NORMAL", 2: "COLOR_0", 3: "TEXCOORD_0"}
_SKIN_IDS = {8: "JOINTS_0", 9: "WEIGHTS_0"}
_LINEAR, _TRILINEAR, _CLAMP = 9729, 9987, 33071


@dataclass(frozen=True)
class Surface:
    """An opaque, single-sided material. Colours are linear; `image` is a JPEG, and its texture takes `name`."""

    name: str
    roughness: float
    metalness: float = 0.0
    colour: tuple[float, ...] = (1.0, 1.0, 1.0)
    glow: tuple[float, ...] | None = None
    image: bytes | None = None
    clearcoat: float = 0.0
    specular: float = 1.0


@dataclass(frozen=True)
class Primitive:
    """Loose triangles: every array is (F, 3, width). Equal corners are welded on writing."""

    surface: Surface
    corners: Floats
    normals: Floats
    uvs: Floats | None = None
    colours: Floats | None = None
    joints: Ints | None = None
    weights: Floats | None = None


def _compress(primitive: Primitive) -> bytes:
    names = ("corners", "normals", "uvs", "colours", "joints", "weights")
    given = {name: array for name in names if (array := getattr(primitive, name)) is not None}
    loose = {name: array.reshape(-1, array.shape[-1]) for name, array in given.items()}
    rows = np.round(np.hstack(list(loose.values())), 5) + 0.0
    _, kept, faces = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    welded = {name: array[kept] for name, array in loose.items()}
    options: dict[str, Any] = {}
    if "uvs" in welded:
        options |= {"tex_coord": welded["uvs"], "tex_coord_quantization_bits": 13}
    if "colours" in welded:
        options["colors"] = np.rint(np.clip(welded["colours"], 0, 1) * 255).astype(np.uint8)
    if "joints" in welded:
        skin = welded["joints"].astype(np.uint8), welded["weights"].astype(np.float32)
        options["generic_attributes"] = dict(zip(_SKIN_IDS, skin, strict=True))
    return DracoPy.encode(
        welded["corners"],
        faces.reshape(-1, 3),
        quantization_bits=14,
        compression_level=7,
        normals=welded["normals"],
        normal_quantization_bits=10,
        **options,
    )


class Document:
    """A glTF file being put together. Methods that add something return its index."""

    def __init__(self, credit: str, scene: str = "Room") -> None:
        self.triangles = 0
        self._binary = bytearray()
        self._surfaces: dict[Surface, int] = {}
        self._json: dict[str, Any] = {
            "asset": {"version": "2.0", "generator": f"codescan-render tools.{scene.lower()}", "copyright": credit},
            "extensionsUsed": [_DRACO],
            "extensionsRequired": [_DRACO],
            "scene": 0,
            "scenes": [{"name": scene, "nodes": []}],
            "samplers": [{"magFilter": _LINEAR, "minFilter": _TRILINEAR, "wrapS": _CLAMP, "wrapT": _CLAMP}],
        }

    def add(self, kind: str, **entry: Any) -> int:
        self._json.setdefault(kind, []).append(entry)
        return len(self._json[kind]) - 1

    def root(self, **node: Any) -> None:
        self._json["scenes"][0]["nodes"].append(self.add("nodes", **node))

    def floats(self, values: Floats) -> int:
        """An uncompressed accessor for `values` (N, width)."""
        stored = np.ascontiguousarray(values, np.float32)
        return self._accessor(stored, bounded=stored.shape[1] == 1, bufferView=self._view(stored.tobytes()))

    def mesh(self, name: str, primitives: Sequence[Primitive]) -> int:
        return self.add("meshes", name=name, primitives=[self._primitive(primitive) for primitive in primitives])

    def to_bytes(self) -> bytes:
        text = json.dumps(self._json | {"buffers": [{"byteLength": len(self._binary)}]}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self._binary), b"BIN") + self._binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def _view(self, data: bytes) -> int:
        index = self.add("bufferViews", buffer=0, byteOffset=len(self._binary), byteLength=len(data))
        self._binary += data + bytes(-len(data) % 4)
        return index

    def _accessor(self, values: NDArray[Any], *, bounded: bool = False, **extra: Any) -> int:
        if bounded:
            extra |= {"min": values.min(0).tolist(), "max": values.max(0).tolist()}
        component, kind = _COMPONENTS[values.dtype.name], _TYPES[values.shape[1]]
        return self.add("accessors", componentType=component, type=kind, count=len(values), **extra)

    def _material(self, surface: Surface) -> int:
        if surface not in self._surfaces:
            pbr: dict[str, Any] = {
                "baseColorFactor": [*surface.colour, 1.0],
                "metallicFactor": surface.metalness,
                "roughnessFactor": surface.roughness,
            }
            if surface.image:
                image = self.add(
                    "images", name=surface.name, mimeType="image/jpeg", bufferView=self._view(surface.image)
                )
                pbr["baseColorTexture"] = {"index": self.add("textures", name=surface.name, source=image, sampler=0)}
            extra: dict[str, Any] = {"emissiveFactor": list(surface.glow)} if surface.glow else {}
            for layer in "clearcoat", "specular":
                if (factor := getattr(surface, layer)) != getattr(Surface, layer):
                    extra.setdefault("extensions", {})[f"KHR_materials_{layer}"] = {f"{layer}Factor": factor}
            self._json["extensionsUsed"] = sorted({*self._json["extensionsUsed"], *extra.get("extensions", ())})
            self._surfaces[surface] = self.add("materials", name=surface.name, pbrMetallicRoughness=pbr, **extra)
        return self._surfaces[surface]

    def _primitive(self, primitive: Primitive) -> dict[str, Any]:
        # Accessors describe what a decoder will hand back, and Draco merges and splits points as it likes.
        data = _compress(primitive)
        decoded = DracoPy.decode(data)
        self.triangles += len(decoded.faces)
        accessors, ids = {}, {}
        for attribute in decoded.attributes:
            name = _DRACO_KINDS.get(attribute["attribute_type"]) or _SKIN_IDS[attribute["unique_id"]]
            extra = {"normalized": True} if name == "COLOR_0" else {}
            accessors[name] = self._accessor(attribute["data"], bounded=name == "POSITION", **extra)
            ids[name] = attribute["unique_id"]
        return {
            "attributes": accessors,
            "indices": self._accessor(np.asarray(decoded.faces, np.uint16).reshape(-1, 1)),
            "material": self._material(primitive.surface),
            "extensions": {_DRACO: {"bufferView": self._view(data), "attributes": ids}},
        }
