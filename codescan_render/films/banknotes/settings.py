"""Every number of the film. A script or `--set` can change each one; docs/settings-banknotes.md lists them.

Lengths are table units unless they say otherwise, with y down. Angles are degrees. A bend is given by the slope at
the paper's tip, and the vertex shader keeps the paper's length to within slope⁴/40, which is 2.5% at a slope of 1.
"""

from typing import Annotated, Self

from pydantic import Field, model_validator

from codescan_render.core.derived import Derivation, Derived, Palette
from codescan_render.core.schema import Amount, Colour, File, Positive, Rate, Share, Span, Table, table
from codescan_render.films.banknotes.look import LookSettings, Post
from codescan_render.overlay.fonts import SERIF
from codescan_render.overlay.settings import Branding, CursorSettings, FontFile, Fonts, SafeArea
from codescan_render.timeline.springs import Feel

Side = Annotated[float, Field(ge=1, le=10)]
Slope = Annotated[float, Field(ge=0, le=1.2)]
Zoom = Annotated[float, Field(ge=0.25, le=4)]
Reach = Annotated[float, Field(ge=0.1, le=1)]
Place = Annotated[float, Field(ge=-1e6, le=1e6)]
Seconds = Annotated[float, Field(gt=0, le=10)]
Pixels = Annotated[float, Field(ge=4, le=400)]


class Note(Table):
    """One design of banknote."""

    name: str
    """The name by which a script calls the note. It also stands over the headline."""
    headline: str = ""
    """The line shown under the note while it is in focus."""
    picture: File | None = None
    """A picture to show in place of the pack's `notes/N`, where N is this note's place from 1."""


def built_in_notes() -> tuple[Note, ...]:
    return (
        Note(name="Three Tides", headline="What goes out comes back."),
        Note(name="Seven Moons", headline="Borrowed light, lent without interest."),
        Note(name="Twelve Blooms", headline="Some things do grow on stems."),
        Note(name="Thirty Summits", headline="The view is not transferable."),
        Note(name="Forty Winds", headline="The only good kind of inflation."),
        Note(name="Sixty Echoes", headline="Patience, compounded daily."),
        Note(name="Ninety Orbits", headline="Always in circulation."),
    )


class GridSettings(Table):
    """The endless, staggered grid in which the notes lie."""

    cell: tuple[Side, Side] = (3.8, 1.7)
    """The width and height of a cell of the grid, in table units."""
    note: tuple[Side, Side] = (3.69, 1.64)
    """The width and height, in table units, inside which each picture is fitted. It keeps its shape."""
    tilt: Annotated[float, Field(ge=0, le=30)] = 11.0
    """The most that a note at rest is turned either way, in degrees."""
    jitter: Annotated[float, Field(ge=0, le=0.3)] = 0.085
    """The most that a note lies off its cell's centre, in cells."""
    fading: Share = 0.07
    """The share by which a note may be darker than its picture."""
    seed: int = 8
    """The seed of the notes' designs, tilts and places."""


class PanSettings(Table):
    """The camera, which looks straight down, and how drags and pinches move it."""

    start: tuple[Place, Place] = (0.0, 0.0)
    """The point that the film opens on, in table units, with y down."""
    span: Annotated[float, Field(ge=2, le=20)] = 8.2
    """The side, in table units, of a square with the area that the base zoom shows in a viewport of any shape."""
    zoom: tuple[Zoom, Zoom] = (0.6, 1.8)
    """The least and the most factor by which a pinch can change the base zoom."""
    glide: Seconds = 0.8
    """The seconds in which a thrown table slows to 1/e of its speed."""
    catch: Seconds = 0.18
    """The seconds in which a gliding table slows to 1/e of its speed once it is grabbed again."""
    grip: Rate = 0.6
    """The share of the way to a drag's speed that the speed of its throw goes in each 1/60 s."""
    slop: Amount = 6.0
    """How far a press may stray, in CSS px, and still be a click."""

    @model_validator(mode="after")
    def _holds_base(self) -> Self:
        if not self.zoom[0] <= 1 <= self.zoom[1]:
            raise ValueError('"zoom" must run from 1 or less to 1 or more.')
        return self


class Repel(Table):
    """A push that drives notes away from a point."""

    radius: Annotated[float, Field(gt=0, le=6)]
    """The reach of the push. It is in cells, so that a neighbour above is pushed as hard as one beside."""
    strength: Annotated[float, Field(ge=0, le=0.7)]
    """The push at the very centre, in cells. It falls smoothly to nothing at the radius."""


class HoverSettings(Table):
    """What the pointer does to the note under it and to its neighbours. A slope is a rise over a run."""

    repel: Repel = table(Repel, radius=2.0, strength=0.3)
    """The push away from the pointer."""
    height: Share = 0.3
    """How high a hovered note is lifted, in table units."""
    curl: Slope = 0.36
    """The slope at a lifted note's ends."""
    follow: Slope = 0.5
    """The slope at which a lifted note's nearest corner rises to the pointer."""
    straighten: Share = 0.45
    """The share of its tilt that a lifted note loses."""
    paper_rises: Span = (0.1, 0.4)
    """The span of a note's lift, from 0 to 1, over which it dissolves to the top of the pile, so as not to jump."""
    shadow_rises: Span = (0.4, 0.9)
    """The span of a note's lift, from 0 to 1, over which its shadow follows it to the top."""
    calm: Amount = 2.5
    """The table's speed, in table units a second, above which nothing is hovered."""


class Paper(Table):
    """How the paper moves and bends. A bend is given by its slope at the tip, as a rise over a run."""

    push_spring: Feel = table(Feel, tension=60, friction=14)
    """The spring by which a pushed note slides."""
    lift_spring: Feel = table(Feel, tension=70, friction=15)
    """The spring by which a hovered note lifts."""
    bend_spring: Feel = table(Feel, tension=95, friction=11)
    """The spring of the buckle and the flex, which flutter a little."""
    lean_spring: Feel = table(Feel, tension=400, friction=40)
    """The spring of the lean. It is stiff and critically damped, so that the lean dies with the motion."""
    buckle: Slope = 1.15
    """The slope at the tip of a note that is pushed as hard as can be."""
    buckle_reach: Reach = 0.5
    """The share of a pushed note that rises. The rest stays on the table."""
    skew: Annotated[float, Field(ge=0, le=90)] = 32.0
    """The angle, in degrees, by which a note's bends are turned, so that a corner rises and not a whole edge."""
    flex: Slope = 0.6
    """The slope at a fast note's leading edge."""
    flex_reach: Reach = 0.62
    """The share of a moving note that flexes. Over a half, the leading edge rises further than the trailing one."""
    lean: Annotated[float, Field(ge=0, le=20)] = 3.5
    """The most that a moving note turns, in degrees."""
    brisk: Positive = 3.0
    """The speed, in table units a second, that brings out three quarters of the flex and the lean."""
    draught: Share = 0.55
    """The share of a pan's speed that makes the notes flex and lean."""
    swell: Share = 0.24
    """The share by which paper looks larger for each table unit of height."""


class FocusSettings(Table):
    """The camera's flight down to a clicked note, and how that note is shown."""

    repel: Repel = table(Repel, radius=3.0, strength=0.26)
    """The push away from the focused note."""
    spring: Feel = table(Feel, tension=14.44, friction=7.6)
    """The spring that drives the flight's progress."""
    snap: bool = False
    """Whether to cut to the note and its headline, as the page does for a visitor who prefers reduced motion."""
    fill: tuple[Reach, Reach] = (0.76, 0.6)
    """The largest shares of the safe area's width and height that the note takes."""
    level: Annotated[float, Field(ge=0.1, le=0.6)] = 0.415
    """The place of the note's centre, as a share of the safe area's height from its top."""
    curl: Slope = 0.16
    """The slope at a focused note's ends."""
    follow: Slope = 0.5
    """The slope at which a focused note's nearest corner rises to the pointer."""
    dim: Share = 0.7
    """The share by which the table and the other notes darken."""
    clearing: Share = 0.3
    """The share by which the edge blur and the vignette draw back, to leave the note sharp."""
    defocus: Annotated[float, Field(ge=1, le=32)] = 8.0
    """The factor by which the other notes lose detail."""

    @model_validator(mode="after")
    def _leaves_room(self) -> Self:
        if self.level + self.fill[1] / 2 > 0.85:
            raise ValueError('this leaves no room for the headline. Lower "level", or the height in "fill".')
        return self


class Wood(Table):
    """The table top under the notes."""

    picture: File | None = None
    """A picture that tiles, to show in place of the pack's `table`."""
    width: Annotated[float, Field(ge=0.1, le=1000)] = 6.0
    """The width of one repeat of the picture, in table units."""


class Headline(Table):
    """The copy under a focused note. Its lengths shrink in a viewport smaller than 1920×1080."""

    size: Pixels = 68.0
    """The headline's font size, in CSS px."""
    colour: Colour = "#f6f0de"
    """The colour of the headline and the close mark."""
    name_size: Pixels = 21.0
    """The font size of the note's name, in CSS px."""
    name_colour: Colour = "#d9b877"
    """The colour of the note's name."""
    tracking: Share = 0.3
    """The extra space between the name's letters, in ems."""
    leading: Annotated[float, Field(ge=0.5, le=3)] = 1.15
    """The line height, as a multiple of the font size."""
    gap: Annotated[float, Field(ge=0, le=100)] = 22.0
    """The space between the name and the headline, in CSS px."""
    margin: Annotated[float, Field(ge=0, le=100)] = 56.0
    """The space around the copy, and between the close mark and the frame, in CSS px."""
    close_size: Pixels = 56.0
    """The close mark's diameter, in CSS px."""
    arrives: Annotated[float, Field(ge=0, le=0.99)] = 0.8
    """The flight's progress, from 0 to 1, at which the copy starts to show."""
    rise: Amount = 18.0
    """How far the copy climbs as it arrives, in CSS px."""


class NoteTheme(Branding):
    logo_plate: Colour = "#17130f"
    """The colour of the rounded plate behind the logo."""
    logo_plate_opacity: Share = 0.85
    """The plate's opacity, from 0 for no plate to 1."""


class NoteFonts(Fonts):
    headline: FontFile = table(FontFile, file=SERIF)
    """The font of a note's name and headline. A variable font is set at weight 400."""


class NoteSwitches(Table):
    """Which parts of the overlay are drawn."""

    headline: bool = True
    """Whether a focused note's name and headline are drawn."""
    close: bool = True
    """Whether the close mark is drawn."""
    cursor: bool = True
    """Whether the cursor is drawn."""


class NotePalette(Palette):
    """A brand's colours, from which the film's others are derived. A colour that you set yourself is kept."""

    background: Colour = Post.model_fields["navy"].default
    accent: Colour = Headline.model_fields["name_colour"].default


class Settings(LookSettings, Derived):
    palette: NotePalette | None = None
    notes: Annotated[tuple[Note, ...], Field(min_length=1, max_length=32)] = Field(default_factory=built_in_notes)
    """The 1 to 32 designs of note."""
    grid: GridSettings = table(GridSettings)
    camera: PanSettings = table(PanSettings)
    hover: HoverSettings = table(HoverSettings)
    paper: Paper = table(Paper)
    focus: FocusSettings = table(FocusSettings)
    wood: Wood = table(Wood)
    headline: Headline = table(Headline)
    theme: NoteTheme = table(NoteTheme)
    safe_area: SafeArea = table(SafeArea)
    fonts: NoteFonts = table(NoteFonts)
    overlay: NoteSwitches = table(NoteSwitches)
    cursor: CursorSettings = table(CursorSettings, size=1.3)

    def derive(self, default: Derivation) -> None:
        if self.palette:
            # Only a film with a palette pays for the import of the colour library.
            from codescan_render.films.banknotes.palette import derive_from

            derive_from(self.palette, default)
