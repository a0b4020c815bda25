"""Reads the description of each key from its table's source. The docs and the JSON Schema use it.

A key is described by the docstring under its field. One that is a table may leave that to its class's docstring.
pydantic's `use_attribute_docstrings` would parse the source in every process, and slow each command's start.
"""

import ast
import functools
import inspect
import itertools
import textwrap
from collections.abc import Iterator
from typing import get_args

from codescan_render.core.schema import Table


def tables_in(annotation: object) -> Iterator[type[Table]]:
    """Yields each kind of table that a field of this type can hold directly, in a list, or as an option."""
    if isinstance(annotation, type) and issubclass(annotation, Table):
        yield annotation
    for argument in get_args(annotation):
        yield from tables_in(argument)


def summary(kind: type[Table]) -> str:
    """Returns the first paragraph of a table's docstring, on one line."""
    return " ".join((kind.__doc__ or "").split("\n\n")[0].split())


@functools.cache
def descriptions(kind: type[Table]) -> dict[str, str]:
    """Returns the description of each field by name, which is empty where there is none."""
    written = {}
    for base in reversed(kind.__mro__[: kind.__mro__.index(Table)]):
        if issubclass(base, Table) and base.__pydantic_generic_metadata__["origin"]:
            continue  # It is a generic table with its types filled in, and has no source of its own.
        definition = ast.parse(textwrap.dedent(inspect.getsource(base))).body[0]
        for pair in itertools.pairwise(ast.iter_child_nodes(definition)):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    written[name] = " ".join(text.split())
    return {
        name: written.get(name) or next(map(summary, tables_in(field.annotation)), "")
        for name, field in kind.model_fields.items()
    }
