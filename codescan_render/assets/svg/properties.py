"""The CSS properties that change a picture, each with the function that computes its value as resvg would read it.

Such a function raises one of `INVALID` for a value that a browser would ignore.
"""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from codescan_render.assets.svg import transforms
from codescan_render.assets.svg.colours import as_hex, colour
from codescan_render.assets.svg.values import (
    DEGREES,
    FRACTION,
    INVALID,
    NUMBER,
    Token,
    Tokens,
    Units,
    function,
    length_units,
    number,
    parsed,
    serialised,
    significant,
    split,
    url,
    word,
)
from codescan_render.core.units import Point


class ValueContext(NamedTuple):
    """What an element's relative values refer to: sizes in CSS px, `currentColor` and the colour scheme."""

    window: Point = 300, 150
    """The picture's own size, in CSS px."""
    viewport: Point = 300, 150
    """The size of the nearest `viewBox`, which percentages refer to."""
    font_size: float = 16
    root_font_size: float = 16
    colour: str = "black"
    dark: bool = False

    def lengths(self, whole: float | None = None) -> Units:
        """Returns the units of length, where 100% is `whole`, or else the viewport's normalised diagonal."""
        if whole is None:
            whole = ((self.viewport[0] ** 2 + self.viewport[1] ** 2) / 2) ** 0.5
        return {**length_units(self.font_size, self.window, self.root_font_size), "%": whole / 100}


Compute = Callable[[Tokens, ValueContext], str]


class Property(NamedTuple):
    compute: Compute
    initial: str


def _one_of(keywords: str, otherwise: Compute | None = None) -> Property:
    """Returns a property with these keywords, of which the first is its initial value. "a=b" computes `a` as `b`."""
    known = {each.partition("=")[0].lower(): each.rpartition("=")[2] for each in keywords.split()}

    def compute(tokens: Tokens, context: ValueContext) -> str:
        key = serialised(tokens).lower()
        return otherwise(tokens, context) if otherwise and key not in known else known[key]

    return Property(compute, next(iter(known.values())))


def _as_written(tokens: Tokens, _: ValueContext) -> str:
    return serialised([tokens[0], *tokens[1:]])


def _keywords(tokens: Tokens, context: ValueContext) -> str:
    return _as_written(tokens, context).lower()


def _colour(tokens: Tokens, context: ValueContext) -> str:
    # SVG 1.1 lets a colour for print follow the one for screens, and Inkscape writes them.
    (token,) = (each for each in tokens if function(each) not in ("icc-color", "device-cmyk"))
    if re.fullmatch("#[0-9a-f]{6}", text := token.serialize().lower()):
        return str(text)
    return as_hex(colour(token, context.colour, context.dark))


_PLAIN_PAINT = _one_of("none currentColor context-fill context-stroke", _colour)


def _paint(tokens: Tokens, context: ValueContext) -> str:
    if url(tokens[0]) is not None:
        return f"{serialised(tokens[:1])} {_paint(tokens[1:], context) if tokens[1:] else 'none'}"
    return _PLAIN_PAINT.compute(tokens, context)


def _reference(tokens: Tokens, _: ValueContext) -> str:
    if url(tokens[0]) is None:
        raise ValueError(tokens)
    return serialised(tokens[:1])


def _opacity(tokens: Tokens, _: ValueContext) -> str:
    (token,) = tokens
    return str(min(max(number(token, FRACTION), 0), 1))


def _length(axis: int | None = None, least: float = -math.inf) -> Compute:
    def compute(tokens: Tokens, context: ValueContext) -> str:
        (token,) = tokens
        value = number(token, context.lengths(None if axis is None else context.viewport[axis]))
        if value < least and not function(token):
            raise ValueError(value)
        return str(max(value, least))

    return compute


def _lengths(tokens: Tokens, context: ValueContext) -> str:
    return " ".join(_length(least=0)([token], context) for token in tokens if word(token) != ",")


def _in_ems(tokens: Tokens, context: ValueContext, least: float = -math.inf) -> str:
    """Computes a length whose percentages refer to the font's size."""
    return _length(0, least)(tokens, context._replace(viewport=(context.font_size, 0)))


def _baseline_shift(tokens: Tokens, context: ValueContext) -> str:
    shift = {"sub": "-0.575em", "super": "0.575em"}.get(word(tokens[0]))  # Chromium shifts by half a line.
    return _in_ems(parsed(shift) if shift else tokens, context)


def _shadows(tokens: Tokens, context: ValueContext) -> str:
    return _filter(parsed(" ".join(f"drop-shadow({serialised(shadow)})" for shadow in split(tokens))), context)


def _number(tokens: Tokens, _: ValueContext) -> str:
    (token,) = tokens
    return str(number(token, NUMBER))


def _font_size(tokens: Tokens, context: ValueContext) -> str:
    factor = {"larger": 1.2, "smaller": 1 / 1.2}.get(word(tokens[0]))
    return str(context.font_size * factor) if factor else _in_ems(tokens, context, least=0)


def _transform(tokens: Tokens, context: ValueContext) -> str:
    transforms.from_functions(tokens, context.lengths(), (1, 1))
    return serialised(tokens)


def _filter(tokens: Tokens, context: ValueContext) -> str:
    def argument(name: str, token: Token) -> str:
        if name == "hue-rotate":
            return f"{number(token, DEGREES)}deg"
        if name in ("brightness", "contrast", "grayscale", "invert", "opacity", "saturate", "sepia"):
            return str(number(token, FRACTION))
        with suppress(*INVALID):
            return f"{number(token, context.lengths())}px"
        return _colour([token], context)

    known = "blur drop-shadow hue-rotate brightness contrast grayscale invert opacity saturate sepia"
    return " ".join(
        f"{function(token)}({' '.join(argument(function(token), each) for each in significant(token.arguments))})"
        if function(token) in known.split()
        else _reference([token], context)
        for token in tokens
    )


def _clip_path(tokens: Tokens, context: ValueContext) -> str:
    is_shape = any(function(token) or word(token).endswith("-box") for token in tokens)
    return serialised(tokens) if is_shape else _reference(tokens, context)


def _path(tokens: Tokens, _: ValueContext) -> str:
    (token,) = tokens
    if function(token) != "path":
        raise ValueError(token)
    return str(significant(token.arguments)[-1].value)


_SIZES = "medium=16 xx-small=9 x-small=10 small=13 large=18 x-large=24 xx-large=32 xxx-large=48"
_WIDTHS = " ".join(
    f"{degree}{kind}" for degree in ("", "semi-", "extra-", "ultra-") for kind in ("condensed", "expanded")
)
_BASELINES = (
    "auto baseline alphabetic ideographic middle central mathematical hanging before-edge after-edge text-before-edge"
    " text-after-edge text-top=text-before-edge text-bottom=text-after-edge"
)
_BLENDS = (
    "normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference exclusion"
    " hue saturation color luminosity plus-lighter"
)

INHERITED = {
    # The first three are computed first, since the others may depend on them.
    "color-scheme": Property(_keywords, "normal"),
    "font-size": _one_of(_SIZES, _font_size),
    "color": Property(_colour, "#000000"),
    "fill": Property(_paint, "#000000"),
    "stroke": Property(_paint, "none"),
    **dict.fromkeys(("fill-opacity", "stroke-opacity"), Property(_opacity, "1")),
    **dict.fromkeys(("fill-rule", "clip-rule"), _one_of("nonzero evenodd")),
    "stroke-width": Property(_length(least=0), "1"),
    "stroke-linecap": _one_of("butt round square"),
    "stroke-linejoin": _one_of("miter round bevel"),
    "stroke-miterlimit": Property(_number, "4"),
    "stroke-dasharray": _one_of("none", _lengths),
    "stroke-dashoffset": Property(_length(), "0"),
    **dict.fromkeys(("marker-start", "marker-mid", "marker-end"), _one_of("none", _reference)),
    "paint-order": Property(_keywords, "normal"),
    "visibility": _one_of("visible hidden collapse"),
    "shape-rendering": _one_of("auto optimizeSpeed crispEdges geometricPrecision"),
    "image-rendering": _one_of(
        "auto optimizeQuality optimizeSpeed=auto pixelated=optimizeSpeed crisp-edges=optimizeSpeed"
    ),
    "color-interpolation": _one_of("sRGB auto=sRGB linearRGB"),
    "color-interpolation-filters": _one_of("linearRGB auto=sRGB sRGB"),
    "font-family": Property(_as_written, "serif"),
    "font-weight": _one_of("normal=400 bold=700 bolder lighter", _number),
    "font-style": _one_of("normal italic oblique=italic", lambda tokens, _: {"oblique": "italic"}[word(tokens[0])]),
    "font-stretch": _one_of(f"normal {_WIDTHS}"),
    "font-kerning": _one_of("auto normal none"),
    **dict.fromkeys(("font-variation-settings", "font-feature-settings"), Property(_as_written, "normal")),
    **{f"font-variant-{kind}": Property(_keywords, "normal") for kind in ("caps", "ligatures", "numeric")},
    "font-synthesis": Property(_keywords, "weight style"),
    **dict.fromkeys(("letter-spacing", "word-spacing"), _one_of("normal=0", _in_ems)),
    "text-anchor": _one_of("start middle end"),
    "text-transform": _one_of("none uppercase lowercase capitalize"),
    "text-shadow": _one_of("none", _shadows),
    "font-size-adjust": _one_of("none", _number),
    "text-orientation": _one_of("mixed upright sideways"),
    "white-space": _one_of("normal nowrap=normal pre-line=normal pre pre-wrap=pre break-spaces=pre"),
    "dominant-baseline": _one_of(_BASELINES),
    "direction": _one_of("ltr rtl"),
    "writing-mode": _one_of("horizontal-tb=lr lr lr-tb=lr rl=lr rl-tb=lr tb tb-rl=tb vertical-rl=tb vertical-lr=tb"),
}
GEOMETRY = {
    **dict.fromkeys(("x", "cx"), Property(_length(0), "0")),
    **dict.fromkeys(("y", "cy"), Property(_length(1), "0")),
    **dict.fromkeys(("width", "rx"), _one_of("auto", _length(0, least=0))),
    **dict.fromkeys(("height", "ry"), _one_of("auto", _length(1, least=0))),
    "r": Property(_length(least=0), "0"),
    "d": _one_of("none", _path),
}
UNDRAWN = {"offset-anchor": "auto", "mask-border": "none", "box-reflect": "none", "outline": "none", "zoom": "1"}
"""The properties that cannot be drawn on any element, each with its initial value."""
BOX = dict.fromkeys(("background-image", "border", "padding", "box-shadow"), "none")
"""The properties of the root's CSS box that cannot be drawn, each with its initial value."""
PROPERTIES = {
    **INHERITED,
    **GEOMETRY,
    "display": Property(_keywords, "inline"),
    **dict.fromkeys(("opacity", "stop-opacity", "flood-opacity"), Property(_opacity, "1")),
    **dict.fromkeys(("stop-color", "flood-color"), Property(_colour, "#000000")),
    "lighting-color": Property(_colour, "#ffffff"),
    "background-color": Property(_colour, "#00000000"),
    "overflow": _one_of("visible auto=visible hidden scroll=hidden clip=hidden"),
    "mix-blend-mode": _one_of(_BLENDS),
    "border-radius": Property(_as_written, "0"),
    "isolation": _one_of("auto isolate"),
    "filter": _one_of("none", _filter),
    "clip-path": _one_of("none", _clip_path),
    "mask-image": _one_of("none", _as_written),
    "mask-position": Property(_as_written, "0% 0%"),
    "mask-size": Property(_keywords, "auto"),
    "mask-repeat": Property(_keywords, "repeat"),
    "mask-composite": Property(_keywords, "add"),
    **dict.fromkeys(("mask-origin", "mask-clip"), _one_of("border-box stroke-box=border-box", _keywords)),
    "mask-type": _one_of("luminance alpha"),
    "mask-mode": _one_of("match-source luminance alpha"),
    "vector-effect": _one_of("none non-scaling-stroke"),
    "transform": _one_of("none", _transform),
    **dict.fromkeys(("translate", "rotate", "scale"), _one_of("none", _as_written)),
    "offset-path": _one_of("none", _as_written),
    "offset-distance": Property(_as_written, "0"),
    "offset-rotate": Property(_keywords, "auto"),
    "transform-origin": Property(_as_written, "0 0"),
    "transform-box": _one_of("view-box fill-box content-box=fill-box stroke-box border-box=stroke-box"),
    "alignment-baseline": _one_of(_BASELINES),
    "baseline-shift": _one_of("baseline", _baseline_shift),
    "text-decoration": Property(_keywords, "none"),
    "unicode-bidi": Property(_keywords, "normal"),
    "animation-name": Property(_as_written, "none"),
    "animation-iteration-count": Property(_keywords, "1"),
    "animation-direction": Property(_keywords, "normal"),
    "animation-fill-mode": Property(_keywords, "none"),
    "animation-delay": Property(_keywords, "0s"),
    "animation-play-state": Property(_keywords, "running"),
    **{name: _one_of(f"{initial} 0={initial} 0px={initial}", _keywords) for name, initial in (UNDRAWN | BOX).items()},
}


@lru_cache(maxsize=1 << 14)
def computed(name: str, text: str, context: ValueContext) -> str | None:
    """Returns a property's computed value, or None if the text is not valid for it."""
    if name == "transform" and transforms.plain_matrix(text):
        return text
    with suppress(*INVALID):
        return PROPERTIES[name].compute(parsed(text), context)
    return None
