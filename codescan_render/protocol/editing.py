"""The interfaces that cuts need from a film: targets for a second camera, and typesetting for titles and cards."""

from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from numpy.typing import NDArray

from codescan_render.core.inputs import Asset
from codescan_render.core.schema import Table, Vec3
from codescan_render.core.units import Point

MomentT_contra = TypeVar("MomentT_contra", contravariant=True)


class OverlayItem:
    """The base of the items in a display list, which the `overlay` package defines and paints."""

    __slots__ = ()


class Viewpoint(NamedTuple):
    """The second camera at one instant. Lengths are world units, and angles are degrees."""

    position: Vec3
    look_at: Vec3
    fov: float
    roll: float
    focus: float
    """The distance that is sharp, along the view axis."""


class Animation(NamedTuple):
    """An animated look at one instant."""

    settings: Table
    """The film's settings, with each animated value as it is now."""
    keys: tuple[str, ...]
    """The keys of those values, such as `fog.density`."""


class Subject(NamedTuple):
    """Something that a camera can look at, as it stands at one instant."""

    centre: Vec3
    facing: float
    """The angle about +Y, in radians, from +Z to the way that its front faces."""
    size: tuple[float, float]
    """The width and height of its front, in world units."""
    contains: Callable[[Vec3], bool]
    outline: Callable[[], NDArray[Any]]
    """Returns the (n, 3) corners of its convex hull, in world units."""
    tilt: tuple[float, float] = (0.0, 0.0)
    """The degrees by which its front faces upwards, and by which it leans anticlockwise as seen from there."""
    absence: str = ""
    """If it cannot be shown, the cause and the remedy, in whole sentences."""


class Subjects(Protocol[MomentT_contra]):
    """The things in a film that a second camera can look at."""

    @property
    def fov(self) -> float:
        """The vertical field of view of the page's own camera, in degrees."""

    @property
    def names(self) -> Collection[str]:
        """Every name that `follow` takes."""

    @property
    def unit(self) -> float:
        """A length that is small for this film, in its own units. A camera keeps a twentieth of it from its target."""

    def animated(self, moment: MomentT_contra, animation: Animation | None) -> Any:
        """Returns the moment to give `follow` and its function, with whatever the cut's animation does to things."""

    def follow(
        self, name: str, moment: MomentT_contra, time: Fraction
    ) -> Callable[[MomentT_contra, Fraction], Subject]:
        """Resolves a name at this moment, and returns a function that locates that same thing at any other."""

    def keep(
        self, names: Collection[str], moment: MomentT_contra, time: Fraction
    ) -> Callable[[Any, MomentT_contra, Fraction], Any]:
        """Returns a function that adds these things to the scene of any moment, where `follow` locates them.

        A page hides, fades and moves things for the sake of its own camera. This undoes that for the second camera.
        """

    def viewpoint(self, scene: Any) -> Viewpoint:
        """Returns the camera through which a scene is seen, looking at the point that is in focus."""

    def seen_at(self, scene: Any, point: Point, locate: Callable[[str], Subject]) -> str | None:
        """Returns the name of what a scene shows at a point, which is in shares of the frame from its top left.

        `locate` gives any of the `names` as it stands in that scene.
        """

    @property
    def choices(self) -> Mapping[str, Sequence[str]]:
        """The names from the user's own model that a setting takes, as its values or its keys, by that setting."""

    def choices_at(self, scene: Any, point: Point) -> Mapping[str, str]:
        """Returns those of the `choices` that name what a scene shows at a point, by their settings."""


Place = Literal["centre", "lower third", "top", "bottom", "top left", "top right", "bottom left", "bottom right"]
Transition = Literal["blur", "fade", "rise", "cut"]
Edges = tuple[float, float, float, float]
"""A rectangle's left, top, right and bottom."""
Graphic = Callable[[float], tuple[OverlayItem, ...]]
"""A title or a card, which gives its items at a number of seconds from its start."""


class Lettering(NamedTuple):
    """What a script says of the look of some type. None leaves a choice to the film."""

    colour: str | None = None
    font: str | None = None
    """One of the film's font roles, not yet checked."""


class TitleContent(NamedTuple):
    """What a title or a card shows, and how that arrives and leaves. None leaves a choice to the film."""

    lines: Sequence[str]
    """A heading, and then any smaller lines."""
    picture: Asset | None
    scale: float
    """The factor on the usual sizes."""
    where: str
    """The place in the script, for an error."""
    brand: bool | None = None
    """Whether the film's logo or wordmark stands in for a missing picture."""
    lettering: Lettering = Lettering()
    arrive: Transition | None = None
    leave: Transition | None = None


class Anchor(NamedTuple):
    """The point at which a title stands, in shares of the safe area."""

    at: Callable[[float], Point]
    """Gives the point at a number of seconds from the title's start."""
    extent: Edges
    """The box round all its keys."""

    @property
    def moves(self) -> bool:
        return self.extent[:2] != self.extent[2:]


class Placement(NamedTuple):
    """Where a title stands: at its anchor if it has one, and otherwise in its place."""

    place: Place = "centre"
    anchor: Anchor | None = None
    across: float | None = None
    down: float | None = None
    """These two are the shares of the type that lie to the left of its anchor, and above it."""
    width: float | None = None
    """The measure, as a share of the safe area's width."""


class Backing(NamedTuple):
    """What lies behind a title. None leaves a choice to the film."""

    scrim: float | None = None
    """The scrim's opacity."""
    plate: bool | None = None
    over_footage: bool = False
    """Whether the picture beneath is footage, and so may have any colours."""
    card: str | None = None
    """The colour of the card beneath, if there is one."""


class Title(NamedTuple):
    graphic: Graphic
    bounds: Callable[[float], Edges] | None
    """Gives the CSS px that it covers at a number of seconds from its start. It is None if the title is empty."""


class Titler(Protocol):
    """Typesets text in a film's fonts and colours. Lengths are seconds."""

    def title(self, copy: TitleContent, placement: Placement, behind: Backing, length: float, *, leaves: bool) -> Title:
        """Returns a title that lies over the picture. If it `leaves` and does not say how, it fades out at its end."""

    def card(self, copy: TitleContent, background: str | None, length: float, *, bracketed: bool = True) -> Graphic:
        """Returns a card. Its first item is the background, which fills the frame. A clean plate keeps only that."""

    def captioner(self, lettering: Lettering, where: str) -> "Captioner":
        """Returns what sets captions in this lettering, which is given at `where` in the script."""


class Captioner(Protocol):
    def __call__(self, text: str, where: str, titles: Collection[Edges]) -> tuple[OverlayItem, ...]:
        """Returns a subtitle that keeps clear of the bounds of `titles`. `where` is its place in its file."""
