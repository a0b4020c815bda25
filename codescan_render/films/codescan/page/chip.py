"""The chip that follows the pointer and types the name of what is under it."""

from codescan_render.core.maths import clamp
from codescan_render.films.codescan.page.moment import ChipMoment, ChipTone
from codescan_render.films.codescan.page.stylesheet import PageStylesheet, icon
from codescan_render.films.codescan.page.team import is_lined_up
from codescan_render.overlay.items import Box, Drawing, Rect, grouped
from codescan_render.overlay.typeset import LEFT, Block, TextBox, TextStyle, fitted, snapped
from codescan_render.overlay.unicode import SOFT_HYPHEN, graphemes

_CHIP_ARROW = (((2.5, 8), (13.5, 8)), ((9.5, 4), (13.5, 8), (9.5, 12)))


class HoverChip:
    def __init__(self, sheet: PageStylesheet) -> None:
        self._sheet, self._motion = sheet, sheet.settings.motion.chip
        self._bounds = sheet.area.inset(sheet.rem(0.5), sheet.rem(0.5))
        self._style = sheet.bold(1, colour=sheet.ink)
        self._action = sheet.label("explore", self._style, sheet.area.width / 4, LEFT)
        self._styles: dict[tuple[str, ChipTone], TextStyle] = {}
        words = sheet.words
        self.noise = self._fit(words.noise_chip, "noise", "words.noise_chip")
        # A line-up has nothing more to explore, and the chip would cover its names.
        self.ring = self._fit("" if is_lined_up(sheet.settings) else words.ring_chip, "plain", "words.ring_chip")
        self.closing = self._fit(words.closing_chip, "plain", "words.closing_chip")
        works = enumerate(sheet.settings.works)
        self.works = tuple(self._fit(work.name, "work", f"works.{index + 1}.name") for index, work in works)

    def _fit(self, label: str, tone: ChipTone, place: str) -> tuple[str, ChipTone] | None:
        """Finds a style in which a label fits, and returns the label with its tone, or None if it is empty."""
        label = self._style.checked(label, place).replace("\n", " ").strip()
        if not label:
            return None
        style = self._sheet.bold(1, colour=self._sheet.accent) if tone == "noise" else self._style

        def line(scale: float) -> Block:
            sized = style.scaled(scale)
            return Block((sized.text(label, 0, 0),), sized.advance(label), sized.line)

        block = fitted(line, TextBox(self._bounds.width - self._width(0, tone), style.line, place))
        self._styles[label, tone] = style.scaled(block.texts[0].size / style.em)
        return label, tone

    def _width(self, label: float, tone: ChipTone) -> float:
        rem = self._sheet.rem
        if tone == "work":
            return rem(1.5) + label + 3 * rem(0.75) + 1 + self._action.width + rem(1) + rem(1.25)
        return label + 2 * (rem(1.5) + (tone == "noise"))

    def items(self, moment: ChipMoment) -> tuple[Drawing, ...]:
        if moment.level <= 0.001 or not moment.label:
            return ()
        sheet, tone, style = self._sheet, moment.tone, self._styles[moment.label, moment.tone]
        # Each grapheme that has been typed takes the form that it has in the whole label.
        end = max((end for _, end in graphemes(moment.label)[: moment.typed]), default=0)
        typed = style.face.shape(moment.label, 0, len(moment.label[:end].rstrip(" " + SOFT_HYPHEN)))
        border = int(tone == "noise")
        advance = typed.width * style.em
        width, height = self._width(advance, tone), self._style.line + 2 * (sheet.rem(0.625) + border)
        pill, padding = snapped(Rect(0, 0, width, height)), border + sheet.rem(1.5)

        def mirror(left: float, span: float) -> float:
            """Returns where a part starts. A right-to-left chip is the mirror image of a left-to-right one."""
            return width - left - span if typed.right_to_left else left

        parts: list[Drawing] = [Box(pill, sheet.panel if border else sheet.fill, height / 2)]
        if border:
            parts.append(Box(pill, sheet.accent.faded(0.4), height / 2, border=1))
        if typed.clusters:
            parts.append(style.text(typed, mirror(padding, advance), (height - style.line) / 2))
        if tone == "work":  # A divider, the action and an arrow follow a work's name.
            action, left, gap, side = self._action, padding + advance, sheet.rem(0.75), sheet.rem(1)
            top, action_left = (height - side) / 2, left + 2 * gap + 1
            arrow = Rect.sized(mirror(action_left + action.width + gap, side), top, side, side)
            paths = tuple(tuple((16 - x if typed.right_to_left else x, y) for x, y in path) for path in _CHIP_ARROW)
            parts.append(Box(snapped(Rect.sized(mirror(left + gap, 1), top, 1, side)), sheet.ink.faded(0.25)))
            parts += action.at(mirror(action_left, action.width), (height - action.height) / 2)
            parts.append(icon(snapped(arrow), 16, paths, 1.6, sheet.ink))
        x, y = (at + offset for at, offset in zip(moment.at, self._motion.offset, strict=True))
        finished = self._width(style.advance(moment.label), tone)
        if self._motion.keep_inside:
            # It is held by its finished width, so that it stays put as it types, and dropped clear of the cursor.
            pushed = max(x + finished - self._bounds.right, 0)
            x = max(x - pushed, self._bounds.left)
            y = clamp(y + min(2 * pushed, height), self._bounds.top, self._bounds.bottom - height)
        if typed.right_to_left:
            x += finished - width  # It grows leftwards, so that the letters already typed hold still.
        zoom = 0.9 + 0.1 * moment.level
        offset = x + (1 - zoom) * width / 2, y + (1 - zoom) * height / 2
        return grouped(tuple(parts), offset=offset, opacity=moment.level, zoom=zoom)
