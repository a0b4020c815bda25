"""Typesets a script's cards, titles and captions in the film's fonts, and works out when each shows."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from pathlib import Path

from codescan_render.assets.pictures import check_picture
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.limits import MAX_SECONDS
from codescan_render.core.schema import Steps, Table
from codescan_render.protocol.editing import Graphic, OverlayItem, Place, TitleContent
from codescan_render.render.cut import TimedGraphic
from codescan_render.render.sources import CutSource
from codescan_render.script.captions import read_captions
from codescan_render.script.references import FromSetting, setting_at
from codescan_render.script.tables import Output
from codescan_render.script.tempo import Named, WrittenTime
from codescan_render.script.title_tables import CardTable, TitleContentTable, TitleTable
from codescan_render.script.trimming import resolved

FOREVER = Fraction(2 * MAX_SECONDS)
LIST_SEPARATOR = " · "
"""The text between the items of a list. A slash would be lost among tags such as "UX / UI"."""
Retiming = Callable[[Fraction], Fraction]
"""Takes a time as it was written, and returns it in a film that has been fitted to another length."""
TitleSpan = tuple[Fraction, Fraction, Place]
"""The times of the film between which a title shows, and its place."""


class Titling:
    def __init__(self, output: Output, place: Callable[..., str], inputs: Inputs, scale: Fraction) -> None:
        """`place` turns a key path into a location for messages. `scale` multiplies the times of titles."""
        self._output, self._place, self._inputs, self._scale = output, place, inputs, scale
        self._titler = cache(lambda source: source.production.titler())
        self.texts: dict[str, str] = {}
        """The text of everything typeset so far, by its key in the script."""

    def card(self, table: CardTable, source: CutSource, steps: Steps, length: Fraction) -> Graphic:
        card: Graphic = self._titler(source).card(self._copy(table, source, steps), table.background, float(length))
        return card

    def title(
        self,
        table: TitleTable,
        source: CutSource,
        steps: Steps,
        names: Mapping[str, Fraction],
        available: Fraction,
        retime: Retiming | None = None,
    ) -> TimedGraphic:
        """Returns a title within a film or a cut that lasts `available` seconds. With no length it stays to the end.

        `names` are the marks and shots that it may start from. `retime` applies to a start that is given in seconds.
        One in bars stays with the music, as a pinned beat does.
        """
        output, where, in_cut = self._output, self._place(*steps), steps[0] == "cut"
        if isinstance(table.start, Named):
            start = resolved(table.start, names, output, f"{where}.from")
        else:
            start = self._scale * (output.length if in_cut else output.position)(table.start, f"{where}.from")
        end = start + self._scale * output.length(table.length, f"{where}.length") if table.length else None
        if retime and isinstance(table.start, WrittenTime) and table.start.seconds is not None:
            start, end = retime(start), end and retime(end)
        if not 0 <= start < available:
            whole = f"its {'cut' if in_cut else 'film'} lasts {float(available):.2f} s"
            raise BadInput(f"{where}.from: the title would start at {float(start):.2f} s, and {whole}.")
        length = (end or available) - start
        copy, leaves = self._copy(table, source, steps), table.length is not None
        graphic = self._titler(source).title(copy, table.place, table.scrim, float(length), leaves=leaves)
        return TimedGraphic(start, start + length if leaves else FOREVER, graphic)

    def captions(
        self, source: CutSource, available: Fraction, retime: Retiming | None, titles: Sequence[TitleSpan]
    ) -> list[TimedGraphic]:
        """Returns the captions that start within `available` seconds. One that would cover a title goes to the top."""
        if self._output.captions is None:
            return []
        captions, titler = read_captions(self._output.captions, self._inputs), self._titler(source)
        self.texts |= {f"captions.{place}": caption.text for place, caption in enumerate(captions, 1)}
        if retime:
            captions = [caption._replace(start=retime(caption.start), end=retime(caption.end)) for caption in captions]
        if captions[0].start >= available:
            cause = f"this is the first, and the film has ended by then, at {float(available):.2f} s"
            raise BadInput(f"{captions[0].where}: {cause}, so none would show. Time them from the film's start.")
        shown = []
        for start, end, text, where in (caption for caption in captions if caption.start < available):
            sides = {place.split()[0] for since, until, place in titles if since < end and start < until}
            at_top = bool(sides & {"bottom", "lower"}) and "top" not in sides
            shown.append(TimedGraphic(start, end, _still(titler.caption(text, where, at_top=at_top))))
        return shown

    def _copy(self, table: TitleContentTable, source: CutSource, steps: Steps) -> TitleContent:
        """Looks up the settings that a title names, and opens its picture. A picture that is not set is left out."""
        settings, where, path = source.settings, self._place(*steps), table.picture
        lines = [line if isinstance(line, str) else _text(line, settings, f"{where}.text") for line in table.text]
        if isinstance(path, FromSetting):
            path = _file(path, settings, f"{where}.picture")
        key = ".".join(str(step + 1) if isinstance(step, int) else step for step in (*steps, "text"))
        # The repeats of an `each` share one key.
        self.texts[key] = "\n".join(filter(None, (self.texts.get(key), *lines)))
        return TitleContent(lines, self._inputs.load(check_picture, path) if path else None, table.scale, where)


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
