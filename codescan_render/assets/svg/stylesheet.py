"""Reads an SVG's style sheets, as a browser with a light theme would on a screen of the picture's size."""

import operator
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

import cssselect2  # type: ignore[import-untyped]
import tinycss2  # type: ignore[import-untyped]
from tinycss2.serializer import serialize_string_value  # type: ignore[import-untyped]

from codescan_render.assets.svg.properties import ValueContext, computed
from codescan_render.assets.svg.shorthands import longhands
from codescan_render.assets.svg.values import (
    INVALID,
    Token,
    Tokens,
    cannot_draw,
    external_link,
    function,
    length_units,
    number,
    parsed,
    serialised,
    significant,
    split,
    too_complex,
    url,
    within_size_limit,
    word,
)
from codescan_render.core.units import Point

_MEDIA_FEATURES = {
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "prefers-reduced-transparency": "no-preference",
    "prefers-contrast": "no-preference",
    "forced-colors": "none",
    "color-gamut": "srgb",
    "dynamic-range": "standard",
    "hover": "hover",
    "pointer": "fine",
    "scripting": "none",
}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}
_LONGEST_SELECTOR = 1 << 16


class Declaration(NamedTuple):
    name: str
    text: str
    important: bool = False


class Scope(NamedTuple):
    """The compiled selectors of an `@scope`."""

    roots: list[Token]
    limits: list[Token]


class StyleRule(NamedTuple):
    layer: tuple[float, ...]
    """The rule's place in the order of `@layer`s, where the greater wins."""
    declarations: list[Declaration]
    scope: Scope | None


def declarations_in(nodes: Iterable[Token]) -> list[Declaration]:
    found = (node for node in nodes if node.type == "declaration")
    named = ((node.name if node.name.startswith("--") else node.lower_name, node) for node in found)
    return [Declaration(name, serialised(significant(node.value)), node.important) for name, node in named]


@lru_cache(maxsize=1024)
def style_attribute(text: str) -> list[Declaration]:
    return declarations_in(tinycss2.parse_blocks_contents(within_size_limit(text)))


class CssRules:
    """All the rules of a picture whose size is `window`."""

    def __init__(self, sheets: Iterable[str], window: Point) -> None:
        self.matcher = cssselect2.Matcher()
        """The style rules, each a `StyleRule`."""
        self.font_faces: list[dict[str, Tokens]] = []
        self.keyframes: dict[str, dict[float, list[Declaration]]] = {}
        """The declarations of each animation, by their percentage."""
        self.registered: dict[str, dict[str, str]] = {}
        """The descriptors of each `@property`."""
        self._window = window
        self._scope: Scope | None = None
        self._layers: dict[tuple[object, ...], int] = {}
        self._namespaces: dict[str | None, str | None] = {}
        for sheet in sheets:
            self._read(tinycss2.parse_stylesheet(sheet), "", ())

    def _read(self, nodes: list[Token], selector: str, layer: tuple[object, ...]) -> None:
        """Reads the contents of a sheet or a block, within the rule that has this selector and within that layer."""
        if selector and (declarations := declarations_in(nodes)):
            order = *(self._layers[layer[: depth + 1]] for depth in range(len(layer))), float("inf")
            for compiled in self._compiled(selector):
                if not compiled.pseudo_element:
                    self.matcher.add_selector(compiled, StyleRule(order, declarations, self._scope))
        for node in nodes:
            if node.type == "qualified-rule":
                self._read(tinycss2.parse_blocks_contents(node.content), _nested(node.prelude, selector), layer)
            elif node.type == "at-rule":
                with suppress(*INVALID):
                    self._read_at_rule(node, selector, layer)

    def _read_at_rule(self, rule: Token, selector: str, layer: tuple[object, ...]) -> None:
        prelude, contents = significant(rule.prelude), tinycss2.parse_blocks_contents(rule.content or [])
        match rule.lower_at_keyword.removeprefix("-webkit-"):
            case "media" if self.media_applies(prelude):
                self._read(contents, selector, layer)
            case "supports" if _holds(prelude, self._supports):
                self._read(contents, selector, layer)
            case "layer":
                for name in split(prelude):
                    path = *layer, *([serialised(part) for part in split(name, ".")] if name else [rule])
                    for depth in range(len(path)):
                        self._layers.setdefault(path[: depth + 1], len(self._layers))
                self._read(contents, selector, path)
            case "font-face":
                descriptors = (each for each in contents if each.type == "declaration")
                self.font_faces.append({each.lower_name: significant(each.value) for each in descriptors})
            case "keyframes":
                frames = self.keyframes[prelude[0].value] = {}
                for frame in (each for each in contents if each.type == "qualified-rule"):
                    for (key,) in split(frame.prelude):
                        at = number(key, {"%": 1, "=from": 0, "=to": 100})
                        frames.setdefault(at, []).extend(declarations_in(tinycss2.parse_blocks_contents(frame.content)))
            case "property":
                self.registered[prelude[0].value] = {each.name: each.text for each in declarations_in(contents)}
            case "namespace":
                self._namespaces[prelude[0].value if prelude[1:] else None] = url(prelude[-1]) or prelude[-1].value
            case "import":
                self._import(url(prelude[0]) or prelude[0].value)
            case "scope" if prelude and prelude[0].type == "() block" and not selector:
                root = f":where({tinycss2.serialize(prelude[0].content)})"
                limits = self._compiled(_nested(prelude[-1].content, root)) if prelude[1:] else []
                self._scope = Scope(self._compiled(root), limits)
                self._read(contents, root, layer)
                self._scope = None
            case "scope":
                raise cannot_draw("a CSS @scope that is nested or names no root")
            case "container":
                raise cannot_draw("CSS's @container")

    def _import(self, address: str) -> None:
        """Refuses an `@import`. One from a font service is noted instead, and refused only if text uses its fonts."""
        families = parse_qs(urlsplit(address).query).get("family")
        if not families:
            raise external_link("style sheet", address)
        for family in "|".join(families).split("|"):
            name, link = (serialize_string_value(text) for text in (family.partition(":")[0], address))
            self.font_faces.append({"font-family": parsed(f'"{name}"'), "src": parsed(f'url("{link}")')})

    def _compiled(self, selector: str) -> list[Token]:
        try:
            return list(cssselect2.compile_selector_list(selector, self._namespaces))
        except cssselect2.SelectorError:  # A browser drops such a rule.
            return []
        except NotImplementedError:
            raise cannot_draw(f'the selector "{selector:.80}"') from None

    def media_applies(self, queries: Tokens) -> bool:
        return any(_holds(query, self._media_has) for query in split(queries))

    def _media_has(self, token: Token) -> bool:
        if token.type != "() block":
            return word(token) in ("all", "screen")
        width, height = self._window
        sizes = {"width": width, "height": height, "aspect-ratio": width / height, "resolution": 1, "color": 8}
        features = _MEDIA_FEATURES | {"orientation": "landscape" if width > height else "portrait"}
        text = serialised(significant(token.content)).lower().replace("device-pixel-ratio", "resolution")
        name, colon, value = (part.strip() for part in re.sub("-webkit-|device-|any-", "", text).partition(":"))
        if name in features:
            return features[name] == value if colon else features[name] not in ("none", "no-preference")
        if colon:
            text = name[4:] + {"min-": ">=", "max-": "<="}[name[:4]] if name[:4] in ("min-", "max-") else f"{name}="
            text += value
        units = {**length_units(16, self._window), "dppx": 1, "x": 1, "dpi": 1 / 96}
        units |= {f"={name}": size for name, size in sizes.items()}
        parts = re.split("([<>]=?|=)", re.sub("([<>]) =", r"\1=", text))
        with suppress(*INVALID):
            sides = [number(tinycss2.parse_one_component_value(f"({part})"), units) for part in parts[::2]]
            return all(_COMPARISONS[sign](*sides[at : at + 2]) for at, sign in enumerate(parts[1::2]))
        return False

    def _supports(self, token: Token) -> bool:
        if token.type != "() block":
            return function(token) == "selector" and bool(self._compiled(tinycss2.serialize(token.arguments)))
        return any(
            "var(" in text or all(computed(*longhand, ValueContext()) for longhand in longhands(name, text).items())
            for name, text, _ in style_attribute(tinycss2.serialize(token.content))
            if not name.startswith(("-moz-", "-ms-"))
        )


def _holds(condition: Tokens, test: Callable[[Token], bool]) -> bool:
    """Evaluates the `not`, `and`, `or` and brackets of a condition, and leaves the rest to `test`."""
    words = [word(token) for token in condition]
    if words[:1] == ["not"]:
        return not _holds(condition[1:], test)

    def term(token: Token) -> bool:
        inner = significant(token.content) if token.type == "() block" else []
        is_group = inner and (inner[0].type in ("() block", "function") or word(inner[0]) == "not")
        return _holds(inner, test) if is_group else test(token)

    terms = [term(token) for token in condition if word(token) not in ("and", "or", "only")]
    return any(terms) if "or" in words else all(terms)


def _nested(prelude: Tokens, outer: str) -> str:
    """Returns the selector of a rule that is nested in the rule `outer`, written out in full."""
    parts = [""]
    for token in prelude:
        if word(token) == ",":
            parts.append("")
        elif token.type != "comment":
            parts[-1] += token.serialize()
    if outer.startswith(":where("):  # This is a scope's root, and `:scope` is it with the specificity of a class.
        parts = [part.replace(":scope", "&:is(*,:root)") for part in parts]
    parts = [f"& {part}" if outer and "&" not in part else part for part in parts]
    if outer and sum(part.count("&") for part in parts) * len(outer) > _LONGEST_SELECTOR:
        raise too_complex()
    return ",".join(parts).replace("&", f":is({outer})") if outer else ",".join(parts)
