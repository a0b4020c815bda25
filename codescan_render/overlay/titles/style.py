"""The fonts, colours and brand in which a film sets its titles, and what a script may change of them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self, get_args

from codescan_render.core.colours import BODY_CONTRAST, HEADING_CONTRAST, contrast, readable, type_on
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.core.maths import smooth
from codescan_render.core.units import Size
from codescan_render.overlay.fonts import Typeface
from codescan_render.overlay.items import Drawing, Rect, Rgba, Text, grouped
from codescan_render.overlay.settings import Fonts, Role
from codescan_render.protocol.editing import Lettering

MARGIN = 5.5
"""The space between the safe area's edge and a caption, or a title that has a `place`."""


def rising(rise: float, letters: tuple[Text, ...], share: float) -> tuple[Drawing, ...]:
    """Fades a heading in as it rises by some CSS px. Given the `rise`, it serves as a style's `arriving`."""
    shown = smooth(min(2 * share, 1))
    return grouped(letters, offset=(0, rise * (1 - shown)), opacity=shown)


@dataclass(frozen=True, kw_only=True)
class TitleStyle:
    viewport: Size
    safe_area: Rect
    fonts: Fonts
    face: Callable[[Role], Typeface]
    """Returns the face of one of the roles that `fonts` has."""
    heading_face: Typeface
    body_face: Typeface
    heading_colour: Rgba
    body_colour: Rgba
    ground: Rgba
    """The colour of a card, a plate, a scrim and a caption's box. Both colours of text can be read on it."""
    arriving: Callable[[tuple[Text, ...], float], tuple[Drawing, ...]]
    """Animates a heading's letters as the page does, given the progress of their entrance from 0 to 1."""
    logo: Asset | None = None
    wordmark: str = ""
    """The brand's name, which stands for it if there is no logo."""
    signs_cards: bool = False
    """Whether the wordmark heads a card that has words and no picture, without being asked for."""

    @property
    def unit(self) -> float:
        """A hundredth of the side of a square that is as large as the frame, in CSS px."""
        return math.sqrt(math.prod(self.viewport)) / 100

    @property
    def frame(self) -> Rect:
        return Rect(0, 0, *self.viewport)

    @property
    def within_margins(self) -> Rect:
        return self.safe_area.inset(*[MARGIN * self.unit] * 2)

    def lettered(self, lettering: Lettering, where: str, least_contrast: float = HEADING_CONTRAST) -> Self:
        """Returns this style with a script's font and colour, and another ground if that colour is lost on its own."""
        style = self
        if lettering.font is not None:
            roles = {role: role for role in get_args(Role) if hasattr(self.fonts, role)}
            if lettering.font not in roles:
                cause = f'this film has no font role "{lettering.font:.60}"'
                raise BadInput(f"{where}.font: {cause}. Choose from: {', '.join(roles)}.")
            face = self.face(roles[lettering.font])
            style = replace(style, heading_face=face, body_face=face)
        if colour := lettering.colour:
            ground = self.ground.hex if contrast(colour, self.ground.hex) >= least_contrast else type_on(colour)
            style = replace(style, heading_colour=Rgba.of(colour), body_colour=Rgba.of(colour), ground=Rgba.of(ground))
        return style

    def on(self, background: str) -> Self:
        """Returns this style on another ground, with its type made as much lighter or darker as that needs."""
        heading, body = (
            Rgba.of(readable(colour.hex, background, BODY_CONTRAST))
            for colour in (self.heading_colour, self.body_colour)
        )
        return replace(self, ground=Rgba.of(background), heading_colour=heading, body_colour=body)
