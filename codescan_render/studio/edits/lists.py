"""Adds, removes and moves the items of a list among the settings, such as the works or the signs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from codescan_render.core.errors import BadInput
from codescan_render.script.overrides import gives_whole
from codescan_render.studio.document import value_at
from codescan_render.studio.edits.edit import Draft, Index
from codescan_render.studio.edits.scopes import ScopedEdit, narrower, prune_scope, scopes_of, settings_in
from codescan_render.studio.edits.writing import part_at, prune
from codescan_render.studio.notation import rebased, script_value
from codescan_render.studio.version import Version


class ListEdit(ScopedEdit):
    """An edit to a list may change any frame of the outputs in its scope.

    Each other item stays as it was, with its picture and with what narrower tables say of it.
    """

    def relies_on(self, film: dict[str, Any]) -> object:
        items = value_at(film["values"], self.keys)
        return isinstance(items, list) and len(items)

    def items(self, draft: Draft, *indices: int) -> list[Any]:
        """Returns the list's items as the scope would write them. Refuses a list that lacks any of the `indices`."""
        items = part_at(settings_in(self.checked_scope(draft, shows=False), draft.version), self.keys)
        if not isinstance(items, tuple) or max(indices, default=-1) >= len(items):
            raise BadInput(f"{'.'.join(self.keys)}: this is not a list with such an item.")
        shown = part_at(draft.version.project.settings, self.keys)
        own, scopes = draft.document.get([]), scopes_of(draft.version)
        hiding = (gives_whole(own, [*scope, *self.keys]) for scope in scopes[scopes.index(self.scope) + 1 :])
        if len(shown) != len(items) or any(hiding):
            raise BadInput(f"{'.'.join(self.keys)}: this output has a list of its own. Change that one instead.")
        return list(script_value(items, draft.folder))

    def own_whole(self, draft: Draft, items: list[Any]) -> None:
        """Writes the whole list in the scope, which then replaces all that the extended scripts say of it."""
        document, version, place = draft.document, draft.version, [*self.scope, *self.keys]
        if isinstance(document.get(place), list):
            return
        kind, scopes = type(version.project.settings), narrower(self.scope, list(version.script.direction.output))
        wider = [scope for scope in scopes_of(version) if scope not in scopes]
        overriding = [document.get([*scope, *self.keys]) for scope in wider]
        for layer in reversed(version.script.inherited_layers):
            changes = value_at(rebased(layer.data, kind, layer.folder, draft.folder), self.keys)
            if layer.within in scopes and changes is not None:
                _fill(draft, [*map(str, layer.within), *self.keys], changes, overriding)
            elif layer.within in wider:
                overriding.append(changes)
        document.set(place, items)

    def renumber(self, draft: Draft, version: Version, order: Sequence[int]) -> None:
        """Keeps each item's pictures and changes with it. `order` has the old index of each item of the new list."""
        document, pictures = draft.document, version.project.production.pictures()
        for new, old in enumerate(order):
            prefix = ".".join([*self.keys, f"{old + 1}."])
            for key in (key for key in pictures if new != old and key.startswith(prefix)):
                # An item with no picture of its own shows the pack's for its place.
                path, shown = [*self.scope, *self.keys, str(new + 1), key.removeprefix(prefix)], pictures[key].value
                if document.get(path) is None and isinstance(shown, Path):
                    document.set(path, draft.adopt(shown))
        for scope in narrower(self.scope, list(version.script.direction.output)):
            if isinstance(changes := document.get(path := [*scope, *self.keys]), dict):
                # Items that the table adds follow the others.
                count = len(part_at(version.project.settings, self.keys))
                places = [*order, *range(count, max(map(int, changes), default=0))]
                moved = {str(new): changes.get(str(old + 1)) for new, old in enumerate(places, 1)}
                document.set(path, {place: item for place, item in moved.items() if item is not None})
                prune(document, scope, self.keys)
                prune_scope(draft, scope, version)


class AddItem(ListEdit):
    """Adds an item at the end: the `value`, or else a copy of the last, or of the film's own first."""

    action: Literal["add item"]
    value: Any = None

    def apply(self, draft: Draft) -> None:
        version, items = draft.version, self.items(draft)
        stock = script_value(part_at(version.project.film.settings(), self.keys) or (), draft.folder)
        if (item := self.value or next(iter(items[-1:] or stock), None)) is None:
            raise BadInput(f"{'.'.join(self.keys)}: choose a file to add.")
        if items and not isinstance(draft.document.get(place := [*self.scope, *self.keys]), list):
            draft.document.set([*place, str(len(items) + 1)], item)
        else:
            self.own_whole(draft, items)
            draft.document.insert([*self.scope, *self.keys], len(items), item)
        if items:
            self.renumber(draft, version, [*range(len(items)), len(items) - 1])


class RemoveItem(ListEdit):
    action: Literal["remove item"]
    index: Index

    def apply(self, draft: Draft) -> None:
        version, items = draft.version, self.items(draft, self.index)
        self.own_whole(draft, items)
        draft.document.remove([*self.scope, *self.keys, str(self.index + 1)])
        self.renumber(draft, version, [index for index in range(len(items)) if index != self.index])


class MoveItem(ListEdit):
    action: Literal["move item"]
    index: Index
    to: Index

    def apply(self, draft: Draft) -> None:
        version, items = draft.version, self.items(draft, self.index, self.to)
        order = list(range(len(items)))
        order.insert(self.to, order.pop(self.index))
        self.own_whole(draft, items)
        draft.document.reorder([*self.scope, *self.keys], order)
        self.renumber(draft, version, order)


def _fill(draft: Draft, keys: list[str], value: Any, overriding: list[Any]) -> None:
    """Writes each part of a value that is not given yet, either at `keys` or by any of the `overriding` values."""
    given = [other for other in (draft.document.get(keys), *overriding) if other is not None]
    if isinstance(value, dict) and all(isinstance(other, dict) for other in given):
        for key, item in value.items():
            _fill(draft, [*keys, key], item, [value_at(other, [key]) for other in overriding])
    elif not given:
        draft.document.set(keys, value)
