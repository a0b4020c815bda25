"""Every change that the page can make to a script.

An edit is a pure function from a script's text to another: `edit.apply(draft)` reads no state but its draft, and saves
nothing. Each edit's docstring says which frames it may change. No edit changes another output, unless the page's
`scope` or `sharedWith` names it. tests/studio/test_properties.py holds every edit to both.
"""

from typing import Any, get_args

from codescan_render.core.errors import BadInput
from codescan_render.studio.edits import camera, cuts, keys, lists, settings, titles
from codescan_render.studio.edits.edit import Edit

_KINDS: tuple[type[Edit], ...] = (
    *(settings.SetSetting, lists.AddItem, lists.RemoveItem, lists.MoveItem),
    *(cuts.SetInCut, cuts.Trim, cuts.Split, cuts.AddCut, cuts.RemoveCut, cuts.MoveCut, cuts.WriteOut),
    *(titles.SetInTitle, titles.AddTitle, titles.PlaceTitle, titles.RemoveTitle, titles.DragTitle),
    *(keys.ChangeKey, camera.SetCamera),
)
EDITS = {get_args(kind.model_fields["action"].annotation)[0]: kind for kind in _KINDS}


def read_edit(data: Any, source: str) -> Edit:
    """Checks a message, as the kind of edit that its `action` names."""
    action = data.get("action") if isinstance(data, dict) else None
    if not (isinstance(action, str) and action in EDITS):
        raise BadInput(f"{source}, action: should be one of {', '.join(EDITS)}.")
    return EDITS[action].read(data, source)
