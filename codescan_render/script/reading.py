"""Merges a script: the scripts that it extends, then its own tables, then `--set`, each overriding the one before."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple, Self

from codescan_render.core.derived import Derived
from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.inputs import Inputs
from codescan_render.core.schema import Steps, Table, place_in, unknown_field, whole_names
from codescan_render.protocol.registry import DEFAULT_FILM, MODEL_FILM, film_named
from codescan_render.script.cuts import Editing
from codescan_render.script.files import find_script, read_lineage, source_name
from codescan_render.script.overrides import Changes, Overrides, gives_whole, keys_of, kinds_at
from codescan_render.script.repeating import item_counts
from codescan_render.script.schedule import Schedule
from codescan_render.script.tables import ASPECTS, SHAPES, Delivery, Direction, Notation, Output, ScriptHeader
from codescan_render.script.tempo import WrittenTime

__all__ = ["Script", "find_script"]

LISTS = "cut", "title"
"""The lists of a script that differ from one output to another."""
FITTING = "duration", "visit_duration", "stretch"
"""The keys of an output that change its pace."""


class Change(NamedTuple):
    """One key of `--set`, or one cell of a row."""

    source: str
    keys: list[str]
    """The keys as they were written."""
    refusal: str | None = None
    """Why it was left out, if it is for a cut or a title that this film does not have."""


class Script:
    """A film's shots, cuts, outputs and settings. With no `path`, it has only the page's defaults."""

    def __init__(self, path: Path | None, inputs: Inputs | None = None) -> None:
        self.path = path
        self.source = source_name(path) if path else "--set"
        """The script's name in a message."""
        self.film, lineage = read_lineage(path, inputs or Inputs()) if path else (DEFAULT_FILM, [])
        self.direction = Direction()
        self._directions: tuple[Overrides, ...] = ()
        """The keys other than settings that each file or change gave, in order."""
        self._settings: tuple[list[Overrides], ...] = ()
        """The tables of settings of each source, in order."""
        self._files = len(lineage)
        """How many of the first items of `_settings` come from files."""
        self.changed: tuple[Change, ...] = ()
        """The changes that are not in a script's file."""
        self._uncut = False
        for file in lineage:
            self._apply([file])

    def varied(self, changes: Changes, output: str | None = None) -> Self:
        """Returns this script with `changes` laid over it, for the film of this `output`. No file is read again."""
        variant = copy.copy(self)
        variant._change(changes, output)
        return variant

    def uncut(self) -> Self:
        """Returns this script with no cuts, titles, captions or loop, so that every output is the whole visit."""
        variant = copy.copy(self)
        variant._uncut = True
        return variant

    def changes(self, key: str, output: str | None) -> bool:
        """Whether `--set` or a row gives one of an output's keys."""
        return any(change.keys in ([key], ["output", output, key]) for change in self.changed)

    def _change(self, changes: Changes, output: str | None) -> None:
        """Applies changes, except those to a cut or a title that this film lacks and that they cannot add."""
        beyond = [pair for pair in changes.pairs if self._lacks(keys_of(pair[0]), output)]
        refusal = None
        if beyond:
            try:
                copy.copy(self)._apply_for_output(output, changes)
            except BadInput as error:
                refusal = str(error)
        self.changed += tuple(
            Change(changes.source, keys_of(pair[0]), refusal if pair in beyond else None) for pair in changes.pairs
        )
        kept = [pair for pair in changes.pairs if not (refusal and pair in beyond)]
        self._apply_for_output(output, changes._replace(pairs=kept))

    def _lacks(self, keys: Sequence[str], output: str | None) -> bool:
        """Whether the keys lead into a cut or a title past the last that an output has."""
        if keys[0] not in LISTS or not (keys[1:] and keys[1].isdecimal()) or output not in self.direction.output:
            return False
        return float(keys[1]) > len(getattr(self.output(output), keys[0]))

    def _apply_for_output(self, output: str | None, changes: Changes) -> None:
        """Applies changes to the `output`'s table where it has such keys. One that names the output explicitly wins."""
        for_output, others = [], []
        for dotted, text in changes.pairs:
            if output in self.direction.output and self._belongs_to(output, keys_of(dotted)[0]):
                for_output.append((f"output.{output}.{dotted}", text))
            else:
                others.append((dotted, text))
        self._apply(changes._replace(pairs=[*for_output, *others]).overrides(self._root))

    def _belongs_to(self, output: str, key: str) -> bool:
        """Whether a top-level key is changed in an output's table. A list that it inherits is changed where it is."""
        if key not in Output.field_names() or key not in Direction.field_names():
            return False
        if "cut" in self.direction.output[output].model_fields_set or key not in LISTS:
            return True
        return key == "title" and bool(not self.direction.title or self.origin((key,), output).within)

    def refusal_of_key(self, dotted: str) -> str | None:
        """Returns why `--set` would refuse a key whatever its value, or None if it is one."""
        kind, keys = self._path(dotted)
        for depth, key in enumerate(keys):
            if not kinds_at(kind, keys[: depth + 1]):
                parents = kinds_at(kind, keys[:depth])
                tables = [parent for parent in parents if isinstance(parent, type) and issubclass(parent, Table)]
                known = [name for table in tables for name in table.field_names()]
                return unknown_field(key, known) if known else f'"{dotted}" goes on past a single value.'
            if Any in kinds_at(kind, keys[: depth + 1]):
                break
        return None

    def takes_a_value(self, dotted: str) -> bool:
        """Whether a key is that of one value, and not of a table or a list."""
        kinds = kinds_at(*self._path(dotted))
        values = str, int, float, bool, Path, WrittenTime, Notation
        return any(kind in values or getattr(kind, "shorthand_merges", False) for kind in kinds)

    def _path(self, dotted: str) -> tuple[type[Table], Sequence[str]]:
        kind, keys = self._root(dotted.split("."))
        return kind, whole_names(kind, keys)

    def _root(self, keys: Sequence[str]) -> tuple[type[Table], Sequence[str]]:
        """Returns the type of the table that a key path belongs to, and the rest of the path within that table."""
        own, keys = (Output, keys[2:]) if keys[0] == "output" and keys[2:] else (Direction, keys)
        if keys[0] == "cut" and keys[3:] and keys[2] == "set":
            return film_named(self.film).settings, keys[3:]
        if keys[0] in own.field_names():
            return own, keys
        return film_named(self.film).settings, keys[keys[0] in SHAPES :]

    def _apply(self, source: Sequence[Overrides]) -> None:
        self._settings += ([table for part in source for table in self._merge_direction(part)],)

    def _merge_direction(self, layer: Overrides) -> list[Overrides]:
        """Merges the keys of `layer` that are not settings into `direction`, and returns its tables of settings."""
        settings = film_named(self.film).settings.field_names()
        if header := [key for key in layer.data if key in ScriptHeader.field_names()]:
            raise BadInput(f'{layer.source}: "{header[0]}" can be given only in a script\'s file.')
        if "model" in layer.data and "model" not in settings:
            advice = f'Put film = "{MODEL_FILM}" at the top of the script.'
            raise BadInput(f'{layer.source}: "{self.film}" has no setting "model", which is for a scene. {advice}')
        ours = [*Direction.field_names(), *SHAPES, *ScriptHeader.field_names()]
        own, rest = _split(layer.data, ours, settings, layer.source)
        found: dict[Steps, Any] = {(): rest}
        found |= {(shape,): own.pop(shape) for shape in SHAPES if shape in own}
        if isinstance(outputs := own.get("output"), dict):
            for name in [name for name, table in outputs.items() if isinstance(table, dict)]:
                place = place_in(layer.source, ("output", name))
                outputs[name], found["output", name] = _split(outputs[name], Output.field_names(), settings, place)
        self._directions += (layer._replace(data=own),)
        self.direction = self._directions[-1].laid_over(self.direction)
        for within, data in found.items():
            if not isinstance(data, dict):
                raise BadInput(f"{place_in(layer.source, within)}: should be a table of settings, not {data!r:.60}.")
        return [layer._replace(data=data, within=within) for within, data in found.items()]

    def origin(self, steps: Steps, output: str | None = None) -> Overrides:
        """Returns the source that gave the direction's value at `steps`, such as `("shot", "about", "beats", 0)`.

        Its `within` is empty if the value is at the script's top level, and otherwise leads to the `output`'s table.
        """
        tables: list[Steps] = [("output", output), ()] if output else [()]
        table = self.direction.output.get(output or "")
        if table and "cut" in table.model_fields_set and steps[0] in Editing.field_names():
            del tables[1:]
        for layer in reversed(self._directions):
            for within in tables:
                if layer.gives(within + steps):
                    return Overrides(layer.data, layer.source, layer.folder, within)
        return Overrides({}, self.source, self.path.parent if self.path else Path())

    def place(self, steps: Steps, output: str | None = None) -> str:
        """Returns where the direction's value at `steps` was written, such as `brand.toml, output.reel.size`."""
        origin = self.origin(steps, output)
        return place_in(origin.source, origin.within + steps)

    def output(self, name: str | None) -> Output:
        """Returns an output, completed from the top level. A key given there beats the one that an output inherits.

        An output with cuts of its own is another film, so it takes no cuts, titles, captions or loop from there. Nor
        does it keep a pace that was given for the cuts that its own replace.
        """
        outputs = self.direction.output
        if name is not None and name not in outputs:
            fix = suggest(name, outputs) if outputs else "Give a --script that has one."
            raise BadInput(f'--output "{name}": there is no [output.{name}] table. {fix}')
        own = Editing.field_names() if name and "cut" in outputs[name].model_fields_set else {}
        shared = {
            field: getattr(self.direction, field)
            for key, field in Output.field_names().items()
            if field in self.direction.model_fields_set and key not in own and not self.origin((key,), name).within
        }
        if name and not own and "captions" not in shared and self.direction.captions:
            given = outputs[name].captions
            shared["captions"] = self.direction.captions.model_copy(
                update={key: value for key, value in given or () if value is not None}
            )
        for key in FITTING if own else ():
            if self._last_to_give("output", name, "cut") > self._last_to_give("output", name, key):
                shared[key] = None
        if self._uncut:
            shared |= dict(Editing()) | dict.fromkeys(FITTING)
        return (Output() if name is None else outputs[name]).model_copy(update=shared)

    def _last_to_give(self, *steps: Any) -> int:
        """Returns the index of the last script that gives the whole value at a key path, or -1 if none does."""
        found = (index for index, layer in enumerate(self._directions) if gives_whole(layer.data, steps))
        return max(found, default=-1)

    def delivery(self, name: str | None) -> Delivery:
        output = self.output(name)
        return Delivery(**{key: getattr(output, key) for key in Delivery.model_fields})

    def layers(self, aspect: float, output: str | None = None) -> list[Overrides]:
        """Returns the tables of settings that hold for a frame of this shape and this output. A later one wins."""
        return [layer for source in self._settings for layer in _applicable(source, aspect, output)]

    @property
    def inherited_layers(self) -> list[Overrides]:
        """Every table of settings, for any shape or output, in the scripts that this one extends."""
        return [layer for source in self._settings[: self._files - 1] for layer in source]

    def own_layers(self, aspect: float, output: str | None = None) -> list[Overrides]:
        """Returns the `layers` that the user wrote, which are all but those of the film's shipped script."""
        own = self._settings[1:] if self._files else self._settings
        return [layer for source in own for layer in _applicable(source, aspect, output)]

    def settings(self, aspect: float, output: str | None = None, *, validates_all: bool = True) -> Table:
        """Returns the film's own settings with the `layers` laid over them.

        If it `validates_all`, it also finds a mistake in a table that this render does not use.
        """
        film = film_named(self.film)
        settings = film.settings().changed(film.scripted if self.path else {}, self.film)
        for place, source in enumerate(self._settings):
            # A file inherits from the one before it, and whatever follows the shipped script inherits from that.
            if self.path and place < max(self._files, 2) and isinstance(settings, Derived):
                settings = settings.inherited()
            applicable = _applicable(source, aspect, output)
            for layer in applicable:
                settings = layer.laid_over(settings)
            for layer in (layer for layer in source if validates_all and layer not in applicable):
                try:
                    layer.laid_over(settings)
                except BadInput:
                    if not self._holds_where_used(layer):
                        raise
        return settings

    def _holds_where_used(self, layer: Overrides) -> bool:
        """Whether a table is valid in some render that uses it. It may change an item that only such a render has."""
        output = str(layer.within[1]) if layer.within[1:] else None
        for aspect in (aspect for aspect in ASPECTS if layer in self.layers(aspect, output)):
            with suppress(BadInput):
                self.settings(aspect, output, validates_all=False)
                return True
        return False

    def schedule(self, settings: Table, output: str | None = None, duration: Fraction | None = None) -> Schedule:
        """Times the beats. The `settings` say how often an `each` repeats, and the `output` may have its own tempo."""
        if not self.direction.shot:
            raise BadInput(f"{self.source}, shot: there are no shots. Add a [shot.NAME] table with its beats.")
        counts = item_counts(film_named(self.film), settings)
        return Schedule(self.direction.shot, self.source, duration, self.output(output), counts, self.place)


def _applicable(source: Sequence[Overrides], aspect: float, output: str | None) -> list[Overrides]:
    """Returns the tables of one file that apply, in order: its top level, those for the shape, and the output's."""
    chosen: list[Steps] = [(), *((shape,) for shape, fits in SHAPES.items() if fits(aspect))]
    chosen += [("output", output)] if output else []
    return [layer for within in chosen for layer in source if layer.within == within]


def _split(
    data: Mapping[str, Any], own: Iterable[str], settings: Iterable[str], place: str
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Splits a table into its `own` keys and the film's `settings`, and refuses any other key."""
    first, second = ({key: value for key, value in data.items() if key in keys} for keys in (own, settings))
    if unknown := [key for key in data if key not in first | second]:
        raise BadInput(f"{place}: {unknown_field(unknown[0], [*own, *settings])}")
    return first, second
