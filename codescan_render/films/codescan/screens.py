"""Which clip each screen of the room plays."""

import math
from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

from codescan_render.assets.clips import Clip, open_clip, open_footage, open_together
from codescan_render.assets.fitting import Window, contained_shares
from codescan_render.assets.footage import Footage
from codescan_render.core.errors import BadInput, BadSetting, suggest
from codescan_render.core.inputs import Inputs
from codescan_render.core.units import Point, Size
from codescan_render.films.codescan import packs
from codescan_render.films.codescan.content import NOISE_CLIPS, WORK_CLIPS
from codescan_render.films.codescan.look import mean_gain
from codescan_render.films.codescan.room import Room, Screen
from codescan_render.films.codescan.settings import Settings
from codescan_render.films.codescan.stock import closing_still
from codescan_render.geometry.screens import Front, front_view, uv_window
from codescan_render.protocol.film import Picture, Screening

CAROUSEL_SCREEN = 0.6
"""The most of the picture's height that a work's screen takes up on the page, which sizes its footage."""
CLEAR_OF_EDGE = 0.9
"""The most of the frame, as the closing shot starts, that a logo on its screen takes up."""


class TrueColour(NamedTuple):
    """What a screen must undo to show its picture unchanged. The fields are a `Material`'s."""

    clear_depth: float
    tone_gain: float | None


class Feed(NamedTuple):
    """What one screen shows."""

    clip: int
    """The clip's index in `Playlist.clips`."""
    glow: float = 1.0
    """The factor on the screen's brightness."""
    true: TrueColour | None = None
    """How the screen shows the clip in its own colours. Without this, it is lit and tone-mapped like the page's."""


class Playlist:
    """The clips that a film plays, and the screens that they play on."""

    def __init__(
        self, room: Room, settings: Settings, pack: Path, size: Size, inputs: Inputs, marks: Mapping[str, Fraction]
    ) -> None:
        self.clips: list[Clip] = []
        self._starts: list[Fraction] = []
        self._close_ups: dict[int, Clip] = {}
        """Each of the user's clips by its index, as large as it is when its screen covers the frame."""
        self.works, self.sources = _assign_works(room, settings)
        """`works` has the work on each screen that shows one, and `sources` the screen that stands for each work."""

        neutral = settings.tone.neutral
        gain = None if neutral else mean_gain(settings.grain.intensity, settings.crt.scanline)
        true_colour = TrueColour(math.hypot(*settings.carousel.centre), gain)

        def feed(clip: Clip, glow: float = 1.0, start: Fraction = Fraction(0), true: bool = neutral) -> Feed:
            self.clips.append(clip)
            self._starts.append(start)
            return Feed(len(self.clips) - 1, glow, true_colour if true else None)

        def front_of(screen: Screen) -> Front:
            return front_view(screen.part.surface.geometry, room.rest[screen.part.node])

        def fitted(footage: Footage, screen: Screen, key: str, seen: Point = (1, 1), *, close: bool = False) -> Feed:
            at, key = (footage.at, key) if "at" in footage.model_fields_set else (settings.screens.at, "screens")
            if isinstance(at, str) and at not in marks:
                fix = suggest(at, marks) if marks else "Give a time in seconds."
                raise BadSetting(f"{key}.at", f'there is no mark or shot "{at}". {fix}')
            start = marks[at] if isinstance(at, str) else Fraction(str(at))
            aspect = front_of(screen).aspect
            clip, close_up = (
                open_footage(footage, aspect, round(share * size.height), inputs, settings.theme.panel, seen)
                for share in (CAROUSEL_SCREEN, max(size.aspect / aspect, 1))
            )
            self._close_ups[len(self.clips)] = close_up
            return feed(close_up if close else clip, footage.glow, start, True)

        def picture(footage: Footage | None, shown: Feed, screen: Screen) -> Picture:
            clip, start = self.clips[shown.clip], self._starts[shown.clip]
            spread = clip.window if clip.crop else uv_window(screen.part.surface.geometry)
            window = partial(_window, spread, front_of(screen), size.aspect, settings.camera.fov)
            return Picture(footage or clip.asset.location, Screening(window, lambda at: clip.position_at(at - start)))

        named = [work.clip.file for work in settings.works if work.clip]
        self._opened = open_together([*named, *(pack / file for file in packs.CLIPS.values())])
        stock = {name: feed(inputs.load(open_clip, pack / file)) for name, file in packs.CLIPS.items()}
        self._own = own = [
            fitted(work.clip, source, f"works.{index + 1}.clip") if work.clip else stock[WORK_CLIPS[index]]
            for index, (work, source) in enumerate(zip(settings.works, self.sources, strict=True))
        ]
        self.feeds = tuple(
            own[self.works[screen]] if screen in self.works else stock.get(screen.clip or "") for screen in room.screens
        )
        """The feed of each of the room's screens, or None for one that glows with its own texture."""
        closing = self.sources[settings.closing.work - 1]
        if still := closing_still(settings, pack):
            seen = _seen_from_inside(front_of(closing), size.aspect, settings)
            self.still = fitted(still, closing, "closing.still", seen, close=True)
        else:
            self.still = feed(inputs.load(open_clip, pack / packs.STILL))
        self.pictures = {"closing.still": picture(still, self.still, closing)}
        """What the screens show, by the keys of their settings."""
        for index, work in enumerate(settings.works):
            self.pictures[f"works.{index + 1}.clip"] = picture(work.clip, own[index], self.sources[index])

    def clips_close_to(self, works: Collection[int | None]) -> tuple[Clip, ...]:
        """Returns the `clips`, with those of these works large enough for a camera to push into their screens."""
        close = {feed.clip for index, feed in enumerate(self._own) if index in works}
        return tuple(self._close_ups.get(n, clip) if n in close else clip for n, clip in enumerate(self.clips))

    def frames_at(self, time: Fraction) -> tuple[int, ...]:
        """Returns the frame that each clip is on at a time of the visit."""
        return tuple(clip.frame_at(time - start) for clip, start in zip(self.clips, self._starts, strict=True))


def _window(shown: Window, front: Front, frame: float, page_fov: float, fov: float | None) -> tuple[Point, Point]:
    """Implements `Screening.window`, for a screen over which `shown` is spread and a frame of that aspect ratio."""
    (left, top, right, bottom), (across, down) = shown, _seen(front, frame, fov or page_fov)
    return ((left + right) / 2, (top + bottom) / 2), ((right - left) * across, (bottom - top) * down)


def _seen(front: Front, frame: float, fov: float) -> Point:
    """Returns the shares of a screen's width and height that are in a frame of that aspect ratio which it covers."""
    across, down = contained_shares(frame, front.aspect)
    larger = front.magnification((across, down), fov)
    return across / larger, down / larger


def _seen_from_inside(front: Front, frame: float, settings: Settings) -> Point:
    """Returns the shares of the closing screen, about its middle, that are well within the frame as that shot starts.

    The camera is level with the middle, so its pitch hides some of the height.
    """
    camera, scale = settings.camera, CLEAR_OF_EDGE / settings.closing.fill
    level = max(1 - abs(math.tan(camera.pitch)) / math.tan(math.radians(camera.fov) / 2), 0.25)
    across, down = _seen(front, frame, camera.fov)
    return across * scale, down * scale * level


def _assign_works(room: Room, settings: Settings) -> tuple[dict[Screen, int], list[Screen]]:
    """Returns the work on each screen, and the screen of each work.

    With fewer works than the pack has clips, the spare screens repeat them. With more, they take spare sets.
    """
    count = len(settings.works)
    works = {screen: WORK_CLIPS.index(screen.clip) % count for screen in room.screens if screen.clip in WORK_CLIPS}
    sources = [next(screen for screen in room.screens if screen.clip == clip) for clip in WORK_CLIPS[:count]]
    for index in range(len(sources), count):
        if not settings.works[index].clip:
            cause = f"the pack has clips for only {len(WORK_CLIPS)} works"
            raise BadSetting(f"works.{index + 1}", f'this needs a "clip": {cause}.')
        taken = {source.part.root for source in sources}
        spare = [s for s in room.screens if s.part.root not in taken and room.pieces[s.part.root] in room.sets]
        if not spare:
            raise BadInput(f"{room.model.asset.path}: the model has sets for {index} works, not {count}.")
        sources.append(min(spare, key=lambda screen: screen.clip in NOISE_CLIPS))
        works[sources[-1]] = index
    return works, sources
