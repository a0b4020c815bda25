"""One cut of a film, ready to describe its frames."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from codescan_render.core.maths import clamp, smooth
from codescan_render.overlay.items import Box, Rect, Rgba
from codescan_render.protocol.editing import Edges, Graphic, OverlayItem
from codescan_render.protocol.film import AnyFrame, Frame, Moment
from codescan_render.render.directing import Director
from codescan_render.render.footage_cut import FootagePlayer
from codescan_render.render.sources import CutSource
from codescan_render.script.animation import LookAnimation
from codescan_render.script.second_camera import SecondCamera
from codescan_render.script.trimming import Trim

CAMERA_CHECKS = 48
"""The number of steps in which a camera's path is checked before any frame is drawn."""


class TitleTimes(NamedTuple):
    """The exact times in the film that a title's `from`, its end and its keys stand for."""

    start: Fraction
    end: Fraction
    keys: Sequence[Fraction]


class TimedGraphic(NamedTuple):
    """A title or a caption, with the seconds between which it shows."""

    start: Fraction
    end: Fraction
    graphic: Graphic
    bounds: Callable[[float], Edges] | None = None
    """Gives the CSS px that a title covers at a number of seconds from its start."""

    def items(self, time: Fraction) -> tuple[OverlayItem, ...]:
        return self.graphic(float(time - self.start)) if self.start <= time < self.end else ()


class Fade(NamedTuple):
    """A cut's fades from and to a colour, in seconds of the cut."""

    colour: str
    opening: Fraction
    closing: Fraction
    first: Fraction
    """The time of the cut's first frame, at which the opening fade is opaque."""
    last: Fraction
    """The time of the cut's last frame, at which the closing fade is opaque."""

    def opacity(self, elapsed: Fraction) -> float:
        ramps = (elapsed - self.first, self.opening), (self.last - elapsed, self.closing)
        return 1 - min((smooth(clamp(float(gone / length))) for gone, length in ramps if length), default=1)


@dataclass(frozen=True)
class Cut:
    source: CutSource
    trim: Trim
    card: Graphic | None = None
    camera: SecondCamera | None = None
    animation: LookAnimation | None = None
    title: TimedGraphic | None = None
    fade: Fade | None = None
    footage: FootagePlayer | None = None
    director: Director | None = None
    """It takes the place of the `animation`, which it includes, and may take that of the `camera`."""

    @property
    def shows_visit(self) -> bool:
        return not (self.card or self.footage)

    @property
    def checked_times(self) -> list[Fraction]:
        """The seconds into the cut at which `check` needs the page's state."""
        return [self.trim.length * step / CAMERA_CHECKS for step in range(CAMERA_CHECKS + 1)] if self.camera else []

    def check(self, moments: Sequence[Moment]) -> None:
        """Refuses a camera whose target is absent, or that passes through it. Call this before `describe`.

        `moments` are the page's states at the `checked_times`.
        """
        if self.camera:
            self.camera.begin(moments[0], self.trim.start)
            for elapsed, moment in zip(self.checked_times, moments, strict=True):
                self.camera.at(elapsed, moment, self.trim.at(elapsed))

    def graphics(self, elapsed: Fraction, titles: Sequence[OverlayItem], *, overlay: bool) -> tuple[OverlayItem, ...]:
        """Returns all that the cut lays over the page: its card, its title, the film's own `titles`, and its fade."""
        items = self.card(float(elapsed)) if self.card else ()
        if not overlay:
            return items[:1]
        items += (*(self.title.items(elapsed) if self.title else ()), *titles)
        if self.fade and (colour := Rgba.of(self.fade.colour).faded(self.fade.opacity(elapsed))).alpha:
            items += (Box(Rect(0, 0, *self.source.production.viewport), colour),)
        return items

    def describe(self, elapsed: Fraction, moment: Moment | None, *, overlay: bool) -> AnyFrame:
        """Describes an instant, without the `graphics`. Only a cut that shows the visit has a `moment`."""
        animation = animated.at(elapsed) if (animated := self.director or self.animation) else None
        if moment is None:
            return Frame(self.footage.describe(elapsed, animation) if self.footage else None, ())
        time = self.trim.at(elapsed)
        camera = (self.director and self.director.camera(elapsed, moment, time)) or self.camera
        frame = self.source.production.describe(
            moment,
            time,
            overlay=overlay and (not camera or camera.table.overlay),
            viewpoint=camera.at(elapsed, moment, time) if camera else None,
            animation=animation,
        )
        if camera and frame.scene:
            return frame._replace(scene=camera.with_targets(frame.scene, moment, time))
        return frame
