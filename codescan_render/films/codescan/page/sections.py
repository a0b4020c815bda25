"""The copy that lies over the scene: the hero, the case panel and the closing copy."""

import math
from collections.abc import Callable
from dataclasses import replace

from codescan_render.core.maths import half_up, phase
from codescan_render.films.codescan.acts import Acts
from codescan_render.films.codescan.page.moment import CasesMoment, Letters
from codescan_render.films.codescan.page.stylesheet import Button, PageStylesheet, icon
from codescan_render.overlay.items import Box, Drawing, GradientBox, Rect, Rgba, grouped
from codescan_render.overlay.scatter import scattered
from codescan_render.overlay.typeset import CENTRE, START, Block, TextBox, TextStyle, lettered, paragraph, snapped

_TILE_ARROW = (((13, 22), (29, 22)), ((22.5, 15.5), (29, 22), (22.5, 28.5)))
_RULE_FADE = ((0.82, 1.0), (1.0, 0.0))
_RUNT = 0.4
"""A last line is a runt if it has less than this share of its heading's width."""


class HeroCopy:
    def __init__(self, sheet: PageStylesheet) -> None:
        self._motion, words, area = sheet.settings.motion, sheet.words, sheet.area
        style = sheet.display(2, 3, 4.5)
        measure = sheet.rem(33.4375) if sheet.sm else area.width - sheet.rem(3.5)
        space = TextBox(measure, sheet.lines(style, area.centre[1] - sheet.heading_top, 3), "words.headline")
        text = style.face.upper(words.headline) if sheet.settings.theme.capitals else words.headline
        headline = lettered(text, style, space, CENTRE)
        if sheet.settings.layout.limit_lines:
            headline = _without_runt(headline, text, style, space)
        self.heading = headline.at(sheet.middle, sheet.heading_top)

        buttons_top = sheet.column_foot - sheet.button_height
        foot, side, gap = buttons_top - sheet.rem(1.5, 1.975), sheet.rem(1.5, 2), sheet.rem(0.75, 1)
        style = sheet.body(0.875, 1, leading=sheet.pick(1.35, 1.2))
        free = foot - side - 2 * gap - sheet.heading_top - headline.height
        across, down = sheet.plate_padding
        measure = sheet.rem(25.6875) if sheet.sm else sheet.measure - 2 * across
        space = TextBox(measure, sheet.lines(style, free, 6), "words.intro")
        intro = paragraph(words.intro, style, space, CENTRE)
        cross = snapped(Rect.sized(sheet.middle - side / 2, foot - intro.height - gap - side, side, side))
        near, far = cross.width / 2, cross.width * 17 / 32
        buttons = _hero_buttons(sheet, buttons_top)
        half = max([intro.width / 2, *(item.rect.right - sheet.middle for item in buttons if isinstance(item, Box))])
        held = Rect(sheet.middle - half, cross.top, sheet.middle + half, sheet.column_foot if buttons else foot)
        self._column: tuple[Drawing, ...] = (
            *(sheet.plate(held.inset(-across, -down), sheet.rem(1)) if half else ()),
            Box(Rect(cross.left + near, cross.top, cross.left + far, cross.bottom), sheet.text),
            Box(Rect(cross.left, cross.top + near, cross.right, cross.top + far), sheet.text),
            *intro.at(sheet.middle, foot - intro.height),
            *buttons,
        )

    def gone(self, acts: Acts) -> float:
        return phase(acts.scroll, *self._motion.hero.leave)

    def headline_items(self, letters: Letters, acts: Acts) -> tuple[Drawing, ...]:
        return scattered(self.heading, letters, self._motion.scatter.blur) if self.gone(acts) < 0.999 else ()

    def column_items(self, acts: Acts) -> tuple[Drawing, ...]:
        gone = self.gone(acts)
        return grouped(self._column, opacity=1 - gone, blur=self._motion.hero.blur * gone)


def _without_runt(heading: Block, text: str, style: TextStyle, space: TextBox) -> Block:
    """Narrows a centred heading while its last line is a runt, as long as it keeps its size and its number of lines."""
    while heading.texts:
        last = heading.texts[-1]
        if sum(letter.width for letter in heading.texts if letter.at[1] == last.at[1]) > _RUNT * heading.width:
            break
        style = replace(style, size=last.size)
        narrower = lettered(text, style, space._replace(width=0.98 * heading.width, height=math.inf), CENTRE)
        if narrower.height > heading.height or narrower.texts[-1].size < style.em:
            break
        heading = narrower
    return heading


def _hero_buttons(sheet: PageStylesheet, top: float) -> list[Drawing]:
    """Returns the hero's two buttons, centred. One with no label is left out."""
    gap = sheet.rem(0.5, 0.75)
    labels = sheet.button_labels((sheet.measure - gap) / 2, primary=False, secondary=True)
    (primary, primary_width), (secondary, secondary_width) = labels
    secondary_width = max(secondary_width, sheet.rem(0, 8.9375))
    pair = (primary, primary_width), (secondary, secondary_width)
    left = sheet.middle - (sum(width + gap for label, width in pair if label.texts) - gap) / 2
    items: list[Drawing] = []
    for label, width in pair:
        if label.texts:
            button = sheet.button(label, left, top, width)
            items += [button.filled(sheet.fill) if label is primary else button.outline(sheet.accent), *button.label]
            left += width + gap
    return items


class CasePanel:
    def __init__(self, sheet: PageStylesheet) -> None:
        self._sheet = sheet
        self.heading = sheet.heading("cases")
        self.turns = _turn_buttons(sheet)
        """The Previous and Next buttons, in that order."""
        self.drop = sheet.rem(1)
        """The distance below its place at which the panel starts, in CSS px."""
        side, gap = sheet.button_height, sheet.rem(0.25)
        top = sheet.column_foot - side
        [(label, width)] = sheet.button_labels(sheet.measure - gap - side, explore=False)
        left = sheet.middle - (width + gap + side) / 2
        button, tile = sheet.button(label, left, top, width), snapped(Rect.sized(left + width + gap, top, side, side))
        arrow = Box(tile, sheet.fill, sheet.corner), icon(tile, 43, _TILE_ARROW, 2, sheet.ink)
        self._explore: list[Drawing] = [button.filled(sheet.fill), *button.label, *arrow] if label.texts else []
        foot, ceiling = top - sheet.rem(1.5, 1.9875), self.turns[0].rect.bottom + gap
        works = enumerate(sheet.settings.works)
        self._captions = [sheet.caption(work, f"works.{index + 1}", foot, ceiling) for index, work in works]

    def items(self, moment: CasesMoment, front: int) -> tuple[Drawing, ...]:
        if moment.fade <= 0:
            return ()
        accent, ink, plate = self._sheet.accent, self._sheet.ink, self._sheet.settings.theme.plate
        items = list(scattered(self.heading, moment.letters, self._sheet.settings.motion.scatter.blur))
        for button, hover in zip(self.turns, moment.hovers, strict=True):
            if button.label:
                fill = self._sheet.fill.faded(hover)
                items += [button.filled(Rgba.of(plate))] if plate else []
                items += [button.filled(fill), button.outline(accent)] if fill.alpha else [button.outline(accent)]
                items += [replace(text, colour=accent.towards(ink, hover)) for text in button.label]
        items += grouped(self._captions[front], offset=(0, self.drop / 2 * (1 - moment.swap)), opacity=moment.swap)
        return grouped((*items, *self._explore), offset=(0, self.drop * (1 - moment.fade)), opacity=moment.fade)


def _turn_buttons(sheet: PageStylesheet) -> tuple[Button, Button]:
    """Returns Previous and Next. From `lg` they flank the front set, and in a narrower viewport lie under it."""
    area, apart = sheet.area, sheet.rem(0.25)
    margin = sheet.rem(15)
    widest = area.width / 2 - margin - sheet.rem(10) if sheet.lg else sheet.measure / 2 - apart
    (back, back_width), (on, on_width) = sheet.button_labels(widest, previous=True, next=True)
    if sheet.lg:
        on_width = max(on_width, sheet.rem(6.0625))
        top, shift = area.centre[1], -sheet.button_height / 2
        lefts = area.left + margin, area.right - margin - on_width
        if share := sheet.settings.motion.cases.apart:
            reach = share * sheet.viewport.height
            lefts = max(lefts[0], sheet.middle - reach - back_width), min(lefts[1], sheet.middle + reach)
    else:
        top, shift = area.bottom - sheet.rem(13.75) - sheet.button_height, 0
        lefts = sheet.middle - apart - back_width, sheet.middle + apart
    return sheet.button(back, lefts[0], top, back_width, shift), sheet.button(on, lefts[1], top, on_width, shift)


class ClosingCopy:
    def __init__(self, sheet: PageStylesheet) -> None:
        self._sheet, area, words = sheet, sheet.area, sheet.words
        margin = max(sheet.rem(1.5, 2.5, 3.75), sheet.rem(1.5) + sheet.plate_padding[0])
        # From `lg` the set stands in the right of the frame.
        measure = (area.width - 2 * margin) * sheet.pick(1, lg=sheet.settings.motion.closing.width)
        left, free = area.left + margin, area.height / 5
        style = sheet.heading_style
        heading = lettered(words.closing, style, TextBox(measure, sheet.lines(style, free, 2), "words.closing"), START)
        style = sheet.body(1.25, 1.5, 2, colour=sheet.accent)
        space = TextBox(measure, sheet.lines(style, free, 3), "words.closing_line")
        line = paragraph(words.closing_line, style, space, START)
        # Beside the set, right-to-left copy is flush right within its own width, and so keeps as clear of the set.
        right = left + (max(heading.width, line.width) if sheet.lg else measure)
        line_down = heading.height + sheet.rem(1, 1.6875)
        rule_down = line_down + line.height + sheet.rem(1.5, 2.1875)
        # The block hangs from its middle, where its lines are rounded, and is then raised by half its height.
        middle, raised = area.top + area.height * sheet.settings.motion.closing.middle, (rule_down + 1) / 2
        self.heading = heading.between(left, right, half_up(middle) - raised)
        self._line = line.between(left, right, half_up(middle + line_down) - raised)
        self._rule = left, middle + rule_down - raised
        texts = (*self.heading, *self._line)
        self._plate = sheet.plate_under(texts, *sheet.plate_padding, sheet.rem(1))

    def level(self, acts: Acts) -> float:
        return phase(acts.reveal, *self._sheet.settings.motion.closing.arrive)

    def items(self, letters: Letters, acts: Acts, edge_at: Callable[[float], float]) -> tuple[Drawing, ...]:
        level, sheet, motion = self.level(acts), self._sheet, self._sheet.settings.motion
        if level <= 0:
            return ()
        left, top = self._rule
        rule = snapped(Rect(left, top, min(edge_at(top) + motion.closing.overlap, sheet.area.right), top + 1))
        cut = [GradientBox(rule, sheet.text.faded(0.2), "x", _RULE_FADE)] if rule.width > 0 else []
        heading = scattered(self.heading, letters, motion.scatter.blur)
        return grouped((*self._plate, *heading, *self._line, *cut), opacity=level)
