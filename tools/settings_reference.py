"""Writes each film's table of settings from its typed defaults: `python -m tools.settings_reference`."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from codescan_render.core.descriptions import descriptions, summary, tables_in
from codescan_render.core.schema import Names, Table
from codescan_render.protocol.registry import film_named, film_names

DOCS = Path(__file__).parent.parent / "docs"
HEAD = """\
# Settings of `{name}`

Set any of these in a script, or with `--set key=value`: see [scripts.md](scripts.md). Lists count from 1, and
only the first item's defaults are shown. A key that is a link takes a table, whose own keys the link describes.
`python -m tools.settings_reference` writes this page.
"""
COLUMNS = "| key | default | meaning |\n|---|---|---|\n"
MOST_KEYS_IN_A_ROW = 4


def tables_under(kind: type[Table]) -> Iterator[type[Table]]:
    """Yields every kind of table at any depth under `kind`, once for each place where it can stand."""
    for field in kind.model_fields.values():
        for inner in tables_in(field.annotation):
            yield inner
            yield from tables_under(inner)


def spelled(value: object) -> str:
    if value is None:
        return "none"
    if isinstance(value, Path):
        return value.name
    if isinstance(value, Table):
        given = [(key, item) for key, item in value if key in value.model_fields_set]
        return "`{ " + ", ".join(f"{key} = {spelled(item).strip('`')}" for key, item in given) + " }`"
    return f"`{json.dumps(value, ensure_ascii=False, default=str)}`"


class Page:
    """A small table that stands in several places, or one with no default, has its keys described once, at the end."""

    def __init__(self, name: str) -> None:
        self._name, self._settings = name, film_named(name).settings()
        self._uses = Counter(tables_under(type(self._settings)))
        self._linked: list[type[Table]] = []

    def text(self) -> str:
        sections, kind = [HEAD.format(name=self._name)], type(self._settings)
        bare: list[str] = []
        for key, name in kind.field_names().items():
            value, rows = getattr(self._settings, name), "\n".join(self._rows(self._settings, name, key))
            lead = f"{descriptions(kind)[name]}\n\n".lstrip() if isinstance(value, Table | Names) else ""
            if any(tables_in(kind.model_fields[name].annotation)):
                sections.append(f"## {key}\n\n{lead}{COLUMNS}{rows}\n")
            else:
                bare.append(f"{rows}\n")
        sections[1:1] = [COLUMNS + "".join(bare)] if bare else []
        for linked in self._linked:
            rows = "".join(
                f"| {self._key(linked, name, key)} | {descriptions(linked)[name]} |\n"
                for key, name in linked.field_names().items()
            )
            sections.append(f"## {linked.__name__} table\n\n{summary(linked)}\n\n| key | meaning |\n|---|---|\n{rows}")
        return "\n".join(sections)

    def _rows(self, table: Table, name: str, key: str) -> Iterator[str]:
        """Yields the rows of one field. Of a list of tables, only the first is spelled out."""
        value, words = getattr(table, name), descriptions(type(table))[name]
        if isinstance(value, tuple) and value and isinstance(value[0], Table):
            yield f"| `{key}` | a list of {len(value)} | {words} |"
            value, key = value[0], f"{key}.1"
        elif isinstance(value, Names):
            value, key = next(tables_in(type(table).model_fields[name].annotation))(), f"{key}.NAME"
        elif not isinstance(value, Table) or ("." in key and self._shared(value)):
            yield f"| {self._key(type(table), name, key)} | {spelled(value)} | {words} |"
            return
        elif "." in key and words:
            yield f"| `{key}` | | {words} |"
        for inner_key, inner_name in value.field_names().items():
            yield from self._rows(value, inner_name, f"{key}.{inner_key}")

    def _shared(self, table: Table) -> bool:
        return self._uses[type(table)] > 1 and len(table.field_names()) <= MOST_KEYS_IN_A_ROW

    def _key(self, kind: type[Table], name: str, key: str) -> str:
        """Returns a key as Markdown. If it takes a table, it links to that table's section, which it adds."""
        inner = next(tables_in(kind.model_fields[name].annotation), None)
        if inner and inner not in self._linked:
            self._linked.append(inner)
        return f"[`{key}`](#{inner.__name__.lower()}-table)" if inner else f"`{key}`"


def page(name: str) -> str:
    return Page(name).text()


def main() -> None:
    for name in film_names():
        (DOCS / f"settings-{name}.md").write_text(page(name), encoding="utf-8")


if __name__ == "__main__":
    main()
