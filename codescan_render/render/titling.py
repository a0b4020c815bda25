"""Typesets a script's cards, titles and captions in the film's fonts, and works out when each shows."""

import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import NamedTuple, cast

from codescan_render.assets.pictures import check_picture
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.limits import MAX_SECONDS
from codescan_render.core.maths import half_up
from codescan_render.core.schema import Steps, Table, dotted_key
from codescan_render.overlay.items import Box, Rect
from codescan_render.protocol.editing import (
    Anchor,
    Backing,
    Edges,
    Graphic,
    Lettering,
    OverlayItem,
    Placement,
    TitleContent,
    Titler,
)
from codescan_render.render.cut import TimedGraphic, TitleTimes
from codescan_render.render.sequencing import PlacedCut
from codescan_render.render.sources import CutSource
from codescan_render.script.captions import read_captions
from codescan_render.script.keys import END, Curve, Key, KeyClock
from codescan_render.script.references import FromSetting, colour_of, setting_at
from codescan_render.script.tables import Output
from codescan_render.script.tempo import Named, When, WrittenTime
from codescan_render.script.title_tables import CardTable, LetteringTable, TitleContentTable, TitleTable
from codescan_render.script.trimming import first_of, resolved
from codescan_render.timeline.edit_list import Slot

FOREVER = Fraction(2 * MAX_SECONDS)
LIST_SEPARATOR = " · "
"""The text between the items of a list. A slash would be lost among tags such as "UX / UI"."""
Retiming = Callable[[Fraction], Fraction]
"""Takes a time as it was written, and returns it in a film that has been fitted to another length."""
Span = tuple[Fraction, Fraction]
ACROSS, DOWN = {"left": 0.0, "centre": 0.5, "right": 1.0}, {"top": 0.0, "bottom": 1.0}
CHECKED = "at", "align", "width", "plate", "brand", "brackets", "colour", "font", "arrive", "leave"
"""The keys, besides the text, that `check` compares as they are written, since no golden may show what they change."""


class _Showing(NamedTuple):
    """The times of the film between which a title shows, and where it is then."""

    start: Fraction
    end: Fraction
    origin: Fraction
    """The time from which `bounds` counts."""
    bounds: Callable[[float], Edges]
    moves: bool


class Titling:
    def __init__(
        self, output: Output, place: Callable[..., str], inputs: Inputs, scale: Fraction, fps: Fraction
    ) -> None:
        """`place` turns a key path into a location for messages. `scale` multiplies the times of titles."""
        self._output, self._place, self._inputs, self._scale, self._fps = output, place, inputs, scale, fps
        self._titler: Callable[[CutSource], Titler] = cache(lambda source: source.production.titler())
        self._showing: list[_Showing] = []
        self.times: list[TitleTimes] = []
        """The times of each of the film's titles that has been typeset so far."""
        self.texts: dict[str, str] = {}
        """The text and the `CHECKED` keys of everything typeset so far, by their keys in the script."""

    def card(self, table: CardTable, source: CutSource, steps: Steps, length: Fraction) -> Graphic:
        copy = self._copy(table, source, steps)
        return self._titler(source).card(copy, table.background, float(length), bracketed=table.brackets)

    def cut_title(self, table: TitleTable, cut: PlacedCut, card: Graphic | None) -> TimedGraphic:
        """Returns a cut's title, in the cut's own time, which is also that of its keys. `card` is the cut's own."""
        steps, available = (*cut.steps, "title"), cut.trim.length
        start, end = self._span(table, steps, {}, available, cut.clock.time)
        path = table.at and cut.clock.curve(table.at, f"{self._place(*steps)}.at", limits=(0, 1))
        ground = cast(Box, card(0)[0]).colour.hex if card else None
        beneath = Backing(over_footage=bool(cut.table.clip), card=ground)
        return self._title(table, cut.source, steps, (start, end), path or None, cut.slot, beneath)

    def film_title(
        self,
        index: int,
        source: CutSource,
        names: Mapping[str, Fraction],
        available: Fraction,
        retime: Retiming | None,
        footage: Sequence[Span],
    ) -> TimedGraphic:
        """Returns one of the titles of a film that lasts `available` seconds. Its keys count from its own start.

        `names` are the marks and shots that it may start from, and `footage` the times at which a clip fills the frame.
        `retime` applies to a title whose start is given in seconds. One in bars stays with the music, as a pinned beat
        does.
        """
        table, steps, output = self._output.title[index], ("title", index), self._output
        where = f"{self._place(*steps)}.at"
        written_start = table.start.seconds if isinstance(table.start, WrittenTime) else None
        fitted, retime = retime, None if written_start is None else retime

        def time_of(when: When, where: str) -> Fraction:
            if isinstance(when, Named):
                return resolved(when, first_of(names, {END: available}), output, where)
            time = self._scale * output.position(when, where)
            return fitted(time) if fitted and when.seconds is not None else time

        start, end = self._span(table, steps, names, available, time_of, retime)
        keys = list(table.at or ())
        for place, key in enumerate(keys):
            if retime and written_start is not None and isinstance(key.at, WrittenTime):
                time = retime(written_start + output.length(key.at, f"{where}.{place + 1}.at")) - start
                keys[place] = key.model_copy(update={"at": WrittenTime(time)})
        clock = KeyClock(end - start, output, scale=self._scale)
        curve = clock.curve(keys, where, limits=(0, 1)) if keys else None
        path = curve and (lambda time: curve(time - start))
        beneath = Backing(over_footage=any(since < end and start < until for since, until in footage))
        whole_film = Slot(Fraction(0), available, Fraction(0))
        self.times.append(TitleTimes(start, end, [start + time for time in clock.times(keys, where)] if keys else []))
        return self._title(table, source, steps, (start, end), path, whole_film, beneath)

    def captions(self, source: CutSource, available: Fraction, retime: Retiming | None) -> list[TimedGraphic]:
        """Returns the captions that start within `available` seconds. They keep clear of the titles set so far."""
        table, where = self._output.captions, self._place("captions")
        if table is None:
            return []
        if table.file is None:
            raise BadInput(f'{where}: there are no captions to set. Name their file, as in captions.file = "film.srt".')
        captions = read_captions(table.file, self._inputs)
        captioner = self._titler(source).captioner(self._lettering(table, source, ("captions",)), where)
        self.texts |= {f"captions.{place}": caption.text for place, caption in enumerate(captions, 1)}
        if retime:
            captions = [caption._replace(start=retime(caption.start), end=retime(caption.end)) for caption in captions]
        if captions[0].start >= available:
            cause = f"this is the first, and the film has ended by then, at {float(available):.2f} s"
            raise BadInput(f"{captions[0].where}: {cause}, so none would show. Time them from the film's start.")
        coming = deque(sorted(self._showing, key=lambda title: title.start))
        shown, titles = [], list[_Showing]()
        for start, end, text, where in (caption for caption in captions if caption.start < available):
            while coming and coming[0].start < end:
                titles.append(coming.popleft())
            titles = [title for title in titles if title.end > start]
            taken = {bounds for title in titles for bounds in self._covered(title, start, end)}
            shown.append(TimedGraphic(start, end, _still(captioner(text, where, taken))))
        return shown

    def _covered(self, title: _Showing, start: Fraction, end: Fraction) -> list[Edges]:
        """Returns a title's bounds in the frames that it shares with a caption."""
        frames = range(math.ceil(max(start, title.start) * self._fps), math.ceil(min(end, title.end) * self._fps))
        return [title.bounds(float(frame / self._fps - title.origin)) for frame in frames[: None if title.moves else 1]]

    def _span(
        self,
        table: TitleTable,
        steps: Steps,
        names: Mapping[str, Fraction],
        available: Fraction,
        time_of: Callable[[When, str], Fraction],
        retime: Retiming | None = None,
    ) -> Span:
        """Returns a title's start and end in a film or a cut that lasts `available` seconds. `time_of` reads a `to`."""
        output, where, in_cut = self._output, self._place(*steps), steps[0] == "cut"
        if isinstance(table.start, Named):
            start = resolved(table.start, names, output, f"{where}.from")
        else:
            start = self._scale * (output.length if in_cut else output.position)(table.start, f"{where}.from")
        end = start + self._scale * output.length(table.length, f"{where}.length") if table.length else None
        if retime:
            start, end = retime(start), end and retime(end)
        if not 0 <= start < available:
            whole = f"its {'cut' if in_cut else 'film'} lasts {float(available):.2f} s"
            raise BadInput(f"{where}.from: the title would start at {float(start):.2f} s, and {whole}.")
        end = time_of(table.to, f"{where}.to") if table.to else end
        if table.to and end is not None and end <= start:
            raise BadInput(f"{where}.to: the title would end at {float(end):.2f} s, before it has shown.")
        # An exit that a script asks for is always seen.
        return start, available if end is None or (table.leave and end > available) else end

    def _title(
        self,
        table: TitleTable,
        source: CutSource,
        steps: Steps,
        span: Span,
        path: Curve | None,
        slot: Slot,
        beneath: Backing,
    ) -> TimedGraphic:
        """Typesets a title. `span` and `path` are in the time of its cut or its film, which plays in `slot`."""
        # A title cuts in and out on the nearest frame, as the picture does, and so never within an exposure.
        start, end = (
            half_up(time * self._fps) / self._fps if transition == "cut" else time
            for time, transition in zip(span, (table.arrive, table.leave), strict=True)
        )
        if end <= start:
            cause = f"this title is too short to have a frame at {float(self._fps):.5g} fps"
            raise BadInput(f"{self._place(*steps)}: {cause}.")
        anchor = None
        if table.at and path:
            extent = Rect.enclosing(key.value * 2 for key in table.at)
            anchor = Anchor(lambda elapsed: tuple(path(start + elapsed).tolist()), extent)
        words = (table.align or "").split()
        across, down = (ACROSS.get(words[-1], 0.5), DOWN.get(words[0])) if words else (None, None)
        graphic, bounds = self._titler(source).title(
            self._copy(table, source, steps),
            Placement(table.place, anchor, across, down, table.width),
            beneath._replace(scrim=table.scrim if "scrim" in table.model_fields_set else None, plate=table.plate),
            float(end - start),
            leaves=bool(table.length or table.to),
        )
        end = end if table.length or table.to or table.leave not in (None, "cut") else FOREVER
        if bounds:
            since, until = max(slot.origin + start, slot.start), min(slot.origin + end, slot.end)
            self._showing.append(_Showing(since, until, slot.origin + start, bounds, bool(anchor and anchor.moves)))
        return TimedGraphic(start, end, graphic, bounds)

    def _copy(self, table: TitleContentTable, source: CutSource, steps: Steps) -> TitleContent:
        """Looks up the settings that a title names, and opens its picture. A picture that is not set is left out."""
        settings, where, path = source.settings, self._place(*steps), table.picture
        lines = [line if isinstance(line, str) else _text(line, settings, f"{where}.text") for line in table.text]
        if isinstance(path, FromSetting):
            path = _file(path, settings, f"{where}.picture")
        key = dotted_key((*steps, "text"))
        # The repeats of an `each` share one key.
        self.texts[key] = "\n".join(filter(None, (self.texts.get(key), *lines)))
        picture = self._inputs.load(check_picture, path) if path else None
        lettering = self._lettering(table, source, steps)
        return TitleContent(lines, picture, table.scale, where, table.brand, lettering, table.arrive, table.leave)

    def _lettering(self, table: LetteringTable, source: CutSource, steps: Steps) -> Lettering:
        """Looks up a table's colour, and notes its `CHECKED` keys."""
        for key in table.model_fields_set.intersection(CHECKED):
            self.texts[dotted_key((*steps, key))] = _written(getattr(table, key))
        colour = colour_of(table.colour, source.settings, f"{self._place(*steps)}.colour") if table.colour else None
        return Lettering(colour, table.font)


def _written(value: object) -> str:
    """Returns a value much as a script writes it."""
    match value:
        case Key(at=None, ease=None):
            return _written(value.value)
        case Table():
            return f"{{ {', '.join(f'{key} = {_written(item)}' for key, item in value if item is not None)} }}"
        case WrittenTime(seconds, bars, beats):
            return f"{bars} bars {beats} beats" if seconds is None else f"{float(seconds):g}"
        case Named(name, offset):
            return f"{name} + {_written(offset)}" if offset != Named(name).offset else name
        case tuple():
            return _written(value[0]) if len(value) == 1 else f"[{', '.join(map(_written, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _still(items: tuple[OverlayItem, ...]) -> Graphic:
    return lambda _: items


def _text(source: FromSetting, settings: Table, where: str) -> str:
    value = setting_at(settings, source.setting.split("."), where)
    parts = value if isinstance(value, tuple) else (value,)
    if not all(isinstance(part, str) for part in parts):
        raise BadInput(f'{where}: the setting "{source.setting}" is not text.')
    return LIST_SEPARATOR.join(parts)


def _file(source: FromSetting, settings: Table, where: str) -> Path | None:
    value = setting_at(settings, source.setting.split("."), where)
    value = dict(value).get("file", value) if isinstance(value, Table) else value
    if value is not None and not isinstance(value, Path):
        raise BadInput(f'{where}: the setting "{source.setting}" is not a file.')
    return value
