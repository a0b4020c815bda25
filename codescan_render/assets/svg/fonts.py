"""Chooses the font for an SVG's text, among those that it embeds and those that are built in."""

import io
import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from fontTools.ttLib import TTFont

from codescan_render.assets.svg.markup import data_uri_bytes
from codescan_render.assets.svg.values import NUMBER, SvgError, Tokens, function, number, parsed, split, url, word
from codescan_render.core.resources import PACKAGE

_STAND_INS = {
    "Arimo": "arial|helvetica(neue)?|arimo|liberationsans|nimbussans|sans(serif)?|(ui)?sansserif|systemui|applesystem",
    "Tinos": "times(newroman)?|tinos|liberationserif|nimbusroman|(ui)?serif",
    "Cousine": "courier(new)?|cousine|liberationmono|(ui)?monospace|mono",
}
"""The built-in families that stand in for generic ones, and for the typefaces whose widths they share."""
_OWN = "ChakraPetch-Regular", "ChakraPetch-SemiBold", "SourceSerifPro-Regular", "CodescanSymbols-Regular"
_STYLE_SUFFIX = "(?:ps)?(?:mt)?(?:regular|roman)?(?P<bold>bold)?(?P<italic>italic|oblique)?(?:mt)?"
"""What may follow a family in a PostScript name, such as Arial-BoldMT."""
_WEIGHTS = {**NUMBER, "=normal": 400, "=bold": 700}


class InstalledFont:
    """One font file, decompressed."""

    def __init__(self, data: bytes, name: str) -> None:
        try:
            font = TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False, fontNumber=0)
            self.characters = set(font.getBestCmap())
            self.axes = {axis.axisTag for axis in font["fvar"].axes} if "fvar" in font else set()
            self.is_bold = "OS/2" in font and font["OS/2"].usWeightClass >= 600
            self.is_italic = bool(font["head"].macStyle & 2) or bool(self.axes & {"ital", "slnt"})
            features = font["GSUB"].table.FeatureList if "GSUB" in font else None
            self.features = {record.FeatureTag for record in features.FeatureRecord} if features else set()
            font.flavor = None
            font.save(file := io.BytesIO())
        except Exception:  # fontTools has no one error for a damaged font.
            raise SvgError(f'its embedded font "{name}" is damaged, or is not TTF, OTF, WOFF or WOFF2.') from None
        self.data = file.getvalue()


class FontMatch(NamedTuple):
    """The font that matches some text, and whether its bold or italic must be synthesised."""

    face: InstalledFont
    weight: float
    """The weight to set on a variable font."""
    embolden: bool
    slant: bool


class FontFaceRule:
    """An `@font-face` rule. Its file is read only once some text needs it."""

    def __init__(self, descriptors: dict[str, Tokens]) -> None:
        self.family = _name(descriptors.get("font-family", []))
        weights = [number(each, _WEIGHTS) for each in descriptors.get("font-weight", []) if word(each) != "auto"]
        self.weights = (min(weights), max(weights)) if weights else None
        self.italic = any(word(token) in ("italic", "oblique") for token in descriptors.get("font-style", []))
        self._ranges = [each for each in descriptors.get("unicode-range", []) if each.type == "unicode-range"]
        self._sources = [source for source in split(descriptors.get("src", [])) if source]

    def covers(self, code: int) -> bool:
        return not self._ranges or any(each.start <= code <= each.end for each in self._ranges)

    def distance(self, weight: float, italic: bool) -> tuple[bool, bool, float]:
        """Returns a sort key for CSS's font matching within a family. The lowest is the best match."""
        low, high = self.weights or (400, 400)
        nearest = min(max(weight, low), high)
        wrong_side = nearest < weight if weight > 500 else nearest > (500 if weight >= 400 else weight)
        return self.italic != italic, wrong_side, abs(nearest - weight)

    @cached_property
    def face(self) -> InstalledFont | None:
        """The first source that can be read. It is None if all are `local()` fonts that are not built in."""
        refusals = []
        for source, *_ in self._sources:
            try:
                if function(source) != "local":
                    return InstalledFont(data_uri_bytes(url(source) or "", "font"), self.family)
                if face := _built_in(_name(split(source.arguments)[0]), 400, False):
                    return face
            except SvgError as refusal:
                refusals.append(refusal)
        if refusals:
            raise refusals[0]
        return None


def match_font(letter: str, families: str, weight: float, italic: bool, rules: list[FontFaceRule]) -> FontMatch:
    """Returns the first font in a `font-family` that has the character. A symbol may come from any built-in font."""
    names = [_name(part) for part in split(parsed(families))]
    found = False
    for matched in _candidates(ord(letter), names, weight, italic, rules):
        found = True
        if ord(letter) in matched.face.characters:
            return matched
    advice = "Convert its text to outlines, or embed the font."
    if not found and not any(rule.family == name and rule.face for rule in rules for name in names):
        raise SvgError(f'its text is set in "{names[0]}", which is neither inside it nor built in. {advice}')
    if not letter.isalnum():
        for matched in _candidates(ord(letter), [*_STAND_INS, *_OWN], weight, italic, []):
            if ord(letter) in matched.face.characters or not letter.isprintable():
                return matched
    raise SvgError(f'no font of its text in "{names[0]}" has "{letter}". {advice}')


def _candidates(
    code: int, names: list[str], weight: float, italic: bool, rules: list[FontFaceRule]
) -> Iterator[FontMatch]:
    """Yields each font of those families in order, unless its `unicode-range` leaves out the character."""

    def matched(face: InstalledFont, weights: tuple[float, float] | None = None, is_italic: bool = False) -> FontMatch:
        low, high = weights or (1, 1000)
        is_bold = face.is_bold or (high >= 600 if weights else "wght" in face.axes)
        slant = italic and not is_italic and not face.is_italic
        return FontMatch(face, min(max(weight, low), high), weight >= 600 and not is_bold, slant)

    for name in names:
        family = [rule for rule in reversed(rules) if rule.family.lower() == name.lower()]
        best = min((rule.distance(weight, italic) for rule in family), default=None)
        for rule in family:
            if rule.distance(weight, italic) == best and rule.covers(code) and rule.face:
                yield matched(rule.face, rule.weights, rule.italic)
        if not family and (face := _built_in(name, weight, italic)):
            yield matched(face)


def _built_in(name: str, weight: float, italic: bool) -> InstalledFont | None:
    key = re.sub("[^a-z0-9]", "", name.lower())
    for family, names in _STAND_INS.items():
        if found := re.fullmatch(f"(?:{names}){_STYLE_SUFFIX}", key):
            style = "Bold" * bool(found["bold"] or weight > 500) + "Italic" * bool(found["italic"] or italic)
            return _file(f"svg/{family}-{style or 'Regular'}")
    own = {file.lower().replace("-", ""): file for file in _OWN}
    file = own.get(key) or own.get(key + "semibold" * (weight > 500)) or own.get(f"{key}regular")
    return _file(file) if file else None


@cache
def _file(name: str) -> InstalledFont:
    return InstalledFont((PACKAGE / f"fonts/{name}.ttf").read_bytes(), name)


def _name(tokens: Tokens) -> str:
    return " ".join(str(getattr(token, "value", "")) for token in tokens)
