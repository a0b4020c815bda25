"""Builds HTML in which every plain string is text, and sets both pages in one template."""

import base64
import hashlib
import io
import json
import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from string import Template

from PIL import Image

from codescan_render.core.resources import PACKAGE
from codescan_render.overlay.fonts import DISPLAY, SANS, SANS_BOLD
from codescan_render.review.compare.summary import printable
from codescan_render.review.reports.overwriting import SIGNATURE, head

_TEMPLATES = PACKAGE / "review/reports/templates"
_IMPORT = re.compile(r"^import [^;]* from '(.+)';\n", re.MULTILINE)
_VOID = {"img", "input"}
_FACES = (("Sans", 400, SANS), ("Sans", 600, SANS_BOLD), ("Display", 400, DISPLAY))
_LOSSLESS_PIXELS = 300_000


class Html(str):
    """A string that is markup, and so is not escaped."""


def join(parts: Iterable[str | None]) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(printable(part)) for part in parts if part))


def tag(name: str, /, *children: str | None, **attributes: object) -> Html:
    """Returns an element. `name` may carry classes, as `p.note` does.

    In an attribute's name `_` is `-`; one that is `None` is left out.
    """
    name, *classes = name.split(".")
    written = "".join(
        f' {key.replace("_", "-")}="{escape(printable(str(value)))}"'
        for key, value in {"class": " ".join(classes) or None, **attributes}.items()
        if value is not None
    )
    return Html(f"<{name}{written}>" if name in _VOID else f"<{name}{written}>{join(children)}</{name}>")


def table(columns: Iterable[str], rows: Iterable[Html], classes: str = "") -> Html:
    heading = tag("tr", *(tag("th", column) for column in columns))
    return tag(f"table{classes}", tag("thead", heading), tag("tbody", *rows))


def picture(image: Image.Image, alt: str, classes: str = "", *, lossy: bool = False) -> Html:
    """Returns an `img` that holds its own pixels: a good JPEG if it is large or may be `lossy`, else a PNG."""
    file = io.BytesIO()
    if lossless := image.mode == "P" or not (lossy or image.width * image.height > _LOSSLESS_PIXELS):
        image.save(file, "PNG", compress_level=3)
    else:
        image.save(file, "JPEG", quality=92, subsampling=0)
    source = _data_url("image/png" if lossless else "image/jpeg", file.getvalue())
    # Base64 needs no escaping, which is slow at this length.
    return Html(f'{tag(f"img{classes}", alt=alt, width=image.width, height=image.height)[:-1]} src="{source}">')


def percent(share: float) -> str:
    return f"{100 * share:.3f}%"


def curve(points: Sequence[tuple[float, float]], classes: str = "") -> Html:
    """Returns an SVG area chart that fills its parent. Points run from 0 to 1, from the bottom left."""
    line = " ".join(f"{1000 * x:.2f},{1000 * (1 - y):.1f}" for x, y in points)
    floor = f"{1000 * points[-1][0]:.2f},1000 {1000 * points[0][0]:.2f},1000"
    shapes = tag("polygon", points=f"{line} {floor}"), tag("polyline", points=line)
    return tag(f"svg.curve{classes}", *shapes, viewBox="0 0 1000 1000", preserveAspectRatio="none", aria_hidden="true")


def page(kind: str, title: str, corners: Sequence[str], body: Iterable[str | None], data: object = None) -> bytes:
    """Returns the HTML file. `kind` picks its script, which can read `data`; `corners` are the four corner labels."""
    script, style = inlined(_TEMPLATES / f"{kind}.js"), (_TEMPLATES / "page.css").read_text("utf-8")
    if kind == "review":
        style += (PACKAGE / "review/player/timeline.css").read_text("utf-8")
    faces = "".join(
        f"@font-face{{font-family:{family};font-weight:{weight};src:url({_data_url('font/ttf', path.read_bytes())})}}\n"
        for family, weight, path in _FACES
    )
    document = Template((_TEMPLATES / "page.html").read_text("utf-8")).substitute(
        kind=kind,
        title=join([title]),
        style=faces + style,
        corners=join(tag("div.corner", tag("span", corner)) for corner in corners),
        body=join(body),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return document.encode()


def inlined(module: Path) -> str:
    """Returns a JavaScript module after those that it imports, as one module with no imports.

    A page that is opened from disk cannot import files. The modules come to share one scope, so their top-level names
    must differ, and `module` must itself import every one that is needed.
    """
    source = module.read_text("utf-8")
    imported = [(module.parent / name).read_text("utf-8") for name in _IMPORT.findall(source)]
    return _IMPORT.sub("", "\n".join([*imported, source]))


def is_our_page(file: Path) -> bool:
    """Returns whether `page` made this file. Its signature comes after the fonts."""
    return f'<div class="hud"><div class="corner"><span>{SIGNATURE}</span>'.encode() in head(file, 4 << 20)


def _data_url(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"
