"""The interfaces that cuts need from a film: targets for a second camera, and typesetting for titles and cards."""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from numpy.typing import NDArray

from codescan_render.core.inputs import Asset
from codescan_render.core.schema import Table, Vec3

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


Place = Literal["centre", "lower third", "top", "bottom", "top left", "top right", "bottom left", "bottom right"]
Graphic = Callable[[float], tuple[OverlayItem, ...]]
"""A title or a card, which gives its items at a number of seconds from its start."""


class TitleContent(NamedTuple):
    """What a title or a card shows."""

    lines: Sequence[str]
    """A heading, and then any smaller lines."""
    picture: Asset | None
    scale: float
    """The factor on the usual sizes."""
    where: str
    """The place in the script, for an error."""


class Titler(Protocol):
    """Typesets text in a film's fonts and colours. Lengths are seconds."""

    def title(self, copy: TitleContent, place: Place, scrim: float, length: float, *, leaves: bool) -> Graphic:
        """Returns a title that lies over the picture. If it `leaves`, it fades out at its end."""

    def card(self, copy: TitleContent, background: str | None, length: float) -> Graphic:
        """Returns a card. Its first item is the background, which fills the frame. A clean plate keeps only that."""

    def caption(self, text: str, where: str, *, at_top: bool = False) -> tuple[OverlayItem, ...]:
        """Returns a subtitle, at the foot of the frame or at its top."""
