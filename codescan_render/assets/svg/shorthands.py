"""Expands a CSS declaration, which may be a shorthand or an alias, into the properties that it sets."""

import re
from contextlib import suppress
from functools import lru_cache

from codescan_render.assets.svg.properties import PROPERTIES, ValueContext, computed
from codescan_render.assets.svg.values import INVALID, Token, Tokens, function, parsed, serialised, split, url, word

_ALIASES = {
    "offset": "offset-path",
    "text-decoration-line": "text-decoration",
    "font-width": "font-stretch",
    "font-variant": "font-variant-caps",
}
_ANIMATION_KEYWORDS = {
    "iteration-count": "infinite",
    "direction": "normal reverse alternate alternate-reverse",
    "fill-mode": "none forwards backwards both",
    "play-state": "running paused",
    "timing-function": "linear ease ease-in ease-out ease-in-out step-start step-end",
}
_MASK_KEYWORDS = {
    "image": "none",
    "repeat": ".*repeat.*|space|round",
    "mode": "alpha|luminance|match-source",
    "composite": "add|subtract|intersect|exclude",
    "clip": ".*-box|no-clip",
    "slash": "/",
}
_SHORTHANDS = {
    "marker": ["marker-start", "marker-mid", "marker-end"],
    "mask": [name for name in PROPERTIES if name.startswith("mask-") and name not in ("mask-type", "mask-border")],
    "background": ["background-color", "background-image"],
    "font": ["font-style", "font-variant-caps", "font-weight", "font-stretch", "font-size", "font-family"],
    "animation": [name for name in PROPERTIES if name.startswith("animation-")],
    "all": list(PROPERTIES),
}
CSS_WIDE = "inherit", "initial", "unset", "revert", "revert-layer"


@lru_cache(maxsize=1 << 14)
def longhands(name: str, text: str) -> dict[str, str]:
    """Returns what a declaration sets, of the properties that change a picture."""
    name = name.removeprefix("-webkit-")
    name = _ALIASES.get(name, name)
    if name not in _SHORTHANDS:
        return {name: text} if name in PROPERTIES else {}
    expand = {"background": _background, "font": _font, "mask": _mask, "animation": _animation}.get(name)
    if not expand or text.lower() in CSS_WIDE:
        return dict.fromkeys(_SHORTHANDS[name], text)
    with suppress(*INVALID):
        return dict.fromkeys(_SHORTHANDS[name], "initial") | expand(parsed(text))
    return {}


def _background(tokens: Tokens) -> dict[str, str]:
    images = [token for token in tokens if token.type == "url" or function(token).endswith(("url", "gradient"))]
    colours = [text for token in tokens if computed("color", text := token.serialize(), ValueContext())]
    return {"background-image": serialised(images) or "none", "background-color": "".join(colours) or "transparent"}


def _mask(tokens: Tokens) -> dict[str, str]:
    layers = []
    for layer in split(tokens):
        found: dict[str, list[Token]] = {}
        for at, token in enumerate(layer):
            name = next((name for name, words in _MASK_KEYWORDS.items() if re.fullmatch(words, word(token))), "")
            if url(token) is not None or function(token).endswith(("gradient", "image-set")):
                name = "image"
            name = name or ("size" if "/" in map(word, layer[:at]) else "position")
            found.setdefault(f"mask-{name}", []).append(token)
        layers.append(found)
    return {
        name: ",".join(serialised(each.get(name, [])) or PROPERTIES[name].initial for each in layers)
        for name in _SHORTHANDS["mask"]
        if any(name in each for each in layers)
    }


def _font(tokens: Tokens) -> dict[str, str]:
    found = {}
    for at, token in enumerate(tokens):
        text = token.serialize()
        names = "font-style", "font-weight", "font-stretch", "font-size"
        fitting = (name for name in names if computed(name, text, ValueContext()))
        name = "font-variant-caps" if text == "small-caps" else next(fitting, "")
        found[name] = text
        if name == "font-size":
            family = tokens[at + (3 if word(tokens[at + 1]) == "/" else 1) :]
            return {name: text for name, text in found.items() if name} | {"font-family": serialised(family)}
    raise ValueError(tokens)


def _animation(tokens: Tokens) -> dict[str, str]:
    def part(token: Token) -> str:
        if token.type in ("ident", "string"):
            return next((name for name, words in _ANIMATION_KEYWORDS.items() if word(token) in words.split()), "name")
        if token.type == "dimension" and token.value < 0:  # Only a negative delay changes the still.
            return "delay"
        return "iteration-count" if token.type == "number" else ""

    animations = [{f"animation-{part(token)}": token.serialize() for token in each} for each in split(tokens)]
    return {
        name: ",".join(each.get(name, PROPERTIES[name].initial) for each in animations)
        for name in _SHORTHANDS["animation"]
    }
