"""The laptop's keys, and the picture of their legends. Both are laid out from one table."""

from collections.abc import Iterator
from io import BytesIO

import numpy as np
from PIL import Image

from ..artwork.draw import Sheet, curve, placed
from ..artwork.lettering import words
from ..room.glb import Surface
from ..room.mesh import Floats
from .solids import Outline, Part, boss
from .style import MEDIUM

PITCH, GAP, SHORT = 18.8, 2.3, 0.62
WIDTH, HEIGHT = 14.5 * PITCH, (5 + SHORT) * PITCH
DOTS = 7
"""The picture's pixels in a millimetre."""
CAP, LEGEND = "#26272b", "#f0f1f4"
ROWS = (
    "esc:1.5 F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 del",
    "` 1 2 3 4 5 6 7 8 9 0 - = back:1.5",
    "tab:1.5 Q W E R T Y U I O P [ ] \\",
    "caps:1.75 A S D F G H J K L ; ' enter:1.75",
    "shift:2.25 Z X C V B N M , . / shift:2.25",
    "ctrl:1.25 fn alt:1.25 :5.75 alt:1.25 ctrl left up right",
)
"""Each key is its legend, and its width in pitches if that is not 1."""
ARROWS = {"right": 0, "down": 90, "left": 180, "up": 270}


def _layout() -> Iterator[tuple[str, Outline]]:
    """Yields each key's legend and outline, about the middle of the keyboard."""
    top = HEIGHT / 2
    for number, row in enumerate(ROWS):
        left, height = -WIDTH / 2, PITCH * (1 if number else SHORT)
        for key in row.split():
            legend, _, pitches = key.partition(":")
            width = PITCH * float(pitches or 1)
            x, y = left + width / 2, top - height / 2
            if legend == "up":
                for name, side in ("up", 1), ("down", -1):
                    yield name, Outline(width - GAP, (height - GAP) / 2 - 0.5, 1.6, x, y + side * 4.4, 3)
            else:
                yield legend, Outline(width - GAP, height - GAP, 2.2, x, y, 3)
            left += width
        top -= height


def _legends() -> bytes:
    sheet = Sheet(round(WIDTH * DOTS), round(HEIGHT * DOTS), CAP)
    for legend, key in _layout():
        with sheet.at((WIDTH / 2 + key.x) * DOTS, (HEIGHT / 2 - key.y) * DOTS, scale=DOTS):
            if legend in ARROWS:
                sheet.line(placed(curve("-0.6,-1.2! 0.6,0! -0.6,1.2!"), turn=ARROWS[legend]), LEGEND, 0.35)
            elif legend:
                size = 4.8 if len(legend) == 1 else 3
                sheet.fill(placed(words(legend, MEDIUM, size, align=0.5), y=0.35 * size), LEGEND)
    file = BytesIO()
    Image.fromarray(np.rint(255 * sheet.pixels()).astype(np.uint8)).save(file, "JPEG", quality=88)
    return file.getvalue()


def keys(floor: float, top: float) -> list[Part]:
    """Returns the caps, which rise from `floor` to `top` along Z."""
    surface = Surface("Keys", roughness=0.55, image=_legends(), specular=0.3)
    return [part for _, key in _layout() for part in boss(surface, key, floor, top, 0.5)]


def uvs(flat: Floats) -> Floats:
    """Returns the places in the picture of (..., 2) points about the middle of the keyboard."""
    return 0.5 + flat / (WIDTH, -HEIGHT)
