"""Writes each film's table of settings from its typed defaults: `python -m tools.settings_reference`."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from codescan_render.core.descriptions import descriptions, summary, tables_in
from codescan_render.core.schema import Table
from codescan_render.protocol.registry import film_named, film_names

DOCS = Path(__file__).parent.parent / "docs"
HEAD = """\
# Settings of `{name}`

Set any of these in a script, or with `--set key=value`: see [scripts.md](scripts.md). Lists count from 1.
`python -m tools.settings_reference` writes this page.
"""
MOST_KEYS_IN_A_ROW = 4


def tables_under(kind: type[Table]) -> Iterator[type[Table]]:
    """Yields every kind of table at any depth under `kind`, once for each place where it can stand."""
    for field in kind.model_fields.values():
        for inner in tables_in(field.annotation):
            yield inner
            yield from tables_under(inner)


def undescribed(settings: type[Table]) -> list[str]:
    """Returns, as `module.Class.field`, each setting that holds a value and has no description."""
    return sorted(
        f"{kind.__module__}.{kind.__name__}.{name}"
        for kind in {settings, *tables_under(settings)}
        for name, words in descriptions(kind).items()
        if not words and not any(tables_in(kind.model_fields[name].annotation))
    )


def spelled(value: object) -> str:
    if value is None:
        return "none"
    if isinstance(value, Path):
        return value.name
    if isinstance(value, Table):
        return "`{ " + ", ".join(f"{key} = {spelled(item).strip('`')}" for key, item in value) + " }`"
    return f"`{json.dumps(value, ensure_ascii=False, default=str)}`"


class Page:
    """A small table that stands in several places, or one with no default, has its keys described once, at the end."""

    def __init__(self, name: str) -> None:
        self._name, self._settings = name, film_named(name).settings()
        self._uses = Counter(tables_under(type(self._settings)))
        self._linked: list[type[Table]] = []

    def text(self) -> str:
        sections, kind = [HEAD.format(name=self._name)], type(self._settings)
        for key, name in kind.spelled().items():
            rows = "\n".join(self._rows(self._settings, name, key))
            sections.append(f"## {key}\n\n| key | default | |\n|---|---|---|\n{rows}\n")
        for linked in self._linked:
            rows = "".join(
                f"| `{key}` | {self._described(linked, name, link=True)} |\n" for key, name in linked.spelled().items()
            )
            sections.append(f"## {linked.__name__} table\n\n{summary(linked)}\n\n| key | |\n|---|---|\n{rows}")
        return "\n".join(sections)

    def _rows(self, table: Table, name: str, key: str) -> Iterator[str]:
        """Yields the rows of one field. Of a list of tables, only the first is spelled out."""
        value = getattr(table, name)
        if isinstance(value, tuple) and value and isinstance(value[0], Table):
            default, inner, prefix = f"a list of {len(value)}", value[0], f"{key}.1"
        elif isinstance(value, Table) and ("." not in key or not self._shared(value)):
            default, inner, prefix = "", value, key
        else:
            yield f"| `{key}` | {spelled(value)} | {self._described(type(table), name, link=True)} |"
            return
        if words := self._described(type(table), name, link=False):
            yield f"| `{key}` | {default} | {words} |"
        for inner_key, inner_name in inner.spelled().items():
            yield from self._rows(inner, inner_name, f"{prefix}.{inner_key}")

    def _shared(self, table: Table) -> bool:
        return self._uses[type(table)] > 1 and len(table.spelled()) <= MOST_KEYS_IN_A_ROW

    def _described(self, kind: type[Table], name: str, link: bool) -> str:
        words = descriptions(kind)[name]
        for inner in tables_in(kind.model_fields[name].annotation) if link else ():
            self._linked += [] if inner in self._linked else [inner]
            words += f" See [its keys](#{inner.__name__.lower()}-table)."
        return words.strip()


def page(name: str) -> str:
    return Page(name).text()


def main() -> None:
    for name in film_names():
        (DOCS / f"settings-{name}.md").write_text(page(name), encoding="utf-8")


if __name__ == "__main__":
    main()
