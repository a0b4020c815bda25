"""Splits text into runs of one font each, and makes a font file for each such font.

resvg then has no choice to make. What it cannot do to a font is done to the file: OpenType features, and the bold and
italic that a browser synthesises for a family that has none.
"""

import io
import re
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from unicodedata import bidirectional
from xml.etree.ElementTree import Element, SubElement

import uharfbuzz  # type: ignore[import-untyped]
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.transform import Offset
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables import otTables

from codescan_render.assets.svg.attributes import require_initial
from codescan_render.assets.svg.cascade import ComputedStyle
from codescan_render.assets.svg.fonts import FontFaceRule, FontMatch, match_font
from codescan_render.assets.svg.markup import XML_SPACE
from codescan_render.assets.svg.transforms import numbers
from codescan_render.assets.svg.values import Tokens, cannot_draw, parsed, split, too_complex, word

_VARIANTS = {
    "small-caps": "smcp",
    "all-small-caps": "smcp c2sc",
    "none": "-liga -clig -calt",
    "no-common-ligatures": "-liga -clig",
    "no-contextual": "-calt",
    "discretionary-ligatures": "dlig",
    "lining-nums": "lnum",
    "oldstyle-nums": "onum",
    "proportional-nums": "pnum",
    "tabular-nums": "tnum",
    "diagonal-fractions": "frac",
    "slashed-zero": "zero",
}
"""The OpenType features that each keyword of `font-variant` turns on, or with a minus sign off."""
_BIDI = {
    "embed": ("\u202a", "\u202b", "\u202c"),
    "isolate": ("\u2066", "\u2067", "\u2069"),
    "plaintext": ("\u2068", "\u2068", "\u2069"),
    **dict.fromkeys(("bidi-override", "isolate-override"), ("\u202d", "\u202e", "\u202c")),
}
"""For each `unicode-bidi`, the controls that open it left to right and right to left, and the one that closes it."""
_SMALL_CAPS, _SLANT, _EMBOLDENING = 0.7, 0.25, 1 / 32
"""Chromium's scale for synthetic small capitals, its slope for synthetic italics, and its ems of synthetic bold."""
_MOST_CHARACTERS = 50_000
_CASES: dict[str, Callable[[str], str]] = {"none": str, "uppercase": str.upper, "lowercase": str.lower}


class Typesetter:
    """Collects the fonts that one picture's text needs."""

    def __init__(self) -> None:
        self._used: dict[tuple[FontMatch, frozenset[str]], tuple[str, set[str]]] = {}
        """The family name and the characters of each font with its OpenType features, which become one file."""
        self._characters, self._ends_in_space = 0, False
        self._last: tuple[Element, str] | None = None
        """The element, and its "text" or "tail", that holds the current text's last character."""

    def write(self, flat: Element, style: ComputedStyle, rules: list[FontFaceRule], text: str) -> None:
        """Appends characters to a text element or a span, with a span of its own for each run in another font."""
        flat.set(XML_SPACE, "preserve")  # resvg's own collapsing drops a space that starts a span.
        collapses, text = style("white-space") != "pre", re.sub("[\n\r\t]", " ", text)
        if collapses:
            text = re.sub(" +", " ", text.lstrip(" ") if self._last is None or self._ends_in_space else text)
        baselines = {name: style(name) for name in ("dominant-baseline", "alignment-baseline")}
        flat.attrib |= baselines
        # resvg shifts the baseline only of a span.
        is_shifted = flat.tag == "text" and "baseline-shift" in style.values
        shift = {"baseline-shift": style("baseline-shift")} if is_shifted else {}
        for run, font in self._runs(text, style, rules):
            if "font-family" not in flat.attrib and font["font-size"] == str(style.context.font_size):
                flat.attrib |= font
            if shift or not font.items() <= flat.attrib.items():
                self._last = SubElement(flat, "tspan", font | baselines | shift), "text"
            else:
                self._last = (flat[-1], "tail") if len(flat) else (flat, "text")
            setattr(*self._last, (getattr(*self._last) or "") + run)
            self._ends_in_space = collapses and run.endswith(" ")

    def finish(self) -> None:
        """Ends a `<text>`, without the space that it may end in."""
        if self._last and self._ends_in_space:
            setattr(*self._last, getattr(*self._last)[::-1].replace(" ", "", 1)[::-1])
        self._last = None

    def _runs(self, text: str, style: ComputedStyle, rules: list[FontFaceRule]) -> Iterator[tuple[str, dict[str, str]]]:
        """Yields each run of the text, and the attributes that set its font."""
        self._characters += len(text.strip())
        if self._characters > _MOST_CHARACTERS:
            raise too_complex()
        if text.strip():
            require_initial(style, "font-size-adjust", "text-orientation")
        case = _CASES.get(style("text-transform"))
        text = case(text) if case else re.sub(r"(?<![\w'’])\w", lambda found: found[0].upper(), text)
        weight, italic, features = float(style("font-weight")), style("font-style") == "italic", _features(style)
        synthesis, size = style("font-synthesis"), style.context.font_size
        fonts = {}
        for letter in dict.fromkeys(text):
            # White space that only lays out the file needs no font of the text's own.
            families = style("font-family") + (", serif" if letter.isspace() else "")
            matched = match_font(letter, families, weight, italic, rules)
            matched = matched._replace(
                embolden=matched.embolden and "weight" in synthesis, slant=matched.slant and "style" in synthesis
            )
            is_small = "smcp" in features and "smcp" not in matched.face.features
            fonts[letter] = matched, is_small and (letter.islower() or ("c2sc" in features and letter.isupper()))
        for (matched, is_small), letters in groupby(text, fonts.__getitem__):
            run = "".join(letter.upper() if is_small else letter for letter in letters)
            instance = matched, frozenset(each for each in features if each[-4:] in matched.face.features)
            family, used = self._used.setdefault(instance, (f"font{len(self._used)}", set()))
            used.update(run, " ")
            attributes = {"font-family": family, "font-size": str(size * _SMALL_CAPS if is_small else size)}
            if matched.face.axes:
                sloped = "oblique" if "slnt" in matched.face.axes else "italic"
                attributes["font-style"] = sloped if italic else "normal"
                own = style.values.get("font-variation-settings", "").replace("normal", "")
                attributes["font-variation-settings"] = own if "wght" in own else f'"wght" {matched.weight},{own}'
            yield run, attributes

    def files(self) -> Iterator[bytes]:
        """Yields each font, under the family name that its runs ask for."""
        for (matched, features), (family, used) in self._used.items():
            font = TTFont(io.BytesIO(matched.face.data), recalcTimestamp=False)
            if matched.embolden or matched.slant:
                font = _synthesised(font, matched, "".join(used))
            if features and "GSUB" in font:
                _fix_features(font["GSUB"].table, features)
            if "post" in font:  # Chromium rules its lines a tenth of an em thick, whatever the font says.
                font["post"].underlineThickness = font["head"].unitsPerEm // 10
                font["post"].underlinePosition = -font["post"].underlineThickness
            FontBuilder(font=font).setupNameTable({"familyName": family, "psName": family})
            font.save(file := io.BytesIO())
            yield file.getvalue()


def set_direction(flat: Element, style: ComputedStyle) -> None:
    """Writes `direction` and `unicode-bidi` into a finished text or span, as an anchor and Unicode's bidi controls.

    resvg sets every chunk, which is the text from one given position to the next, as a left-to-right paragraph.
    """
    is_rtl, anchor = style("direction") == "rtl", style("text-anchor")
    flat.set("text-anchor", {"start": "end", "end": "start"}.get(anchor, anchor) if is_rtl else anchor)
    starts_chunk = flat.tag != "tspan" or bool({"x", "y"} & flat.attrib.keys())
    slots = [(element, part) for element, part in _slots(flat) if getattr(element, part)]
    reverses = is_rtl or any(bidirectional(letter) in ("R", "AL") for letter in "".join(flat.itertext()))
    # A chunk's bidi control is its leftmost character, so `dx` and `dy` then shift the whole chunk.
    *openings, closing = _BIDI.get(style("unicode-bidi"), _BIDI["embed"] if starts_chunk else ("", "", ""))
    if not slots or not reverses:
        return
    is_shifted = not starts_chunk and any(numbers(flat.get("dx", "") + " " + flat.get("dy", "")))
    places = (each.get(name, "") for each in flat.iter() for name in ("x", "y", "dx", "dy", "rotate"))
    is_listed = any(numbers(text)[1:] for text in places)
    if is_rtl and (is_shifted or is_listed):
        raise cannot_draw("right-to-left text whose letters are placed one by one")
    if is_listed:
        return
    setattr(*slots[0], openings[is_rtl] + getattr(*slots[0]).removeprefix(openings[is_rtl]))
    if not starts_chunk:
        setattr(*slots[-1], getattr(*slots[-1]) + closing)
    for slot, following in pairwise(slots):  # A space that ends a chunk would go to its right, but for this mark.
        if is_rtl and getattr(*slot).endswith(" ") and getattr(*following).startswith(openings[1]):
            setattr(*slot, getattr(*slot) + "\u200f")


def paints(style: ComputedStyle) -> Element:
    return Element("tspan", {name: style(name) for name in ("fill", "fill-opacity", "stroke", "stroke-width")})


def paint_decoration(flat: Element, own: dict[str, str], lines: dict[str, str]) -> None:
    """Paints an underline as the group that sets it. The text takes the paint `lines`, and its spans keep `own`."""
    if own == lines or "textLength" in flat.attrib:
        return
    kept = own | {name: flat.attrib[name] for name in ("dominant-baseline", "alignment-baseline")}
    parts = [flat.text, *(part for child in flat for part in (child, child.tail))]
    flat.text, flat[:] = None, []
    for part in parts:
        if isinstance(part, Element):
            part.attrib, part.tail = kept | part.attrib, None
            flat.append(part)
        elif part:
            SubElement(flat, "tspan", kept).text = part
    flat.attrib |= lines


def _slots(element: Element) -> Iterator[tuple[Element, str]]:
    """Yields each place within an element that may hold characters, in their order."""
    yield element, "text"
    for child in element:
        yield from _slots(child)
        yield child, "tail"


def span_style(style: ComputedStyle, parent: ComputedStyle) -> ComputedStyle:
    """Returns a span's style with its opacity in its paints, since resvg gives a span no layer of its own."""
    require_initial(style, "filter", "mask-image", "clip-path")
    if style("text-shadow") != parent("text-shadow"):
        raise cannot_draw("a text-shadow on part of a text")
    paints = ("fill-opacity", "stroke-opacity") if "opacity" in style.values else ()
    faded = {name: str(float(style(name)) * float(style("opacity"))) for name in paints}
    return style._replace(values=style.values | faded)


def text_shadows(style: ComputedStyle) -> Tokens:
    """Returns `text-shadow` as `drop-shadow()` filters. Its blur is two standard deviations, and theirs is one."""
    shadows = style.values.get("text-shadow", "").replace("none", "")
    return parsed(re.sub(r"(px \S+px )(\S+)px", lambda found: f"{found[1]}{float(found[2]) / 2}px", shadows))


def _features(style: ComputedStyle) -> set[str]:
    keywords = " ".join(style(f"font-variant-{kind}") for kind in ("caps", "ligatures", "numeric")).split()
    features = {feature for keyword in keywords for feature in _VARIANTS.get(keyword, "").split()}
    if float(style("letter-spacing")):
        features |= {"-liga", "-clig"}
    for tag, *setting in filter(None, split(parsed(style("font-feature-settings")))):
        if tag.type == "string":
            features.add("-" * any(word(each) == "off" or each.serialize() == "0" for each in setting) + tag.value)
    return features


def _fix_features(gsub: otTables.GSUB, features: frozenset[str]) -> None:
    """Empties the features that are off, and gathers those that are on into one that each language requires."""
    records = gsub.FeatureList.FeatureRecord
    for record in records:
        if f"-{record.FeatureTag}" in features:
            record.Feature.LookupListIndex = []
    for script in (record.Script for record in gsub.ScriptList.ScriptRecord):
        for language in filter(None, [script.DefaultLangSys, *(each.LangSys for each in script.LangSysRecord)]):
            on = (records[index].Feature for index in language.FeatureIndex if records[index].FeatureTag in features)
            required = otTables.FeatureRecord()
            required.FeatureTag, required.Feature = "zzzz", otTables.Feature()
            required.Feature.LookupListIndex = sorted({index for feature in on for index in feature.LookupListIndex})
            language.ReqFeatureIndex = len(records)
            records.append(required)


def _synthesised(font: TTFont, matched: FontMatch, text: str) -> TTFont:
    """Returns the glyphs that the text needs, emboldened or slanted, as a static TrueType font."""
    subsetter = Subsetter(Options(layout_features=["*"], hinting=False))
    subsetter.populate(text=text)
    subsetter.subset(font)
    font.save(file := io.BytesIO())
    source = uharfbuzz.Font(uharfbuzz.Face(file.getvalue()))
    source.set_variations({"wght": matched.weight})
    source.synthetic_bold = _EMBOLDENING * matched.embolden, _EMBOLDENING * matched.embolden, True
    source.synthetic_slant = _SLANT * matched.slant
    lowered = Offset(0, -source.synthetic_bold[1] * source.face.upem / 2)  # HarfBuzz emboldens only upwards.
    glyphs, advances = {}, {}
    for index, name in enumerate(font.getGlyphOrder()):
        pen = TTGlyphPen(None)
        source.draw_glyph_with_pen(index, TransformPen(Cu2QuPen(pen, max_err=1), lowered))
        glyphs[name], advances[name] = pen.glyph(), source.get_glyph_h_advance(index)
    for table in {"CFF ", "CFF2", "fvar", "gvar", "avar", "HVAR", "MVAR"} & set(font.keys()):
        del font[table]
    font.sfntVersion = "\0\1\0\0"
    builder = FontBuilder(font=font)
    builder.isTTF = True
    builder.setupGlyf(glyphs)
    builder.setupMaxp()
    builder.setupHorizontalMetrics({name: (advances[name], glyph.xMin) for name, glyph in glyphs.items()})
    return font
