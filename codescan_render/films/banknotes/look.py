"""The look: the settings of the light and the post passes, which every frame carries."""

from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from codescan_render.core.schema import Amount, Colour, Share, Table, table


class Light(Table):
    bearing: float = -38.0
    """The direction that the light comes from, in degrees clockwise from the top of the frame."""
    elevation: Annotated[float, Field(ge=20, le=90)] = 52.0
    """The height of the light above the table, in degrees."""
    shading: Share = 0.5
    """The share of true diffuse shading by which a slope darkens or lightens the paper."""
    headroom: Share = 0.55
    """The share of the shading that may brighten paper beyond its picture."""
    sheen: Share = 0.2
    """The strength of the highlight on bent paper, as a share of white."""
    gloss: Annotated[float, Field(ge=1, le=200)] = 26.0
    """The exponent of the highlight. The higher it is, the narrower the sheen."""
    shadow: Share = 0.78
    """The opacity of a shadow, from 0 to 1, before it fades with height."""
    shadow_blur: Annotated[float, Field(ge=0.05, le=2)] = 0.72
    """The reach of a shadow's blur, in table units for each unit of the paper's height."""
    shadow_fade: Amount = 0.3
    """The fading of a shadow with height. From a height of one table unit, it is 1 + this times fainter."""
    rest_height: Annotated[float, Field(ge=0.001, le=1)] = 0.06
    """The gap under a flat note, in table units, which gives it a shadow too."""


class Falloff(Table):
    """An effect that grows towards the frame's edge."""

    strength: Share
    """The share of the full effect that is reached at `end`."""
    start: Amount
    """The distance from the frame's centre at which the effect starts. The sides are at 1, and the corners at 1.41."""
    end: Amount
    """The distance from the frame's centre at which the effect is at its strongest."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.end <= self.start:
            raise ValueError('"end" must be beyond "start".')
        return self


class BlurSettings(Falloff):
    strength: Annotated[float, Field(ge=0, le=12)]
    """The radius of the blur, in thousandths of the side of a square as large as the frame."""
    stretch: Annotated[float, Field(ge=1, le=10)] = 1.6
    """The factor by which the blur is longer along the line from the centre than across it."""


class Post(Table):
    blur: BlurSettings = table(BlurSettings, strength=6.5, start=0.78, end=1.45)
    vignette: Falloff = table(Falloff, strength=0.42, start=0.45, end=1.4)
    corner: Falloff = table(Falloff, strength=0.5, start=0.95, end=1.5)
    """The falloff to navy in the corners."""
    navy: Colour = "#070d22"
    """The colour of the grade and of the corners."""
    grade: Share = 0.5
    """The share of the navy that is screened over the whole picture."""


class LookSettings(Table):
    light: Light = table(Light)
    """There is no lamp: these shade the paper by its slope, and place its shadow by its height."""
    post: Post = table(Post)


class Look(NamedTuple):
    """The light and the post passes. Each field is the table of settings that has its name."""

    light: Light
    post: Post
    animated: tuple[str, ...] = ()
    """The keys, such as `light.bearing`, of the values that change from frame to frame."""

    @classmethod
    def of(cls, settings: LookSettings, animated: tuple[str, ...] = ()) -> "Look":
        return cls(settings.light, settings.post, animated)
