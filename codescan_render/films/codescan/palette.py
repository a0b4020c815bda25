"""How Codescan's colours and light follow from a palette. docs/colours.md shows the results.

The scene becomes a seamless studio in the background's colour. The tone curve is neutral, so the fog, the signs and
the screens come out as they are given, and the floor is lit to match the fog. The room takes nothing from the
accent, since a blend of two colours is a third that the brand does not have: red in a white room is pink.
"""

from codescan_render.core.colours import (
    BODY_CONTRAST,
    HEADING_CONTRAST,
    JUST_NOTICEABLE,
    Oklch,
    contrast,
    difference,
    is_lighter,
    mixed,
    oklch,
    readable,
    scaled,
    type_on,
)
from codescan_render.core.derived import Derivation, Palette
from codescan_render.core.maths import mix, phase
from codescan_render.geometry.look import linear

SIGN_CONTRAST = 1.5
"""The least contrast at which the signs, which are the largest type, keep the accent as it was typed."""
COAT = "#484848"
"""The colour of the stock figure's coat where it is lit, which the intro and the closing copy cross."""
VIVID = 0.1
"""The OKLCh chroma from which a colour counts as strong."""
DARK = 0.4, 0.25
"""The OKLCh lightness under which a background begins to count as dark, and that under which it does so fully."""
SKY_LIFT = 0.2, -0.04
"""The OKLCh lightness by which the top of the sky differs from the darkest background, and from the lightest."""
SKY_CONTRAST = 3.6
"""The contrast that the sky leaves to a heading, with some to spare for the vignette."""
FOG_START = 6.0, 10.0
"""Where the fog begins in the dimmest room and in the brightest, in which a trace of it turns black to grey."""
FOG_END, FOG_THICKNESS = 24.0, 1.98
"""The distance at which the carousel's sets appear, and the product of density and depth that hides them there."""
KEY_LIGHT, ENVIRONMENT = (1.2, 2.1), (0.12, 0.42)
"""The strength of each light in the dimmest room and in the brightest."""
FLOOR_LIGHT = 0.445, 1.075
"""The linear light that a white floor reflects in those two rooms."""


def derive_from(palette: Palette, has_figure: bool, own_figure: bool, lamps: int, default: Derivation) -> None:
    """Derives every setting that follows from the palette.

    `own_figure` says that the figure is a user's model, whose colours are unknown. `lamps` counts the spill lights.
    """
    ground = default("fog.colour", palette.background)
    panel = default("theme.panel", palette.background)
    accent, text = _derive_theme(palette, panel, default)
    lost = contrast(accent, COAT) < HEADING_CONTRAST or contrast(text, COAT) < BODY_CONTRAST
    default("theme.plated_copy", has_figure and (lost or own_figure))
    signs = accent if contrast(palette.accent, ground) < SIGN_CONTRAST else default("theme.fill", palette.accent)
    default("signs.colour", signs)
    default("signs.opacity", 1.0)
    _derive_fill(palette.accent, panel, text, default)
    _derive_sky(ground, {accent: SKY_CONTRAST, text: BODY_CONTRAST}, default)
    _derive_light(ground, lamps, default)


def _derive_theme(palette: Palette, panel: str, default: Derivation) -> tuple[str, str]:
    """Derives the overlay's colours, and returns those of its headings and its body copy."""
    # An accent that has to change anyway may as well suit the small type of an outline button.
    ratio = HEADING_CONTRAST if contrast(palette.accent, panel) >= HEADING_CONTRAST else BODY_CONTRAST
    accent = default("theme.accent", readable(palette.accent, panel, ratio))
    lighter = is_lighter(accent, panel)
    text = readable(palette.text, panel, HEADING_CONTRAST) if palette.text else type_on(panel, lighter=lighter)
    text = default("theme.text", text)
    default("theme.muted", readable(mixed(text, panel, 0.3), panel, min(BODY_CONTRAST, contrast(text, panel))))
    lightness, chroma, hue = Oklch.of(panel)
    # A plate stands off the background, away from the type, unless the background is too dark to darken.
    plate = oklch(lightness + (-0.08 if lighter and lightness > 0.35 else 0.04), chroma * (1 if lighter else 0.6), hue)
    plate = _readable_background(plate, panel, {accent: BODY_CONTRAST, text: BODY_CONTRAST})
    default("theme.nav", default("theme.plate", plate))
    default("theme.nav_opacity", 0.9)
    # The background shows through inline letters, so that red on white would read as pink.
    default("theme.inline_headings", False)
    # A portrait can sink into the dark, but a fade to any other colour veils it.
    default("theme.portrait_fade", round(phase(lightness, *DARK), 4))
    return accent, text


def _derive_fill(accent: str, panel: str, text: str, default: Derivation) -> None:
    """Derives the colour of buttons, chips and cards, and that of the type on them."""
    # WCAG's ratio favours black on a strong red or blue, where the eye favours white.
    light = panel if is_lighter(panel, text) else text
    deeper = readable(accent, light, BODY_CONTRAST, lighter=False)
    unseen = Oklch.of(accent).chroma > VIVID and difference(accent, deeper) < JUST_NOTICEABLE
    fill = default("theme.fill", deeper if unseen else accent)
    # The brand's own colours look better on the accent than a new one would.
    inks = [colour for colour in (panel, text) if contrast(colour, fill) >= BODY_CONTRAST]
    default("theme.ink", inks[0] if inks else type_on(fill))


def _readable_background(colour: str, ground: str, type_ratios: dict[str, float]) -> str:
    """Adjusts a background `colour` until each text colour has its contrast ratio on it, or as much as on `ground`."""
    needed = {ink: min(ratio, contrast(ink, ground)) for ink, ratio in type_ratios.items()}
    for ink, ratio in needed.items():
        colour = readable(colour, ink, ratio, lighter=is_lighter(ground, ink))
    # Between dark type and light type there may be no room to move.
    return colour if all(contrast(colour, ink) >= ratio for ink, ratio in needed.items()) else ground


def _derive_sky(ground: str, type_ratios: dict[str, float], default: Derivation) -> None:
    """Derives a sky in the background's own hue, which glows over a dark one and falls off over a light one.

    It departs from the background only as far as the type over it keeps its contrast.
    """
    lightness, chroma, hue = Oklch.of(ground)
    lift = mix(*SKY_LIFT, _brightness(ground))
    # Chroma follows a rise in lightness, as it does when more light falls on a surface.
    glow = max(1 + lift / max(lightness, SKY_LIFT[0]), 1)
    default("sky.bottom", ground)
    for key, reach in (("sky.top", 0.8), ("sky.turned", 1.0)):
        colour = oklch(lightness + lift * reach, chroma * mix(1, glow, reach), hue)
        default(key, _readable_background(colour, ground, type_ratios))


def _brightness(ground: str) -> float:
    """Returns how brightly the room is lit, from 0 for a dark background to 1 for a light one."""
    return phase(Oklch.of(ground).lightness, 0.2, 0.9)


def _derive_light(ground: str, lamps: int, default: Derivation) -> None:
    """Derives the lights, the floor, the air and the post passes."""
    _, chroma, hue = Oklch.of(ground)
    bright = _brightness(ground)

    def between(dark: float, light: float) -> float:
        return round(mix(dark, light, bright), 4)

    default("tone.neutral", True)
    default("tone.exposure", 1.0)
    start = default("fog.start", between(*FOG_START))
    default("fog.density", round(FOG_THICKNESS / max(FOG_END - start, 1), 4))
    default("lights.key.colour", "#ffffff")
    # A vivid blue is dark, but the floor can match it only in a light as strong as white needs.
    strength = max(bright, phase(max(linear(ground)), *FLOOR_LIGHT))
    default("lights.key.intensity", round(mix(*KEY_LIGHT, strength), 4))
    default("lights.environment", round(mix(*ENVIRONMENT, strength), 4))
    for place in range(1, lamps + 1):
        default(f"lights.spill.{place}.colour", oklch(between(0.72, 0.6), min(chroma, 0.06), hue))
    default("floor.colour", scaled(ground, 1 / mix(*FLOOR_LIGHT, strength)))
    default("floor.metalness", 0.0)
    default("floor.specular", 0.01)
    # The fog's glow tints the whole background with the footage's colours, and shows as a glow only in the dark.
    default("lights.haze", between(0.06, 0.0))
    # A bright room outshines its screens, whose light would otherwise stain the floor.
    default("lights.screens", between(1.0, 0.35))

    # Nothing blooms unless it is brighter than white, or a white page on a screen would veil its own type.
    default("bloom.threshold", 1.05)
    default("grain.intensity", between(0.22, 0.05))
    default("crt.scanline", between(0.12, 0.01))
    default("crt.roll", between(0.006, 0.003))
    default("crt.vignette", between(0.6, 0.28))
    # A pale ground darkens through its own hue, and not through grey.
    default("crt.vignette_colour", oklch(between(0.2, 0.74), min(2 * chroma, 0.08), hue))
    default("dust.colour", oklch(0.93, min(chroma, 0.04), hue))
    default("dust.opacity", between(0.55, 0.12))
