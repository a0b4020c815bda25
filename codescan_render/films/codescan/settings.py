"""Every number of the page's 3D scene. A script or `--set` can change each one; the docs list them."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from codescan_render.assets.footage import Footage
from codescan_render.core.derived import Derivation, Derived, Palette
from codescan_render.core.schema import Amount, Colour, File, Positive, Share, Span, Table, Vec3, table
from codescan_render.films.codescan.acts import Scroll
from codescan_render.films.codescan.look import FOG_COLOUR, LookSettings
from codescan_render.films.codescan.page.settings import PageSettings, Theme
from codescan_render.timeline.springs import Feel

SCREEN_GLOW, CLOSING_GLOW = 1.44, 0.12
"""The page's `screens.glow` and `closing.glow`, at which a screen in true colour is as bright as its picture."""
FOOTAGE_WHITE = 3.0
"""The most light that named footage gives off under the ACES curve: see shaders/common/aces.glsl."""


class CameraSettings(Table):
    """The camera: its opening pose, its flight, and how it follows the pointer."""

    position: Vec3 = (0.0, 1.42, 5.6)
    """The camera's opening position, in world units. X is right, Y is up, and the wall lies towards -Z."""
    pitch: float = -0.105
    """The camera's tilt, in radians. Below 0 it looks down."""
    fov: Annotated[float, Field(ge=5, le=140)] = 40.0
    """The vertical field of view, in degrees."""
    near: Positive = 0.1
    """The distance to the near clipping plane, in world units."""
    far: Positive = 60.0
    """The distance to the far clipping plane, in world units."""
    flight: Vec3 = (0.0, 0.0, -15.0)
    """The camera's move from its opening position to its resting one, in world units."""
    parallax_yaw: float = 0.2
    """How far the camera turns with the pointer at the frame's side, in radians."""
    parallax_pitch: float = 0.115
    """How far the camera tilts with the pointer at the frame's top or bottom, in radians."""
    parallax_spring: Feel = table(Feel, tension=90, friction=34, mass=1.4)
    """The spring by which the camera follows the pointer."""
    focus: Positive = 5.25
    """The distance in focus when nothing is hovered, in world units."""
    focus_spring: Feel = table(Feel, tension=110, friction=30, mass=1.2)
    """The spring by which the focus moves to a hovered set."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.far <= self.near:
            raise ValueError('"far" must be beyond "near".')
        return self


class Floor(Table):
    """The floor's size and material, which replace those in the model."""

    colour: Colour = "#0b0f13"
    """The floor's base colour."""
    scale: Positive = 3.0
    """The factor by which the model's floor is widened and lengthened."""
    roughness: Share = 0.55
    """The most roughness that the floor may have, from 0 to 1. A smoother floor keeps its own."""
    metalness: Share = 0.15
    """The floor's metalness, from 0 to 1."""
    specular: Share = 1.0
    """The factor on the floor's colourless sheen, which greys a vivid colour."""


class Figure(Table):
    """The figure that stands before the wall, and beside the closing set."""

    model: File | None = None
    """A glTF model (.glb or .gltf) to stand in place of the pack's figure, in any units and about any origin."""
    visible: bool = True
    """Whether there is a figure at all."""
    height: Annotated[float, Field(gt=0, le=100)] | None = None
    """The figure's height, in world units. By default it is that of the pack's, about 1.5, or less for a long model."""
    turn: float = 0.0
    """The angle by which the figure turns to its left, in radians. At 0 it faces the wall, and at 3.14 the camera."""
    animation: str | None = None
    """The name of the one animation to play. By default each object or rig plays its first."""


class Screens(Table):
    """The screens of the television sets."""

    glow: Amount = SCREEN_GLOW
    """The factor on the light that a screen's picture gives off."""
    noise: tuple[int, ...] = (12,)
    """The numbers of the screens that play noise, whatever their texture."""
    at: str | Amount = 0.0
    """The moment at which each of your clips is at its `in`, unless it has an `at` of its own."""


class Drift(Table):
    """A set's idle motion in the air."""

    amplitude: Amount
    """How far the set bobs up and down, in world units."""
    speed: Amount
    """The rate of the motion, in radians of phase a second."""
    yaw: float
    """How far the set sways about the vertical, in radians."""
    tilt: float
    """How far the set pitches and rolls, in radians."""


class WallSettings(Table):
    """The wall of television sets, and how a hovered stack rises."""

    lift: float = 0.26
    """How far a hovered set rises, in world units. Each set on top of it rises that much more."""
    yaw: float = 0.14
    """How far a risen set turns, in radians."""
    stagger: Amount = 0.045
    """The delay between the rise of one set of a stack and the next, in seconds."""
    rise: Feel = table(Feel, tension=150, friction=26)
    """The spring by which a set rises."""
    release: Feel = table(Feel, tension=110, friction=26)
    """The spring by which a set comes back down."""
    drift: Drift = table(Drift, amplitude=0.075, speed=1.05, yaw=0.07, tilt=0.05)
    """The idle motion of a risen set."""
    stack_gap: Amount = 0.22
    """The widest gap, in world units, between a set's foot and the top of one that it rests on."""
    stack_overlap: Share = 0.3
    """The share of the smaller footprint that two sets must have in common for one to rest on the other."""


class Entrance(Table):
    """How one set comes out of the fog."""

    offset: Vec3
    """Where the set starts, measured from its slot, in world units."""
    angles: Vec3
    """The set's starting rotation about X, Y and Z, in radians."""
    arc: float
    """How far the set's path bows to the right at its middle, in world units."""
    delay: Share
    """How late the set starts: 0 as `scroll.entrance` opens, and 1 halfway through it."""
    drift: Drift
    """The set's idle motion once it has arrived."""


def _entrances() -> tuple[Entrance, ...]:
    return tuple(
        Entrance(offset=offset, angles=angles, arc=arc, delay=delay, drift=Drift(amplitude=a, speed=s, yaw=y, tilt=t))
        for offset, angles, arc, delay, (a, s, y, t) in (
            ((0.1, 0.55, -20), (-0.32, -0.4, 0.18), 0.35, 0, (0.06, 0.85, 0.05, 0.035)),
            ((0.6, 0.45, -20), (-0.2, -0.42, 0.2), 0.3, 0.24, (0.05, 0.79, 0.045, 0.03)),
            ((1, 0.35, -20), (-0.24, -0.5, 0.26), 0.42, 0.44, (0.055, 0.68, 0.04, 0.03)),
            ((-1, 0.35, -20), (-0.24, 0.5, -0.26), -0.42, 0.4, (0.055, 0.63, 0.04, 0.03)),
            ((-0.6, 0.45, -20), (-0.2, 0.42, -0.2), -0.3, 0.2, (0.05, 0.72, 0.045, 0.03)),
        )
    )


class CarouselSettings(Table):
    """The ring of sets, one for each work. A slot is the distance from one set to the next."""

    centre: Vec3 = (0.0, -0.68, -4.2)
    """The position of the front slot, measured from the camera's resting place, in world units."""
    spread: float = 3.0
    """The width of a slot, in world units."""
    scale: Positive = 1.6
    """The factor by which a set is larger here than in the wall."""
    hide_beyond: Positive = 1.5
    """The distance from the front, in slots, past which a set is not drawn."""
    curve_away: Span = (1.5, 2.5)
    """The span, in slots from the front, over which a set curves back into the fog. The page hides it first."""
    fog_depth: float = 20.0
    """How far back a set goes as it curves away, in world units."""
    spring: Feel = table(Feel, tension=85, friction=26)
    """The spring by which the ring turns."""
    lift: float = 0.24
    """How far a hovered set rises, in world units."""
    lift_spring: Feel = table(Feel, tension=150, friction=26)
    """The spring by which a hovered set rises."""
    entrances: Annotated[tuple[Entrance, ...], Field(min_length=1)] = Field(default_factory=_entrances)
    """How each set arrives, in order round the ring from the front slot."""
    solo: bool = False
    """Whether a work that a second camera looks at stands in the front slot, with the other sets left out."""


class ClosingSettings(Table):
    """The closing shot, in which the camera pulls back from one set and past the figure."""

    still: Footage | None = None
    """A picture or a clip to show in place of the pack's *Start a Project* picture. With a palette, `theme.logo`
    replaces the built-in one by default."""
    work: Annotated[int, Field(ge=1)] = 1
    """The number of the work whose set stands in the closing shot, counted from 1."""
    glow: Amount = CLOSING_GLOW
    """The screen's glow, as a share of `screens.glow`. It is low because the still is nearly white."""
    hover_glow: Amount = 0.07
    """The share of `screens.glow` that a hover adds to it."""
    hover_turn: float = 0.16
    """How far the set turns towards the camera when hovered, in radians."""
    spring: Feel = table(Feel, tension=120, friction=26)
    """The spring by which the set turns and glows when hovered."""
    fill: Positive = 1.06
    """The factor by which the screen overfills the frame as the pull-back starts."""
    camera_offset: Vec3 = (-1.25, -0.045, 3.0)
    """Where the pull-back ends, measured from the middle of the screen, in world units."""
    reference_aspect: Positive = 1.78
    """The ratio of width to height for which the sideways offsets are given."""
    spread: Span = (0.5, 1.35)
    """The least and the most factor by which sideways offsets are scaled to the frame's shape."""
    roll: float = 0.16
    """The camera's roll at the end of the pull-back, in radians."""
    parallax: float = 0.14
    """The share of the opening shot's parallax that the camera has here."""
    set_from: Vec3 = (0.0, 0.86, -14.15)
    """The set's position as the pull-back starts, in world units."""
    set_to: Vec3 = (-0.35, 0.76, -14.2)
    """The set's position as the pull-back ends, in world units."""
    set_turn: float = -1.42
    """How far the set turns during the pull-back, in radians."""
    figure: Vec3 = (-1.75, -0.18, -11.95)
    """The position of the figure's root, in world units. Left unset, it adapts to the `figure` settings."""
    figure_turn: float = 5.0
    """How far the figure is turned to its left from its pose in the room, in radians."""


class SignLine(Table):
    """One line of type that stands in the corridor."""

    text: str
    """The line's words."""
    position: Vec3
    """The place of the line's centre, in world units."""
    size: Positive
    """The height of an em, in world units."""
    fade_in: Span
    """The distances ahead of the camera, in world units, between which the letters arrive."""


def _sign_lines() -> tuple[SignLine, ...]:
    return (
        SignLine(text="Built to hold attention.", position=(-0.28, 1.6, -7.6), size=0.34, fade_in=(5, 3.2)),
        SignLine(
            text="A signal in the noise, tuned only for you.", position=(0, 1.18, -9.3), size=0.13, fade_in=(3, 1.8)
        ),
    )


class Signs(Table):
    """The lines that stand in the corridor."""

    lines: tuple[SignLine, ...] = Field(default_factory=_sign_lines)
    """The signs, which may be any number."""
    colour: Colour | None = None
    """The colour of the letters. Without it they take the theme's accent."""
    opacity: Share = 0.92
    """The opacity of a sign that has arrived, from 0 to 1."""
    fade_out: Span = (1.5, 0.25)
    """The distances ahead of the camera, in world units, between which a sign fades away."""
    clear_of: Span = (-3.2, -4.8)
    """The camera's z, in world units, as it starts and ends clearing the wall. No sign shows before."""
    fit: bool = False
    """Whether a line is made smaller when the frame would crop it. Every script turns this on."""


class RoomPalette(Palette):
    """A brand's colours, from which the film's others are derived. A colour that you set yourself is kept."""

    background: Colour = FOG_COLOUR
    accent: Colour = Theme.model_fields["accent"].default


class Settings(LookSettings, PageSettings, Derived):
    palette: RoomPalette | None = None
    scroll: Scroll = table(Scroll)
    camera: CameraSettings = table(CameraSettings)
    floor: Floor = table(Floor)
    figure: Figure = table(Figure)
    screens: Screens = table(Screens)
    wall: WallSettings = table(WallSettings)
    carousel: CarouselSettings = table(CarouselSettings)
    closing: ClosingSettings = table(ClosingSettings)
    signs: Signs = table(Signs)

    @model_validator(mode="after")
    def _closing_work_exists(self) -> Self:
        if self.closing.work > len(self.works):
            raise ValueError(f"closing.work is {self.closing.work}, but there are only {len(self.works)} works.")
        return self

    def derive(self, default: Derivation) -> None:
        if self.palette:
            # Only a film with a palette pays for the import of the colour library.
            from codescan_render.films.codescan.palette import derive_from

            derive_from(self.palette, self.figure.visible, bool(self.figure.model), len(self.lights.spill), default)
        elif self.closing.still or any(work.clip for work in self.works):
            # Bloom would spread a picture's light parts over its dark ones.
            default("bloom.threshold", FOOTAGE_WHITE)
