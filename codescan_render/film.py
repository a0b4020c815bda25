"""What the engine asks of a film. docs/architecture.md tells how to add one."""

from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from codescan_render.schema import Table
from codescan_render.stopwatch import Stopwatch
from codescan_render.timeline.take import Event
from codescan_render.units import AnyPixels, Point, Size

if TYPE_CHECKING:
    from codescan_render.overlay.items import Item


class Frame(NamedTuple):
    """All that decides one frame's pixels, at a given size. Drawing reads nothing else, and its `repr` is whole."""

    scene: Any
    """The film's own description of the 3D picture, or None when the overlay hides it."""
    overlay: tuple["Item", ...]


class Moment(Protocol):
    """A snapshot of the page after a tick: nested named tuples, whose floats `between` may interpolate."""

    @property
    def scroll(self) -> float:
        """The page's progress, for review pages and `frame --scroll`."""

    @property
    def cuts(self) -> int:
        """How many cuts there have been. Nothing is interpolated across one."""


class Visit(Protocol):
    """The page, alive."""

    def step(self, events: Sequence[Event]) -> None:
        """Runs the next tick."""

    def snapshot(self) -> Moment: ...


class Target(NamedTuple):
    """Something a script can point at. Each function answers for the visit as it stands when it is called."""

    point: Callable[[], Point]
    """Where to put the pointer, as shares of the viewport. The hand follows it as it moves."""
    reached: Callable[[], bool]
    """Whether the page has the pointer on it."""
    clicks: Callable[[], object] | None = None
    """A value that a click on it must change."""
    step: Point = (1.0, 0.0)
    """The drag, in shares of the viewport, that a script's `by = 1` stands for."""


class Guide(Protocol):
    """What a script's words mean in one visit."""

    @property
    def landmarks(self) -> Mapping[str, float]:
        """Named places in the page's progress."""

    @property
    def targets(self) -> Collection[str]:
        """Every name that `find` takes."""

    def find(self, name: str) -> Target | None:
        """None if there is no such thing in view now."""

    def refusal(self, gesture: str) -> str | None:
        """Why "drag", "zoom" or the key of this name would do nothing now, if that is a mistake."""


class Camera(Protocol):
    """Draws a film's scenes. It lives and dies with the GL context that was current when it was made."""

    def draw(self, exposure: Sequence[Any], into: AnyPixels) -> None:
        """Draws one scene, or the motion blur of several, the first of which is the frame's own."""

    def close(self) -> None: ...


class Production(Protocol):
    """A film with its settings applied and its assets loaded and checked."""

    viewport: Size

    def visit(self) -> Visit: ...

    def guide(self, visit: Any) -> Guide: ...

    def describe(self, moment: Any, time: Fraction, *, overlay: bool = True) -> Frame:
        """Without the `overlay`, the frame is a clean plate and always has a scene."""

    def camera(self, stopwatch: Stopwatch) -> Camera: ...


class Film(NamedTuple):
    """A folder `films/NAME/` gives one of these as `FILM` in its `film.py`."""

    settings: type[Table]
    pack: Path
    """The built-in assets."""
    files: Mapping[str, Callable[[Path], object]]
    """Each file of a pack, with a check that raises BadInput unless the file is what it claims to be."""
    origin: str | None
    """Where `assets fetch` finds the original pack."""
    open: Callable[[Any, Path, Size, Size], Production]
    """From settings, a pack's folder, the picture's size and the viewport."""
    survey: Callable[[Path], dict[str, Any]]
    """What `assets check` reports of a pack: its "problems", and any other values, lists or lists of rows."""
    examples: Path | None = None
    """Commented-out settings, which `init` puts at the head of a new script."""
