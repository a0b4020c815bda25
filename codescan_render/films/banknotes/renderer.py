"""Banknotes' passes, in order."""

from collections.abc import Sequence

import numpy as np

from codescan_render.films.banknotes.passes.notes import NotesPass
from codescan_render.films.banknotes.passes.post import EdgeBlur, Grade, grade_shader
from codescan_render.films.banknotes.scene import Scene, SetDesign
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.image import FinalImage
from codescan_render.gl.setup import Setup
from codescan_render.protocol.film import FlatScene


class BanknotesPipeline:
    def __init__(self, setup: Setup, design: SetDesign) -> None:
        self._notes, self._edge_blur, self._grade = NotesPass(setup, design), EdgeBlur(setup), Grade(setup, design)

    def draw(self, samples: Sequence[Sample[Scene]], output: FinalImage) -> None:
        for sample in samples:
            notes = self._notes.draw(sample)
            self._grade.run(sample, notes, self._edge_blur.run(sample.look, notes, sample.scene.edge), output)


class FootagePipeline:
    """The post passes, for a footage cut that asks for them. It takes the notes' place, and hides the table."""

    def __init__(self, setup: Setup) -> None:
        self._footage = setup.texture("footage", setup.size)
        self._edge_blur, self._grade = EdgeBlur(setup), grade_shader(setup)

    def draw(self, samples: Sequence[Sample[FlatScene]], output: FinalImage) -> None:
        (scene, look, *_), footage = samples[0], self._footage
        footage.write(scene.pixels / np.float32(255))
        table = {"uTable": footage, "uTableView": (0.0, 0.0, 0.0, 0.0), "uTableLook": (0.0, 0.0)}
        blurred = self._edge_blur.run(look, footage, 1.0)
        output.shade(self._grade, look, {"uNotes": footage, "uBlurred": blurred, "uEdge": 1.0, **table})
