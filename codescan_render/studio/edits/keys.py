"""Moves a key in time, or gives it an ease."""

from fractions import Fraction
from typing import Any, Literal

from codescan_render.core.errors import BadInput
from codescan_render.core.maths import half_up
from codescan_render.script.easing import AnyEase
from codescan_render.script.keys import END
from codescan_render.script.tempo import Named
from codescan_render.studio.document import value_at
from codescan_render.studio.edits.cuts import set_in_cut
from codescan_render.studio.edits.edit import Draft, Edit, Index, KeyPath
from codescan_render.studio.edits.recut import Recut
from codescan_render.studio.edits.titles import set_in_title, title_place
from codescan_render.studio.notation import beats, from_name, nearest_beat, script_value, seconds
from codescan_render.studio.spellings import respelled
from codescan_render.studio.tracks import Track, title_tracks, tracks_of


class ChangeKey(Edit):
    """Moves a key to a `frame`, or with none gives it an `ease`. That changes only the frames of its cut or title.

    The list's other keys keep their times.
    """

    action: Literal["key"]
    kind: Literal["cut", "title"]
    index: Index
    keys: KeyPath
    """The key path of the list."""
    key: Index
    frame: Index | None = None
    snapped: bool = False
    ease: AnyEase | None = None

    def apply(self, draft: Draft) -> None:
        if self.kind == "cut":
            recut = Recut(draft, self.index, retimes=False)
            table, tracks = respelled(recut.written(recut.table), type(recut.cut.source.settings)), tracks_of(recut.cut)
        else:
            table, tracks = draft.document.get(title_place(draft, self.index)), title_tracks(draft.version, self.index)
        track = next((track for track in tracks if track.path == self.keys), None)
        if track is None or self.key >= len(track.keys):
            raise BadInput(f"{'.'.join(self.keys)}: there is no such key.")
        keys: list[Any] = [key if isinstance(key, dict) else {"value": key} for key in value_at(table, self.keys)]
        fps = draft.version.project.fps
        for index in range(1, len(keys) - 1):
            if "at" not in keys[index] and (
                self.frame is not None or not any(key.at or key.ease for key in track.keys)
            ):
                time = half_up((track.origin + track.times[index]) * fps) / fps - track.origin
                keys[index] = {"at": seconds(time / track.clock.scale, fps)} | keys[index]
        if self.frame is None:
            keys[self.key]["ease"] = script_value(self.ease, draft.folder)
        else:
            keys[self.key] = {"at": None} | keys[self.key] | {"at": self._time(track, self.frame, fps)}
        written = [script_value(key, draft.folder) for key in keys]
        written = [key["value"] if len(key) == 1 else key for key in written]
        (set_in_cut if self.kind == "cut" else set_in_title)(draft, self.index, self.keys, written)

    def _time(self, track: Track, frame: int, fps: Fraction) -> float | str:
        """Returns a frame's time as the key writes it. One that counted back from the end still does."""
        clock, at = track.clock, track.keys[self.key].at
        time = max(frame / fps - track.origin, Fraction(0)) / clock.scale
        if frame >= half_up((track.origin + clock.length) * fps):
            return END
        beat = nearest_beat(time - clock.lead_in, clock.tempo)
        on_beat = self.snapped and half_up((track.origin + clock.scale * (beat + clock.lead_in)) * fps) == frame
        if isinstance(at, Named):
            back = on_beat and beats(clock.length / clock.scale - clock.lead_in - beat, clock.tempo)
            return f"{END} - {back}" if back else from_name(END, time, {END: clock.length / clock.scale}, fps)
        return (on_beat and beats(beat, clock.tempo)) or seconds(time, fps)
