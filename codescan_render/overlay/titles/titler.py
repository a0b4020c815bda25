"""Puts titles, cards and captions together from their parts."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from codescan_render.assets.ink import ink_of
from codescan_render.core.colours import BODY_CONTRAST
from codescan_render.core.maths import smooth
from codescan_render.core.units import Point
from codescan_render.overlay.items import Box, Drawing, Rect, Rgba, grouped
from codescan_render.overlay.ruby import annotated
from codescan_render.overlay.titles import backing
from codescan_render.overlay.titles.layout import GAP, LARGE, USUAL, lay_out
from codescan_render.overlay.titles.motion import Timing, animated, brackets, on_plate
from codescan_render.overlay.titles.placement import Column, caption_middle, column_for, offset_at
from codescan_render.overlay.titles.style import TitleStyle
from codescan_render.overlay.typeset import TextBox, TextStyle
from codescan_render.protocol.editing import (
    Backing,
    Captioner,
    Edges,
    Graphic,
    Lettering,
    Placement,
    Title,
    TitleContent,
)

CAPTION, CAPTION_OPACITY = 3.4, 0.78
"""The size of a caption's type, and the usual opacity of its box."""


@dataclass(frozen=True)
class Titles:
    """Sets titles, cards and captions in one film's style. It implements `Titler`."""

    style: TitleStyle

    def title(self, copy: TitleContent, placement: Placement, behind: Backing, length: float, *, leaves: bool) -> Title:
        copy, anchor = self._branded(copy), placement.anchor
        style = self.style.lettered(copy.lettering, copy.where)
        has_type = any(copy.lines) or bool(copy.brand and style.wordmark and not copy.picture)
        if not (has_type or copy.picture):
            return Title(lambda _: (), None)
        plated, opacity = self._backed(copy, style, behind, has_type=has_type, anchored=bool(anchor))
        ground = style.ground if plated or not behind.card else Rgba.of(behind.card).towards(style.ground, opacity)
        bare = behind.plate is False and behind.scrim == 0
        picture_plate = None if bare else backing.picture_plate(copy.picture, ground)
        if picture_plate and not has_type:  # The picture's own plate is all that it needs.
            style, opacity, picture_plate = replace(style, ground=picture_plate), 0, None if plated else picture_plate

        central = not anchor and placement.place == "centre"
        sizes = LARGE if central else USUAL
        padding = backing.PADDING * sizes.heading * style.unit * copy.scale if plated else 0
        right_to_left = style.heading_face.shape(" ".join(copy.lines).replace("\n", " ")).right_to_left
        column = column_for(placement, style, padding, right_to_left=right_to_left)
        layout = lay_out(copy, style, sizes, column, picture_plate)
        if (anchor and anchor.moves) or "rise" in (copy.arrive, copy.leave):
            layout = layout.movable()

        plate = backing.plate(layout, column, style) if plated else ()
        scrim: tuple[Drawing, ...] = ()
        if opacity:
            local = anchor or (central and behind.over_footage)
            scrim = backing.pool(layout, style, opacity) if local else backing.band(layout, column.down, style, opacity)
        bounds, timing = plate[0].rect if plate else layout.ink, Timing(length, copy.arrive, copy.leave, leaves)

        def offset(elapsed: float) -> Point:
            return offset_at(anchor, elapsed, bounds, style.safe_area) if anchor else (0, 0)

        def items(elapsed: float) -> tuple[Drawing, ...]:
            now, moved = timing.at(elapsed), offset(elapsed)
            words = animated(layout, style, now)
            if plate:
                words = on_plate(words, plate, column.across, now)
            words = grouped(words, offset=moved, opacity=now.opacity)
            if anchor and now.shown < 1:  # With no margin, type that rises or is blurred could cross the edge.
                words = grouped(words, clip=style.safe_area)
            return grouped(scrim, offset=moved, opacity=smooth(now.backing) * now.opacity) + words

        return Title(items, lambda elapsed: bounds.moved(*offset(elapsed)))

    def card(self, copy: TitleContent, background: str | None, length: float, *, bracketed: bool = True) -> Graphic:
        copy = self._branded(copy)
        style = (self.style.on(background) if background else self.style).lettered(copy.lettering, copy.where)
        if background:
            style = replace(style, ground=Rgba.of(background))
        column = Column.at_place(style.within_margins.inset(*[GAP * style.unit] * 2))
        layout = lay_out(copy, style, LARGE, column, backing.picture_plate(copy.picture, style.ground), card=True)
        if "rise" in (copy.arrive, copy.leave):
            layout = layout.movable()
        ground, timing = Box(style.frame, style.ground), Timing(length, copy.arrive, copy.leave)
        bracketed = bracketed and any((*copy.lines, copy.brand))

        def items(elapsed: float) -> tuple[Drawing, ...]:
            now = timing.at(elapsed)
            return ground, *(brackets(style, now) if bracketed else ()), *animated(layout, style, now)

        return items

    def captioner(self, lettering: Lettering, where: str) -> Captioner:
        style = self.style.lettered(lettering, where, BODY_CONTRAST)
        area, padding = style.within_margins, style.unit
        type_style = TextStyle(style.body_face, CAPTION * style.unit, 1.25, style.body_colour)
        opacity = CAPTION_OPACITY if backing.is_dark(style.ground) else 1
        ground = style.ground.faded(backing.readable_opacity(style, opacity) if lettering.colour else opacity)

        def caption(text: str, where: str, titles: Collection[Edges]) -> tuple[Drawing, ...]:
            block = annotated(text, type_style, TextBox(area.width - 3 * padding, area.height / 3, where))
            middle = caption_middle(block.width + 3 * padding, block.height, style, [Rect(*each) for each in titles])
            bounds = Rect.around((area.centre[0], middle), block.width, block.height)
            box = Box(bounds.inset(-1.5 * padding, -0.6 * padding), ground, padding / 2)
            return box, *block.at(area.centre[0], bounds.top)

        return caption

    def _branded(self, copy: TitleContent) -> TitleContent:
        return copy._replace(picture=copy.picture or self.style.logo) if copy.brand else copy

    def _backed(
        self, copy: TitleContent, style: TitleStyle, behind: Backing, *, has_type: bool, anchored: bool
    ) -> tuple[bool, float]:
        """Returns whether a title has a plate, and its scrim's opacity. A plate stands in where a scrim would fail."""
        if behind.plate or behind.scrim == 0:
            return bool(behind.plate), 0
        stains = not (backing.is_dark(style.ground) and backing.is_dark(self.style.ground))
        if behind.plate is None and (stains or (behind.over_footage and behind.scrim is None)):
            if behind.card:
                return has_type and not backing.can_be_read(style, Rgba.of(behind.card)), 0
            return has_type or bool(copy.picture and ink_of(copy.picture)), 0
        if not (has_type or copy.brand):
            return False, 0
        if behind.scrim is None and (anchored or behind.over_footage or copy.lettering.colour):
            return False, backing.readable_opacity(style, backing.SCRIM)
        return False, behind.scrim or backing.SCRIM
