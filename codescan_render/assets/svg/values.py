"""CSS values as tokens: `var()`, units and maths functions."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import tinycss2  # type: ignore[import-untyped]
from tinycss2.serializer import serialize_string_value  # type: ignore[import-untyped]

from codescan_render.core.units import Point

Token = Any
"""One of tinycss2's component values."""
Tokens = Sequence[Token]
Units = Mapping[str, float]
"""The factor for each unit that a value may have, where "" is a bare number. A key such as "=pi" is a constant."""

INVALID = ValueError, LookupError, ArithmeticError, TypeError, AttributeError
"""The errors that a value raises if it does not fit its grammar. A browser ignores such a declaration."""
NUMBER: Units = {"": 1}
FRACTION: Units = {"": 1, "%": 0.01}
DEGREES: Units = {"": 1, "deg": 1, "grad": 0.9, "rad": 180 / math.pi, "turn": 360}

_PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "q": 96 / 101.6, "in": 96}
_CONSTANTS = {"=pi": math.pi, "=e": math.e}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "calc": float,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "clamp": lambda least, value, most: max(least, min(value, most)),
    "round": lambda value, step=1: math.floor(value / step + 0.5) * step,
    "mod": lambda value, step: value % step,
    "rem": math.fmod,
    "abs": abs,
    "sign": lambda value: (value > 0) - (value < 0),
    "sqrt": math.sqrt,
    "pow": math.pow,
    "hypot": math.hypot,
    "exp": math.exp,
    "log": math.log,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    **{name: lambda *x, of=name: math.degrees(getattr(math, of)(*x)) for name in ("asin", "acos", "atan", "atan2")},
}
_RADIANS = {unit: math.radians(factor) if unit else 1 for unit, factor in DEGREES.items()}
_UNEVALUATED = "if", "sibling-index", "sibling-count", "progress", "random"
SUBSTITUTION = re.compile(rf"(\b(var|env|attr|{'|'.join(_UNEVALUATED)})|(?<![\w-])--[\w-]+)\(", re.IGNORECASE)
"""Matches a value that must go through `substituted`."""
_LONGEST_SUBSTITUTION = 1 << 16
_MOST_CSS = 1 << 20
"""The most characters of CSS in one place, apart from the fonts and pictures that it embeds."""


class SvgError(Exception):
    """The SVG shows something that cannot be drawn. The message names it, and says what to do."""


def cannot_draw(what: str) -> SvgError:
    return SvgError(f"{what} cannot be drawn. Flatten it in your editor, or export a PNG.")


def external_link(kind: str, address: str) -> SvgError:
    return SvgError(f'it links to the {kind} "{address:.80}", which is not inside it. Embed that, or remove the link.')


def too_complex() -> SvgError:
    return SvgError("the SVG is too complex. Simplify it, or export a PNG.")


def within_size_limit(css: str) -> str:
    """Returns the text, unless it is too long to be parsed in good time."""
    if len(css) > _MOST_CSS and len(re.sub(r"base64,[\w+/=%\s]*", "", css)) > _MOST_CSS:
        raise too_complex()
    return css


@lru_cache(maxsize=1024)
def parsed(text: str) -> Tokens:
    return significant(tinycss2.parse_component_value_list(within_size_limit(text)))


def serialised(tokens: Iterable[Token]) -> str:
    return " ".join(token.serialize() for token in tokens)


def significant(tokens: Iterable[Token]) -> Tokens:
    return [token for token in tokens if token.type not in ("whitespace", "comment")]


def word(token: Token) -> str:
    """Returns a keyword in lower case or a piece of punctuation, and "" for any other token."""
    return str(token.value).lower() if token.type in ("ident", "literal") else ""


def function(token: Token) -> str:
    """Returns the name of the function that a token calls, or ""."""
    return str(token.lower_name) if token.type == "function" else ""


def split(tokens: Iterable[Token], at: str = ",") -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in significant(tokens):
        if word(token) == at:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def url(token: Token) -> str | None:
    """Returns the address in a `url()`, quoted or not."""
    if function(token) == "url":
        return str(significant(token.arguments)[0].value)
    return str(token.value) if token.type == "url" else None


def substituted(tokens: Tokens, variable: Callable[[str], str | None], attributes: Mapping[str, str]) -> str:
    """Returns the tokens as text with each `var()` and `attr()` replaced. Raises `ValueError` if one has no value."""
    parts = []
    for token in tokens:
        name = function(token)
        if name in ("var", "env", "attr"):
            arguments = significant(token.arguments)
            (key, *kind), *fallback = split(arguments)
            value = (attributes.get if name == "attr" else variable)(getattr(key, "value", ""))
            if name == "attr" and value is not None and not (kind and function(kind[0])):
                unit = "".join(map(word, kind)).replace("raw-string", "")
                value = value + unit.replace("number", "") if unit else f'"{serialize_string_value(value)}"'
            if value is None and not fallback:
                raise ValueError(key)
            parts.append(substituted(arguments[len(kind) + 2 :], variable, attributes) if value is None else value)
        elif name in _UNEVALUATED or name.startswith("--"):
            raise cannot_draw(f"CSS's {name}()")
        elif name or token.type == "() block":
            inner = significant(token.arguments if name else token.content)
            parts.append(f"{name}({substituted(inner, variable, attributes)})")
        else:
            parts.append(token.serialize())
    if sum(map(len, parts)) > _LONGEST_SUBSTITUTION:
        raise too_complex()
    return " ".join(parts)


@lru_cache(maxsize=64)
def length_units(font_size: float, window: Point, root_font_size: float = 16) -> Units:
    """Returns the CSS px in each unit of length, in a picture of the size `window`."""
    width, height = window
    sides = {"w": width, "i": width, "h": height, "b": height, "min": min(window), "max": max(window)}
    of_window = {kind + side: size / 100 for kind in ("v", "sv", "lv", "dv", "cq") for side, size in sides.items()}
    ems = {"em": 1, "ex": 0.5, "ch": 0.5, "cap": 0.7, "ic": 1, "lh": 1.15}
    of_font = {
        root + unit: size * em for root, size in (("", font_size), ("r", root_font_size)) for unit, em in ems.items()
    }
    return {**_PIXELS, **of_window, **of_font}


def number(token: Token, units: Units) -> float:
    """Evaluates a number, a dimension or a maths function."""
    name = function(token)
    if name or token.type == "() block":
        inner = {**_CONSTANTS, **units, **(_RADIANS if name in ("sin", "cos", "tan") else DEGREES)}
        parts = split(token.arguments if name else token.content)
        value = _FUNCTIONS[name or "calc"](*(_sum(part, inner) for part in parts))
    elif token.type == "ident":
        value = units[f"={word(token)}"]
    else:
        unit = token.lower_unit if token.type == "dimension" else {"number": "", "percentage": "%"}[token.type]
        value = token.value * units[unit]
    if not math.isfinite(value):
        raise ValueError(value)
    return float(value)


def _sum(tokens: Tokens, units: Units) -> float:
    terms = [number(tokens[0], units)]
    for operator, operand in zip(map(word, tokens[1::2]), tokens[2::2], strict=True):
        value = number(operand, units)
        if operator in ("*", "/"):
            terms[-1] *= value if operator == "*" else 1 / value
        else:
            terms.append({"+": value, "-": -value}[operator])
    return sum(terms)
