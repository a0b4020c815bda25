"""A glTF document: its JSON, and its accessors as arrays.

trimesh's loader reads no skins, animations, morph targets or samplers, so the tables are read here. DracoPy decodes
compressed meshes, and trimesh turns triangle strips and fans into lists.
"""

import base64
import shlex
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

import numpy as np
from numpy.typing import NDArray

from codescan_render.assets.model_files import Json as Json
from codescan_render.assets.model_files import SideFile, read_document, require_few_triangles, require_local
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.geometry.transforms import Array

DRACO = "KHR_draco_mesh_compression"
INSTANCING = "EXT_mesh_gpu_instancing"
LIGHTS = "KHR_lights_punctual"
VISIBILITY = "KHR_node_visibility"
SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"
_SUPPORTED = {
    DRACO,
    INSTANCING,
    LIGHTS,
    SPECULAR_GLOSSINESS,
    VISIBILITY,
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
}
_IGNORABLE = {"EXT_lights_image_based", "KHR_materials_variants"}
"""A model may require these and still be drawn, since it is lit by the film and has default materials."""
_KTX2 = "KHR_texture_basisu"
_CONVERSIONS = {
    _KTX2: ("ktxdecompress", "Install KTX-Software, and convert it"),
    "EXT_meshopt_compression": ("copy", "Convert it"),
    "KHR_meshopt_compression": ("copy", "Export it without, or try to convert it"),
}
"""The command of glTF Transform that removes each extension, and the advice. Every command also removes meshopt."""
_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}


class Gltf:
    """A .glb or a .gltf in memory. A malformed one raises a built-in exception, which `open_model` reports."""

    def __init__(self, asset: Asset, sides: tuple[SideFile, ...] | None) -> None:
        self.asset, self.path, self._sides = asset, asset.path, None if sides is None else dict(sides)
        self.as_page = sides is None
        """Whether this is a pack's room, which is read as three.js reads it for the page."""
        self.json, binary = read_document(asset)
        self._refuse_required_extensions()

        buffers = []
        for buffer in self.json.get("buffers", []):
            buffers.append(self.resolve(buffer["uri"]) if "uri" in buffer else binary)
            if self.is_side_file(buffer) and len(buffers[-1]) < buffer["byteLength"]:
                raise BadInput(f'{self.path}: its file "{buffer["uri"]}" is cut short. Export or copy it again.')
        self.views: list[memoryview] = []
        for view in self.json.get("bufferViews", []):
            start = view.get("byteOffset", 0)
            self.views.append(memoryview(buffers[view["buffer"]])[start : start + view["byteLength"]])

    def _refuse_required_extensions(self) -> None:
        required = set(self.json.get("extensionsRequired", [])) - _SUPPORTED
        textures = self.json.get("textures", [])
        required |= {_KTX2 for each in textures if "source" not in each and _KTX2 in each.get("extensions", {})}
        for extension, (verb, means) in _CONVERSIONS.items():
            if extension in required:
                command = shlex.join(
                    ["npx", "@gltf-transform/cli", verb, str(self.path), f"{self.path.stem}-plain.glb"]
                )
                raise BadInput(f"{self.path}: needs {extension}, which is not supported. {means} with: {command}")
        if unknown := sorted(required - _IGNORABLE):
            raise BadInput(f"{self.path}: needs {', '.join(unknown)}, which is not supported. Export it without.")

    def ignored_extensions(self) -> list[str]:
        """Returns the names of the extensions that the file uses, and that the model is drawn without."""
        used = {*self.json.get("extensionsUsed", []), *self.json.get("extensionsRequired", [])}
        for material in self.json.get("materials", []):
            used |= material.get("extensions", {}).keys()
        return sorted(used - _SUPPORTED)

    def resolve(self, uri: str) -> bytes:
        """Returns the bytes of a data URI or of a side file. With None for `sides`, there may be no side file."""
        if uri.startswith("data:"):
            kind, _, payload = uri.partition(",")
            data = unquote_to_bytes(payload)
            return base64.b64decode(data) if kind.endswith(";base64") else data
        require_local(self.path, uri)
        if self._sides is None:
            raise BadInput(
                f'{self.path}: refers to the separate file "{uri:.200}". Export it with everything embedded.'
            )
        if asset := self._sides.get(uri):
            return asset.read()
        raise BadInput(f'{self.path}: its file "{unquote(uri):.200}" is missing. Copy that along with the model.')

    @staticmethod
    def is_side_file(entry: Json) -> bool:
        """Tells whether a buffer or an image is a file of its own."""
        return not entry.get("uri", "data:").startswith("data:")

    def _strided(self, source: Json, kind: int, count: int, width: int) -> NDArray[Any]:
        """Returns a (count, width) view of the buffer view that `source` names. `kind` is a `componentType`."""
        dtype, view = np.dtype(_TYPES[kind]), source["bufferView"]
        stride = self.json["bufferViews"][view].get("byteStride") or width * dtype.itemsize
        offset = source.get("byteOffset", 0)
        return np.ndarray((count, width), dtype, self.views[view], offset, (stride, dtype.itemsize))

    def raw(self, index: int) -> NDArray[Any]:
        """Returns an accessor's values as they are stored, (count, width). They may be read-only."""
        accessor = self.json["accessors"][index]
        kind, count, width = accessor["componentType"], accessor["count"], _WIDTHS[accessor["type"]]
        require_few_triangles(self.asset, count // 3)
        if "bufferView" in accessor:
            values = self._strided(accessor, kind, count, width)
        else:
            values = np.zeros((count, width), _TYPES[kind])
        if sparse := accessor.get("sparse"):
            values = values.copy()
            rows = self._strided(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)
            values[rows.ravel()] = self._strided(sparse["values"], kind, sparse["count"], width)
        return values

    def scaled(self, index: int, values: Any) -> Array:
        """Converts `values` of an accessor to floats. Normalised integers become 0..1 or -1..1."""
        accessor, floats = self.json["accessors"][index], np.asarray(values, np.float64)
        if not np.isfinite(floats).all():
            raise BadInput(f"{self.path}: accessor {index} holds values that are not numbers. Export it again.")
        if accessor.get("normalized"):
            return np.maximum(floats / np.iinfo(np.dtype(_TYPES[accessor["componentType"]])).max, -1)
        return floats

    def floats(self, index: int) -> Array:
        """Returns an accessor's values as (count, width) floats."""
        return self.scaled(index, self.raw(index))

    def primitive(self, primitive: Json, name: str) -> tuple[dict[str, Array], NDArray[np.int64], NDArray[np.int64]]:
        """Returns a primitive's attributes by name, the stored vertex of each of their rows, and its faces.

        The faces are (n, 3) triangles, (n, 2) lines or (n, 1) points.
        """
        decoded: dict[str, Any] = {}
        mode, indices = primitive.get("mode", 4), None
        if draco := primitive.get("extensions", {}).get(DRACO):
            (decoded, indices), mode = self._decompressed(draco, name), 4
        elif "indices" in primitive:
            indices = self.raw(primitive["indices"])
        accessors = primitive["attributes"]
        stored = {key: decoded[key] if key in decoded else self.raw(index) for key, index in accessors.items()}
        count = len(stored["POSITION"])
        corners = np.arange(count) if indices is None else indices.astype(np.int64).ravel()
        if corners.max(initial=0) >= max(count, 1) or any(len(values) != count for values in stored.values()):
            raise BadInput(f'{self.path}: mesh "{name}" refers to vertices that it does not have. Export it again.')
        # Some exporters give all of a mesh's primitives one set of vertices, of which each uses a few.
        if len(corners) < count:
            sources, corners = np.unique(corners, return_inverse=True)
            stored = {key: values[sources] for key, values in stored.items()}
        else:
            sources = np.arange(count)
        attributes = {}
        for key, values in stored.items():
            # Exporters write values that are not numbers for a face with no area.
            if key == "POSITION" or np.isfinite(values).all():
                attributes[key] = self.scaled(accessors[key], values)
            elif key not in ("NORMAL", "TANGENT"):
                attributes[key] = self.scaled(accessors[key], np.nan_to_num(values, posinf=0, neginf=0))
        return attributes, sources, _faces(corners, mode)

    def _decompressed(self, draco: Json, name: str) -> tuple[dict[str, Any], NDArray[Any]]:
        """Returns the attributes in a primitive's Draco stream by name, and its triangles."""
        import DracoPy

        try:
            mesh = DracoPy.decode(bytes(self.views[draco["bufferView"]]))
            by_id = {attribute["unique_id"]: attribute["data"] for attribute in mesh.attributes}
            return {key: by_id[unique_id] for key, unique_id in draco["attributes"].items()}, np.asarray(mesh.faces)
        except (DracoPy.FileTypeException, ValueError, TypeError, KeyError, AttributeError, RuntimeError):
            corrupt = f'{self.path}: the Draco data of mesh "{name}" is corrupt. Export or copy it again.'
            raise BadInput(corrupt) from None


def _faces(corners: NDArray[np.int64], mode: int) -> NDArray[np.int64]:
    """Returns the points, lines or triangles that a primitive's `mode` makes of its indices."""
    if mode in (0, 1, 4):
        width = min(mode + 1, 3)
        return corners[: len(corners) - len(corners) % width].reshape(-1, width)
    if mode in (2, 3):
        return np.column_stack([corners, np.roll(corners, -1)])[: None if mode == 2 else -1]
    from trimesh.util import triangle_fans_to_faces, triangle_strips_to_faces

    return np.asarray({5: triangle_strips_to_faces, 6: triangle_fans_to_faces}[mode]([corners]), np.int64)
