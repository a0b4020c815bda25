"""The rows of a batch, read from a CSV file as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.limits import MAX_ROWS, MAX_ROWS_BYTES

DELIMITERS = ",;\t"
MOST_TITLES = 5
"""The most lines of text that may stand above the header."""


class Row(NamedTuple):
    where: str
    """The file and the row's number in it, as a spreadsheet counts."""
    cells: dict[str, str]
    """The text in each column, without the spaces around it."""


def read_rows(path: Path, inputs: Inputs, column: Callable[[str, str], str]) -> list[Row]:
    """Returns the rows below the header. `column` takes a heading and its place, and names its column or refuses it.

    Lines above the header, such as a title, are passed over, and so are empty rows and empty columns.
    """
    text, delimiters = inputs.text(path, MAX_ROWS_BYTES), DELIMITERS
    if declared := re.match(r'"?sep=(.)"?\n', text):
        text, delimiters = text[declared.end() :], declared[1]
    refusals: list[tuple[int, BadInput]] = []
    # The right delimiter is the one that gives a header of known columns, and rows that fit under it.
    for delimiter in delimiters:
        try:
            lines = list(_lines(text, delimiter, path))
        except BadInput as error:
            refusals.append((text.partition("\n")[0].count(delimiter) + 2, error))
            continue
        widths = [sum(map(bool, cells)) for _, cells in lines]
        # A title fills one cell. In a table of one column, so does everything.
        wide = [index for index, width in enumerate(widths) if width > 1]
        for index in range(min(wide[0] + 1 if wide else len(lines), MOST_TITLES + 1)):
            try:
                return _under_header(lines[index:], column, path)
            except BadInput as error:
                refusals.append((widths[index], error))
    raise max(refusals, key=lambda refusal: refusal[0])[1] if refusals else BadInput(f"{path}: the file is empty.")


def _lines(text: str, delimiter: str, path: Path) -> Iterator[tuple[str, list[str]]]:
    number, reader = 0, csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for number, cells in enumerate(reader, 1):
            if any(cell.strip() for cell in cells):
                yield f"{path}, row {number}", [cell.strip() for cell in cells]
    except csv.Error as error:
        raise BadInput(f"{path}, row {number + 1}: this cannot be read as CSV ({error}).") from None


def _under_header(lines: list[tuple[str, list[str]]], column: Callable[[str, str], str], path: Path) -> list[Row]:
    (place, headings), *body = lines
    names = [heading and column(heading, place) for heading in headings]
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise BadInput(f'{place}: two columns are named "{repeated[0]}".')
    if not 0 < len(body) <= MAX_ROWS:
        raise BadInput(f"{path}: it has {len(body)} rows below its header. A batch takes from 1 to {MAX_ROWS}.")
    rows = []
    for where, cells in body:
        if stray := [cell for name, cell in zip_longest(names, cells) if cell and not name]:
            raise BadInput(f"{where}: {stray[0]!r:.40} lies under no heading. Put a cell that has a comma in quotes.")
        rows.append(Row(where, {name: cell for name, cell in zip_longest(names, cells, fillvalue="") if name}))
    return rows
