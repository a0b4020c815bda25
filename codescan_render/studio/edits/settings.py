"""Changes one setting."""

from collections.abc import Iterator
from typing import Any, Literal

from codescan_render.script.beats import POINTER_VERBS
from codescan_render.studio.edits.edit import Draft
from codescan_render.studio.edits.scopes import Scope, ScopedEdit, narrower, prune_scope, settings_in
from codescan_render.studio.edits.writing import part_at, put_setting
from codescan_render.studio.notation import script_value
from codescan_render.studio.toml_text import Keys, entries_of
from codescan_render.studio.version import Version

CAMERA_TARGETS = "look_at", "focus"


class SetSetting(ScopedEdit):
    """Writes a setting, or with no value resets it. That may change any frame of the outputs in its scope.

    No other setting changes, but for those that are derived from it. Whatever names an item follows its new name.
    """

    waits = True

    action: Literal["set"]
    value: Any = None

    def apply(self, draft: Draft) -> None:
        scope, version = self.checked_scope(draft, shows=self.value is not None), draft.version
        settings = settings_in(scope, version)
        for depth in range(1, len(self.keys)) if self.value is not None else ():
            # By their numbers, the items could not stand beside the example's tables once those are switched on.
            path, items = [*scope, *self.keys[:depth]], part_at(settings, self.keys[:depth])
            if isinstance(items, tuple) and draft.document.get(path) is None and draft.document.has_example(path):
                draft.document.set(path, script_value(items, draft.folder))
        put_setting(draft.document, scope, settings, self.keys, self.value)
        prune_scope(draft, scope, version)
        words = {key: word for word, key in version.project.film.repeatable.items()}
        if self.keys[0] in words and self.keys[2:] == ("name",) and (old := part_at(settings, self.keys)) != self.value:
            self._follow_name(draft, version, scope, old, f"{words[self.keys[0]]} {self.keys[1]}")

    def relies_on(self, film: dict[str, Any]) -> object:
        return None

    def _follow_name(self, draft: Draft, version: Version, scope: Scope, old: str, numbered: str) -> None:
        """Makes the cameras and the beats that name an item name it still."""
        if [item.name for item in part_at(version.project.settings, self.keys[:1])].count(old) > 1:
            return
        by_name = not scope and isinstance(self.value, str) and is_usable_name(draft, version, self.keys, self.value)
        for keys in _targets(draft):
            if draft.document.get(keys) == old:
                draft.document.set(keys, self.value if by_name and "camera" in keys else numbered)


def is_usable_name(draft: Draft, version: Version, keys: Keys, name: str) -> bool:
    """Whether a camera can call the item whose name is at `keys` by this name, in every output."""
    subjects, items = version.project.production.subjects(), part_at(version.project.settings, keys[:1])
    others = {item.name for place, item in enumerate(items, 1) if str(place) != keys[1]}
    taken = others | set(subjects.names if subjects else ()) - {item.name for item in items}
    tables = [draft.document.get(scope) or {} for scope in narrower((), list(version.script.direction.output))]
    tables += [layer.data for layer in version.script.inherited_layers if layer.within]
    return bool(name.strip()) and name not in taken and not any(keys[0] in table for table in tables)


def _targets(draft: Draft) -> Iterator[Keys]:
    """Yields the key path of each value in the script that may name a target."""
    for entry in entries_of(draft.document.text):
        keys = [key for key in entry.keys if not key.isdecimal() and key != "value"]
        if keys[1:] and keys[-1] in {"camera": CAMERA_TARGETS, "beats": POINTER_VERBS}.get(keys[-2], ()):
            yield entry.keys
