"""Sets a script's cards, titles and captions in the film's type, and gives each its time."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.limits import MAX_SECONDS
from codescan_render.core.schema import Steps
from codescan_render.protocol.editing import Copy, Graphic, OverlayItem, Place
from codescan_render.render.cut import Timed
from codescan_render.render.sources import Source
from codescan_render.script.captions import read_captions
from codescan_render.script.copy import copy_of
from codescan_render.script.cuts import CardTable, CopyTable, Named, TitleTable
from codescan_render.script.music import Timing
from codescan_render.script.tables import Output
from codescan_render.script.trimming import resolved

FOREVER = Fraction(2 * MAX_SECONDS)
Retiming = Callable[[Fraction], Fraction]
"""Takes a time as it was written, and returns it in a film that has been fitted to another length."""
TitleSpan = tuple[Fraction, Fraction, Place]
"""The times of the film between which a title shows, and its place."""


class Titling:
    def __init__(self, output: Output, place: Callable[..., str], inputs: Inputs, scale: Fraction) -> None:
        """`place` says where some keys were written. `scale` is the factor on titles' times that fits a duration."""
        self._output, self._place, self._inputs, self._scale = output, place, inputs, scale
        self._titler = cache(lambda source: source.production.titler())
        self.texts: dict[str, str] = {}
        """The text of all that has been set, by its key."""

    def card(self, table: CardTable, source: Source, steps: Steps, length: Fraction) -> Graphic:
        card: Graphic = self._titler(source).card(self._copy(table, source, steps), table.background, float(length))
        return card

    def title(
        self,
        table: TitleTable,
        source: Source,
        steps: Steps,
        names: Mapping[str, Fraction],
        room: Fraction,
        moved: Retiming | None = None,
    ) -> Timed:
        """Returns a title of the film or of a cut, which lasts `room` seconds. One with no length stays to the end.

        A start in seconds is `moved` with the beats. One in bars keeps to the music, as a pinned beat does.
        """
        output, where, in_cut = self._output, self._place(*steps), steps[0] == "cut"
        if isinstance(table.start, Named):
            start = resolved(table.start, names, output, f"{where}.from")
        else:
            start = self._scale * (output.length if in_cut else output.moment)(table.start, f"{where}.from")
        end = start + self._scale * output.length(table.length, f"{where}.length") if table.length else None
        if moved and isinstance(table.start, Timing) and table.start.amount is not None:
            start, end = moved(start), end and moved(end)
        if not 0 <= start < room:
            whole = f"its {'cut' if in_cut else 'film'} lasts {float(room):.2f} s"
            raise BadInput(f"{where}.from: the title would start at {float(start):.2f} s, and {whole}.")
        length = (end or room) - start
        copy, leaves = self._copy(table, source, steps), table.length is not None
        graphic = self._titler(source).title(copy, table.place, table.scrim, float(length), leaves=leaves)
        return Timed(start, start + length if leaves else FOREVER, graphic)

    def captions(
        self, source: Source, room: Fraction, moved: Retiming | None, titles: Sequence[TitleSpan]
    ) -> list[Timed]:
        """Returns the captions that start within the film's `room` seconds. One that would cover a title moves up."""
        if self._output.captions is None:
            return []
        captions, titler = read_captions(self._output.captions, self._inputs), self._titler(source)
        self.texts |= {f"captions.{place}": caption.text for place, caption in enumerate(captions, 1)}
        if moved:
            captions = [caption._replace(start=moved(caption.start), end=moved(caption.end)) for caption in captions]
        if captions[0].start >= room:
            cause = f"this is the first, and the film has ended by then, at {float(room):.2f} s, so none would show."
            raise BadInput(f"{captions[0].where}: {cause} Time them from the film's start.")
        shown = []
        for start, end, text, where in (caption for caption in captions if caption.start < room):
            sides = {place.split()[0] for since, until, place in titles if since < end and start < until}
            at_top = bool(sides & {"bottom", "lower"}) and "top" not in sides
            shown.append(Timed(start, end, _still(titler.caption(text, where, at_top=at_top))))
        return shown

    def _copy(self, table: CopyTable, source: Source, steps: Steps) -> Copy:
        copy = copy_of(table, source.settings, self._inputs, self._place(*steps))
        key = ".".join(str(step + 1) if isinstance(step, int) else step for step in (*steps, "text"))
        # The repeats of an `each` share one key.
        self.texts[key] = "\n".join(filter(None, (self.texts.get(key), *copy.lines)))
        return copy


def _still(items: tuple[OverlayItem, ...]) -> Graphic:
    return lambda _: items
