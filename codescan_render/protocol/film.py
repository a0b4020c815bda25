"""The interface between the engine and a film."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from codescan_render.core.inputs import Asset, Inputs
from codescan_render.core.schema import Table
from codescan_render.core.stopwatch import Stopwatch
from codescan_render.core.units import AnyPixels, Pixels, Point, Size
from codescan_render.protocol.content import ContentItem
from codescan_render.protocol.editing import Animation, OverlayItem, Subjects, Titler, Viewpoint
from codescan_render.protocol.events import Event

END = "end"
"""The name of a cut's end among its own times, and of the visit's end unless a mark or a shot has it."""

Scene = tuple[object, ...]
"""A film's own description of one 3D picture, as a named tuple. Its `repr` must change whenever its pixels would."""


class Moment(Protocol):
    """A snapshot of the page after a tick. It is nested named tuples, whose floats are interpolated between ticks."""

    @property
    def cuts(self) -> int:
        """How many times the picture has jumped so far. Nothing is interpolated or blurred across a jump."""


SettingsT = TypeVar("SettingsT", bound=Table)
MomentT = TypeVar("MomentT", bound=Moment)
MomentT_co = TypeVar("MomentT_co", bound=Moment, covariant=True)
SceneT = TypeVar("SceneT", bound=Scene)
SceneT_co = TypeVar("SceneT_co", bound=Scene, covariant=True)
SceneT_contra = TypeVar("SceneT_contra", bound=Scene, contravariant=True)


class Frame(NamedTuple, Generic[SceneT_co]):
    """Everything that decides the picture at one instant, at a given size. Drawing reads nothing else."""

    scene: SceneT_co | None
    """The 3D picture or the footage, or None when the overlay hides it."""
    overlay: tuple[OverlayItem, ...]


class FlatDesign(NamedTuple):
    viewport: Size


class FlatScene(NamedTuple):
    """A frame of footage, drawn at the picture's size, for a film's renderer to put through its effects."""

    design: FlatDesign
    look: Any
    time: Fraction
    """The seconds into the cut, which move the grain."""
    pixels: Pixels


class Visit(Protocol[MomentT_co]):
    """The simulation of the page, from the moment that it opens."""

    def step(self, events: Sequence[Event]) -> None:
        """Runs the next tick."""

    def snapshot(self) -> MomentT_co:
        """Returns the page's state after the last tick."""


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


class Locator(Protocol):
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


class RendererOptions(NamedTuple):
    """What a process gives a film's renderer."""

    stopwatch: Stopwatch
    shortcuts: bool = False
    """Whether it takes the shortcuts for a CPU."""
    frame_cache: Any = None
    """The `FrameCache` for large footage, if there is one."""


class SceneRenderer(Protocol[SceneT_contra]):
    """Draws any of a film's scenes, at any size. It belongs to the GL context that was current when it was made."""

    def draw(self, samples: Sequence[SceneT_contra], into: AnyPixels, *, alpha: bool = False) -> None:
        """Draws one scene, or the motion blur of several, the first of which is at the frame's own time.

        With `alpha`, a transparent background is left out, and the pixels have straight alpha.
        """

    def close(self) -> None:
        """Closes the files that it has open."""


class Screening(NamedTuple):
    """How one of a film's screens shows a clip or a picture."""

    window: Callable[[float | None], tuple[Point, Point]]
    """Returns the centre and the size, in shares of the picture, of what a frame shows when the screen just covers it.

    It takes the camera's field of view in degrees, or None for the page's. What lies beyond 0 to 1 is bars.
    """
    position_at: Callable[[Fraction], Fraction]
    """Returns the seconds into the file that the screen shows at a time of the visit."""


class Picture(NamedTuple):
    """The clip or picture that a film shows for a setting."""

    value: Path | Table
    """The setting's file or table or, if it is not set, what stands in for that."""
    screen: Screening | None = None


class Production(Protocol[MomentT, SceneT_co]):
    """A film with its settings applied and its assets loaded and checked."""

    viewport: Size

    def visit(self) -> Visit[MomentT]:
        """Starts a visit."""

    def scripted_visit(self) -> tuple[Visit[MomentT], Locator]:
        """Starts a visit, with the locator that finds a script's targets in it."""

    def progress(self, moment: MomentT) -> float:
        """Returns how far the page's main motion has come, from 0 to 1, for review pages and `frame --scroll`."""

    def situation(self, moment: MomentT) -> tuple[float, str]:
        """Returns a progress, and in words, what else the visitor has brought about: "with a note open", say.

        Two visits are at the same point of a script where these agree, which is how a take is found to reach a mark.
        """

    def describe(
        self,
        moment: MomentT,
        time: Fraction,
        *,
        overlay: bool = True,
        viewpoint: Viewpoint | None = None,
        animation: Animation | None = None,
    ) -> Frame[SceneT_co]:
        """Describes the picture. Without the `overlay`, the frame is a clean plate and always has a scene."""

    def subjects(self) -> Subjects[MomentT] | None:
        """Returns what a second camera can look at, or None if the film takes no `viewpoint`."""

    def pictures(self) -> Mapping[str, Picture]:
        """Returns, by its setting's key, each clip or picture that is on a screen or that the pack can supply."""

    @property
    def ground(self) -> str:
        """The brand's colour for what lies behind a logo."""

    def footage_look(self, asked: Collection[str], animation: Animation | None) -> Any:
        """Returns the look of a footage cut, with only the effects that the keys `asked` name or lie in."""

    def titler(self) -> Titler:
        """Returns what sets this film's titles, cards and captions."""


class PackReport(NamedTuple):
    """What `assets check` says of a pack."""

    findings: Mapping[str, str | int | Sequence[str] | Sequence[Mapping[str, str]]]
    """Under each title is a value, a list, or the rows of a table."""
    problems: Sequence[str]


Changes = Mapping[str, object]
"""Some settings, nested as a script would give them."""


class Plugin(NamedTuple):
    """Where a film from another package lies."""

    name: str
    script: Path
    """The script that `--script NAME` stands for."""
    package: Path
    """The folder of its Python and its shaders."""


@dataclass(frozen=True, kw_only=True)
class Film(Generic[SettingsT, MomentT, SceneT]):
    """A folder `films/NAME/` exports one of these as `FILM` from its `film.py`. So can an entry point."""

    settings: type[SettingsT]
    open: Callable[[SettingsT, Path, Size, Size, Inputs, Mapping[str, Fraction]], Production[MomentT, SceneT]]
    """Takes the settings, a pack's folder, the size, the viewport, the record of inputs, and its marks and shots."""
    renderer: Callable[[RendererOptions], SceneRenderer[SceneT]]
    seconds: Callable[[SettingsT, Path, Inputs], Fraction] | None = None
    """For a film with no visitor, returns how long it lasts, given the settings, a pack and the record of inputs."""
    transparent: Callable[[SettingsT], bool] = lambda settings: False
    """Tells whether the settings leave out the background, so that the film's files need alpha."""
    pack: Path = Path()
    """The folder of the built-in assets."""
    files: Mapping[str, Callable[[Asset], object]] = field(default_factory=dict)
    """Each file of a pack, with a check that raises BadInput unless the file is what it claims to be."""
    survey: Callable[[Path], PackReport] = lambda pack: PackReport({}, ())
    content: Callable[[SettingsT, Path], Iterable[ContentItem]] = lambda settings, pack: ()
    """Yields every text that is shown, and every picture of a pack that is shown and that no setting replaces."""
    progress_name: str = "progress"
    """What `Production.progress` measures, in a word."""
    look: Collection[str] = ()
    """The tables of settings that a cut can animate."""
    cosmetic: Collection[str] = ()
    """The tables of settings that change only how a moment is shown, and never the visit."""
    effects: Collection[str] = ()
    """The tables of the look that a footage cut can ask for. The renderer then gets its frames as `FlatScene`s."""
    branding: Collection[str] = ()
    """The tables of settings from which titles take their fonts, colours and margins."""
    origin: str | None = None
    """The address from which `assets fetch` downloads the original pack."""
    examples: Path | None = None
    """A file of commented-out settings, which `init` puts at the head of a new script."""
    starter: Callable[[Path], str] | None = None
    """For a film that shows a user's model, returns the comments with which `init` starts that model's script."""
    repeatable: Mapping[str, str] = field(default_factory=dict)
    """Each word that a script's `each` takes, with the list among the settings that it repeats over."""
    scripted: Changes = field(default_factory=dict)
    """The settings that every script starts from. A take with no script has the page's own."""
    without_grain: Changes = field(default_factory=dict)
    """The settings that `--no-grain` stands for."""
    without_cursor: Changes = field(default_factory=dict)
    """The settings that `--no-cursor` stands for."""
    plugin: Plugin | None = None
    """The registry sets this in a film that it found by an entry point."""


AnyFilm = Film[Table, Moment, Scene]
AnyProduction = Production[Moment, Scene]
AnyFrame = Frame[Scene]
"""The engine's view of these three, in which a film's own types are opaque."""
