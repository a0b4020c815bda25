"""How Codescan's colours and light follow from a palette. docs/colours.md shows the results.

The scene becomes a seamless studio in the background's colour. The tone curve is neutral, so the fog, the signs and
the screens come out as they are given, and the floor is lit to match the fog.
"""

from codescan_render.core.colours import (
    BODY_CONTRAST,
    HEADING_CONTRAST,
    Oklch,
    contrast,
    is_lighter,
    mixed,
    oklch,
    readable,
    scaled,
    type_on,
)
from codescan_render.core.derived import Derivation, Palette
from codescan_render.core.maths import clamp, mix, phase
from codescan_render.geometry.look import linear

SIGN_CONTRAST = 1.5
"""The least contrast at which the signs, which are the largest type, keep the accent as it was typed."""
COAT = "#484848"
"""The colour of the stock figure's coat where it is lit, which the intro and the closing copy cross."""
GREY, VIVID = 0.02, 0.09
"""The chroma up to which a colour counts as having no hue, and that from which it needs none of the accent's."""
SKY_TURN = 32
"""The most degrees by which the sky's hue leaves a coloured background's. A blend to a distant hue looks muddy."""
SKY_CONTRAST = 3.6
"""The contrast that the sky leaves to a heading, with some to spare for the vignette."""
KEY_LIGHT, ENVIRONMENT = (1.2, 2.1), (0.12, 0.42)
"""The strength of each light in the dimmest room and in the brightest."""
FLOOR_LIGHT = 0.445, 1.075
"""The linear light that a white floor reflects in those two rooms."""


def derive_from(palette: Palette, has_figure: bool, own_figure: bool, lamps: int, default: Derivation) -> None:
    """Derives every setting that follows from the palette.

    `own_figure` says that the figure is a user's model, whose colours are unknown. `lamps` counts the spill lights.
    """
    ground = default("fog.colour", palette.background)
    accent, text = _derive_theme(palette, default)
    lost = contrast(accent, COAT) < HEADING_CONTRAST or contrast(text, COAT) < BODY_CONTRAST
    default("theme.plated_copy", has_figure and (lost or own_figure))
    signs = accent if contrast(palette.accent, ground) < SIGN_CONTRAST else default("theme.fill", palette.accent)
    default("signs.colour", signs)
    default("signs.opacity", 1.0)
    _derive_sky(ground, palette.accent, {accent: SKY_CONTRAST, text: BODY_CONTRAST}, default)
    _derive_light(ground, palette.accent, lamps, default)


def _derive_theme(palette: Palette, default: Derivation) -> tuple[str, str]:
    """Derives the overlay's colours, and returns those of its headings and its body copy."""
    panel = default("theme.panel", palette.background)
    # An accent that has to change anyway may as well suit the small type of an outline button.
    ratio = HEADING_CONTRAST if contrast(palette.accent, panel) >= HEADING_CONTRAST else BODY_CONTRAST
    accent = default("theme.accent", readable(palette.accent, panel, ratio))
    lighter = is_lighter(accent, panel)
    text = readable(palette.text, panel, HEADING_CONTRAST) if palette.text else type_on(panel, lighter=lighter)
    text = default("theme.text", text)
    fill = default("theme.fill", palette.accent)
    # The brand's own colours look better on the accent than a new one would.
    inks = [colour for colour in (panel, text) if contrast(colour, fill) >= BODY_CONTRAST]
    default("theme.ink", inks[0] if inks else type_on(fill))
    default("theme.muted", readable(mixed(text, panel, 0.3), panel, min(BODY_CONTRAST, contrast(text, panel))))
    lightness, chroma, hue = Oklch.of(panel)
    # A plate stands off the background, away from the type, unless the background is too dark to darken.
    plate = oklch(lightness + (-0.08 if lighter and lightness > 0.35 else 0.04), chroma * (1 if lighter else 0.6), hue)
    plate = _readable_background(plate, panel, {accent: BODY_CONTRAST, text: BODY_CONTRAST})
    default("theme.nav", default("theme.plate", plate))
    default("theme.nav_opacity", 0.9)
    return accent, text


def _readable_background(colour: str, ground: str, type_ratios: dict[str, float]) -> str:
    """Adjusts a background `colour` until each text colour has its contrast ratio on it, or as much as on `ground`."""
    needed = {ink: min(ratio, contrast(ink, ground)) for ink, ratio in type_ratios.items()}
    for ink, ratio in needed.items():
        colour = readable(colour, ink, ratio, lighter=is_lighter(ground, ink))
    # Between dark type and light type there may be no room to move.
    return colour if all(contrast(colour, ink) >= ratio for ink, ratio in needed.items()) else ground


def _derive_sky(ground: str, accent: str, type_ratios: dict[str, float], default: Derivation) -> None:
    """Derives a sky that glows above the background, as far as the type over it keeps its contrast."""
    lightness, chroma, hue = Oklch.of(ground)
    _, accent_chroma, accent_hue = Oklch.of(accent)
    towards = (accent_hue - hue + 180) % 360 - 180 if accent_chroma > GREY else 0.0
    lift = mix(0.24, -0.06, _brightness(ground))

    def glow(reach: float, turn: float) -> str:
        gained = reach * min(accent_chroma, 0.1) * (1 - phase(chroma, GREY, VIVID))
        colour = oklch(lightness + lift * mix(0.6, 1, reach), chroma + gained, hue + turn)
        return _readable_background(colour, ground, type_ratios)

    def turn_at(reach: float) -> float:
        return towards if chroma < 2 * GREY else clamp(towards, -SKY_TURN * reach, SKY_TURN * reach)

    # A vivid background turns to whichever of its neighbouring hues stays the more vivid.
    side = max((1, -1), key=lambda side: Oklch.of(glow(1, side * turn_at(1))).chroma) if chroma > VIVID else 1
    default("sky.bottom", ground)
    default("sky.top", glow(0.45, side * turn_at(0.45)))
    default("sky.turned", glow(1, side * turn_at(1)))


def _brightness(ground: str) -> float:
    """Returns how brightly the room is lit, from 0 for a dark background to 1 for a light one."""
    return phase(Oklch.of(ground).lightness, 0.2, 0.9)


def _derive_light(ground: str, accent: str, lamps: int, default: Derivation) -> None:
    """Derives the lights, the floor, the air and the post passes."""
    _, chroma, hue = Oklch.of(ground)
    _, accent_chroma, accent_hue = Oklch.of(accent)
    bright = _brightness(ground)

    def between(dark: float, light: float) -> float:
        return round(mix(dark, light, bright), 4)

    default("tone.neutral", True)
    default("tone.exposure", 1.0)
    # Everything as near as the front of the wall is clear: a trace of a light fog turns black to grey.
    default("fog.start", 6.0)
    default("fog.density", between(0.11, 0.105))
    default("lights.key.colour", "#ffffff")
    # A vivid blue is dark, but the floor can match it only in a light as strong as white needs.
    strength = max(bright, phase(max(linear(ground)), *FLOOR_LIGHT))
    default("lights.key.intensity", round(mix(*KEY_LIGHT, strength), 4))
    default("lights.environment", round(mix(*ENVIRONMENT, strength), 4))
    for place in range(1, lamps + 1):
        tint = (min(accent_chroma, 0.12), accent_hue) if place % 3 == 0 else (min(chroma, 0.06), hue)
        default(f"lights.spill.{place}.colour", oklch(between(0.72, 0.6), *tint))
    default("floor.colour", scaled(ground, 1 / mix(*FLOOR_LIGHT, strength)))
    default("floor.metalness", 0.0)
    default("floor.specular", 0.01)
    # ACES would hide the faintest of the fog's glow, which here muddies the background.
    default("lights.haze", 0.5)
    default("lights.shadow", between(1.0, 0.8))

    # Nothing blooms unless it is brighter than white, or a white page on a screen would veil its own type.
    default("bloom.threshold", 1.05)
    default("grain.intensity", between(0.22, 0.05))
    default("crt.scanline", between(0.12, 0.025))
    default("crt.roll", between(0.006, 0.003))
    default("crt.vignette", between(0.6, 0.34))
    # A pale ground darkens through its own hue, drawn a little to the accent's, and not through grey.
    shade = mixed(oklch(between(0.2, 0.74), min(2 * chroma, 0.08), hue), accent, 0.15 * bright)
    default("crt.vignette_colour", shade)
    default("dust.colour", oklch(0.93, min(accent_chroma, 0.04), accent_hue))
    default("dust.opacity", between(0.55, 0.12))
