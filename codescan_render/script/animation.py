"""A cut's `animate` table: values of the look that change over the cut."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.limits import MAX_KEYS
from codescan_render.core.schema import Steps, Table, place_in
from codescan_render.protocol.editing import Animation
from codescan_render.script.overrides import Overrides
from codescan_render.timeline.keyframes import Curve, ramp


class LookAnimation:
    def __init__(self, table: Overrides, settings: Table, look: Collection[str]) -> None:
        """`look` names the tables of `settings` that may be animated."""
        self._settings = settings
        self._curves: dict[tuple[str, ...], Curve] = {}
        for way, keys in _leaves(table.data, ()):
            where = place_in(table.source, table.within + way)
            if way[0] not in look:
                raise BadInput(f'{where}: only the look can be animated: {", ".join(look)}. For this, use "set".')
            setting_at(settings, way, where)
            if not isinstance(keys, list) or not 2 <= len(keys) <= MAX_KEYS:
                raise BadInput(
                    f"{where}: should be a list of 2 to {MAX_KEYS} values to pass through, not {keys!r:.60}."
                )
            checked = [
                setting_at(table._replace(data=_nested(way, key)).laid_over(settings), way, where) for key in keys
            ]
            self._curves[way] = ramp([_numbers(key, where) for key in checked])
            self._settings = table._replace(data=_nested(way, keys[0])).laid_over(self._settings)
        self._keys = tuple(sorted(".".join(way) for way in self._curves))

    def at(self, share: float) -> Animation:
        """Returns the look at a share of the way through the keys."""
        settings = self._settings
        for way, curve in self._curves.items():
            settings = _replaced(settings, way, curve(share).tolist())
        return Animation(settings, self._keys)


def setting_at(settings: Table, way: Sequence[str], where: str) -> Any:
    """Returns the setting that some keys lead to. The items of a list are counted from 1."""
    value: Any = settings
    for key in way:
        parts = _parts(value)
        if key not in parts:
            fix = suggest(key, parts) if parts else "The key goes on past a single value."
            raise BadInput(f'{where}: there is no setting "{".".join(way)}". {fix}')
        value = parts[key]
    return value


def _parts(value: object) -> dict[str, Any]:
    if isinstance(value, Table):
        return {key: getattr(value, name) for key, name in value.spelled().items()}
    return {str(place): item for place, item in enumerate(value, 1)} if isinstance(value, tuple) else {}


def _numbers(key: Any, where: str) -> Any:
    """Returns a key as the numbers that are blended."""
    if isinstance(key, str) and key.startswith("#"):
        return list(bytes.fromhex(key[1:]))
    if not all(isinstance(part, float) for part in (key if isinstance(key, tuple) and key else [key])):
        raise BadInput(f'{where}: only a quantity, a colour or a position can be animated. For this, use "set".')
    return key


def _replaced(old: Any, way: Sequence[str], numbers: Any) -> Any:
    """Returns `old` with the value at `way` made from `numbers`. Between checked keys, it needs no check."""
    if not way:
        if isinstance(old, str):
            return f"#{bytes(map(round, numbers)).hex()}"
        return tuple(numbers) if isinstance(old, tuple) else numbers
    parts = _parts(old)
    parts[way[0]] = _replaced(parts[way[0]], way[1:], numbers)
    if isinstance(old, Table):
        return old.model_copy(update={old.spelled()[way[0]]: parts[way[0]]})
    return tuple(parts.values())


def _leaves(table: dict[str, Any], way: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in table.items():
        further = (*way, *key.split("."))
        yield from _leaves(value, further) if isinstance(value, dict) else [(further, value)]


def _nested(way: Steps, value: Any) -> Any:
    return {way[0]: _nested(way[1:], value)} if way else value
