"""The look: the settings of the lights, the air and the post passes, which every frame carries."""

from collections.abc import Collection
from typing import Annotated, NamedTuple

from pydantic import Field

from codescan_render.core.schema import Amount, Colour, Positive, Share, Table, Vec3, table
from codescan_render.geometry.look import Detail, Fog, KeyLight, Lamp, Lights
from codescan_render.geometry.post_settings import (
    MEAN_GRAIN,
    BloomSettings,
    DefocusSettings,
    GrainSettings,
    ToneSettings,
)

FOG_COLOUR = "#17242c"


def mean_gain(grain: float, scanline: float) -> float:
    """Returns the factor by which the grain and the scanlines together change a display value, on average."""
    return (1 + MEAN_GRAIN * grain) * (1 - scanline / 2)


class RoomLights(Lights):
    cast: bool = False
    """Whether the screens light the room and things cast shadows. The page has neither. The rest of this table gives
    the strength of each part."""
    screens: Amount = 1.0
    """The factor on the light that the screens throw on the floor, the props, each other and the figure."""
    reflection: Amount = 1.0
    """The factor on what the floor mirrors of the screens, the sets and the figure."""
    shadow: Share = 1.0
    """The depth of the shadows from the key light, the lamps and the environment, from 0 to 1."""
    haze: Amount = 1.0
    """The factor on the glow of the fog around the screens."""
    glint: Amount = 1.0
    """The factor on the screens' light that the dust catches."""
    detail: Detail = 100
    """The resolution of the cast light, as a percentage of the usual. More is sharper and steadier, and slower."""
    thin_lens: bool = True
    """Whether a frame with motion blur takes its defocus by moving its samples across the lens."""


class SkySettings(Table):
    top: Colour = "#aad4d5"
    """The colour of the top of the sky, before the flight."""
    turned: Colour = "#ff7c5c"
    """The colour that the top of the sky drifts to over the flight."""
    bottom: Colour = "#17242c"
    """The colour at the horizon. Keep this the fog's colour, or the floor's far edge shows."""
    horizon: Share = 0.45
    """The place where the gradient ends, as a share of the field of view from its top."""


class CrtSettings(Table):
    scanline: Share = 0.16
    """The share by which the middle of a scanline darkens the picture."""
    scan_count: Positive = 300.0
    """The count of scanlines down the frame. They are kept at least 2.2 CSS px apart."""
    vignette: Share = 0.78
    """The share by which the frame's corners are darkened."""
    vignette_colour: Colour = "#000000"
    """The colour by which a full vignette multiplies the corners."""
    roll: Amount = 0.012
    """The brightness of the band that rolls up the frame, as a share of white."""
    roll_speed: float = 0.06
    """The passes that the band makes each second."""
    chroma: Annotated[float, Field(ge=0, le=0.01)] = 0.0008
    """The distance between the red and the blue picture at the frame's sides, as a share of its width."""


class DustSettings(Table):
    count: Annotated[int, Field(ge=0, le=200_000)] = 9000
    """The count of motes."""
    area: Vec3 = (7.0, 4.0, 16.0)
    """Half the cloud's width, its height above the floor, and half its depth, in world units."""
    size: Amount = 4.6
    """The width of an average mote one world unit away, in thousandths of the frame's height."""
    colour: Colour = "#dcefff"
    """The colour of the motes."""
    opacity: Share = 0.65
    """The share of its colour that the brightest mote adds to the picture."""
    drift: Amount = 0.45
    """The furthest that a mote strays along each axis, in world units."""
    speed: Amount = 0.12
    """The rate of the clock by which the motes wander, where 1 takes them to and fro in about ten seconds."""


def _lights() -> RoomLights:
    return RoomLights(
        key=KeyLight(position=(3.5, 6, 5), colour="#9fc4d6", intensity=1.09),
        spill=(
            Lamp(position=(-2.8, 1.6, 3.2), colour="#5fd8ff", intensity=4.5, distance=9),
            Lamp(position=(2.8, 1.7, 3.0), colour="#7fe0ff", intensity=4, distance=9),
            Lamp(position=(-2.9, 0.6, 3.6), colour="#ff7a3c", intensity=3.2, distance=7),
        ),
        environment=0.2,
    )


class LookSettings(Table):
    lights: RoomLights = Field(default_factory=_lights)
    fog: Fog = table(Fog, colour=FOG_COLOUR, density=0.075)
    sky: SkySettings = table(SkySettings)
    defocus: DefocusSettings = table(DefocusSettings)
    bloom: BloomSettings = table(BloomSettings)
    tone: ToneSettings = table(ToneSettings)
    grain: GrainSettings = table(GrainSettings)
    crt: CrtSettings = table(CrtSettings)
    dust: DustSettings = table(DustSettings)


WITHOUT_EFFECT: dict[str, dict[str, float]] = {
    "bloom": {"strength": 0.0},
    "tone": {"neutral": True, "exposure": 1.0},
    "grain": {"intensity": 0.0},
    "crt": {"scanline": 0.0, "vignette": 0.0, "roll": 0.0, "chroma": 0.0},
}
"""Each effect that footage can be seen through, with the settings at which it changes nothing."""


class Look(NamedTuple):
    """The lights, the air and the post passes. Each field is the table of settings that has its name."""

    lights: RoomLights
    fog: Fog
    sky: SkySettings
    defocus: DefocusSettings
    bloom: BloomSettings
    tone: ToneSettings
    grain: GrainSettings
    crt: CrtSettings
    dust: DustSettings
    animated: tuple[str, ...]
    """The keys, such as `fog.density`, of the values that change from frame to frame."""

    @classmethod
    def of(cls, settings: LookSettings, animated: tuple[str, ...] = ()) -> "Look":
        return cls._make([*(getattr(settings, name) for name in cls._fields[:-1]), animated])

    def for_footage(self, asked: Collection[str]) -> "Look":
        """Returns the look with only the effects that the keys `asked` name or lie in."""
        tables = {key.partition(".")[0] for key in asked}
        changes = {name: values for name, values in WITHOUT_EFFECT.items() if name not in tables}
        if "bloom" in tables and "bloom.threshold" not in asked:
            # A film with footage on its screens raises the threshold, so that no footage would bloom.
            changes["bloom"] = {"threshold": min(self.bloom.threshold, BloomSettings().threshold)}
        return self._replace(**{name: getattr(self, name).model_copy(update=new) for name, new in changes.items()})
