"""Every number of the page's 3D scene. A script or `--set` can change each one; the docs list them."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from codescan_render.assets.footage import Footage
from codescan_render.films.codescan.acts import Scroll
from codescan_render.films.codescan.page.settings import PageSettings
from codescan_render.scene.look import Bloom, Crt, Defocus, Dust, Fog, Grain, KeyLight, Lamp, Lights, Tone
from codescan_render.schema import Amount, Colour, Positive, Share, Span, Table, Vec3, table
from codescan_render.timeline.motion import Feel


class CameraSettings(Table):
    position: Vec3 = (0.0, 1.42, 5.6)
    pitch: float = -0.105
    fov: Annotated[float, Field(ge=5, le=140)] = 40.0
    """Vertical, in degrees."""
    near: Positive = 0.1
    far: Positive = 60.0
    flight: Vec3 = (0.0, 0.0, -15.0)
    """From the opening position to the resting one."""
    parallax_yaw: float = 0.2
    """How far the lens turns with the pointer at the frame's edge, in radians."""
    parallax_pitch: float = 0.115
    parallax_spring: Feel = table(Feel, tension=90, friction=34, mass=1.4)
    focus: Positive = 5.25
    """The distance in focus when nothing is hovered."""
    focus_spring: Feel = table(Feel, tension=110, friction=30, mass=1.2)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.far <= self.near:
            raise ValueError('"far" must be beyond "near".')
        return self


class Sky(Table):
    top: Colour = "#aad4d5"
    turned: Colour = "#ff7c5c"
    """What the top drifts to over the flight."""
    bottom: Colour = "#17242c"
    """Keep this the fog's colour, or the floor's far edge shows."""
    horizon: Share = 0.45
    """Where the gradient ends, as a share of the field of view from its top."""


class Floor(Table):
    colour: Colour = "#0b0f13"
    scale: Positive = 3.0
    roughness: Share = 0.55
    """At most."""
    metalness: Share = 0.15


class Screens(Table):
    glow: Amount = 1.44
    noise: tuple[int, ...] = (12,)
    """Numbers of the screens that play noise, whatever texture they wear."""


class Drift(Table):
    """A set's idle motion in the air."""

    amplitude: Amount
    speed: Amount
    yaw: float
    tilt: float


class WallSettings(Table):
    lift: float = 0.26
    """How far a hovered set rises; each set on top of it rises that much more."""
    yaw: float = 0.14
    stagger: Amount = 0.045
    """Seconds between one set of a stack and the next."""
    rise: Feel = table(Feel, tension=150, friction=26)
    release: Feel = table(Feel, tension=110, friction=26)
    drift: Drift = table(Drift, amplitude=0.075, speed=1.05, yaw=0.07, tilt=0.05)
    stack_gap: Amount = 0.22
    """One set rests on another when its foot is this near the other's top…"""
    stack_overlap: Share = 0.3
    """…and they share this much of the smaller footprint."""


class Entrance(Table):
    """How one set comes out of the fog."""

    offset: Vec3
    angles: Vec3
    arc: float
    delay: Share
    drift: Drift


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
    centre: Vec3 = (0.0, -0.68, -4.2)
    """The front slot, from the lens's resting place."""
    spread: float = 3.0
    scale: Positive = 1.6
    hide_beyond: Positive = 1.5
    """In slots from the front."""
    curve_away: Span = (1.5, 2.5)
    """The slots over which a set curves back into the fog. The page hides it first."""
    fog_depth: float = 20.0
    spring: Feel = table(Feel, tension=85, friction=26)
    lift: float = 0.24
    lift_spring: Feel = table(Feel, tension=150, friction=26)
    entrances: Annotated[tuple[Entrance, ...], Field(min_length=1)] = Field(default_factory=_entrances)
    """In order round the ring from the front slot."""


class ClosingSettings(Table):
    still: Footage | None = None
    """In place of the pack's *Start a Project* picture."""
    work: Annotated[int, Field(ge=1)] = 1
    """The work whose set stands in the closing shot."""
    glow: Amount = 0.12
    """As a share of the wall's: the still is nearly white."""
    hover_glow: Amount = 0.07
    hover_turn: float = 0.16
    spring: Feel = table(Feel, tension=120, friction=26)
    fill: Positive = 1.06
    """How much of the frame the glass fills as the pull-back starts."""
    camera_offset: Vec3 = (-1.25, -0.045, 3.0)
    reference_aspect: Positive = 1.78
    spread: Span = (0.5, 1.35)
    """The limits on scaling sideways offsets to the frame's shape."""
    roll: float = 0.16
    parallax: float = 0.14
    set_from: Vec3 = (0.0, 0.86, -14.15)
    set_to: Vec3 = (-0.35, 0.76, -14.2)
    set_turn: float = -1.42
    figure: Vec3 = (-1.75, -0.18, -11.95)
    figure_turn: float = 5.0


class SignLine(Table):
    text: str
    position: Vec3
    size: Positive
    """The em's height, in world units."""
    fade_in: Span
    """Distances ahead of the lens over which its letters arrive."""


def _lines() -> tuple[SignLine, ...]:
    return (
        SignLine(text="Built to hold attention.", position=(-0.28, 1.6, -7.6), size=0.34, fade_in=(5, 3.2)),
        SignLine(
            text="A signal in the noise, tuned only for you.", position=(0, 1.18, -9.3), size=0.13, fade_in=(3, 1.8)
        ),
    )


class Signs(Table):
    lines: tuple[SignLine, ...] = Field(default_factory=_lines)
    colour: Colour | None = None
    """The theme's accent unless given."""
    opacity: Share = 0.92
    fade_out: Span = (1.5, 0.25)
    """Distances ahead of the lens."""
    clear_of: Span = (-3.2, -4.8)
    """The lens's z as it clears the wall; no sign shows before."""
    fit: bool | None = None
    """Whether a line is made smaller when the frame would crop it. Unset, it is unless the lines are the page's own."""

    @property
    def fitted(self) -> bool:
        return self.lines != _lines() if self.fit is None else self.fit


def _lights() -> Lights:
    return Lights(
        key=KeyLight(position=(3.5, 6, 5), colour="#9fc4d6", intensity=1.09),
        spill=(
            Lamp(position=(-2.8, 1.6, 3.2), colour="#5fd8ff", intensity=4.5, distance=9),
            Lamp(position=(2.8, 1.7, 3.0), colour="#7fe0ff", intensity=4, distance=9),
            Lamp(position=(-2.9, 0.6, 3.6), colour="#ff7a3c", intensity=3.2, distance=7),
        ),
        environment=0.2,
    )


class Settings(PageSettings):
    scroll: Scroll = table(Scroll)
    camera: CameraSettings = table(CameraSettings)
    lights: Lights = Field(default_factory=_lights)
    fog: Fog = table(Fog, colour="#17242c", density=0.075)
    sky: Sky = table(Sky)
    floor: Floor = table(Floor)
    screens: Screens = table(Screens)
    wall: WallSettings = table(WallSettings)
    carousel: CarouselSettings = table(CarouselSettings)
    closing: ClosingSettings = table(ClosingSettings)
    signs: Signs = table(Signs)
    defocus: Defocus = table(Defocus, aperture=0.0032, max_blur=22)
    bloom: Bloom = table(Bloom, strength=0.18, radius=1, threshold=0.6, knee=0.45, fine=0)
    tone: Tone = table(Tone, exposure=0.8)
    grain: Grain = table(Grain, intensity=0.3)
    crt: Crt = table(Crt, scanline=0.16, scan_count=300, vignette=0.78, roll=0.012, roll_speed=0.06, chroma=0.0008)
    dust: Dust = table(
        Dust, count=9000, area=(7, 4, 16), size=4.6, colour="#dcefff", opacity=0.65, drift=0.45, speed=0.12
    )

    @model_validator(mode="after")
    def _closing_work_exists(self) -> Self:
        if self.closing.work > len(self.works):
            raise ValueError(f"closing.work is {self.closing.work}, but there are only {len(self.works)} works.")
        return self
