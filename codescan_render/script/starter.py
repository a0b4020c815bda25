"""What `init` writes: a script that extends a shipped one, with examples to switch on, its schema and the pack."""

import json
import os
import shutil
import textwrap
from contextlib import ExitStack, suppress
from pathlib import Path

import tomlkit

from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.scratch import scratch_folder
from codescan_render.protocol.film import AnyFilm
from codescan_render.protocol.registry import DEFAULT_FILM, MODEL_FILM, film_named
from codescan_render.script.files import OWN_SCRIPT, script_named, script_names
from codescan_render.script.json_schema import script_schema
from codescan_render.script.reading import Script

PACK = "pack"
SCHEMA = "film.schema.json"

HEADING = """\
#:schema ./{schema}
# Your film. docs/scripts.md is the manual for this file.

version = 1
extends = "{name}" # Its shots, marks, framing and outputs are yours, apart from what you change below."""
ASSETS = f'\nassets = "{PACK}" # Every path is relative to this file.'

MODEL_HEADING = """\
#:schema ./{schema}
# Your film. docs/scenes.md is the manual for this file.

version = 1
film = "{name}"
model = {model} # Every path is relative to this file."""

SHOTS = """\
# ── The shots ────────────────────────────────────────────────────────────────────────────────────────────────────────
# To direct a shot yourself, take the first `#` off each of its lines, and edit its beats. The others play as they did.
# Each beat starts when the last one ends. It acts for its `seconds`, and then waits for its `hold`."""


def start_film(folder: Path, name: str | None = None, model: Path | None = None) -> dict[str, Path]:
    """Writes a script, its JSON Schema and, unless it is for a `model`, a pack. It writes all or none of them.

    Returns their paths under "script", "schema" and "pack".
    """
    name = name or (MODEL_FILM if model else DEFAULT_FILM)
    if not (shipped := script_named(name)):
        raise BadInput(f'"{name}": init starts from a film or a shipped script. {suggest(name, script_names())}')
    film = film_named(film_name := Script(shipped).film)
    if model and not (film.starter and name == film_name):
        raise BadInput(f'{model}: "{name}" does not start from a model. Give --film {MODEL_FILM}.')
    written = {"pack": PACK} if film.pack.name and not model else {}
    written |= {"schema": SCHEMA, "script": OWN_SCRIPT.name}
    if taken := [str(folder / each) for each in reversed(written.values()) if os.path.lexists(folder / each)]:
        raise BadInput(f"{' and '.join(taken)}: already there, and init overwrites nothing. Name another folder.")
    text = _model_starter(model, folder, film_name, film) if model else _starter(shipped, film)
    try:
        with ExitStack() as undo:
            for missing in reversed([path for path in (folder, *folder.parents) if not os.path.lexists(path)]):
                undo.callback(_remove_if_empty, missing)
            folder.mkdir(parents=True, exist_ok=True)
            with scratch_folder(folder, private=False) as draft:
                Path(draft, OWN_SCRIPT).write_text(text, encoding="utf-8")
                Path(draft, SCHEMA).write_text(json.dumps(script_schema(film_name), indent=1) + "\n", encoding="utf-8")
                # Files are copied without their modes, since an installed package may be read-only.
                for file in filter(Path.is_file, film.pack.rglob("*") if "pack" in written else ()):
                    copy = Path(draft, PACK, file.relative_to(film.pack))
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, copy)
                for each in written.values():
                    placed = Path(draft, each).rename(folder / each)
                    undo.callback(shutil.rmtree if placed.is_dir() else os.unlink, placed)
                undo.pop_all()
    except OSError as error:
        raise BadInput(f"{folder}: cannot be written ({error.strerror or error}).") from None
    return {kind: folder / each for kind, each in reversed(written.items())}


def _model_starter(model: Path, folder: Path, name: str, film: AnyFilm) -> str:
    assert film.starter
    # A model on another drive has no path from the folder.
    near = model.absolute().anchor == folder.absolute().anchor
    path = Path(os.path.relpath(model.parent.resolve() / model.name, folder.resolve())) if near else model.absolute()
    heading = MODEL_HEADING.format(schema=SCHEMA, name=name, model=tomlkit.string(path.as_posix()).as_string())
    return f"{heading}\n\n{film.starter(model)}\n"


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _starter(shipped: Path, film: AnyFilm) -> str:
    examples = [film.examples.read_text(encoding="utf-8").strip()] if film.examples else []
    paragraphs = shipped.read_text(encoding="utf-8").split("\n\n")
    shots = [textwrap.indent(text.strip(), "#") for text in paragraphs if text.startswith("[shot.")]
    heading = HEADING.format(name=shipped.stem, schema=SCHEMA) + (ASSETS if film.pack.name else "")
    return "\n\n".join([heading, *examples, *[SHOTS] * bool(shots), *shots]) + "\n"
