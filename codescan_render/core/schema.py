"""The base of everything read from a user's file (takes, scripts, settings), and its error messages."""

import functools
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self, TypeVar, get_args

import pydantic
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo, model_validator

from codescan_render.core.errors import BadInput, suggest

Steps = tuple[str | int, ...]
"""The keys and indices that lead to a value."""

_EXPECTED = {
    "model_type": "a table of named fields",
    "dict_type": "a table of named fields",
    "tuple_type": "a list in square brackets",
    "string_type": "text in quotes",
    "path_type": "a file's name in quotes",
}


class Table(BaseModel):
    """A frozen pydantic model of a TOML table or a JSON object. It refuses an unknown key.

    A nested table with a default may be given in part: the keys left out keep that default's values.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
    counts_from_one: ClassVar[bool] = True
    """How an error names a list's second item: `works.2`, as `--set` does, or `events[1]`, as JSON's tools do."""
    shorthand: ClassVar[str | None] = None
    """The key that a bare value stands for: with "file", `"a.png"` is read as `{ file = "a.png" }`."""
    shorthand_merges: ClassVar[bool] = False
    """Whether a bare value keeps the other keys of a table that it is laid over. By default it replaces them."""

    @classmethod
    @functools.cache
    def field_names(cls) -> Mapping[str, str]:
        """Returns each key that a file may give, with the name of its field."""
        return {field.alias or name: name for name, field in cls.model_fields.items()}

    def given(self) -> dict[str, Any]:
        """Returns the keys that were given, and not left to their defaults, with their values."""
        return {key: getattr(self, name) for key, name in self.field_names().items() if name in self.model_fields_set}

    def replaced_by(self, keys: Collection[str]) -> Collection[str]:
        """Returns the keys that this table loses when these others are laid over it."""
        return ()

    @model_validator(mode="before")
    @classmethod
    def _complete(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return {cls.shorthand: given} if cls.shorthand and not isinstance(given, Table) else given
        completed, names = dict(given), cls.field_names()
        for key, value in given.items():
            if key not in names:
                raise ValueError(unknown_field(key, names))
            if isinstance(value, dict):
                default = cls.model_fields[names[key]].get_default(call_default_factory=True)
                completed[key] = _merged(default, value, (key,))
        return completed

    @classmethod
    def read(cls, data: Any, source: str, folder: Path = Path(), within: Steps = ()) -> Self:
        """Checks `data`, which came from the place `within` in `source`. A `File` in it is relative to `folder`."""
        return cls._checked(data, source, folder, within)

    @classmethod
    def _checked(cls, data: Any, source: str, folder: Path, within: Steps) -> Self:
        try:
            return cls.model_validate(data, context={"folder": folder})
        except pydantic.ValidationError as invalid:
            error = invalid.errors()[0]
            deeper = getattr(error.get("ctx", {}).get("error"), "steps", ())
            steps = (*within, *_written(error["loc"], data), *deeper)
            raise BadInput(f"{place_in(source, steps, cls.counts_from_one)}: {_cause(error)}") from None

    def changed(self, data: Mapping[str, Any], source: str, folder: Path = Path(), within: Steps = ()) -> Self:
        """Returns this table with `data` merged into it, checked as by `read`."""
        try:
            return self._checked(_merged(self, data, ()), source, folder, within) if data else self
        except _NoSuchPlace as error:
            raise BadInput(f"{place_in(source, within + error.steps)}: {error}") from None


class _NoSuchPlace(ValueError):
    def __init__(self, steps: Steps, key: str, count: int) -> None:
        super().__init__(f'"{key}" is not a place in this list. It has {count} items, counted from 1.')
        self.steps = steps


def _merged(base: Any, given: Any, steps: Steps) -> Any:
    """Merges `given` into `base`, at any depth. A table whose keys count from 1 changes or appends a list's items."""
    if isinstance(base, Table) and base.shorthand_merges and not isinstance(given, dict):
        given = {base.shorthand: given}
    if not isinstance(given, dict):
        return given
    if isinstance(base, Table):
        if base.shorthand and given and all(map(str.isdecimal, given)):  # These change items of the bare value.
            given = {base.shorthand: given}
        fields = {key: getattr(base, name) for key, name in base.field_names().items()}
        kept = {key: value for key, value in base.given().items() if key not in base.replaced_by(given)}
        return kept | {key: _merged(fields.get(key), value, (*steps, key)) for key, value in given.items()}
    if isinstance(base, dict):
        return base | {key: _merged(base.get(key), value, (*steps, key)) for key, value in given.items()}
    if isinstance(base, tuple | list):
        places = {str(place): item for place, item in enumerate(base, 1)}
        while str(len(places) + 1) in given:
            places[str(len(places) + 1)] = None
        if unknown := given.keys() - places.keys():
            raise _NoSuchPlace(steps, min(unknown), len(base))
        return list(_merged(places, given, steps).values())
    return given


T = TypeVar("T", bound=Table)


class Names(dict[str, T]):
    """Tables under names that come from a user's own file, and so may have dots in them. Nothing may change it."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


ByName = AfterValidator(lambda tables: Names(tables))
"""A setting that holds `Names` is an `Annotated[dict[str, T], ByName]`."""


def whole_names(kind: type[Table], keys: Sequence[str]) -> list[str]:
    """Mends a key path in a `kind` that was split at the dots of a name, such as `nodes.Cube.001.turn`."""
    field = kind.model_fields.get(kind.field_names().get(keys[0], "")) if keys[1:] else None
    if field is None or ByName not in field.metadata:
        return list(keys)
    item = get_args(field.annotation)[1]
    ends = [end for end in range(2, len(keys)) if keys[end] in item.field_names()]
    end = ends[-1] if ends else len(keys) if item.shorthand else max(len(keys) - 1, 2)
    return [keys[0], re.sub(r"""^(["'])(.+)\1$""", r"\2", ".".join(keys[1:end])), *keys[end:]]


def table(kind: type[T], **values: Any) -> T:
    """Returns the default for a nested table, built on first use so that importing settings stays cheap."""
    return Field(default_factory=lambda: kind(**values))


def unknown_field(key: str, valid: Iterable[str]) -> str:
    return f'unknown field "{key}". {suggest(str(key), valid)}'


def dotted_key(steps: Steps, from_one: bool = True) -> str:
    """Returns a key such as `works.2.name`. A number among `steps` is an index from 0."""
    words = (f".{step}" if isinstance(step, str) else f".{step + 1}" if from_one else f"[{step}]" for step in steps)
    return "".join(words).removeprefix(".")


def place_in(source: str, steps: Steps, from_one: bool = True) -> str:
    """Returns a place such as `film.toml, works.2.name`."""
    return f"{source}, {dotted_key(steps, from_one)}" if steps else source


def _written(location: Steps, data: Any) -> Iterator[str | int]:
    """Yields the steps of an error's location, without the key of a shorthand or the name of a type that was tried."""
    for step in location:
        if isinstance(step, str) and not isinstance(data, dict):
            continue
        yield step
        if isinstance(data, dict):
            if isinstance(data := data.get(step, {}), str | int | float):
                return
        elif isinstance(data, list | tuple) and int(step) < len(data):
            data = data[int(step)]


def _cause(error: Mapping[str, Any]) -> str:
    kind, given, limits = error["type"], f"{error['input']!r:.60}", error.get("ctx", {})
    if kind == "value_error":
        return str(limits["error"])
    if kind == "missing":
        return "this is required."
    if kind == "too_short":
        return f"should have at least {limits['min_length']} items, not {limits['actual_length']}."
    if kind == "too_long":
        return f"should have at most {limits['max_length']} items, not {limits['actual_length']}."
    wanted = f"should be {_EXPECTED[kind]}" if kind in _EXPECTED else error["msg"].removeprefix("Input ")
    return f"{wanted}, not {given}."


def _colour(text: str) -> str:
    if not re.fullmatch("#([0-9a-fA-F]{3}){1,2}", text):
        # The library takes longer to import than the rest of the settings together.
        from codescan_render.core.colours import from_css

        return from_css(text)
    return text.lower() if len(text) == 7 else "#" + "".join(digit * 2 for digit in text[1:].lower())


def _resolved(path: Path, info: ValidationInfo) -> Path:
    folder: Path = info.context["folder"] if info.context else Path()
    if "\0" in str(path):
        raise ValueError("a file's name cannot hold a null character.")
    return (folder / os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path's own raises for an unknown user)


def _span(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] == ends[1]:
        raise ValueError("the two ends must differ.")
    return ends


Colour = Annotated[str, AfterValidator(_colour)]
"""An opaque colour as CSS writes one, normalised to sRGB's `#rrggbb`."""
File = Annotated[Path, AfterValidator(_resolved)]
"""A path, made absolute from the folder of the file in which it was written."""
Positive = Annotated[float, Field(gt=0)]
Amount = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(gt=0, le=1)]
"""The share of the way to a goal that is covered in each tick."""
Span = Annotated[tuple[float, float], AfterValidator(_span)]
"""The two ends of a ramp, in either direction."""
Vec3 = tuple[float, float, float]
