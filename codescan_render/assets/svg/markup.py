"""Reads an SVG's XML, in any encoding, compressed or not, and the `data:` addresses in it."""

import base64
import codecs
import re
import zlib
from contextlib import suppress
from urllib.parse import unquote, unquote_to_bytes
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from codescan_render.assets.svg.values import external_link, too_complex

SVG = "http://www.w3.org/2000/svg"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
MOST_ELEMENTS = 200_000
_MOST_COPIES = 1_000_000
"""The most elements, counting those that each `<use>` copies. This is resvg's own limit."""
_MOST_BYTES = 256 << 20
_START = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->)*+<(?:!DOCTYPE\s+)?(?:[\w.-]+:)?svg\b", re.DOTALL)


def is_svg(head: bytes) -> bool:
    """Whether a file that starts with these bytes is XML whose root is `svg`."""
    with suppress(LookupError, zlib.error):
        return bool(_START.match(_text(_inflated(head, 1 << 20), "ignore")))
    return False


def parse(data: bytes) -> Element:
    """Returns the root. Raises `SyntaxError` or `ValueError` if the file is not well formed."""
    try:
        data = _inflated(data, _MOST_BYTES + 1)
    except zlib.error as error:
        raise ValueError from error
    if len(data) > _MOST_BYTES or data.count(b"<") > 2 * MOST_ELEMENTS:
        raise too_complex()
    text = _text(data, "strict")
    if linked := re.search(r"""<\?xml-stylesheet[^<>]*?href\s*=\s*["']([^"'#][^"']*)""", text):
        raise external_link("style sheet", linked[1])
    root = ElementTree.fromstring(text)
    if sum(1 for _ in root.iter()) > MOST_ELEMENTS or _copies(root, elements_by_id(root), {}) > _MOST_COPIES:
        raise too_complex()
    return root


def elements_by_id(root: Element) -> dict[str, Element]:
    """Returns the first element with each id."""
    return {key: element for element in reversed(list(root.iter())) if (key := element.get("id"))}


def tag_of(element: Element) -> str:
    """Returns the name of an SVG element. That of any other keeps its namespace."""
    return element.tag.removeprefix(f"{{{SVG}}}")


def href(element: Element) -> str:
    return element.get("href", element.get("{http://www.w3.org/1999/xlink}href", "")).strip()


def data_uri_bytes(address: str, kind: str) -> bytes:
    """Returns the bytes in a `data:` address, whatever type it declares. Any other address is refused."""
    header, comma, body = address.partition(",")
    if not comma or not header.lower().startswith("data:"):
        raise external_link(kind, address)
    data = unquote_to_bytes(body)
    return base64.b64decode(data + b"==") if header.lower().rstrip().endswith("base64") else data


def _copies(element: Element, by_id: dict[str, Element], known: dict[Element, int]) -> int:
    if element not in known:
        known[element] = 0  # A browser does not follow a `<use>` round a loop.
        target = by_id.get(unquote(href(element)[1:])) if tag_of(element) == "use" else None
        known[element] = 1 + sum(_copies(each, by_id, known) for each in (element if target is None else [target]))
    return known[element]


def _inflated(data: bytes, most: int) -> bytes:
    return zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(data, most) if data.startswith(b"\x1f\x8b") else data


def _text(data: bytes, errors: str) -> str:
    """Decodes by the byte-order mark or the XML declaration. The XML parser itself knows no multi-byte encodings."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors).lstrip()
    if b"\0" in data[:2]:
        return data.decode("utf-16-le" if data[0] else "utf-16-be", errors).lstrip()
    declared = re.match(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf)([\w-]+)""", data[:256], re.IGNORECASE)
    return data.decode(declared[1].decode() if declared else "utf-8-sig", errors).lstrip()
