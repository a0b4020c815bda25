"""Settings whose defaults are derived from other settings, chiefly from `[palette]`. A value that a user gave wins."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from pydantic import PrivateAttr

from codescan_render.core.schema import Colour, Steps, Table

T = TypeVar("T")
Key = tuple[str, ...]


class Palette(Table):
    """A brand's colours, from which the film's others are derived. A colour that you set yourself is kept."""

    background: Colour
    """The colour of the space that the film takes place in."""
    accent: Colour
    """The colour of what should stand out."""
    text: Colour | None = None
    """The colour of body copy. By default it is a near black or a near white that reads on the background."""


@dataclass(frozen=True)
class _GivenKeys:
    """The keys that a user has set. They take no part in comparing two tables of settings."""

    own: frozenset[Key] = field(default=frozenset(), compare=False)
    inherited: frozenset[Key] = field(default=frozenset(), compare=False)
    """The keys that were set by a script which this one extends."""


class Derivation:
    """Collects derived values for the keys that were not given."""

    def __init__(self, settings: Table, given: frozenset[Key]) -> None:
        self._settings, self._given = settings, given
        self.data: dict[str, Any] = {}
        """The derived values, nested as a script would give them."""

    def __call__(self, dotted: str, value: T) -> T:
        """Makes `value` the default of a dotted key. Returns the user's value if there is one, and `value` if not."""
        key = tuple(dotted.split("."))
        if any(key[:length] in self._given for length in range(1, len(key) + 1)):
            return cast(T, _value_at(self._settings, key))
        table = self.data
        for step in key[:-1]:
            table = table.setdefault(step, {})
        table[key[-1]] = value
        return value


class Derived(Table):
    """A film's settings. After each change, `derive` fills in those that follow from others."""

    palette: Palette | None = None
    _given: _GivenKeys = PrivateAttr(_GivenKeys())

    def derive(self, default: Derivation) -> None:
        """Calls `default` for each setting that is derived from the palette, or from any other setting."""

    def inherited(self) -> Self:
        """Returns a copy whose keys count as inherited, so that an extending script's palette replaces them."""
        return self._with_given(_GivenKeys(inherited=self._given.own | self._given.inherited))

    @classmethod
    def read(cls, data: Any, source: str, folder: Path = Path(), within: Steps = ()) -> Self:
        return super().read(data, source, folder, within)._with_defaults(_GivenKeys(frozenset(_keys(data))), source)

    def changed(self, data: Mapping[str, Any], source: str, folder: Path = Path(), within: Steps = ()) -> Self:
        if not data:
            return self
        settings = super().changed(data, source, folder, within)
        given = replace(self._given, own=self._given.own | set(_keys(data)))
        if "palette" in data:
            # Inherited numbers are kept only if they were chosen to go with a palette.
            numbers = (key for key in given.inherited if isinstance(_value_at(self, key), int | float))
            given = replace(given, inherited=frozenset(numbers if self.palette else ()))
        return settings._with_defaults(given, source)

    def _with_defaults(self, given: _GivenKeys, source: str) -> Self:
        self.derive(default := Derivation(self, given.own | given.inherited))
        return super().changed(default.data, source)._with_given(given)

    def _with_given(self, given: _GivenKeys) -> Self:
        copy = self.model_copy()
        copy._given = given
        return copy


def _keys(data: Mapping[str, Any]) -> Iterator[Key]:
    for step, value in data.items():
        yield from ((step, *key) for key in _keys(value)) if isinstance(value, dict) else [(step,)]


def _value_at(value: Any, key: Key) -> Any:
    """Returns the value at a key, or None if there is no longer such a place."""
    for step in key:
        if isinstance(value, tuple):
            value = dict(enumerate(value, 1)).get(int(step))
        else:
            value = getattr(value, value.field_names()[step]) if isinstance(value, Table) else None
    return value
