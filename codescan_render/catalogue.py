"""Finds a film by the name of its folder. This is the only road from the engine to a film."""

import importlib
from pathlib import Path

from codescan_render.errors import BadInput, suggest
from codescan_render.film import Film

DEFAULT_FILM = "codescan"


def film_names() -> list[str]:
    return sorted(path.parent.name for path in Path(__file__).parent.glob("films/*/film.py"))


def film_named(name: str) -> Film:
    if name not in (names := film_names()):
        raise BadInput(f'There is no film "{name}". {suggest(name, names)}')
    film: Film = importlib.import_module(f"codescan_render.films.{name}.film").FILM
    return film
