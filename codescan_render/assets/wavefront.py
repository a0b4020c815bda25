"""The text of Wavefront's formats: the libraries that an OBJ file names, and the statements of an MTL library.

trimesh's own MTL parser keeps only the colour texture, without its options, and opens it as any format at all.
"""

import io
import json
import posixpath
import re
from typing import NamedTuple

_MAPS = {"map_kd", "map_d", "map_ke", "map_pr", "map_pm", "map_ns", "bump", "norm"}
_SYNONYMS = {"map_bump": "bump", "map_kn": "norm"}
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_OPTION = re.compile(rf"-(\w+)((?:\s+{_NUMBER}(?=\s))+|\s+\S+)\s+", re.IGNORECASE)


class MtlTexture(NamedTuple):
    uri: str
    """The file, from the model's folder."""
    options: dict[str, list[str]] = {}  # noqa: RUF012 (nothing changes it)
    """The values of each option, such as "s" for the scale."""


class MtlMaterial(NamedTuple):
    numbers: dict[str, list[float]]
    """The values of each statement, by its keyword in lower case."""
    textures: dict[str, MtlTexture]
    linear: bool
    """Whether Blender wrote it, whose colours are linear and whose shininess stands for its own roughness."""


def model_text(data: bytes) -> str:
    """Returns a model's text with `\\n` for each line end. Older programs write names and comments in Latin-1."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeError:
        return io.TextIOWrapper(io.BytesIO(data), "latin-1").read()


def library_uris(obj: str) -> list[str]:
    """Returns the MTL files that an OBJ file's text names. One line may name several, and a name may have spaces."""
    lines = re.findall(r"mtllib[ \t]+(.*\S)", obj)
    names = (name for line in lines for name in re.split(r'(?<=\.mtl)"?\s+', line, flags=re.IGNORECASE))
    return list(dict.fromkeys(_uri("", name) for name in names if not name.startswith("#")))


def parse_library(data: bytes, uri: str) -> dict[str, MtlMaterial]:
    """Returns the materials of the MTL file at `uri`, by name."""
    text, materials = model_text(data), {}
    linear = bool(re.match(r"\s*# Blender", text))
    material = MtlMaterial({}, {}, linear)
    for keyword, rest in re.findall(r"^[ \t]*(\w+)[ \t]+(.*\S)", text, re.MULTILINE):
        keyword = _SYNONYMS.get(keyword.lower(), keyword.lower())
        if keyword == "newmtl":
            material = materials[" ".join(rest.split())] = MtlMaterial({}, {}, linear)
        elif keyword in _MAPS:
            options = {}
            while option := _OPTION.match(rest):
                options[option[1].lower()], rest = option[2].split(), rest[option.end() :]
            # Some programs write the options after the file.
            name, _, strength = rest.partition(" -bm ")
            options |= {"bm": strength.split()} if strength else {}
            material.textures[keyword] = MtlTexture(_uri(posixpath.dirname(uri), name), options)
        elif numbers := re.findall(_NUMBER, rest.partition("#")[0].replace(",", "."), re.IGNORECASE):
            material.numbers[keyword] = [float(number) for number in numbers]
    return materials


def _uri(folder: str, name: str) -> str:
    name = name.strip('" ').replace("\\", "/")
    return name if ":" in name else posixpath.join(folder, name)
