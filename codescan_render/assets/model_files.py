"""The files of a glTF model: a .glb or a .gltf, and the side files that hold its buffers and images."""

import json
import re
import struct
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote
from urllib.request import url2pathname

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset, Inputs
from codescan_render.core.limits import MAX_MODEL_BYTES

Json = dict[str, Any]

_HEADER = struct.Struct("<4sIII4s")
REMOTE = re.compile(r"(?!file:///)([a-z][a-z0-9+.-]+:|[/\\]{2})", re.IGNORECASE)
"""The start of a URI that names a host. A scheme of one letter would be a Windows drive."""


class SideFile(NamedTuple):
    """An external buffer or image. It is looked up by its URI, so a copy of the file may lie in any folder."""

    uri: str
    asset: Asset


def side_files(model: Asset, inputs: Inputs) -> tuple[SideFile, ...]:
    """Records the files that a model names. One that is missing is watched for, and is refused only if it is used."""
    found = []
    for uri in _local_uris(model):
        # The specification asks for percent-encoding, but some exporters write a path as their system spells it.
        plain = uri.replace("\\", "/")
        spellings = (url2pathname(uri[7:]),) if uri.lower().startswith("file:") else (unquote(plain), plain)
        try:
            path = inputs.first_file(model.path.parent / spelling for spelling in spellings)
        except OSError as error:
            raise BadInput(f'{model.path}: cannot open the file "{uri:.200}" ({error.strerror}).') from None
        found += [SideFile(uri, inputs.asset(path))] if path else []
    _require_within_limit(model, sum(each.asset.stamp.size for each in found))
    return tuple(found)


def read_document(model: Asset) -> tuple[Json, bytes]:
    """Returns a model's JSON, and the binary chunk that follows it in a .glb."""
    _require_within_limit(model)
    text, binary = model.read(), b""
    if len(text) >= _HEADER.size and text.startswith(b"glTF\2\0\0\0"):
        _, _, length, json_length, _ = _HEADER.unpack_from(text)
        if length > len(text):
            raise BadInput(f"{model.path}: cut short, at {len(text)} of {length} bytes. Copy or download it again.")
        end = _HEADER.size + json_length
        text, binary = text[_HEADER.size : end], text[end + 8 : length]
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


def damaged(model: Asset, error: Exception) -> BadInput:
    return BadInput(f"{model.path}: a damaged glTF model ({type(error).__name__}: {error}). Export it again.")


@lru_cache(maxsize=16)
def _local_uris(model: Asset) -> tuple[str, ...]:
    document, _ = read_document(model)
    try:
        entries: Iterator[Json] = (entry for table in ("buffers", "images") for entry in document.get(table, []))
        # A data URI has a scheme too.
        return tuple({entry["uri"]: None for entry in entries if "uri" in entry and not REMOTE.match(entry["uri"])})
    except TypeError as error:
        raise damaged(model, error) from None


def _require_within_limit(model: Asset, beside: int = 0) -> None:
    if model.stamp.size + beside > MAX_MODEL_BYTES:
        raise BadInput(f"{model.path}: larger than the limit of {MAX_MODEL_BYTES >> 20} MB.")
