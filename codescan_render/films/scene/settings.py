"""The settings of a scene. Lengths are in the model's own units, with +Y up, and angles are degrees."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationInfo, WrapValidator

from codescan_render.assets.footage import Footage
from codescan_render.core.derived import Palette
from codescan_render.core.limits import MAX_SECONDS
from codescan_render.core.schema import Amount, ByName, Colour, File, Names, Positive, Share, Table, table
from codescan_render.geometry.look import Detail, Fog
from codescan_render.geometry.post_settings import WIDEST_BLUR, BloomSettings, GrainSettings
from codescan_render.overlay.fonts import SANS
from codescan_render.overlay.settings import Branding, FontFile, Fonts, SafeArea

STUDIO, ENVIRONMENT, TRANSPARENT = "studio", "environment", "transparent"
PLAIN, BOLD = (FontFile(file=SANS.parent / "svg" / f"Arimo-{weight}.ttf") for weight in ("Regular", "Bold"))

Number = Annotated[float, Field(ge=-1e9, le=1e9)]
Triple = tuple[Number, Number, Number]
Copy = Annotated[str, Field(max_length=200)]


def _one_of(*words: str, files: bool = False) -> WrapValidator:
    """Reads one of some words, or else a colour or, with `files`, a name that has an ending."""

    def read(given: Any, _: Any, info: ValidationInfo) -> Any:
        if given is None or given in words:
            return given
        is_file = files and isinstance(given, str | Path) and Path(given).suffix[1:].isalpha()
        try:
            return TypeAdapter[Any](File if is_file else Colour).validate_python(given, context=info.context)
        except ValueError:
            choices = ", ".join([*(f'"{word}"' for word in words), *["an .exr or .hdr file"] * files])
            raise ValueError(f"should be {choices} or an opaque CSS colour, not {given!r:.60}.") from None

    return WrapValidator(read)


def _share_of(given: Any) -> Any:
    return {"true": 1, "false": 0}.get(str(given).lower(), given)


class Node(Table):
    """A change to a node and all that hangs from it, along the scene's axes as a script has turned its parents."""

    visible: Annotated[Share, BeforeValidator(_share_of)] = 1.0
    """`false` or 0 hides the node, and a share between 0 and 1 fades it."""
    move: Triple = (0.0, 0.0, 0.0)
    """How far the node is moved along x, y and z, in the model's units."""
    turn: Annotated[Triple, BeforeValidator(lambda n: (0, n, 0) if type(n) in (int, float) else n)] = (0.0, 0.0, 0.0)
    """The degrees by which it turns anticlockwise about the upright through its origin, or about x, y and z."""
    scale: Annotated[Triple, BeforeValidator(lambda n: (n, n, n) if type(n) in (int, float) else n)] = (1.0, 1.0, 1.0)
    """The factor on its size about its origin, or the factors along x, y and z."""


class Paint(Table):
    """A change to one material."""

    colour: Colour | None = None
    """The base colour, which tints the material's texture if it has one."""


class Screen(Footage):
    """A clip or a picture on a node or a material. A bare path stands for `{ file = … }`."""

    shorthand_merges = True

    file: File | None = None  # type: ignore[assignment]
    """The clip or the picture, relative to the script."""
    at: str | Amount = 0.0
    """The second of the scene at which the clip is at its `in`."""
    scroll: Amount | None = None
    """The screenfuls by which a tall picture is scrolled, as far as its foot. Left unset, it goes down and back."""
    turn: Literal[0, 90, 180, 270] = 0
    """The degrees by which the picture is turned anticlockwise, for a screen that lies on its side."""


class Lights(Table):
    environment: Amount = 1.0
    """The factor on the environment's light."""
    turn: Number = 0.0
    """The degrees by which the environment is turned anticlockwise about the upright."""
    lamps: Amount = 1.0
    """The factor on the model's own lights."""
    lux: Positive | None = None
    """The lux that count as one unit of light. It is 683, as in Blender, unless that is dark, and then it is 1."""
    screens: Amount = 1.0
    """The factor on the light that the screens throw."""
    detail: Detail = 100
    """The resolution of the cast light, as a percentage of the usual. More is sharper and steadier, and slower."""


class GroundSettings(Table):
    visible: bool | None = None
    """Whether the model stands on a ground. By default only one with no camera does."""
    shadow: Share = 0.85
    """The depth of the shadow on the ground, from 0 to 1."""
    reflection: Amount = 1.0
    """The factor on what the ground mirrors."""


class Tone(Table):
    map: Literal["neutral", "aces", "none"] = "neutral"
    """The curve from light to the picture: Khronos PBR Neutral, Codescan's ACES, or none."""
    exposure: Amount = 1.0
    """The factor on the light, before the curve. Screens and a background colour keep their own colours."""


class Defocus(Table):
    max_blur: Annotated[float, Field(ge=0, le=WIDEST_BLUR)] = 0.0
    """The widest blur, in CSS px, which a thing has at half or twice the distance that is in focus."""


class Turntable(Table):
    """The view of a model that has no camera."""

    turns: Annotated[int, Field(ge=-100, le=100)] = 1
    """How many times the model turns in the scene's `seconds`. A negative number turns it clockwise."""
    start: Number = 30.0
    """The degrees round to the model's side from which it is first seen."""
    above: Annotated[float, Field(gt=-90, lt=90)] | None = None
    """The degrees from which the camera looks down. By default a flatter model is seen from higher up."""
    fill: Annotated[float, Field(ge=0.05, le=4)] = 0.75
    """The most of the frame's width or height that the model takes as it turns."""


class Words(Table):
    """Copy that titles and cards can refer to."""

    mark: Copy = ""
    """The brand's name, which stands for it where there is no logo."""
    headline: Copy = ""
    """The main line."""
    line: Copy = ""
    """The line under the headline."""
    closing: Copy = ""
    """The end card's heading."""
    closing_line: Copy = ""
    """The line under the end card's heading."""


class LookSettings(Table):
    lights: Lights = table(Lights)
    ground: GroundSettings = table(GroundSettings)
    fog: Fog = table(Fog, colour="#808080", density=0.0)
    defocus: Defocus = table(Defocus)
    bloom: BloomSettings = table(BloomSettings, strength=0.0)
    tone: Tone = table(Tone)
    grain: GrainSettings = table(GrainSettings, intensity=0.0)


class Settings(LookSettings):
    model: File | None = None
    """The model: .glb, .gltf, .obj, .stl or .ply. The default is the pack's laptop and phone."""
    environment: Annotated[Literal["studio"] | File | Colour | None, _one_of(STUDIO, files=True)] = None
    """The light from all round: an .exr or .hdr file, a colour, or "studio". The default is the studio, or for a model
    with its own camera and lights, Blender's dark grey."""
    background: Annotated[Literal["environment", "transparent"] | Colour | None, _one_of(ENVIRONMENT, TRANSPARENT)] = (
        None
    )
    """What is seen behind the model: "environment", a colour, or "transparent". The default is the environment for a
    model with a camera, and otherwise a sweep in the palette's colours."""
    camera: str | None = None
    """The name of the model's camera to look through, or "turntable". The default is its first."""
    animations: Annotated[tuple[str, ...], Field(max_length=1000)] | None = None
    """The names of the animations to play. The default is all, but only the first of several for the same thing."""
    seconds: Annotated[float, Field(gt=0, le=MAX_SECONDS)] | None = None
    """How long the scene lasts before it starts again. The default is its longest animation, or about 8 s."""
    turntable: Turntable = table(Turntable)
    nodes: Annotated[dict[str, Node], ByName] = Field(default_factory=Names)
    """Changes to nodes, by their names. The whole model is "model"."""
    materials: Annotated[dict[str, Paint], ByName] = Field(default_factory=Names)
    """Changes to materials, by their names."""
    screens: Annotated[dict[str, Screen], ByName] = Field(default_factory=Names)
    """Footage to show, by the name of a node or a material."""
    palette: Palette = table(Palette, background="#c9ced6", accent="#1c2433")
    words: Words = table(Words)
    theme: Branding = table(Branding)
    fonts: Fonts = table(Fonts, sans=PLAIN, sans_bold=BOLD, display=BOLD)
    safe_area: SafeArea = table(SafeArea)


EFFECTS = {"bloom": "strength", "grain": "intensity"}
"""Each effect that footage can be seen through, with the key that turns it off at 0."""


class Look(NamedTuple):
    """The lights and the post passes. Each field is the table of settings that has its name."""

    lights: Lights
    ground: GroundSettings
    fog: Fog
    defocus: Defocus
    bloom: BloomSettings
    tone: Tone
    grain: GrainSettings
    animated: tuple[str, ...]
    """The keys, such as `fog.density`, of the values that change from frame to frame."""

    @classmethod
    def of(cls, settings: LookSettings, animated: tuple[str, ...] = ()) -> "Look":
        own = tuple(key for key in animated if key.partition(".")[0] in cls._fields)
        return cls._make([*(getattr(settings, name) for name in cls._fields[:-1]), own])

    def for_footage(self, asked: Collection[str]) -> "Look":
        """Returns the look with only the effects that the keys `asked` name or lie in.

        One that is named and is off has its usual strength, since a scene has none by default.
        """
        look, tables = self, {key.partition(".")[0] for key in asked}
        for name, key in EFFECTS.items():
            effect = getattr(self, name)
            own = getattr(effect, key) or getattr(type(effect)(), key) * (f"{name}.{key}" not in asked)
            look = look._replace(**{name: effect.model_copy(update={key: own * (name in tables)})})
        return look
