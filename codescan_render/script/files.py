"""Finds a script's file, and reads it and the scripts that it extends."""

import copy
import os
import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any

from codescan_render.assets.model_files import FORMATS
from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.inputs import Inputs
from codescan_render.core.limits import MAX_SCRIPT_BYTES
from codescan_render.core.resources import SHIPPED_SCRIPTS
from codescan_render.protocol.registry import DEFAULT_FILM, MODEL_FILM, film_named, is_shipped, plugin_names
from codescan_render.script.overrides import Overrides
from codescan_render.script.tables import SHAPES, ScriptHeader

OWN_SCRIPT = Path("film.toml")
"""The script that `init` writes, and so the default in its folder."""
MODEL_SUFFIXES = {*FORMATS, ".fbx", ".usdz", ".usd", ".usdc", ".blend", ".dae", ".3ds", ".3mf", ".step", ".stp"}
"""Those that cannot be read are here too, so that the message says what to export."""
MAX_EXTENDS = 16
"""The most scripts that one may extend, directly or through others."""


def shipped_scripts() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED_SCRIPTS.glob("*.toml"))}


def script_names() -> list[str]:
    """Returns each word that names a script: the shipped ones, and the films of other packages."""
    return [*shipped_scripts(), *plugin_names()]


def script_named(name: str) -> Path | None:
    """Returns the script that a word names, if any. Other packages are searched only if the word is not built in."""
    if script := shipped_scripts().get(name):
        return script
    plugin = film_named(name).plugin if name in plugin_names() else None
    return plugin.script if plugin else None


def find_script(name: str | Path | None, folder: Path = Path(), where: str = "--script") -> Path:
    """Returns the shipped script that a bare word names, or else the file of that name in `folder`."""
    if name is None:
        return OWN_SCRIPT if OWN_SCRIPT.is_file() else find_script(DEFAULT_FILM)
    if isinstance(name, str) and re.fullmatch(r"[\w-]{0,100}", name):
        if script := script_named(name):
            return script
        if not (folder / name).is_file():
            advice = f"{suggest(name, script_names())} Or name a .toml file or a model."
            raise BadInput(f'{where} "{name}": no such script. {advice}')
    return folder / os.path.expanduser(name)  # noqa: PTH111 (Path's own raises for an unknown user)


def is_model(path: Path) -> bool:
    """Whether the file is a 3D model, which stands for a script that gives only `model`."""
    return path.suffix.lower() in MODEL_SUFFIXES


def source_name(path: Path) -> str:
    """Returns a script's name in a message."""
    return path.name if is_shipped(path) else str(path)


def read_lineage(path: Path, inputs: Inputs) -> tuple[str, list[Overrides]]:
    """Reads a script and all that it extends. Returns the film's name and each script's tables, base first."""
    files = {path: _read(path, inputs)}
    # A shipped script's outputs belong beside the user's script, and never inside the installed package.
    home = Path() if is_shipped(path) else path.parent
    while (name := files[path][0].extends) is not None:
        where = f"{source_name(path)}, extends"
        path = find_script(name, path.parent, where)
        if not os.path.isfile(path):  # noqa: PTH113 (Path's own can raise)
            raise BadInput(f"{where}: there is no file {path}.")
        if os.path.realpath(path) in map(os.path.realpath, files):
            chain = " extends ".join(map(source_name, [*files, path]))
            raise BadInput(f"{where}: a script cannot extend itself, and {chain}.")
        if len(files) > MAX_EXTENDS:
            raise BadInput(f"{where}: a script may extend at most {MAX_EXTENDS} others.")
        files[path] = _read(path, inputs)

    film, lineage = files[path][0].film or DEFAULT_FILM, []
    if path != (shipped := find_script(film)):
        # The base script inherits its film's shipped script or, if it has shots, only the tables for other shapes.
        data = _read(shipped, inputs)[1]
        framing = {shape: data[shape] for shape in SHAPES if shape in data}
        lineage.append(Overrides(framing if "shot" in files[path][1] else data, shipped.name, home))
    for file, (header, data) in reversed(files.items()):
        if header.film not in (None, film):
            cause = f'it extends a script of "{film}", so it cannot direct "{header.film}".'
            raise BadInput(f"{source_name(file)}, film: {cause}")
        lineage.append(Overrides(data, source_name(file), home if is_shipped(file) else file.parent))
    return film, lineage


@lru_cache(MAX_EXTENDS)
def _parsed(text: str) -> dict[str, Any]:
    """Returns a script's values. They are kept, since the studio reads each script several times at each edit."""
    return tomllib.loads(text)


def _read(path: Path, inputs: Inputs) -> tuple[ScriptHeader, dict[str, Any]]:
    """Returns a script's header, and its other keys unvalidated."""
    if is_model(path):
        return ScriptHeader(version=1, film=MODEL_FILM), {"model": f"./{path.name}"}
    text = inputs.text(path, MAX_SCRIPT_BYTES)
    try:
        data = copy.deepcopy(_parsed(text))
    except tomllib.TOMLDecodeError as error:
        # The line is escaped, so that a pasted no-break space or curly quote can be seen.
        lines = [text.split("\n")[int(number) - 1] for number in re.findall(r"\(at line (\d+), col", str(error))[-1:]]
        raise BadInput(f"{path}: not TOML. {error}" + "".join(f": {line.strip()!a:.100}" for line in lines)) from None
    except (RecursionError, ValueError):
        raise BadInput(f"{path}: not a script. It nests too deeply or holds an endless number.") from None
    if "version" not in data:
        raise BadInput(f"{path}: a script begins with the line version = 1, above every table.")
    header = ScriptHeader.read({key: data.pop(key) for key in ScriptHeader.field_names() if key in data}, str(path))
    try:
        film_named(DEFAULT_FILM if header.film is None else header.film)
    except BadInput as error:
        raise BadInput(f"{path}, film: {error}") from None
    return header, data
