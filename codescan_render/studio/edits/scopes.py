"""The tables of a script into which a setting can go, and who shares each."""

from functools import reduce

from codescan_render.core.errors import BadInput
from codescan_render.core.schema import Table
from codescan_render.script.overrides import Overrides, keys_of, parse_changes
from codescan_render.script.tables import SHAPES, Output
from codescan_render.studio.edits.edit import Draft, Edit, KeyPath
from codescan_render.studio.edits.writing import prune
from codescan_render.studio.toml_text import Keys
from codescan_render.studio.version import Version

Scope = tuple[str, ...]
"""The key path of a table: the top level's, which is empty, a shape's or an output's."""


def scopes_of(version: Version) -> list[Scope]:
    """Returns the tables whose settings hold for this output. A later one wins."""
    shapes = [(shape,) for shape, fits in SHAPES.items() if fits(version.project.viewport.aspect)]
    return [(), *shapes, *([("output", version.request.output)] if version.request.output else [])]


def narrower(scope: Scope, outputs: Keys) -> list[Scope]:
    """Returns every table that can win over a scope."""
    order = [(), *((shape,) for shape in SHAPES)]
    return [*order[order.index(scope) + 1 :], *(("output", name) for name in outputs)] if scope in order else []


def settings_in(scope: Scope, version: Version) -> Table:
    """Returns the settings as a scope has them, without those of any narrower table or of `--set`."""
    project, scopes = version.project, scopes_of(version)
    layers = version.script.layers(project.viewport.aspect, version.request.output)
    chosen = [one for one in layers if one.within in scopes[: scopes.index(scope) + 1] and one.source != "--set"]
    start = project.film.settings().changed(project.film.scripted, version.script.film)
    return reduce(lambda settings, layer: layer.laid_over(settings), chosen, start)


def prune_scope(draft: Draft, scope: Scope, version: Version) -> None:
    """Removes a scope's table if it is empty, unless it is all that there is of an output."""
    if scope[:1] != ("output",) or any(layer.within == scope for layer in version.script.inherited_layers):
        prune(draft.document, [], scope)


def require_not_set(draft: Draft, keys: Keys) -> None:
    """Refuses to change what `--set` decides, since the change would not show."""
    for dotted, _ in parse_changes(draft.request.set).pairs:
        given = keys_of(dotted)
        given = given[2:] if given[:2] == ["output", draft.request.output] else given[given[0] in SHAPES :]
        if all(one == other for one, other in zip(given, keys_of(".".join(keys)), strict=False)):
            raise BadInput(f"{'.'.join(keys)}: --set {dotted} decides this. Start the studio without it.")


class ScopedEdit(Edit):
    """An edit to a setting, which goes into the table that the page names as its `scope`."""

    keys: KeyPath
    scope: Scope = ()

    def checked_scope(self, draft: Draft, *, shows: bool = True) -> Scope:
        """Returns the table to write in. If the edit `shows`, it is refused when another table would hide it."""
        scopes, dotted = scopes_of(draft.version), ".".join(self.keys)
        if self.scope not in scopes:
            raise BadInput(f"[{'.'.join(self.scope)}] does not hold for the film that is shown now.")
        # A name from a model may have dots in it, and any other name would be as good a key.
        undotted = (key.replace(".", "_") for key in (*self.scope, *self.keys))
        if refusal := draft.version.script.refusal_of_key(".".join(undotted)):
            if self.scope and self.scope[0] in SHAPES and self.keys[0] in Output.field_names():
                refusal = f"{dotted}: this cannot depend on the frame's shape. Change it for one output, or for all."
            raise BadInput(refusal)
        require_not_set(draft, self.keys)
        own = Overrides(draft.document.get([]), "", draft.folder)
        for scope in scopes[scopes.index(self.scope) + 1 :] if shows else ():
            if own.gives((*scope, *self.keys)):
                table = f"[{'.'.join(scope)}]"
                raise BadInput(f"{dotted}: {table} sets this too, so the change would not show. Reset it there first.")
        return self.scope
