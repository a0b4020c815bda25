"""An SVG file as a picture that can be drawn at any size."""

import io
import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import resvg_py
from PIL import Image

from codescan_render.assets.picture_decoders import LazyImage
from codescan_render.assets.svg.cascade import intrinsic_size
from codescan_render.assets.svg.flatten import Flattener, SharedResources
from codescan_render.assets.svg.images import LoadPicture
from codescan_render.assets.svg.layers import composed
from codescan_render.assets.svg.markup import SVG, parse
from codescan_render.assets.svg.values import SvgError, too_complex
from codescan_render.core.errors import BadInput
from codescan_render.core.limits import MAX_TEXTURE_SIDE
from codescan_render.core.units import Size

DEFAULT_SIDE = 4096
"""The pixels along the longer side of a drawing for which no size is asked."""
_MOST_PIXELS = 8192 * 8192
_LEAST_SIDE = 64


def open_svg(data: bytes, name: str, cover: Size | None, load_picture: LoadPicture) -> LazyImage:
    """Opens an SVG at a size that just covers `cover` pixels. `load_picture` decodes the pictures that it embeds.

    Raises `SyntaxError` or `ValueError` if the SVG is not well formed.
    """
    with _refusing(name):
        width, height = intrinsic_size(source := parse(data))
    scale = max(cover.width / width, cover.height / height) if cover else DEFAULT_SIDE / max(width, height)
    scale = min(scale, MAX_TEXTURE_SIDE / max(width, height), math.sqrt(_MOST_PIXELS / width / height))
    size = Size(max(1, round(width * scale)), max(1, round(height * scale)))

    @_refusing(name)
    def draw() -> Image.Image:
        resources = SharedResources(min(2 * max(*size, _LEAST_SIDE), DEFAULT_SIDE), load_picture)
        root = Flattener(source, resources).flattened()
        # resvg does not filter a picture that it shrinks, so one with embedded pictures is drawn large and reduced.
        wanted = min(2 * resources.images.longest_side, max(4 * max(size), 1024), DEFAULT_SIDE)
        factor = max(max(wanted, _LEAST_SIDE) // max(size), 1)
        picture = _rendered(root, Size(size.width * factor, size.height * factor), resources.typesetter.files())
        if resources.is_animated and not picture.getbbox():
            raise SvgError("its animation starts or ends with nothing to see. Export the frame that you want.")
        return picture.reduce(factor)

    return LazyImage("SVG", size, draw)


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except SvgError as refusal:
        raise BadInput(f"{name}: {refusal}") from None
    except RecursionError:
        raise BadInput(f"{name}: {too_complex()}") from None


def _rendered(root: ElementTree.Element, size: Size, fonts: Iterator[bytes]) -> Image.Image:
    """Has resvg draw a flattened SVG, stretched to that size so that rounding leaves no clear line along an edge."""
    root.attrib.update(width=str(size.width), height=str(size.height), preserveAspectRatio="none", overflow="visible")
    canvas = ElementTree.Element("svg", xmlns=SVG, width=str(size.width), height=str(size.height))
    canvas.extend(composed(root, size))
    svg = ElementTree.tostring(canvas, encoding="unicode")
    with tempfile.TemporaryDirectory() as folder:  # resvg takes fonts only as files.
        files = []
        for number, font in enumerate(fonts):
            files.append(Path(folder, f"{number}.ttf"))
            files[-1].write_bytes(font)
        try:
            png = resvg_py.svg_to_bytes(svg, dpi=96, skip_system_fonts=True, font_files=list(map(str, files)))
        except BaseException as error:  # A panic in Rust is no `Exception`, and its class cannot be imported.
            if type(error).__name__ == "PanicException":
                raise SvgError("a size or a position in it is too large to be drawn.") from None
            raise
    return Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA")
