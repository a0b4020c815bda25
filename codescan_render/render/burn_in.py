"""The shot name, time code and frame number that `--burn-in` draws on each frame."""

from codescan_render.core.notation import time_code
from codescan_render.overlay.fonts import SANS_BOLD
from codescan_render.overlay.items import Box, Item, Rect, Rgba, Text
from codescan_render.overlay.settings import label_face
from codescan_render.render.composition import Composition

CELL = 0.62
"""The width that each digit is given, in ems. It is fixed, so that the line does not shift as it counts."""
LONGEST_NAME = 16


class BurnIn:
    def __init__(self, composition: Composition) -> None:
        self._composition, self._viewport = composition, composition.viewport
        self._face = label_face(composition.settings, SANS_BOLD, composition.inputs)
        self._names = {name: self._face.require(name[:LONGEST_NAME], "--burn-in") for name in composition.shots}
        self._em = min(self._viewport.height / 30, self._viewport.width / 28)

    def items(self, number: int) -> tuple[Item, ...]:
        """Returns the shot's name, the time code and the frame's number, at the foot of the frame."""
        fps, face, em, white = self._composition.fps, self._face, self._em, Rgba(255, 255, 255)
        shots = self._composition.shots.values()
        name = next((self._names[shot.name] for shot in shots if shot.start <= number / fps < shot.end), "")
        digits = f"{time_code(number, fps)}  {number:05}"
        indent = face.advance(name, em) + em if name else 0
        width = indent + len(digits) * CELL * em
        left, baseline = (self._viewport.width - width) / 2, self._viewport.height - 1.5 * em
        background = Rect.sized(left - em / 2, baseline - 1.1 * em, width + em, 1.5 * em)
        items: list[Item] = [Box(background, Rgba(0, 0, 0))]
        if name:
            items.append(Text((left, baseline), name, face, em, white))
        for place, digit in enumerate(digits):
            if digit != " ":
                x = left + indent + (place + 0.5) * CELL * em - face.advance(digit, em) / 2
                items.append(Text((x, baseline), digit, face, em, white))
        return tuple(items)
