"""Draws a script's marks, compares them with a folder of goldens, and brings that folder up to date."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PIL import Image

from codescan_render.assets.pictures import open_picture
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.core.limits import MIN_SIDE
from codescan_render.core.outputs import require_distinct, written_whole
from codescan_render.core.resources import SHIPPED_SCRIPTS
from codescan_render.core.units import Size
from codescan_render.protocol.registry import film_named, film_names, is_shipped
from codescan_render.render.composition import Composition
from codescan_render.render.exposure import Shutter
from codescan_render.render.stills import stills
from codescan_render.review.compare.media import read_still
from codescan_render.review.compare.result import Comparison, Difference, Findings, Pair, compare_pairs, judge
from codescan_render.review.compare.scores import Bitmap, Tolerance
from codescan_render.review.goldens.record import RECORD, Record, changes, read_record, remarks
from codescan_render.review.goldens.settings import stock_keys
from codescan_render.review.reports.overwriting import SIGNATURE, Targets, head, require_ours
from codescan_render.script.reading import Script, find_script

if TYPE_CHECKING:
    from codescan_render.gl.platform.context import Driver

SIDE = 480
"""The longer side of new goldens, in pixels."""
_XMP = f'<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="{SIGNATURE}"/>'.encode()


class Update(NamedTuple):
    """The names of the marks whose goldens an update has changed."""

    added: list[str]
    rewritten: list[str]
    removed: list[str]
    record: bool
    """Whether the record was rewritten."""

    def lines(self) -> list[str]:
        """Returns a line for each thing that was done to some goldens, with their names."""
        done = {"Added": self.added, "Rewrote": self.rewritten, "Removed": self.removed}
        return [f"{verb} {len(names)}: {', '.join(names)}" for verb, names in done.items() if names]


def goldens_for(script: Path, output: str | None) -> Path:
    """Returns `goldens/NAME` beside the script, or under the current folder if the script is a built-in one."""
    home = Path() if is_shipped(script) or script.resolve().parent == SHIPPED_SCRIPTS.resolve() else script.parent
    return home / "goldens" / "-".join(filter(None, (script.stem, output)))


def golden_size(size: Size, folder: Path) -> Size:
    """Scales a picture's size down to that of the goldens in `folder`, or of new ones."""
    stored = read_record(folder)
    scale = max((max(stored.size) if stored else SIDE) / max(size), MIN_SIDE / min(size))
    return Size(*(2 * round(length * scale / 2) for length in size))


class Check:
    """One run of `check`. The composition's assets come from the folder `pack`."""

    def __init__(
        self, composition: Composition, pack: Path, folder: Path, tolerance: Tolerance, driver: "Driver"
    ) -> None:
        self._composition, self._folder, self._tolerance, self._driver = composition, folder, tolerance, driver
        require_distinct(map(self._file, composition.marks))
        self._stored, self._current = read_record(folder), Record.of(composition, pack, driver)
        self._names = [*{**self._current.marks, **(self._stored.marks if self._stored else {})}]

    @property
    def files(self) -> Targets:
        """The record and the goldens, whether or not they exist yet. The record was validated when it was read."""
        return {self._folder / RECORD: None} | {self._file(name): self._is_golden for name in self._names}

    def require_updatable(self) -> None:
        """Refuses an update that could replace or remove an input, or a picture that is not a golden."""
        for name in self._names:
            self._golden(name)
        require_ours(self.files, self._composition.inputs, "--goldens")

    def compare(self) -> Comparison:
        return self._compared(self._pairs())

    def update(self) -> tuple[Comparison, Update]:
        """Replaces the goldens that fail, once all are drawn. The comparison is with what was there before."""
        added, rewritten, removed = list[str](), list[str](), list[str]()
        with ExitStack() as drafts:

            def replacing() -> Iterator[Pair]:
                for pair in self._pairs():
                    changed = not judge(pair, self._tolerance).passed
                    if pair.after is None:
                        removed.append(pair.name)
                    elif changed:
                        (added if pair.before is None else rewritten).append(pair.name)
                        draft = drafts.enter_context(written_whole(self._file(pair.name), self._composition.inputs))
                        Image.fromarray(pair.after).save(draft, lossless=True, quality=50, xmp=_XMP)
                    yield pair._replace(accepted=changed)

            comparison = self._compared(replacing())
            # These go before the drafts take their places, since on some disks "End" and "end" are one file.
            for name in removed:
                self._file(name).unlink(missing_ok=True)
        record = self._record_after({*added, *rewritten})
        if record != self._stored:
            with written_whole(self._folder / RECORD, self._composition.inputs) as draft:
                draft.write_text(record.as_json(), "utf-8")
        update = Update(added, rewritten, removed, record != self._stored)
        done = [Difference("goldens", f"{line}.") for line in update.lines()]
        # Nothing is missing any more.
        done += [difference for difference in comparison.differences if difference.kind != "missing"]
        return replace(comparison, differences=tuple(done), updated=any(update)), update

    def _file(self, mark: str) -> Path:
        # Lossless WebP takes a quarter less room than the best PNG.
        return self._folder / f"{mark}.webp"

    def _is_golden(self, file: Path) -> bool:
        """Returns whether a file has our XMP tag, or is a bare lossless WebP of the recorded name and size."""
        with open_picture(Asset.at(file)) as image:
            recorded = self._stored is not None and file.stem in self._stored.marks and image.size == self._stored.size
            return image.info.get("xmp") == _XMP or (recorded and head(file, 16)[8:] == b"WEBPVP8L")

    def _golden(self, mark: str) -> Bitmap | None:
        file = self._file(mark)
        try:
            return read_still(Asset.at(file)).bitmap if file.is_file() else None
        except BadInput:
            raise BadInput(f"{file}: not a whole picture. Restore it, or delete it and run `check --update`.") from None

    def _pairs(self) -> Iterator[Pair]:
        marks = self._composition.marks
        images = stills(self._composition, [*marks.values()], self._driver, Shutter())
        for name, image in zip(marks, images, strict=True):
            yield Pair(name, self._golden(name), np.asarray(image), marks[name])
        for name in self._stored.marks if self._stored else ():
            if name not in marks and (golden := self._golden(name)) is not None:
                yield Pair(name, golden, None)

    def _compared(self, pairs: Iterator[Pair]) -> Comparison:
        stored, current = self._stored, self._current
        if stored:
            found, notes = changes(stored, current, self._stock_keys()), remarks(stored, current)
        else:
            found, notes = Findings([Difference("missing", f"There is no {self._folder / RECORD}.")]), []
        if bare := [shot for shot in current.shots if all(mark.shot != shot for mark in current.marks.values())]:
            notes.append(f"Not checked, for want of a mark: {', '.join(bare)}.")
        labels = str(self._folder), "this render"
        return compare_pairs(pairs, self._tolerance, labels=labels, notes=notes, **found._asdict())

    def _stock_keys(self) -> set[str]:
        composition, plugin = self._composition, self._composition.film.plugin
        name = plugin.name if plugin else next(name for name in film_names() if film_named(name) is composition.film)
        script = Script(find_script(name))
        # A user's script may inherit any of the shipped one's outputs.
        outputs = (None, *script.direction.output)
        shipped = [script.settings(composition.viewport.aspect, output) for output in outputs]
        return set().union(*(stock_keys(composition.settings, settings) for settings in shipped))

    def _record_after(self, drawn: set[str]) -> Record:
        """Returns the record to store once the goldens of `drawn` are new. A golden that was kept keeps its driver."""
        old = self._stored.marks if self._stored else {}
        marks = {
            name: mark if name in drawn else mark.model_copy(update={"driver": old.get(name, mark).driver})
            for name, mark in self._current.marks.items()
        }
        return self._current.model_copy(update={"marks": marks})
