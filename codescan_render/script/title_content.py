"""Resolves the text and the picture of a title or a card, which may refer to the film's settings."""

from pathlib import Path

from codescan_render.assets.pictures import check_picture
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.schema import Table
from codescan_render.protocol.editing import TitleContent
from codescan_render.script.animation import setting_at
from codescan_render.script.cuts import FromSetting, TitleContentTable

LIST_SEPARATOR = " · "
"""The text between the items of a list. A slash would be lost among tags such as "UX / UI"."""


def title_content(table: TitleContentTable, settings: Table, inputs: Inputs, where: str) -> TitleContent:
    """Looks up the settings that a title names, and opens its picture. A picture that is not set is left out."""
    lines = [line if isinstance(line, str) else _text(line, settings, f"{where}.text") for line in table.text]
    path = (
        _file(table.picture, settings, f"{where}.picture") if isinstance(table.picture, FromSetting) else table.picture
    )
    return TitleContent(lines, inputs.load(check_picture, path) if path else None, table.scale, where)


def _text(source: FromSetting, settings: Table, where: str) -> str:
    value = setting_at(settings, source.setting.split("."), where)
    parts = value if isinstance(value, tuple) else (value,)
    if not all(isinstance(part, str) for part in parts):
        raise BadInput(f'{where}: the setting "{source.setting}" is not text.')
    return LIST_SEPARATOR.join(parts)


def _file(source: FromSetting, settings: Table, where: str) -> Path | None:
    value = setting_at(settings, source.setting.split("."), where)
    value = dict(value).get("file", value) if isinstance(value, Table) else value
    if value is not None and not isinstance(value, Path):
        raise BadInput(f'{where}: the setting "{source.setting}" is not a file.')
    return value
