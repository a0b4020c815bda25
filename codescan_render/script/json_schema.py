"""The JSON Schema of a script, from which editors complete and explain its keys, and the studio makes its inspector.

Pydantic's own schema describes a table once it is whole. A script gives tables in part, and lists by place, and the
same kind of table has other defaults in each place where it stands. Rules between keys are left to the renderer.

A colour has the `format` "color", a file has "file", and a number with two limits has an `x-range`. Each top-level key
that is one of the film's settings has `x-setting`, and one that takes keys has their values' schema as `x-key`.
A key of a cut lists those that it cannot go with in `x-excludes`, and names one that it needs in `x-needs`.
Where one number may stand for a list of them, `x-spread` is that list, with null in each place that the number takes.
"""

import functools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BeforeValidator, PlainValidator
from pydantic.fields import FieldInfo

from codescan_render.core.descriptions import descriptions, summary
from codescan_render.core.schema import Colour, Table
from codescan_render.protocol.registry import film_named
from codescan_render.script.cuts import EXCLUDES, NEEDS, CutTable
from codescan_render.script.keys import Key
from codescan_render.script.tables import SHAPES, Direction, Notation, Output, ScriptHeader
from codescan_render.script.tempo import Named, WrittenTime
from codescan_render.script.title_tables import LetteringTable

Schema = dict[str, Any]

_PLACE = "^[1-9][0-9]*$"
_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}
_LENGTHS = {
    "array": {"min_length": "minItems", "max_length": "maxItems"},
    "string": {"min_length": "minLength", "max_length": "maxLength", "pattern": "pattern"},
}
_VALUES: dict[Any, Schema] = {
    bool: {"type": "boolean"},
    int: {"type": "integer"},
    float: {"type": "number"},
    str: {"type": "string"},
    Path: {"type": "string", "format": "file"},
    WrittenTime: {"type": ["number", "string"], "minimum": 0, "pattern": r"[0-9] *([Bb][Aa][Rr]|[Bb][Ee][Aa][Tt]|s)"},
    Named: {"type": "string"},
    Any: {},
}


@functools.cache
def script_schema(film: str) -> Schema:
    """Returns the schema, in draft 7, of a script of that film. Callers share it, so none may change it."""
    return _Builder(film).script()


class _Builder:
    def __init__(self, name: str) -> None:
        self._name, self._film = name, film_named(name)
        self._definitions: dict[str, Schema] = {}
        self._names: dict[type[Table], str] = {}
        defaults = self._film.settings().changed(self._film.scripted, name)
        self._settings = self._table(type(defaults), defaults)["properties"]
        self._setting_links = {key: self._define(f"setting.{key}", value) for key, value in self._settings.items()}

    def script(self) -> Schema:
        self._define("settings", _object(self._setting_links))
        for name in "at", "ease":
            schema = self._value(Key.model_fields[name].annotation)
            self._define(f"key.{name}", _annotated(schema, description=descriptions(Key)[name]))
        keys = self._table(ScriptHeader)["properties"] | self._table(Direction)["properties"]
        keys["film"] |= {"enum": [self._name]}
        for shape in SHAPES:
            keys[shape] = _annotated(_link("settings"), description=f"The settings that hold only in a {shape} frame.")
        keys |= {key: _annotated(link, **{"x-setting": True}) for key, link in self._setting_links.items()}
        return {
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": f"A script of the film {self._name}",
            **_object(keys),
            "required": ["version"],
            "definitions": self._definitions,
        }

    def _define(self, name: str, schema: Schema) -> Schema:
        self._definitions[name] = schema
        return _link(name)

    def _table(self, kind: type[Table], defaults: Table | None = None) -> Schema:
        """Returns a table's schema. No key is required, since the script may inherit any."""
        keys = {}
        for key, name in kind.field_names().items():
            field = kind.model_fields[name]
            default = field.get_default(call_default_factory=True) if defaults is None else getattr(defaults, name)
            schema = self._value(field.annotation, field.metadata, default)
            if kind is CutTable and key == "set":
                schema = _link("settings")
            elif kind is CutTable and key == "animate":
                schema = self._animated(_object({table: self._settings[table] for table in self._film.look}))
            elif kind is CutTable and key == "camera" and self._settings.get(key, {}).get("type") == "string":
                schema = _any_of([schema, {"type": "string"}])
            schema = _annotated(schema, **self._hints(kind, key))
            keys[key] = _annotated(schema, description=descriptions(kind)[name] or None, default=_as_json(default))
        schema = _annotated(_object(keys | (self._setting_links if kind is Output else {})), description=summary(kind))
        # Some tables let a bare string stand for their one required key.
        for validator in kind.__pydantic_decorators__.model_validators.values():
            if validator.info.mode == "before" and isinstance(bare := validator.func("text"), dict):
                schema |= {"type": ["object", "string"]}
                schema = _annotated(schema, format=keys[next(iter(bare))].get("format"))
        return schema

    def _hints(self, kind: type[Table], key: str) -> dict[str, Any]:
        """Returns what else is known of one of a table's keys: how it goes with the others, and the film's choices."""
        if issubclass(kind, LetteringTable) and key == "font":
            fonts = self._settings["fonts"]["properties"]
            return {"examples": [role for role, font in fonts.items() if font.get("format") == "file"]}
        if kind is not CutTable:
            return {}
        examples = {"each": list(self._film.repeatable), "effects": list(self._film.effects)}
        return {
            "x-excludes": list(EXCLUDES.get(key, ())) or None,
            "x-needs": NEEDS.get(key),
            "examples": examples.get(key),
        }

    def _key(self, value: Schema) -> Schema:
        """Returns the schema of a key, which is a bare value or a table that has one."""
        links = {name: _link(f"key.{name}") for name in ("at", "ease")}
        return _any_of([value, _object(links | {"value": value})])

    def _animated(self, setting: Schema) -> Schema:
        """Returns the schema of a setting's keys in `animate`, where a dotted key may also be quoted whole."""
        if setting.get("type") == "object" and "properties" in setting:
            inner = {key: self._animated(value) for key, value in setting["properties"].items()}
            return setting | {"properties": inner, "patternProperties": {r"\.": {}}}
        if setting.get("type") == "object" and (link := setting["additionalProperties"].get("$ref")):
            # A name's dots need no quotes, so any other key in its table is more of the name.
            name = link.rpartition("/")[2]
            named = {"additionalProperties": _link(f"animated.{name}")}
            self._define(f"animated.{name}", self._animated(_object(self._definitions[name]["properties"])) | named)
            return setting | named | {"patternProperties": {r"\.": {}}}
        keys = {"type": "array", "minItems": 2, "items": self._key(setting)}
        # A list, or a table with no default, may be animated in parts.
        in_parts = [] if setting.get("type") in ("number", "string") else [{"type": "object"}]
        return _annotated(_any_of([keys, *in_parts]), description=setting.get("description"))

    def _shared_table(self, kind: type[Table]) -> Schema:
        if kind not in self._names:
            self._names[kind] = f"{kind.__module__.removeprefix('codescan_render.')}.{kind.__name__}"
            self._define(self._names[kind], self._table(kind))
        return _link(self._names[kind])

    def _value(self, kind: Any, metadata: Sequence[Any] = (), default: Any = None) -> Schema:
        origin, arguments = get_origin(kind), get_args(kind)
        if origin is Annotated:
            return self._value(arguments[0], [*arguments[1:], *metadata], default)
        if origin in (Union, UnionType):
            return _any_of([self._value(member, metadata, default) for member in arguments if member is not NoneType])
        if isinstance(kind, type) and issubclass(kind, Key):
            return self._key(self._value(kind.model_fields["value"].rebuild_annotation()))
        if isinstance(kind, type) and issubclass(kind, Table):
            return self._table(kind, default) if isinstance(default, kind) else self._shared_table(kind)
        if origin is dict:
            return {"type": "object", "additionalProperties": self._value(arguments[1])}
        rules = list(_rules(metadata))
        if origin is Literal:
            spellings = [word.replace("centre", "center") for word in arguments if isinstance(word, str)]
            others = [word for word in spellings if word not in arguments and _converted(rules, word) in arguments]
            return {**_VALUES[type(arguments[0])], "enum": [*arguments, *others]}
        if origin is tuple and arguments[-1] is not ... and isinstance(spread := _converted(rules, 0.5), tuple):
            forms = _any_of([self._value(arguments[0]), self._list(arguments, rules)])
            return forms | {"x-spread": [None if item == 0.5 else item for item in spread]}
        if origin is tuple:
            return self._list(arguments, rules)
        return _scalar(str if kind is Notation else kind, rules)

    def _list(self, kinds: Sequence[Any], rules: Sequence[Any]) -> Schema:
        """Returns a list's schema. It also accepts a table of items by number and, for some lists, a lone item."""
        items = [self._value(kind) for kind in kinds if kind is not ...]
        schema: Schema = {"type": ["array", "object"], "additionalProperties": False}
        if kinds[-1] is not ...:
            places = {str(place): item for place, item in enumerate(items, 1)}
            alike = all(item == items[0] for item in items)
            counts = {"minItems": len(items), "maxItems": len(items)}
            return schema | counts | {"items": items[0] if alike else items, "properties": places}
        schema |= {"items": items[0], "patternProperties": {_PLACE: items[0]}, **_limits(rules, _LENGTHS["array"])}
        schema = _any_of([items[0], schema]) if isinstance(_converted(rules, "text"), list | tuple) else schema
        is_key = isinstance(kinds[0], type) and issubclass(kinds[0], Key)
        return _annotated(schema, **{"x-key": items[0]["anyOf"][0] if is_key else None})


def _scalar(kind: Any, rules: Sequence[Any]) -> Schema:
    schema = dict(_VALUES[kind])
    if kind in (int, float):
        schema |= _limits(rules, _BOUNDS)
        if type(_converted(rules, True)) in (int, float):
            schema["type"] = [schema["type"], "boolean"]
        ends = [schema[bound] for bound in _BOUNDS.values() if bound in schema]
        return _annotated(schema, **{"x-range": ends if len(ends) == 2 else None})
    if kind is str:
        schema |= {"format": "color"} if get_args(Colour)[1] in rules else _limits(rules, _LENGTHS["string"])
        for number in (0.5, 1):
            if isinstance(_converted(rules, number), str):
                return schema | {"type": ["string", _VALUES[type(number)]["type"]]}
    return schema


def _rules(metadata: Sequence[Any]) -> Iterator[Any]:
    """Yields a type's limits and validators."""
    for item in metadata:
        yield from item.metadata if isinstance(item, FieldInfo) else [item]


def _limits(rules: Sequence[Any], keywords: dict[str, str]) -> Schema:
    found = ((keyword, getattr(rule, name, None)) for name, keyword in keywords.items() for rule in rules)
    return {keyword: limit for keyword, limit in found if limit is not None}


def _converted(rules: Sequence[Any], sample: Any) -> Any:
    """Runs a sample value through a type's validators, to find out which other forms the type accepts."""
    for rule in rules:
        if isinstance(rule, BeforeValidator | PlainValidator):
            with suppress(ValueError):
                sample = rule.func(sample)  # type: ignore[call-arg]
    return sample


def _as_json(default: Any) -> Any:
    """Returns a default as a script would write it, or None if it is a table or a file of this installation."""
    if isinstance(default, WrittenTime):
        return None if default.seconds is None else float(default.seconds)
    if isinstance(default, Named):
        return default.name
    if isinstance(default, tuple):
        if default and isinstance(default[0], Key):
            return _as_json(default[0].value)
        items = [_as_json(item) for item in default]
        return None if None in items else items
    return default if isinstance(default, bool | int | float | str) else None


def _object(keys: dict[str, Schema]) -> Schema:
    return {"type": "object", "properties": keys, "additionalProperties": False}


def _link(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _any_of(options: list[Schema]) -> Schema:
    return options[0] if len(options) == 1 else {"anyOf": options}


def _annotated(schema: Schema, **notes: Any) -> Schema:
    """Adds the notes that are not None. Draft 7 ignores whatever stands beside a `$ref`, so that goes in an `allOf`."""
    notes = {key: note for key, note in notes.items() if note is not None}
    return ({"allOf": [schema]} if notes and "$ref" in schema else schema) | notes
