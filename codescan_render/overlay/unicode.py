"""What Unicode says of text, whatever its font: its graphemes, line breaks, directions and capitals."""

import itertools
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

SOFT_HYPHEN = "\u00ad"

_IGNORABLE = re.compile(
    "[\u00ad\u034f\u061c\u17b4\u17b5\u180b-\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
"""The default-ignorable characters that steer shaping, breaking or direction. No font needs a glyph for them."""
_DEBRIS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u115f\u1160\u180f\ufff0-\ufffc\U0001bca0-\U0001bca3]")
"""Control characters, fillers and the placeholders that word processors leave, all of which draw nothing."""
_BLANK = re.compile("[\t\u1680\u2800\u3164\uffa0]")
_NEWLINE = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_UNSPACED = re.compile("[\u2e80-\u312f\u3190-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff]")
"""Han characters, kana and their punctuation."""
_ENDING = re.compile("\\w[\u3041-\u3096]")
_LONGEST_PHRASE = 10
_RIGHT_TO_LEFT_LANGUAGES = frozenset({"ar", "ckb", "dv", "fa", "he", "ks", "ps", "sd", "syr", "ug", "ur", "yi"})


def cleaned(text: str) -> str:
    """Returns pasted text with its accents composed, one kind of newline, and no control characters."""
    return unicodedata.normalize("NFC", _DEBRIS.sub("", _BLANK.sub(" ", _NEWLINE.sub("\n", text))))


def visible(text: str) -> str:
    """Returns the characters of `text` that a font must draw, which are all but the spaces and the ignorable ones."""
    return "".join(_IGNORABLE.sub("", text).split())


def joiner(before: str, after: str) -> str:
    """Returns what goes between two clauses: a space, except at an end or in Chinese and Japanese, which have none."""
    return " " if before and after and not (_UNSPACED.match(before[-1]) and _UNSPACED.match(after[0])) else ""


def graphemes(text: str) -> list[tuple[int, int]]:
    """Returns the start and end of each thing that a reader takes for one character (UAX 29)."""
    from icu4py.breakers import CharacterBreaker

    return _spans(CharacterBreaker(text, "und"))


@lru_cache(maxsize=1024)
def unbreakable(text: str, language: str, phrases: bool = False) -> tuple[tuple[int, int], ...]:
    """Returns the start and end of each stretch between two places where a line may break (UAX 14).

    With `phrases`, Japanese and Korean break only between phrases, as their headings do.
    """
    from icu4py.breakers import LineBreaker

    stretches: list[tuple[int, int]] = []
    # The strict rules keep small kana off the start of a line.
    for start, end in _spans(LineBreaker(text, f"{_primary(language)}@lb=strict" + ";lw=phrase" * phrases)):
        # ICU often takes a word's ending, which is in hiragana, for a phrase of its own.
        if phrases and start and _ENDING.match(text, start - 1) and end - stretches[-1][0] <= _LONGEST_PHRASE:
            start = stretches.pop()[0]
        stretches.append((start, end))
    return tuple(stretches)


def _spans(pieces: Iterable[str]) -> list[tuple[int, int]]:
    """Returns each piece's start and end in characters. ICU's own offsets count UTF-16 units."""
    return list(itertools.pairwise(itertools.accumulate(map(len, pieces), initial=0)))


@lru_cache(maxsize=1024)
def bidi_levels(paragraph: str, language: str) -> tuple[bool, tuple[int, ...]]:
    """Returns whether a paragraph runs right to left, and each character's embedding level (UAX 9).

    The first letter decides, except that in a right-to-left language any right-to-left letter does. So an Arabic
    sentence may open with a Latin brand name.
    """
    classes = set(map(unicodedata.bidirectional, paragraph))
    if classes.isdisjoint({"R", "AL", "AN", "RLE", "RLO", "RLI"}):
        return False, (0,) * len(paragraph)
    import bidi  # type: ignore[import-untyped]

    by_language = _primary(language) in _RIGHT_TO_LEFT_LANGUAGES and not classes.isdisjoint({"R", "AL"})
    right_to_left = by_language or bool(bidi.get_base_level(paragraph))
    # The library gives the levels only in this report, one for each byte of UTF-8.
    report = bidi.get_display(paragraph, base_dir="R" if right_to_left else "L", debug=True)
    levels = re.findall(r"Level\(\s+(\d+)", report.rpartition("levels: [")[2])
    firsts = (int(level) for level, byte in zip(levels, paragraph.encode(), strict=False) if byte & 0xC0 != 0x80)
    return right_to_left, tuple(firsts)


def capitals(text: str, language: str) -> str:
    match _primary(language):
        case "tr" | "az":
            text = unicodedata.normalize("NFC", text).replace("i", "İ")
        case "lt":
            text = re.sub("(?<=[ijį])\u0307", "", text)
        case "el":
            text = _without_greek_accents(text)
    # Georgian has capitals in Unicode, but running text never takes them.
    return unicodedata.normalize("NFC", re.sub("[^\u10d0-\u10ff]+", lambda run: run[0].upper(), text))


def _without_greek_accents(text: str) -> str:
    """Drops the accents, as Greek capitals do, except from the word "or". A diaeresis keeps two vowels apart."""
    text = re.sub("(?i)(?<=[αεο]\u0301)([ιυ])(?!\u0308)", "\\1\u0308", unicodedata.normalize("NFD", text))
    kept_or_dropped = r"(?i)(\bη\u0301(?!\w))|([α-ω]\u0308?)[\u0300\u0301\u0313\u0314\u0342]+"
    return re.sub(kept_or_dropped, r"\1\2", text)


def _primary(language: str) -> str:
    return language.partition("-")[0].lower()
