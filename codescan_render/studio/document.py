"""Changes a script's text. No change loses a comment, or touches a line that does not hold what it changes."""

import copy
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import reduce
from typing import Any

from codescan_render.core.errors import BadInput
from codescan_render.studio.toml_text import Entry, Keys, comments_of, dotted, entries_of, examples_of, inline, pair

_COMMENT_LINES = r"(?:[ \t]*#.*\n)*"


class Document:
    """Each change is made to the text and to its plain values, and is refused unless the two still agree."""

    def __init__(self, text: str) -> None:
        self._read(text)

    def get(self, keys: Keys) -> Any:
        """Returns a copy of the value that is written at `keys`, or None."""
        return copy.deepcopy(value_at(self._values, keys))

    def set(self, keys: Keys, value: Any) -> None:
        """Writes a value, and leaves as they are any parts of it that are already so. None removes it."""
        keys, old = tuple(keys), self.get(keys)
        if value is None:
            self.remove(keys)
        elif isinstance(old, dict) and isinstance(value, dict):
            for key in value | old:
                self.set([*keys, key], value.get(key))
        elif isinstance(old, list) and isinstance(value, list) and old and value:
            self._set_items(keys, old, value)
        elif old is None:
            self._add(keys, value)
        elif old != value or type(old) is not type(value):
            entry = self._entry(keys)
            if entry and not entry.is_heading and (entry.inside is not None or not _is_tables(keys, value)):
                self._change(keys, _setter(keys, value), lambda: [self._replaced(entry, entry.value, inline(value))])
            else:
                self._rewrite(keys, value)

    def remove(self, keys: Keys) -> None:
        """Removes a value. Its comments stay, and so does the table or list that held it."""
        if self.get(keys := tuple(keys)) is None:
            return
        del (holder := self.get(keys[:-1]))[_index(holder, keys[-1])]
        self._read(self._without(keys))
        if self.get(keys[:-1]) is None:
            self._add(keys[:-1], holder)

    def insert(self, keys: Keys, index: int, value: Any) -> None:
        """Adds an item to the list at `keys`."""
        if not (items := self.get(keys := tuple(keys))):
            self.set(keys, [value])
            return
        items.insert(index, value)
        if not (self._entry(keys) or isinstance(value, dict)):
            self._rewrite(keys, items)
            return

        def texts() -> Iterator[str]:
            spans, text = self._item_spans(keys), self.text
            start, end = spans[max(index - 1, 0)]
            if not self._entry(keys):
                table = _table(f"[[{dotted(_unnumbered(keys))}]]", value)
                yield f"{text[:end]}\n{table}{text[end:]}" if index else f"{text[:start]}{table}\n{text[start:]}"
            elif text[end - 1] == "\n":
                indent, at = re.findall(r"[ \t]*", text[start:end])[0], end if index else start
                yield f"{text[:at]}{indent}{inline(value)},\n{text[at:]}"
            else:
                before = f"{text[:start]}{inline(value)}, {text[start:]}"
                yield f"{text[:end]}, {inline(value)}{text[end:]}" if index else before

        self._change(keys, _setter(keys, items), texts)

    def reorder(self, keys: Keys, order: Iterable[int]) -> None:
        """Puts the items of a list, with their comments, in the `order` of their present indices."""
        items, order = self.get(keys := tuple(keys)), list(order)

        def texts() -> Iterator[str]:
            spans, text = self._item_spans(keys), self.text
            for (start, end), index in reversed(list(zip(spans, order, strict=True))):
                text = text[:start] + self.text[slice(*spans[index])] + text[end:]
            yield text

        self._change(keys, _setter(keys, [items[index] for index in order]), texts)

    def has_example(self, keys: Keys) -> bool:
        """Whether the list at `keys` is there as a whole, but commented out."""
        return any("[[" in self.text[item.start : item.end] for item in self._example_items(tuple(keys)))

    def _example_items(self, keys: tuple[str, ...]) -> list[Entry]:
        """Returns the headings of a list's items that are commented out."""
        headings = (entry for entry, _ in examples_of(self.text, self._entries) if entry.is_heading)
        return [entry for entry in headings if entry.keys[:-1] == keys]

    def _read(self, text: str) -> None:
        self.text = text if text.endswith("\n") else f"{text}\n"
        self._values, self._entries = tomllib.loads(self.text), entries_of(self.text)

    def _change(self, keys: Keys, change: Callable[[Any], None], texts: Callable[[], Iterable[str]]) -> None:
        """Takes the first of the `texts` whose values are those that result from `change`."""
        change(expected := self.get([]))
        with suppress(TypeError, ValueError):  # TOML has no such value.
            for text in texts():
                with suppress(tomllib.TOMLDecodeError):
                    if tomllib.loads(text.encode().decode()) == expected:
                        self._read(text)
                        return
        raise BadInput(f"{'.'.join(keys)}: the page cannot write this into the script. Use a text editor.")

    def _rewrite(self, keys: tuple[str, ...], value: Any) -> None:
        """Writes anew a value that has, or is to have, headings or dotted keys. An item takes its list along."""
        if isinstance(holder := self.get(keys[:-1]), list):
            holder[_index(holder, keys[-1])] = value
            self._rewrite(keys[:-1], holder)
        else:
            self._read(self._without(keys))
            self._add(keys, value)

    def _set_items(self, keys: Keys, old: list[Any], new: list[Any]) -> None:
        """Changes a list into another. If one item is added or removed, the others are not touched."""
        first = next((index for index, both in enumerate(zip(old, new, strict=False)) if both[0] != both[1]), None)
        first = min(len(old), len(new)) if first is None else first
        for index in range(first, first + len(new) - len(old)):
            self.insert(keys, index, new[index])
        for _ in range(len(old) - len(new)):
            self.remove([*keys, str(first + 1)])
        for place, item in enumerate(new, 1):
            self.set([*keys, str(place)], item)

    def _add(self, keys: tuple[str, ...], value: Any) -> None:
        depth = next(depth for depth in reversed(range(len(keys))) if value_at(self._values, keys[:depth]) is not None)
        holder = value_at(self._values, keys[:depth])
        if isinstance(holder, list):
            self.insert(keys[:depth], len(holder), _nested(keys[depth + 1 :], value))
        elif not isinstance(holder, dict):
            self.set(keys[:depth], _nested(keys[depth:], value))
        elif isinstance(value, dict) and value and keys == _unnumbered(keys):
            for key, item in value.items():
                self.set([*keys, key], item)
        elif not (_is_tables(keys, value) and self._added_in_examples(keys, value)):
            self._change(keys, _setter(keys, value), lambda: self._ways_to_add(keys, value))

    def _added_in_examples(self, keys: tuple[str, ...], items: list[Any]) -> bool:
        """Writes a list under those of its headings that are commented out, and returns whether there were any."""
        text, examples = self.text, self._example_items(keys)[: len(items)]
        for example in reversed(examples):
            heading, old = f"[[{dotted(keys)}]]", text[example.start : example.end]
            text = f"{text[: example.start]}{heading}{f' {old}' * (old.lstrip('# ') != heading)}{text[example.end :]}"
        with suppress(BadInput):
            self._change(keys, _setter(keys, [{}] * len(examples)), lambda: [text] * bool(examples))
            for index in range(len(examples), len(items)):
                self.insert(keys, index, items[index])
            self.set(keys, items)
            return True
        return False

    def _ways_to_add(self, keys: tuple[str, ...], value: Any) -> Iterator[str]:
        """Yields the text with a new key in each of the places where it might go, the best first."""
        text = self.text
        holders = [entry for entry in self._entries if _leads_to(entry.keys, keys)]
        nearest = max(holders, key=lambda entry: len(entry.keys), default=Entry((), 0, 0, 0))
        line = pair(keys[len(nearest.keys) :], value)
        if not nearest.is_heading:
            members = [entry.end for entry in self._entries if entry.inside == nearest.keys]
            at = max(members, default=0)
            yield f"{text[:at]}, {line}{text[at:]}" if at else self._replaced(nearest, nearest.value, f"{{ {line} }}")
            return
        if _is_tables(keys, value):
            yield self._with_tables(keys, *(_table(f"[[{dotted(keys)}]]", item) for item in value))
        yield from self._in_examples(keys, value, len(nearest.keys))
        headed = self._with_tables(keys, _table(f"[{dotted(keys[:-1])}]", {keys[-1]: value}))
        if not nearest.keys:
            yield headed
        at = self._last_of_section(nearest)
        yield f"{text[:at]}{line}\n{text[at:]}"
        yield headed

    def _in_examples(self, keys: tuple[str, ...], value: Any, depth: int) -> Iterator[str]:
        """Yields the text with a key written in the place of one that is commented out, or under such a heading.

        Anywhere else, it would become a duplicate as soon as the user took off the `#`.
        """
        examples = [found for found in examples_of(self.text, self._entries) if _leads_to(found[0].keys, keys)]
        for example, heading in sorted(examples, key=lambda found: -len(found[0].keys)):
            text, heading = self.text, example if example.is_heading else heading
            own = len(heading.keys) if heading else depth
            if example.is_heading and own < len(keys):
                text = f"{text[: example.end]}\n{pair(keys[own:], value)}{text[example.end :]}"
            elif not example.is_heading:
                line = pair(example.keys[own:], _nested(keys[len(example.keys) :], value))
                text = f"{text[: example.start]}{line} {text[example.start :]}"
            yield text[: heading.start] + text[heading.start + 1 :].lstrip(" ") if heading else text

    def _with_tables(self, keys: Keys, *tables: str) -> str:
        """Returns the text with new tables after those that are most nearly related to `keys`, or else at its end."""
        headings = [entry for entry in self._entries if entry.is_heading]
        families = ([one for one in headings if _leads_to(keys[:depth], one.keys)] for depth in range(len(keys), 0, -1))
        family = next(filter(None, families), None)
        at = self._end_of_section(family[-1]) if family else len(self.text)
        return "\n".join([self.text[:at], *tables]) + self.text[at:]

    def _without(self, keys: tuple[str, ...]) -> str:
        """Returns the text without the entries that make up a value, but with their comments."""
        document = self
        while found := [entry for entry in document._entries if _leads_to(keys, entry.keys)]:
            # An item of a list goes at once, since the next then takes its number.
            if found[0].inside is not None:
                document = Document(document._without_member(found[0]))
                if found[0].keys == keys:
                    break
            else:
                text = document.text
                for entry in reversed([entry for entry in found if entry.inside is None]):
                    text = _without_line(text, entry, alone=len(found) == 1)
                return text
        return document.text

    def _without_member(self, entry: Entry) -> str:
        """Returns the text without an entry that stands in brackets, and without its comma."""
        text, start, end = self.text, entry.start, entry.end
        others = [other for other in self._entries if other.inside == entry.inside and other != entry]
        if not others and (holder := self._entry(entry.inside or ())):
            return self._replaced(holder, holder.value, "[]" if text[holder.value] == "[" else "{}")
        if comma := re.compile(r"\s*,[ \t]*").match(text, end):
            end = comma.end()
        elif text[others[-1].end : start].strip() == ",":
            start = others[-1].end
        if text[end] == "\n" and not text[(line := _line_start(text, start)) : start].strip():
            start, end = line, end + 1
        return self._replaced(entry._replace(end=end), start, "")

    def _replaced(self, entry: Entry, start: int, new: str) -> str:
        """Returns the text with `new` from `start` to the end of an entry. Any comments there move above its key."""
        text, line = self.text, max(one.start for one in self._entries if one.inside is None and one.start <= start)
        return f"{text[:line]}{_comment_lines(text[start : entry.end])}{text[line:start]}{new}{text[entry.end :]}"

    def _entry(self, keys: tuple[str, ...]) -> Entry | None:
        return next((entry for entry in self._entries if entry.keys == keys), None)

    def _item_spans(self, keys: tuple[str, ...]) -> list[tuple[int, int]]:
        """Returns where each item of a list starts and ends, with its comments if it has its lines to itself."""
        text, items = self.text, [entry for entry in self._entries if entry.keys[:-1] == keys]
        if items[0].is_heading:
            headings = [entry for entry in self._entries if entry.is_heading]
            lasts = [[entry for entry in headings if _leads_to(item.keys, entry.keys)][-1] for item in items]
            ends = [self._end_of_section(last) for last in lasts]
        else:
            tails = [re.compile(r"[ \t]*,[ \t]*(#.*)?\n").match(text, item.end) for item in items]
            if not all(tails) or any(text[_line_start(text, item.start) : item.start].strip() for item in items):
                return [(item.start, item.end) for item in items]
            ends = [tail.end() for tail in filter(None, tails)]
        return [(self._start_of_comments(item), end) for item, end in zip(items, ends, strict=True)]

    def _start_of_comments(self, entry: Entry) -> int:
        """Returns the start of the comments straight above an entry, or of its line if it has none."""
        start, comments = _line_start(self.text, entry.start), {note.end(): note for note in comments_of(self.text)}
        while note := comments.get(start - 1):
            if self.text[(line := _line_start(self.text, note.start())) : note.start()].strip():
                break
            start = line
        return start

    def _last_of_section(self, heading: Entry) -> int:
        """Returns the end of the last line with a value under a heading."""
        end = heading.end
        for entry in (entry for entry in self._entries if entry.start >= heading.end):
            if entry.is_heading:
                break
            end = max(end, entry.end)
        return end and self.text.index("\n", end) + 1

    def _end_of_section(self, heading: Entry) -> int:
        """Returns the end of a heading's values, and of the comments that follow them and do not lead to another."""
        end = self._last_of_section(heading)
        comments = re.compile(rf"{_COMMENT_LINES}(?=[ \t]*\n|\Z)").match(self.text, end)
        return comments.end() if comments else end


def value_at(value: Any, keys: Keys) -> Any:
    """Returns what nested tables and lists hold at a key path, or None."""
    for key in keys:
        if isinstance(value, list):
            value = value[int(key) - 1] if key.isdecimal() and 0 < int(key) <= len(value) else None
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def _without_line(text: str, entry: Entry, *, alone: bool) -> str:
    """Returns the text with only the comments of an entry that starts a line.

    A heading that goes `alone` is commented out if comments follow it, which may be its keys, commented out too.
    """
    start, end = _line_start(text, entry.start), text.index("\n", entry.end) + 1
    before, kept, after = text[:start], _comment_lines(text[start:end]), text[end:]
    if entry.is_heading and alone and after.startswith("#"):
        return f"{before}#{text[start:]}"
    if not kept and before.endswith("\n\n") and after[:1] in ("", "\n"):
        before = before[:-1]
    return before + kept + after


def _comment_lines(text: str) -> str:
    return "".join(f"{comment[0]}\n" for comment in comments_of(text))


def _line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def _leads_to(first: Keys, keys: Keys) -> bool:
    return tuple(keys[: len(first)]) == tuple(first)


def _index(holder: Any, key: str) -> Any:
    return int(key) - 1 if isinstance(holder, list) else key


def _setter(keys: Keys, value: Any) -> Callable[[Any], None]:
    def put(values: Any) -> None:
        holder = values
        for key in keys[:-1]:
            holder = holder.setdefault(key, {}) if isinstance(holder, dict) else holder[_index(holder, key)]
        holder[_index(holder, keys[-1])] = value

    return put


def _nested(keys: Keys, value: Any) -> Any:
    return reduce(lambda inner, key: {key: inner}, reversed(keys), value)


def _unnumbered(keys: Keys) -> tuple[str, ...]:
    return tuple(key for key in keys if not key.isdecimal())


def _is_tables(keys: Keys, value: Any) -> bool:
    """Whether a value is best written with a heading for each item. A list inside another's item is not."""
    tables = isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)
    return tables and tuple(keys) == _unnumbered(keys)


def _table(heading: str, values: dict[str, Any]) -> str:
    return "".join([f"{heading}\n", *(f"{pair([key], value)}\n" for key, value in values.items())])
