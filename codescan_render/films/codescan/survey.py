"""What `assets check` reports: how the page would read a pack, and everything wrong with it, all at once."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.films.codescan import packs
from codescan_render.films.codescan.room import Room, Screen
from codescan_render.films.codescan.settings import Settings
from codescan_render.geometry.screens import front_view
from codescan_render.protocol.film import PackReport

NOTICEABLE_STRETCH = 0.08
"""The share by which a clip may be stretched on its screen before the report says so."""


def survey(folder: Path) -> PackReport:
    opened: dict[str, Any] = {}
    problems = []
    for name, check in packs.FILES.items():
        try:
            opened[name] = check(Asset.at(folder / name))
        except BadInput as error:
            problems.append(str(error))
    if packs.MODEL not in opened:
        return PackReport({}, problems)

    settings = Settings()
    room = Room(opened[packs.MODEL], settings.screens.noise)
    problems += [f"{folder / packs.MODEL}: the model has {fault}." for fault in room.faults()]
    report: dict[str, Any] = {
        **room.model.summary(),
        "sets": [piece.name for piece in room.sets],
        "stacks": [
            f"{room.sets[upper].name} on {lower.name}"
            for lower, above in zip(room.sets, room.above(settings.wall), strict=True)
            for upper in above
        ],
        "screens": [
            _describe(room, screen, opened.get(packs.CLIPS.get(screen.clip or "", ""))) for screen in room.screens
        ],
    }
    if figure := room.found_figure:
        joints = {int(joint) for part in figure.parts if part.skin for joint in part.skin.joints}
        loop = room.model.loop
        motion = f"a {loop:g} s loop" if loop else "no animation"
        report["figure"] = f"{figure.name}: {len(figure.parts)} meshes, {len(joints)} joints, {motion}"
    return PackReport(report, problems)


def _describe(room: Room, screen: Screen, clip: Any) -> dict[str, str]:
    """Returns a screen's row of the report: its set, its clip, and how the picture lies on it."""
    geometry = screen.part.surface.geometry
    row = {
        "screen": room.model.names[screen.part.node],
        "set": room.pieces[screen.part.root].name,
        "clip": screen.clip or "(its own texture)",
    }
    if not geometry.uvs:
        return row | {"picture": "no UVs, so one flat colour"}
    front = front_view(geometry, room.rest[screen.part.node])
    # How far the picture runs, in u and v, across the screen and down it.
    across, down = np.linalg.lstsq(np.pad(front.uvs, ((0, 0), (0, 1)), constant_values=1), geometry.uvs[0])[0][:2]
    notes = []
    if abs(across[1]) > abs(across[0]):
        notes.append("turned a quarter")
    elif down[1] < 0:
        notes.append("upside down")
    if across[0] * down[1] - across[1] * down[0] < 0:
        notes.append("mirrored")
    if clip:
        shown = math.hypot(*across * clip.size) / max(math.hypot(*down * clip.size), 1e-9)
        stretch = front.aspect / max(shown, 1e-9)
        if abs(stretch - 1) > NOTICEABLE_STRETCH:
            notes.append(f"stretched {max(stretch, 1 / stretch) - 1:.0%} {'wider' if stretch > 1 else 'taller'}")
    return row | {"picture": ", ".join(notes) or "true"}
