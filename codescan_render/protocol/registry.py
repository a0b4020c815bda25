"""Finds a film by its name: that of its folder in `films/`, or else of an installed package's entry point.

No other module of the engine imports a film.
"""

import importlib
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.resources import PACKAGE, SHIPPED_SCRIPTS
from codescan_render.protocol.film import AnyFilm, Film, Plugin

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

DEFAULT_FILM = "codescan"
MODEL_FILM = "scene"
"""The film that shows a model which is given in place of a script."""
GROUP = "codescan_render.films"
"""The group of the entry points that name films."""

_plugins: dict[str, AnyFilm] = {}
"""The films that have been imported from other packages."""


def film_names() -> list[str]:
    """Returns the names of the built-in films."""
    return sorted(path.parent.name for path in PACKAGE.glob("films/*/film.py"))


def plugin_names() -> list[str]:
    """Returns the names of the films that other packages bring. This reads the metadata of every installed package."""
    return sorted({entry.name for entry in _entry_points()})


def film_named(name: str) -> AnyFilm:
    if name in film_names():
        film: AnyFilm = importlib.import_module(f"codescan_render.films.{name}.film").FILM
        return film
    if name not in _plugins:
        _plugins[name] = _imported(_entry_point(name))
    return _plugins[name]


def is_shipped(script: Path) -> bool:
    """Whether a script came with the renderer, or with a film that has been imported, and so is not the user's."""
    plugins = (film.plugin.script for film in _plugins.values() if film.plugin)
    return script.parent == SHIPPED_SCRIPTS or script in plugins


def _entry_points() -> "list[EntryPoint]":
    """Returns the entry points of films, without any whose name `--script` already takes for something else."""
    from importlib.metadata import entry_points

    taken = {"none", *film_names(), *(path.stem for path in SHIPPED_SCRIPTS.glob("*.toml"))}
    return [each for each in entry_points(group=GROUP) if each.name not in taken and re.fullmatch(r"[\w-]+", each.name)]


def _entry_point(name: str) -> "EntryPoint":
    entries = [entry for entry in _entry_points() if entry.name == name]
    if not entries:
        raise BadInput(f'There is no film "{name}". {suggest(name, [*film_names(), *plugin_names()])}')
    if len(entries) > 1:
        packages = " and ".join(sorted(map(_distribution, entries)))
        raise BadInput(f'The packages {packages} each bring a film "{name}". Uninstall all but one.')
    return entries[0]


def _distribution(entry: "EntryPoint") -> str:
    return entry.dist.name if entry.dist else entry.value


def _imported(entry: "EntryPoint") -> AnyFilm:
    """Imports an entry point's film, and notes in it where its script and its code lie."""
    named = f'The film "{entry.name}" of the package {_distribution(entry)}'
    try:
        film = entry.load()
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise BadInput(f"{named} cannot be imported ({cause}). Update or repair that package.") from error
    if not isinstance(film, Film):
        cause = f"{entry.value} is of type {type(film).__name__}"
        raise BadInput(f"{named} is not a Film: {cause}. Point the entry point at a Film, as in package.module:FILM.")
    folder = Path(sys.modules[entry.module].__file__ or "").parent
    # A lone module's folder would be the whole of site-packages.
    packages = [each for each in (folder, *folder.parents)[: entry.module.count(".") + 1] if _is_package(each)]
    if not packages:
        raise BadInput(f"{named} is in a lone module. Move {entry.module} into a folder that has an __init__.py.")
    if not (script := folder / f"{entry.name}.toml").is_file():
        raise BadInput(f'{named} has no script. Add {script}, with version = 1 and film = "{entry.name}".')
    return replace(film, plugin=Plugin(entry.name, script, packages[-1]))


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()
