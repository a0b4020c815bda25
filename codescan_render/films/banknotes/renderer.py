"""Banknotes' passes, in order."""

from collections.abc import Sequence

from codescan_render.films.banknotes.passes.notes import NotesPass
from codescan_render.films.banknotes.passes.post import EdgeBlur, Grade
from codescan_render.films.banknotes.scene import Scene, SetDesign
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.image import FinalImage
from codescan_render.gl.setup import Setup


class BanknotesPipeline:
    def __init__(self, setup: Setup, design: SetDesign) -> None:
        self._notes, self._edge_blur, self._grade = NotesPass(setup, design), EdgeBlur(setup), Grade(setup, design)

    def draw(self, samples: Sequence[Sample[Scene]], output: FinalImage) -> None:
        for sample in samples:
            notes = self._notes.draw(sample)
            self._grade.run(sample, notes, self._edge_blur.run(sample, notes), output)
