"""The files of a model: the one that is named, and the side files that hold its buffers, materials and pictures.

A model is often someone else's, so it may name no file outside its own folder.
"""

import json
import os
import re
import struct
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple
from urllib.parse import unquote

from codescan_render.assets.wavefront import library_uris, model_text, parse_library
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset, Inputs
from codescan_render.core.limits import MAX_MODEL_BYTES, MAX_TRIANGLES

Json = dict[str, Any]

FORMATS = {".glb": "glTF", ".gltf": "glTF", ".obj": "OBJ", ".stl": "STL", ".ply": "PLY"}
"""The format of a model, by its suffix."""
_HEADER = struct.Struct("<4sIII4s")
_REMOTE = re.compile(r"(?!file:(///|/?[^/]))([a-z][a-z0-9+.-]+:|[/\\]{2})", re.IGNORECASE)
"""The start of a URI that names a host. A scheme of one letter would be a Windows drive."""


class SideFile(NamedTuple):
    """A file that a model names. It is looked up by its URI, so a copy of the file may lie in any folder."""

    uri: str
    asset: Asset


def model_format(model: Asset) -> str:
    """Returns a value of `FORMATS`, and refuses a file of any other kind."""
    if found := FORMATS.get(model.path.suffix.lower()):
        return found
    raise BadInput(f"{model.path}: not a model that can be read. Export it as one of {', '.join(FORMATS)}.")


def side_files(model: Asset, inputs: Inputs) -> tuple[SideFile, ...]:
    """Records the files that a model names. One that is missing is watched for, and matters only if it is used."""
    found: dict[str, Asset] = {}

    def record(uri: str) -> Asset | None:
        if uri not in found and (path := _find(model, uri, inputs)):
            _require_within_limit(model, path.stat().st_size + sum(each.stamp.size for each in found.values()))
            found[uri] = inputs.asset(path)
        return found.get(uri)

    for uri in _named_uris(model):
        if (side := record(uri)) and model_format(model) == "OBJ":
            for material in parse_library(side.read(), uri).values():
                for texture in material.textures.values():
                    record(texture.uri)
    return tuple(SideFile(*each) for each in found.items())


def _find(model: Asset, uri: str, inputs: Inputs) -> Path | None:
    """Returns the file in the model's folder that `uri` means, if there is one."""
    if _REMOTE.match(uri):
        return None
    folder, plain = model.path.parent, uri.replace("\\", "/")
    outside = BadInput(
        f'{model.path}: refers to "{uri:.200}", which is outside its own folder. '
        "Export it with its files beside it, or as one .glb."
    )
    # The specification asks for percent-encoding, but some exporters write a path as their system spells it.
    spellings = dict.fromkeys((unquote(plain).replace("\\", "/"), plain))
    absolute = plain.lower().startswith("file:") or any(PureWindowsPath(each).anchor for each in spellings)
    if not absolute and any(Path(os.path.normpath(each)).parts[:1] == ("..",) for each in spellings):
        raise outside
    try:
        path = inputs.first_file(_candidates(folder, list(spellings), absolute))
        if (path and not path.resolve().is_relative_to(folder.resolve())) or (absolute and not path):
            raise outside
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise BadInput(f'{model.path}: cannot open the file "{uri:.200}" ({cause}).') from None
    # An exporter may leave an empty library for a model that has no materials.
    return path if path and (path.stat().st_size or path.suffix.lower() != ".mtl") else None


def _candidates(folder: Path, spellings: list[str], absolute: bool) -> Iterator[Path]:
    """Yields the places where a file may be: ever shorter ends of its path, and then its name in another case."""
    paths = []
    for spelling in spellings:
        parts = [part for part in os.path.normpath(spelling).split(os.sep) if part not in ("", "..")]  # noqa: PTH206
        parts = [part for part in parts if not (absolute and ":" in part)]
        paths += [folder.joinpath(*parts[start:]) for start in range(len(parts))]
    yield from paths
    for path in paths:
        if path.parent.is_dir():
            yield from sorted(each for each in path.parent.iterdir() if each.name.lower() == path.name.lower())


def require_local(model: Path, uri: str) -> None:
    """Refuses a URI that names a host."""
    if _REMOTE.match(uri):
        raise BadInput(f'{model}: refers to the address "{uri:.200}". Export it with its files beside it.')


def read_model_bytes(model: Asset) -> bytes:
    _require_within_limit(model)
    return model.read()


def read_document(model: Asset) -> tuple[Json, bytes]:
    """Returns a glTF model's JSON, and the binary chunk that follows it in a .glb."""
    text, binary = read_model_bytes(model), b""
    if len(text) >= _HEADER.size and text.startswith(b"glTF\2\0\0\0"):
        _, _, length, json_length, _ = _HEADER.unpack_from(text)
        if length > len(text):
            raise BadInput(f"{model.path}: cut short, at {len(text)} of {length} bytes. Copy or download it again.")
        end = _HEADER.size + json_length
        text, binary = text[_HEADER.size : end].rstrip(b"\0"), text[end + 8 : length]
    elif not re.match(rb"[\s\0\xef\xbb\xbf\xfe\xff]*\{", text):
        text = b"{}"
    try:
        document: Json = json.loads(text)
        version = str(document.get("asset", {}).get("version"))
    except (ValueError, AttributeError, RecursionError) as error:
        raise damaged(model, error) from None
    if not (binary or version.startswith("2")):
        raise BadInput(f"{model.path}: not a glTF 2.0 model. Export it as .glb or .gltf.")
    return document, binary


def ply_texture(header: str) -> str | None:
    """Returns the picture that a PLY file's header names, as MeshLab and scanners do in a comment."""
    found = re.search(r"^comment[ \t]+TextureFile[ \t]+(.*\S)", header, re.IGNORECASE | re.MULTILINE)
    return found[1] if found else None


def damaged(model: Asset, error: Exception) -> BadInput:
    cause = f"{type(error).__name__}: {error!s:.200}"
    return BadInput(f"{model.path}: a damaged {model_format(model)} model ({cause}). Export it again.")


def require_few_triangles(model: Asset, triangles: int) -> None:
    if triangles > MAX_TRIANGLES:
        raise BadInput(f"{model.path}: more than the limit of {MAX_TRIANGLES:,} triangles. Decimate it.")


@lru_cache(maxsize=16)
def _named_uris(model: Asset) -> tuple[str, ...]:
    """Returns what the model itself names: its buffers and images, its MTL libraries or its texture."""
    match model_format(model):
        case "STL":
            return ()
        case "OBJ":
            return tuple(library_uris(model_text(read_model_bytes(model))))
        case "PLY":
            with model.open() as file:
                texture = ply_texture(model_text(file.read(1 << 20).partition(b"end_header")[0]))
            return (texture,) if texture else ()
    document, _ = read_document(model)
    try:
        entries: Iterator[Json] = (entry for table in ("buffers", "images") for entry in document.get(table, []))
        # A data URI has a scheme too.
        return tuple({entry["uri"]: None for entry in entries if "uri" in entry and not _REMOTE.match(entry["uri"])})
    except TypeError as error:
        raise damaged(model, error) from None


def _require_within_limit(model: Asset, beside: int = 0) -> None:
    if model.stamp.size + beside > MAX_MODEL_BYTES:
        limit = f"the limit of {MAX_MODEL_BYTES >> 20} MB"
        raise BadInput(f"{model.path}: larger than {limit}. Export it with smaller textures or fewer triangles.")
