"""The settings of the lights and the fog, and the values of any film's look, by their keys."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, Protocol

import numpy as np
from pydantic import Field

from codescan_render.core import srgb
from codescan_render.core.maths import clamp
from codescan_render.core.schema import Amount, Colour, Positive, Table, Vec3

Detail = Annotated[int, Field(ge=25, le=200)]
LARGEST = 1e6
"""A look's numbers are drawn as if they were no larger, since a product of a few must fit in a 32-bit float."""


def linear(colour: str) -> Vec3:
    """Converts `#rrggbb` to linear light."""
    r, g, b = srgb.decode(np.array(rgb(colour))).tolist()
    return r, g, b


def rgb(colour: str) -> Vec3:
    """Converts `#rrggbb` to numbers from 0 to 1 that are still sRGB-encoded."""
    r, g, b = (byte / 255 for byte in bytes.fromhex(colour[1:]))
    return r, g, b


def edges(start: float, end: float) -> tuple[float, float]:
    """Returns edges for GLSL's `smoothstep`, which is undefined unless they rise by a step that 32 bits can tell."""
    return start, max(end, start + 1e-5 * max(abs(start), 1))


class KeyLight(Table):
    position: Vec3
    """The light shines from this direction at the origin, from infinitely far."""
    colour: Colour
    """The colour of the light."""
    intensity: Amount
    """The irradiance of a surface that faces the light. At π, white paper comes out white."""


class Lamp(Table):
    position: Vec3
    """The lamp's place, in world units."""
    colour: Colour
    """The colour of the lamp's light."""
    intensity: Amount
    """The irradiance of a surface that faces the lamp from one world unit away."""
    distance: Positive
    """The distance, in world units, at which the lamp's light has faded to nothing."""


class Lights(Table):
    key: KeyLight
    """The one directional light."""
    spill: Annotated[tuple[Lamp, ...], Field(max_length=8)]
    """The point lights, which stand for the glow of the screens."""
    environment: Amount
    """The factor on the soft, all-round light of a white room."""


class Fog(Table):
    colour: Colour
    """The colour that far things fade to."""
    density: Amount
    """The fog's density for each world unit. At depth d its share is 1 - exp(-(density·d)²)."""
    start: Amount = 0.0
    """The distance from the camera at which the fog begins, and from which d is measured, in world units."""


class Look(Protocol):
    """A film's look is a named tuple of tables of settings, with this field besides."""

    @property
    def animated(self) -> tuple[str, ...]:
        """The keys of the values that change from frame to frame. A table's key stands for all that is in it."""

    def _asdict(self) -> dict[str, Any]: ...
    def __hash__(self) -> int: ...


LookValues = Mapping[str, Any]
"""Each number, vector and colour of a look under its key, such as `lights.spill.1.position`. A list's own key gives
its length."""

Constants = tuple[tuple[str, Any], ...]
"""The items of `LookValues`, with None in place of each animated value. Counts and switches are never animated."""


@lru_cache(maxsize=16)
def flatten(look: Look) -> tuple[LookValues, Constants]:
    """Returns all of a look's values, and those of them that may be compiled in."""
    tables = ((name, table) for name, table in look._asdict().items() if isinstance(table, Table))
    values = {key: value for name, table in tables for key, value in _leaves(name, table)}
    animated = [f"{key}." for key in look.animated]

    def changes(key: str) -> bool:
        return any(key.startswith(listed) or listed.startswith(key) for listed in animated)

    return values, tuple(
        (key, None if not isinstance(value, int) and changes(f"{key}.") else value) for key, value in values.items()
    )


def _leaves(path: str, table: Table) -> Iterator[tuple[str, Any]]:
    for name, field in type(table).model_fields.items():
        key, value = f"{path}.{field.alias or name}", getattr(table, name)
        if isinstance(value, Table):
            yield from _leaves(key, value)
        elif isinstance(value, tuple) and all(isinstance(item, Table) for item in value):
            yield key, len(value)
            for place, item in enumerate(value, 1):
                yield from _leaves(f"{key}.{place}", item)
        elif isinstance(value, tuple):
            yield key, tuple(map(_bounded, value))
        else:
            yield key, _bounded(value) if field.annotation is float else value


def _bounded(number: float) -> float:
    return float(clamp(number, -LARGEST, LARGEST))


class FromLook(NamedTuple):
    """A shader's parameter that follows from some of the look's values.

    It is compiled in as a constant unless one of them is animated, and then it is a uniform of the same name.
    """

    keys: tuple[str, ...]
    derive: Callable[..., Any]

    def value(self, look: LookValues) -> Any:
        return self.derive(*(look[key] for key in self.keys))


def from_look(*keys: str, derive: Callable[..., Any] = float) -> FromLook:
    """Declares a parameter that `derive` makes from the values at `keys`: a float, or a sequence of 2 to 4."""
    return FromLook(keys, derive)
