"""What the tests of type share."""

import numpy as np
from paths import DATA

from codescan_render.core.inputs import Inputs
from codescan_render.core.units import Size
from codescan_render.overlay.items import Group, Rgba
from codescan_render.overlay.painter import Painter
from codescan_render.overlay.settings import Fonts, face_for
from codescan_render.overlay.typeset import TextBox, TextStyle

ARABIC, DEVANAGARI, HEBREW = (DATA / f"fonts/NotoSans{name}-Regular.ttf" for name in ("Arabic", "Devanagari", "Hebrew"))
EMOJI = DATA / "fonts/NotoColorEmoji.ttf"
ALL = [ARABIC, DEVANAGARI, HEBREW, EMOJI]
ROOMY = TextBox(9999, 9999, "copy")
WHITE = Rgba(255, 255, 255)


def face(role="sans", **fonts):
    return face_for(Fonts.read(fonts, "test"), role, Inputs())


def style(size=40.0, leading=1.2, **fonts):
    return TextStyle(face(**{"fallback": ALL} | fonts), size, leading, WHITE)


def painted(items, size=Size(320, 100)):  # noqa: B008
    frame = np.full((size.height, size.width, 4), (0, 0, 0, 255), np.uint8)
    Painter(size, size).paint(frame, items)
    return frame[..., :3].astype(int)


def flat(items, kind):
    """Yields the items of one kind, including those in groups."""
    for item in items:
        yield from flat(item.items, kind) if isinstance(item, Group) else [item] if isinstance(item, kind) else []


def seen(line):
    """Returns a line's characters from left to right."""
    return "".join(cluster.text for cluster in line.clusters)
