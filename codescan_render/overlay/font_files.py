"""Font files as HarfBuzz and FreeType read them: TrueType, OpenType, WOFF, WOFF2 and collections."""

import io
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset

_NAME_IDS = (4, 1, 6)
"""The entries of a `name` table that hold the full name, the family's name and the PostScript name."""


class Ink(NamedTuple):
    """A glyph's bounding box, in ems, with y up."""

    left: float
    bottom: float
    right: float
    top: float


@dataclass(frozen=True)
class Font:
    """One font of a file, at one setting of its axes."""

    asset: Asset
    index: int = 0
    """The font's place in a collection, from 0."""
    axes: tuple[tuple[str, float], ...] = ()
    anchors: bool = True
    """Whether the GPOS table is used. Without it, HarfBuzz stacks marks on a letter by their bounding boxes."""

    @property
    @lru_cache(maxsize=256)  # noqa: B019 (equal fonts share one, and a font must stay picklable)
    def harfbuzz(self) -> Any:
        """The `uharfbuzz.Font`, whose lengths are in the font's own units."""
        import uharfbuzz as hb  # type: ignore[import-untyped]

        face = _faces(self.asset)[self.index]
        if not self.anchors:
            # HarfBuzz does not copy a table, so the callback keeps them all alive.
            tables = {tag: face.reference_table(tag).data for tag in face.table_tags if tag != "GPOS"}
            face = hb.Face.create_for_tables(lambda _face, tag, _data: tables.get(tag), None)
        instance = hb.Font(face)
        instance.set_variations(dict(self.axes))
        return instance

    @property
    @lru_cache(maxsize=64)  # noqa: B019
    def freetype(self) -> Any:
        """The `freetype.Face`, which draws outlines."""
        import freetype  # type: ignore[import-untyped]

        face = freetype.Face(io.BytesIO(_decompressed(self.asset)), self.index)
        if self.axes:
            face.set_var_design_coords(self.harfbuzz.get_var_coords_design())
        return face

    @property
    def has_outlines(self) -> bool:
        return not {"glyf", "CFF ", "CFF2"}.isdisjoint(self.harfbuzz.face.table_tags)

    @property
    def em(self) -> int:
        """The font's units to an em."""
        return int(self.harfbuzz.scale[0])

    @property
    def in_colour(self) -> bool:
        face = self.harfbuzz.face
        return bool(face.has_color_png or face.has_color_layers or face.has_color_paint)

    def has_colour(self, glyph: int) -> bool:
        """Tells whether a glyph is in a COLR, CBDT or sbix table."""
        face = self.harfbuzz.face
        return bool(face.glyph_has_color_paint(glyph) or face.get_glyph_color_layers(glyph) or self.png(glyph))

    def png(self, glyph: int) -> bytes:
        return bytes(self.harfbuzz.get_glyph_color_png(glyph).data or b"")

    def has(self, characters: str) -> bool:
        glyph_of = self.harfbuzz.get_nominal_glyph
        return all(glyph_of(ord(character)) for character in characters)

    def ink(self, glyph: int, x: float = 0.0, y: float = 0.0) -> Ink:
        """Returns the bounding box of a glyph whose origin is at (x, y), in ems."""
        left, top, width, height = (length / self.em for length in self.harfbuzz.get_glyph_extents(glyph) or (0,) * 4)
        return Ink(x + left, y + top + height, x + left + width, y + top)

    def names(self) -> list[str]:
        """Returns the names that the font goes by, its full name first."""
        return [name for key in _NAME_IDS if (name := self.harfbuzz.face.get_name(key, "en"))]


def fonts_in(asset: Asset) -> tuple[Font, ...]:
    """Returns the fonts in a file, of which a collection has several. Refuses a file that is not a whole font."""
    return tuple(Font(asset, index) for index in range(len(_faces(asset))))


@lru_cache(maxsize=64)
def _faces(asset: Asset) -> tuple[Any, ...]:
    import uharfbuzz as hb

    blob = hb.Blob(_decompressed(asset))
    faces = tuple(hb.Face(blob, index) for index in range(hb.Face(blob).count))
    if not faces or not faces[0].unicodes:
        raise _unreadable(asset, "it maps no Unicode characters")
    return faces


@lru_cache(maxsize=64)
def _decompressed(asset: Asset) -> bytes:
    """Returns a font file without its web compression. A cut-short one would draw blanks, so it is refused."""
    from fontTools.ttLib import TTFont

    data = asset.read()
    try:
        font = TTFont(io.BytesIO(data), lazy=True, fontNumber=0, recalcBBoxes=False, recalcTimestamp=False)
        if font.flavor:
            font.flavor, plain = None, io.BytesIO()
            font.save(plain, reorderTables=None)
            return plain.getvalue()
        count = getattr(font.reader, "numFonts", 1)
        readers = (TTFont(io.BytesIO(data), lazy=True, fontNumber=index).reader for index in range(count))
        needed = max(table.offset + table.length for reader in readers for table in reader.tables.values())
    except Exception as error:  # fontTools raises whatever a damaged table happens to cause.
        raise _unreadable(asset, error) from None
    if needed > len(data):
        raise _unreadable(asset, "it is cut short")
    return data


def _unreadable(asset: Asset, cause: object) -> BadInput:
    return BadInput(f"{asset.path}: not a font that can be read ({cause}). Use a TTF, OTF, TTC, WOFF or WOFF2 file.")
