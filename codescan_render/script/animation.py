"""A cut's `animate` table: values of the look that change over the cut."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import Any

from codescan_render.core.errors import BadInput
from codescan_render.core.limits import MAX_KEYS
from codescan_render.core.schema import Names, Table, place_in, whole_names
from codescan_render.protocol.editing import Animation
from codescan_render.script.keys import Curve, Key, KeyClock
from codescan_render.script.overrides import Overrides
from codescan_render.script.references import parts_of, setting_at


class LookAnimation:
    def __init__(self, table: Overrides, clock: KeyClock, settings: Table, look: Collection[str]) -> None:
        """`look` names the tables of `settings` that may be animated."""
        self._settings = settings
        self._curves: dict[tuple[str, ...], Curve] = {}
        for parts, written in leaves(table.data):
            key_path = tuple(whole_names(type(settings), parts))
            where = place_in(table.source, table.within + key_path)
            if key_path[0] not in look:
                raise BadInput(f'{where}: only the look can be animated: {", ".join(look)}. For this, use "set".')
            if not isinstance(parts_of(settings)[key_path[0]], Names):  # Any name may be new.
                setting_at(settings, key_path, where)
            if not isinstance(written, list) or not 2 <= len(written) <= MAX_KEYS:
                raise BadInput(
                    f"{where}: should be a list of 2 to {MAX_KEYS} values to pass through, not {written!r:.60}."
                )
            within = table.within + key_path
            keys = [Key[Any].read(key, table.source, within=(*within, index)) for index, key in enumerate(written)]
            changes = [table._replace(data=nested(key_path, key.value)) for key in keys]
            checked = [setting_at(change.laid_over(settings), key_path, where) for change in changes]
            self._curves[key_path] = clock.curve(keys, where, [numbers_of(value, where) for value in checked])
            self._settings = changes[0].laid_over(self._settings)
        self._keys = tuple(sorted(".".join(key_path) for key_path in self._curves))

    def at(self, elapsed: Fraction) -> Animation:
        """Returns the look at some seconds into the cut."""
        settings = self._settings
        for key_path, curve in self._curves.items():
            settings = _replaced(settings, key_path, curve(elapsed).tolist())
        return Animation(settings, self._keys)


def numbers_of(key: Any, where: str) -> Any:
    """Returns a keyframe's value as the numbers to interpolate. A colour gives its bytes."""
    if isinstance(key, str) and key.startswith("#"):
        return list(bytes.fromhex(key[1:]))
    if not all(isinstance(part, float) for part in (key if isinstance(key, tuple) and key else [key])):
        raise BadInput(f'{where}: only a quantity, a colour or a position can be animated. For this, use "set".')
    return key


def _replaced(old: Any, key_path: Sequence[str], numbers: Any) -> Any:
    """Returns `old` with the value at `key_path` rebuilt from `numbers`. Values between valid keyframes are valid."""
    if not key_path:
        if isinstance(old, str):
            return f"#{bytes(map(round, numbers)).hex()}"
        return tuple(numbers) if isinstance(old, tuple) else numbers
    parts = parts_of(old)
    parts[key_path[0]] = _replaced(parts[key_path[0]], key_path[1:], numbers)
    if isinstance(old, Table):
        return old.model_copy(update={old.field_names()[key_path[0]]: parts[key_path[0]]})
    return Names(parts) if isinstance(old, Names) else tuple(parts.values())


def leaves(table: dict[str, Any], key_path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Yields each value in nested tables with its key path. A dotted key counts as its parts."""
    for key, value in table.items():
        longer = (*key_path, *key.split("."))
        yield from leaves(value, longer) if isinstance(value, dict) else [(longer, value)]


def nested(key_path: Sequence[str], value: Any) -> Any:
    return {key_path[0]: nested(key_path[1:], value)} if key_path else value
