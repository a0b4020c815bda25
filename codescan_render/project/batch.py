"""A batch: one film for each of some outputs, and for each row of a table."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.outputs import is_portable_name, require_distinct
from codescan_render.project.project import Project, Request, script_for
from codescan_render.render.planning import OutputFile
from codescan_render.render.sources import SourceCache
from codescan_render.script.csv_rows import Row, read_rows
from codescan_render.script.overrides import Changes, keys_of, parse_changes
from codescan_render.script.reading import Script
from codescan_render.script.unused_changes import UnusedChanges, require_used

ALL = "all"
"""The `--output` that stands for every output of the script."""
OUTPUT = "output"
"""The placeholder for an output's name."""
MAX_OPEN_FILMS = 32
"""The most films of a batch that stay open between being checked and being drawn."""
_PLACEHOLDER = re.compile(r"\{([^{}/\\]+)\}")

Open = Callable[[Request], Project]
MakeFile = Callable[[Open, Request, str | None], OutputFile]


class Batch:
    """An iterable of a batch's files. To bound memory, each iteration opens all but the first few films again."""

    def __init__(
        self,
        request: Request,
        outputs: Sequence[str],
        each: Path | None,
        out: str | None,
        make_file: MakeFile,
        options: Collection[str],
    ) -> None:
        """`make_file` is called with a function that opens a project, a film's request, and its name from `out`.

        `options` names the keys of an output that the command's options override.
        """
        self.inputs = Inputs()
        """The script and the table of rows, which are read once."""
        self._script, self._sources = Script(script_for(request), inputs=self.inputs), SourceCache()
        self._make_file, self._options = make_file, options
        self._variants = list(_variants(request, self._script, outputs, each, out, self.inputs))
        self._unused: dict[int, UnusedChanges] = {}
        """The changes that have no effect on each film, by the film's index."""
        self._kept: dict[int, OutputFile] = {}
        if each:
            self._require_distinct()

    def __iter__(self) -> Iterator[OutputFile]:
        """Yields each file, once it is known that its film can be played."""
        for index, (request, name, row) in enumerate(self._variants):
            if (file := self._kept.get(index)) is None:
                with _in_row(row):
                    file = self._make_file(partial(self._open, index), request, name)
                    # A lone film is checked as its first frames are described, which is before any is drawn.
                    if row or len(self._variants) > 1:
                        next(file.exposures())
                if index < MAX_OPEN_FILMS:
                    self._kept[index] = file
            if index + 1 == len(self._variants):
                require_used(self._unused.values())
            yield file

    def _open(self, index: int, request: Request) -> Project:
        project = Project(request, self._sources, script=self._script, alone=False)
        self._unused[index] = project.unused_changes(self._options)
        return project

    def _require_distinct(self) -> None:
        rows: list[str | None] = []

        def paths() -> Iterator[Path]:
            for _, name, row in self._variants:
                rows.append(row)
                yield Path(str(name))

        try:
            require_distinct(paths())
        except BadInput as error:
            raise BadInput(f"{rows[-1]}: {error}") from None


@contextmanager
def _in_row(row: str | None) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise (error if row is None or row in str(error) else BadInput(f"{row}: {error}")) from None


def _variants(
    request: Request, script: Script, outputs: Sequence[str], each: Path | None, out: str | None, inputs: Inputs
) -> Iterator[tuple[Request, str | None, str | None]]:
    """Yields each film's request, the name of its file if `out` gives one, and the place of its row if it has one."""
    # The other changes are laid over each film in turn, since a key such as cut.2 means something else in each.
    adding = [pair for pair in parse_changes(request.set).pairs if keys_of(pair[0])[0] == "output"]
    own = script.varied(Changes(adding)).direction.output if ALL in outputs else {}
    if ALL in outputs and not own:
        raise BadInput(f"--output {ALL}: {script.source} has no [output.NAME] table.")
    expanded = (name for given in outputs for name in (own if given == ALL and ALL not in own else [given]))
    names: list[str | None] = [*dict.fromkeys(expanded)] or [request.output]
    fields = {field.casefold(): field for field in _PLACEHOLDER.findall(out or "")}
    if len(names) > 1 and out is not None and OUTPUT not in fields:
        raise BadInput(f"--out {out}: {len(names)} outputs need a name each. Put {{{OUTPUT}}} in it, or leave it out.")
    if each is None:
        for name in names:
            yield replace(request, output=name), out and _for_output(out, name), None
        return
    if out is None:
        raise BadInput("--each needs a name for each row's file. Give one such as --out 'films/{name}.mp4'.")

    keys: dict[str, str] = {}

    def column(heading: str, where: str) -> str:
        """Returns a column's name. Its heading, in any case, must be a setting's key or a placeholder in `out`."""
        name = heading.casefold()
        spelling = heading if script.refusal_of_key(heading) is None else name
        # A name such as {team} or {title} is a whole table of the script, which no cell is meant to replace.
        if not (refusal := script.refusal_of_key(spelling)) and (
            name not in fields or script.takes_a_value(spelling) or "." in name
        ):
            keys[name] = spelling
        elif name not in fields:
            raise BadInput(f"{where}: {refusal} A column is a setting's key, or is named in --out as {{{heading}}}.")
        return name

    for row in read_rows(each, inputs, column):
        pairs = [(keys[name], cell) for name, cell in row.cells.items() if name in keys and cell]
        variant = Changes(pairs, row.where, each.parent, literal=True)
        for name in names:
            file = _filled(out, row, {OUTPUT: name} if name else {})
            yield replace(request, output=name, variant=variant), file, row.where


def _for_output(pattern: str, name: str | None) -> str:
    return _PLACEHOLDER.sub(lambda found: name if name and found[1].casefold() == OUTPUT else found[0], pattern)


def _filled(pattern: str, row: Row, more: Mapping[str, str]) -> str:
    """Fills the placeholders of `--out` from a row. Refuses a cell that would lead out of the folder."""

    def cell(found: re.Match[str]) -> str:
        text = {**row.cells, **more}.get(found[1].casefold())
        if text is None:
            raise BadInput(f'--out {pattern}: there is no column "{found[1]}". There are: {", ".join(row.cells)}.')
        if not text:
            raise BadInput(f'{row.where}: its "{found[1]}" is empty, and --out needs it for the file\'s name.')
        return text

    def part(found: re.Match[str]) -> str:
        name = _PLACEHOLDER.sub(cell, found[0])
        if name != found[0] and not (name.strip(".") and is_portable_name(name)):
            raise BadInput(f"{row.where}: {name!r:.60} cannot be a file's name. Leave out any of / \\ : * ? \" < > |")
        return name

    return re.sub(r"[^/\\]+", part, pattern)
