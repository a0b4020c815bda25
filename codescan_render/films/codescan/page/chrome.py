"""The fixed parts of the page: the preloader, the nav and the HUD. Each is laid out once for a viewport."""

from codescan_render.core.maths import clamp, half_up, mix
from codescan_render.core.units import RATE
from codescan_render.films.codescan.page.moment import PreloaderMoment
from codescan_render.films.codescan.page.stylesheet import PageStylesheet
from codescan_render.overlay.items import Box, Drawing, Frost, Group, Item, PictureBox, Rect, Rgba, grouped
from codescan_render.overlay.shapes import contained
from codescan_render.overlay.typeset import LEFT, RIGHT, TextBox, paragraph, snapped

DIGITS = "0123456789"

_CELLS = 64
_UNLIT = 0.16
_LOGO_HEIGHT = 0.62
"""The share of the nav's height that a logo of the usual size may take."""


class Curtain:
    """The preloader's sheet, count and bar."""

    def __init__(self, sheet: PageStylesheet) -> None:
        inset = sheet.rem(1.5, 2)
        self._inner = inner = sheet.area.inset(inset, inset)
        self._ground = Box(sheet.frame, sheet.fill)
        self._style = sheet.display(3, 4.5, colour=sheet.ink)
        self._style.checked(DIGITS + "%", "fonts.display")
        gap = sheet.rem(0.25) if sheet.sm else 1
        width = max(min((inner.width - gap * (_CELLS - 1)) / _CELLS, sheet.rem(0.4375)), 1)
        lefts = (mix(inner.left, inner.right - width, cell / (_CELLS - 1)) for cell in range(_CELLS))
        top = inner.bottom - sheet.rem(2, 2.875)
        self._cells = tuple(snapped(Rect(left, top, left + width, inner.bottom)) for left in lefts)

    def items(self, moment: PreloaderMoment) -> tuple[Drawing, ...]:
        frame, ink = self._ground.rect, self._style.colour
        foot = round((1 - clamp(moment.lift)) * frame.bottom, 2)
        if foot <= 0:
            return ()
        count = self._style.text(f"{half_up(100 * moment.shown)}%", self._inner.left, self._inner.top)
        cells = (
            Box(cell, ink if number < _CELLS * moment.shown else ink.faded(_UNLIT), cell.width / 2)
            for number, cell in enumerate(self._cells)
            if cell.top < foot
        )
        items: tuple[Drawing, ...] = (self._ground, count, *cells) if foot > self._inner.top else (self._ground,)
        return grouped(items, clip=frame._replace(bottom=foot) if foot < frame.bottom else None)


class Nav:
    """The navigation bar: a logo or a mark, a menu button and a contact label."""

    def __init__(self, sheet: PageStylesheet) -> None:
        theme, chip_width, height = sheet.settings.theme, sheet.rem(5.5, 6.8125), sheet.rem(2.25, 2.5625)
        width = sheet.rem(13.75, 17.4375)
        slot = (width - chip_width) / 2 - sheet.rem(0.75)
        logo, wider, taller = (0.0, 0.0), 0.0, 0.0
        if sheet.logo:  # Each side of the nav widens, and the whole grows taller, to hold it.
            usual, spare, scale = slot - sheet.rem(0.5), max((sheet.measure - width) / 2, 0), theme.logo_size
            logo = contained(sheet.logo, min(usual * scale, usual + spare), _LOGO_HEIGHT * height * scale)
            wider, taller = max(logo[0] - usual, 0), max(logo[1] + sheet.rem(0.5) - height, 0)
        top = sheet.area.top + sheet.rem(0.75, 1) + taller / 2
        row = Rect.sized(sheet.middle - width / 2, top, width, height)
        self.rect, self.radius = snapped(row.inset(-wider, -taller / 2)), sheet.corner
        tint = Rgba.of(theme.nav).faded(theme.nav_opacity)

        style = sheet.bold(0.75, 0.875, colour=sheet.text)
        line_middle = row.top + 1 + sheet.rem(0.5625, 0.6875) + style.line / 2

        def side_label(key: str, x: float) -> tuple[Drawing, ...]:
            label = sheet.label(key, style, slot + wider)
            return label.at(x, line_middle - label.height / 2)

        mark_x = row.left + 1 + sheet.rem(2.125, 2.65625) - wider / 2
        if sheet.logo:
            box = Rect.around((mark_x, self.rect.centre[1]), *logo)
            mark: tuple[Drawing, ...] = (PictureBox(box, sheet.logo, "contain"),)
        else:
            mark = side_label("mark", mark_x)
        self.items: tuple[Item, ...] = (
            *([Frost(self.rect, self.radius, theme.nav_blur)] if theme.nav_blur else []),
            Box(self.rect, tint, self.radius),
            Box(self.rect, tint, self.radius, border=1),
            *mark,
            *side_label("contact", sheet.middle + sheet.rem(4.8125, 6.0625) + wider / 2),
            *_menu(sheet, Rect.around(row.centre, chip_width, height + taller)),
        )


def _menu(sheet: PageStylesheet, chip: Rect) -> tuple[Drawing, ...]:
    gap, rule, padding = sheet.rem(0.375, 0.4375), sheet.rem(0.75, 0.875), sheet.rem(1.25, 1.5625)
    style = sheet.bold(0.75, 0.875, colour=sheet.ink)
    label = sheet.label("menu", style, chip.width - gap - rule - sheet.rem(1), LEFT)
    gap = gap if label.texts else 0
    centred = (chip.width - label.width - gap - rule) / 2
    left, middle = chip.left + (centred if sheet.settings.layout.centre_menu else padding), chip.centre[1]
    rules = (
        snapped(Rect.sized(left + label.width + gap, middle - sheet.rem(0.4375) / 2 + sheet.rem(down), rule, 1))
        for down in (0, 0.1875, 0.375)
    )
    return (
        Box(snapped(chip), sheet.fill, sheet.corner),
        *label.at(left, middle - label.height / 2),
        *(Box(rect, sheet.ink) for rect in rules),
    )


def hud_frame(sheet: PageStylesheet) -> tuple[Drawing, ...]:
    """Returns four half-strength rules, and a bracket in each corner."""
    inset, stop, side = sheet.rem(0.75, 1), sheet.rem(2.25, 3), sheet.rem(1.5, 2)
    edge, ends = sheet.area.inset(inset, inset), sheet.area.inset(stop, stop)
    rules = (
        *(Rect(ends.left, y, ends.right, y + 1) for y in (edge.top, edge.bottom - 1)),
        *(Rect(x, ends.top, x + 1, ends.bottom) for x in (edge.left, edge.right - 1)),
    )
    brackets = []
    for x, inward_x in ((edge.left, 1), (edge.right - side, -1)):
        for y, inward_y in ((edge.top, 1), (edge.bottom - side, -1)):
            # A bracket is one quarter of a rounded outline.
            square = snapped(Rect.sized(x, y, side, side))
            outline = square.inset(-side / 2, -side / 2).moved(inward_x * side / 2, inward_y * side / 2)
            brackets.append(Group((Box(outline, sheet.text, side / 3, border=side * 2 / 33),), clip=square))
    return *(Box(snapped(rule), sheet.text.faded(0.5)) for rule in rules), *brackets


class Readouts:
    """The texts in the HUD's four corners, one of which is a clock."""

    def __init__(self, sheet: PageStylesheet, nav: Nav) -> None:
        inset = sheet.rem(1.5, 2)
        self._sheet, self._inner, self._style = sheet, sheet.area.inset(inset, inset), sheet.body(0.8125, 1)
        inner, style = self._inner, self._style
        style.checked(DIGITS + " :", "fonts.sans")
        # From `sm` the date shares its line with the foot of the centred columns.
        self._width = inner.width * sheet.pick(0.48, 0.4)
        self._fixed = self._foot(sheet.words.date, "words.date", LEFT)
        if sheet.sm:
            beside_nav = nav.rect.left - inner.left - sheet.rem(1)
            self._fixed += sheet.label("fps", style, beside_nav, LEFT).at(inner.left, inner.top)
            self._fixed += sheet.label("tally", style, beside_nav, RIGHT).at(inner.right, inner.top)
        self.items(0)  # Refuses, before any frame is drawn, brackets that leave the clock no room.

    def items(self, tick: int) -> tuple[Drawing, ...]:
        # The page's clock changes on every other tick.
        seconds, hundredths = divmod((tick - tick % 2) * 100 // RATE, 100)
        clock = f"{seconds // 60:02} : {seconds % 60:02} : {hundredths:02}"
        return self._fixed + self._foot(clock, "words.readout_brackets", RIGHT)

    def _foot(self, text: str, place: str, align: float) -> tuple[Drawing, ...]:
        sheet, style, inner = self._sheet, self._style, self._inner
        block = paragraph(sheet.bracketed(text, style, place), style, TextBox(self._width, style.line, place), align)
        texts = block.at(mix(inner.left, inner.right, align), inner.bottom - block.height)
        return *sheet.plate_under(texts, sheet.rem(0.375, 0.5), sheet.rem(0.25, 0.375), sheet.corner), *texts
