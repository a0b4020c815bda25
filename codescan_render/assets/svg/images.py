"""Decodes the pictures that an SVG embeds, and gives them to resvg as PNG in sRGB, or as flattened SVG."""

import base64
import io
from collections.abc import Callable
from xml.etree.ElementTree import Element, tostring

from PIL import Image

from codescan_render.assets.picture_decoders import MOST_PIXELS
from codescan_render.assets.svg.cascade import intrinsic_size
from codescan_render.assets.svg.foreign_object import foreign_picture
from codescan_render.assets.svg.gradients import gradient_picture
from codescan_render.assets.svg.layers import is_layered
from codescan_render.assets.svg.markup import data_uri_bytes, href, is_svg, parse
from codescan_render.assets.svg.properties import ValueContext
from codescan_render.assets.svg.shapes import size_of
from codescan_render.assets.svg.values import SvgError, Token, too_complex
from codescan_render.core.errors import BadInput
from codescan_render.core.units import Point, Size

LoadPicture = Callable[[bytes, str, Size], Image.Image]
"""Decodes a file as RGBA in sRGB, given its bytes, its name for errors, and the size that an SVG must cover."""
_GRADIENT_SIDE = 2048


class EmbeddedImages:
    """The pictures in one SVG. Those that must be rasterised here are `raster_side` pixels across."""

    def __init__(self, raster_side: int, load_picture: LoadPicture, flatten: Callable[[Element], Element]) -> None:
        self.longest_side = 0
        """The longest side of any picture that is made of pixels."""
        self._raster_side, self._load_picture, self._flatten, self._pixels = raster_side, load_picture, flatten, 0
        self._known: dict[str, tuple[str, Point]] = {}

    def fill(self, flat: Element, source: Element) -> bool:
        """Makes an `<image>` or a `<foreignObject>` an image of a known size, and returns whether it shows one."""
        if flat.tag == "foreignObject":
            size = size_of(flat.attrib, (0, 0))
            if not all(size) or not (picture := foreign_picture(source, size, self._raster_side)):
                return False
            flat.tag = "image"
            flat.attrib |= {"href": self._png_address(picture), "preserveAspectRatio": "none"}
            return True
        if not href(source):
            return False
        address, (own_width, own_height) = self.decoded(href(source))
        width, height = size_of(flat.attrib, (-1, -1))
        scale = width / own_width if width >= 0 else height / own_height if height >= 0 else 1
        width, height = size_of(flat.attrib, (own_width * scale, own_height * scale))
        flat.attrib |= {"href": address, "width": str(width), "height": str(height)}
        return True

    def decoded(self, address: str) -> tuple[str, Point]:
        """Returns the address that resvg should read in place of this one, and the picture's own size."""
        if address not in self._known:
            try:
                self._known[address] = self._decode(data_uri_bytes(address, "picture"))
            except BadInput as error:
                raise SvgError(error) from None
            except (SyntaxError, ValueError):
                raise SvgError("a picture embedded in it is cut short or damaged. Export it again.") from None
        return self._known[address]

    def gradient(self, gradient: Token, size: Point, context: ValueContext) -> str:
        """Returns the address of a picture of a CSS gradient that fills a box of that size."""
        key = f"{gradient.serialize()} {size} {context}"
        if key not in self._known:
            picture = gradient_picture(gradient, size, min(self._raster_side, _GRADIENT_SIDE), context)
            self._known[key] = self._png_address(picture), size
        return self._known[key][0]

    def _decode(self, data: bytes) -> tuple[str, Point]:
        size = None
        if is_svg(data[: 1 << 16]):
            size = intrinsic_size(root := parse(data))
            # resvg draws no text in an embedded SVG, nor can its layers be rearranged, so it gets those as pixels.
            if root.find(".//{*}text") is None and not is_layered(flat := self._flatten(root)):
                return _address(tostring(flat), "image/svg+xml"), size
        picture = self._load_picture(data, "a picture embedded in it", Size(self._raster_side, 1))
        return self._png_address(picture), size or picture.size

    def _png_address(self, picture: Image.Image) -> str:
        self.longest_side = max(self.longest_side, *picture.size)
        self._pixels += picture.width * picture.height
        if self._pixels > MOST_PIXELS:
            raise too_complex()
        picture.save(file := io.BytesIO(), "PNG", compress_level=1)
        return _address(file.getvalue(), "image/png")


def _address(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"
