"""Finds a film by the name of its folder. No other module of the engine imports a film."""

import importlib

from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.resources import PACKAGE
from codescan_render.protocol.film import AnyFilm

DEFAULT_FILM = "codescan"
MODEL_FILM = "scene"
"""The film that shows a model which is given in place of a script."""


def film_names() -> list[str]:
    return sorted(path.parent.name for path in PACKAGE.glob("films/*/film.py"))


def film_named(name: str) -> AnyFilm:
    if name not in (names := film_names()):
        raise BadInput(f'There is no film "{name}". {suggest(name, names)}')
    film: AnyFilm = importlib.import_module(f"codescan_render.films.{name}.film").FILM
    return film
