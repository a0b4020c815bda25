"""The colours of CSS Color 4 and 5, brought into sRGB."""

import math

from coloraide import Color

from codescan_render.assets.svg.values import (
    DEGREES,
    FRACTION,
    Token,
    Tokens,
    function,
    number,
    significant,
    split,
    word,
)

_SPACES = {
    "rgb": ("srgb", "rgb", (255, 255, 255), (255, 255, 255)),
    "hsl": ("hsl", "hsl", (0, 100, 100), (1, 100, 100)),
    "hwb": ("hwb", "hwb", (0, 100, 100), (1, 100, 100)),
    "lab": ("lab", "lab", (100, 125, 125), (1, 1, 1)),
    "lch": ("lch", "lch", (100, 150, 0), (1, 1, 1)),
    "oklab": ("oklab", "lab", (1, 0.4, 0.4), (1, 1, 1)),
    "oklch": ("oklch", "lch", (1, 0.4, 0), (1, 1, 1)),
}
"""For each function: coloraide's space, the channels' names, their values at 100%, and CSS's scale over coloraide's."""
_SYSTEM = {
    **dict.fromkeys(("canvas", "field", "window", "highlighttext"), "white"),
    **dict.fromkeys(("canvastext", "fieldtext", "windowtext", "buttontext"), "black"),
    **{"buttonface": "#efefef", "graytext": "gray", "linktext": "#00e"},
}


def colour(token: Token, current: str = "black", dark: bool = False) -> Color:
    """Evaluates a colour, where `current` is `currentColor` and `dark` chooses the side of `light-dark()`."""
    name = function(token)
    if not name:
        keyword = word(token)
        return Color(current if keyword == "currentcolor" else _SYSTEM.get(keyword) or token.serialize())
    parts = split(token.arguments)
    if name == "light-dark":
        (light,), (other,) = parts
        return colour(other if dark else light, current, dark)
    if name == "contrast-color":
        return Color(max("white", "black", key=colour(parts[0][0], current, dark).contrast))
    if name == "color-mix":
        return _mixed(parts, current, dark)
    channels = [each for each in significant(token.arguments) if word(each) not in (",", "/")]
    origin = colour(channels[1], current, dark) if word(channels[0]) == "from" else None
    return _from_channels(name, channels[2:] if origin else channels, origin)


def in_srgb(value: Color) -> Color:
    """Clips each channel, as browsers do."""
    return value.convert("srgb").clip()


def as_hex(value: Color) -> str:
    return in_srgb(value).to_string(hex=True)


def _space(token: Token) -> str:
    return "xyz-d65" if word(token) == "xyz" else word(token)


def _from_channels(name: str, channels: Tokens, origin: Color | None) -> Color:
    if name == "color":
        space, channels = _space(channels[0]), channels[1:]
        letters, fulls, scales = "xyz" if space.startswith("xyz") else "rgb", (1.0, 1.0, 1.0), (1, 1, 1)
    else:
        space, letters, fulls, scales = _SPACES[name.removesuffix("a")]
    known = {}
    if origin:
        own = zip(letters, origin.convert(space).coords(nans=False), scales, strict=True)
        known = {"=alpha": origin.alpha(nans=False)} | {f"={letter}": value * scale for letter, value, scale in own}
    coordinates = [
        math.nan if word(token) == "none" else number(token, {**DEGREES, **known, "%": full / 100}) / scale
        for token, full, scale in zip(channels[:3], fulls, scales, strict=True)
    ]
    alpha = known.get("=alpha", 1)
    if channels[3:]:
        (last,) = channels[3:]
        alpha = number(last, {**FRACTION, **known, "=none": 0})
    result = Color(space, coordinates, alpha)
    return result.clip() if space in ("hsl", "hwb") else result


def _mixed(parts: list[list[Token]], current: str, dark: bool) -> Color:
    method = parts.pop(0) if word(parts[0][0]) == "in" else []
    colours, shares = [], []
    for part in parts:
        is_share = [token.type == "percentage" or function(token) == "calc" for token in part]
        colours.append(colour(part[is_share.index(False)], current, dark))
        shares.append(number(part[is_share.index(True)], FRACTION) if any(is_share) else None)
    first, second = shares
    first = first if first is not None else 0.5 if second is None else 1 - second
    total = 1 if second is None else first + second
    space, hue = _space(method[1]) if method else "oklab", word(method[2]) if method[2:] else "shorter"
    mix = colours[0].mix(colours[1], 1 - first / total, space=space, hue=hue)
    return mix.set("alpha", mix.alpha(nans=False) * min(total, 1))
