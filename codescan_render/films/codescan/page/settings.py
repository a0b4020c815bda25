"""Everything about the page over the scene that a script can change. Lengths are CSS px unless they say otherwise."""

import datetime
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from codescan_render.core.schema import Amount, Colour, File, Positive, Rate, Share, Span, Table, table
from codescan_render.films.codescan.content import TeamMember, Work, page_team, page_works
from codescan_render.overlay.settings import Branding, CursorSettings, Fonts, SafeArea
from codescan_render.timeline.springs import Feel

RING_SLOTS = 14

Sigma = Annotated[float, Field(ge=0, le=100)]


def _spelled(value: Any) -> Any:
    """TOML reads a bare date or number as one, but here it is wanted as words."""
    if isinstance(value, datetime.date):
        return f"{value:%d / %m / %y}"
    return str(value) if type(value) is int else value


Copy = Annotated[str, BeforeValidator(_spelled)]


class AboutCard(Table):
    """One of the about panel's cards. A bare string stands for `{ text = … }`."""

    shorthand = "text"
    text: Copy
    """The card's copy."""
    icon: File | None = None
    """A picture in place of the card's tile and its outline. It keeps its shape and its transparency."""


def _page_cards() -> tuple[AboutCard, ...]:
    texts = (
        "Identity. We find the one idea a name can stand on, then draw the whole system out of it.",
        "Art direction. We decide what the work is going to look like before anyone opens a design tool.",
        "Build. We ship the site ourselves, so what was drawn is what goes live — down to the last frame.",
    )
    return tuple(AboutCard(text=text) for text in texts)


class Words(Table):
    """All the page's copy. An empty string leaves its text out, and a newline breaks a heading or a paragraph."""

    mark: Copy = "< >"
    """The text at the nav's left, which `theme.logo` replaces."""
    menu: Copy = "Menu"
    """The label of the nav's middle button."""
    contact: Copy = "Contact"
    """The label at the nav's right."""
    fps: Copy = "60 fps"
    """The HUD's top-left readout."""
    tally: Copy = "REC"
    """The HUD's top-right readout."""
    date: Copy = "05 / 11 / 26"
    """The HUD's bottom-left readout: any text, or a TOML date, which is shown as dd / mm / yy."""
    headline: Copy = "We make the past feel new"
    """The opening heading."""
    intro: Copy = (
        "We make identity, art direction, and websites that keep a room quiet — "
        "tuned until the last picture holds still."
    )
    """The paragraph over the hero's buttons."""
    primary: Copy = "Start a Project"
    """The label of the hero's filled button."""
    secondary: Copy = "See the Work"
    """The label of the hero's outline button."""
    explore: Copy = "Explore"
    """The action on a work's chip, and the label of the button under the carousel."""
    noise_chip: Copy = "Coming soon..."
    """The chip's label over a set that shows no work."""
    ring_chip: Copy = "Drag to explore"
    """The chip's label over the team's ring."""
    closing_chip: Copy = "Something is on next"
    """The chip's label over the closing set."""
    cases: Copy = "Our cases"
    """The carousel's heading."""
    previous: Copy = "Previous"
    """The label of the button that turns the carousel back."""
    next: Copy = "Next"
    """The label of the button that turns the carousel on."""
    team: Copy = "Meet our team"
    """The team panel's heading."""
    about: Copy = "About"
    """The about panel's heading."""
    lead: tuple[Copy, ...] = (
        "We are eight people",
        "who make identity, art direction and websites",
        "for work that is meant to be looked at twice —",
        "and we finish what we draw.",
    )
    """The about panel's sentence, in clauses. The first, third and so on are at half strength."""
    cards: Annotated[tuple[AboutCard, ...], Field(min_length=1, max_length=4)] = Field(default_factory=_page_cards)
    """The about panel's cards: one to four."""
    closing: Copy = "Have an Idea?"
    """The closing heading."""
    closing_line: Copy = "Lets collaborate!"
    """The line under the closing heading."""
    tag_brackets: tuple[str, str] = ("( ", " )")
    """The text before and after each tag."""
    readout_brackets: tuple[str, str] = ("[ ", " ]")
    """The text before and after the date, the clock and the team's counter."""


class Theme(Branding):
    """The overlay's colours, and its logo."""

    accent: Colour = "#dbfffe"
    """The colour of headings and outlines."""
    fill: Colour | None = None
    """The colour of buttons, chips, cards and the preloader's sheet. By default it is the accent."""
    ink: Colour = "#000000"
    """The colour of type and icons on the fill."""
    text: Colour = "#ffffff"
    """The colour of body copy, the HUD and the nav's labels."""
    muted: Colour | None = None
    """The colour of the about panel's quiet clauses. By default it is the accent at half strength."""
    panel: Colour = "#000000"
    """The colour of the team and about panels, the fade before them, and the noise chip."""
    plate: Colour | None = None
    """The colour behind *Previous* and *Next*, which can cross a set. By default they are clear."""
    plated_copy: bool = False
    """Whether the intro, the closing copy and the lower readouts, which can cross the figure, have a plate."""
    nav: Colour = "#ffffff"
    """The colour of the nav's translucent background."""
    nav_opacity: Share = 0.2
    """The opacity of the nav's background, from 0 to 1."""
    nav_blur: Sigma = 3.0
    """The blur of what lies behind the nav, as a Gaussian's sigma in CSS px."""
    capitals: bool = True
    """Whether the headline is set in capitals."""
    inline_headings: bool = True
    """Whether the built-in display font has a line cut out of each stroke, in the page's headings and the signs."""
    portrait_fade: Share = 1.0
    """How far the foot of each portrait on the team's ring fades to the panel's colour, from 0 to 1."""


class PageSwitches(Table):
    """Whether each part is drawn. One that is off still takes the pointer, so the film's timing stays the same."""

    preloader: bool = True
    """The opening sheet, with its count and bar."""
    nav: bool = True
    """The pill at the top."""
    frame: bool = True
    """The HUD's rules and corner brackets."""
    readouts: bool = True
    """The HUD's four corner texts."""
    headline: bool = True
    """The opening heading."""
    hero: bool = True
    """The crosshair, intro and buttons under the headline."""
    chip: bool = True
    """The label that follows the pointer."""
    cases: bool = True
    """The carousel's heading, buttons and caption."""
    black: bool = True
    """The fade to the panels' colour, which lifts over the closing shot."""
    team: bool = True
    """The panel with the ring of portraits."""
    about: bool = True
    """The panel with the lead and its cards."""
    closing: bool = True
    """The closing heading, line and rule."""
    cursor: bool = True
    """The pointer."""


class Fitting(Table):
    """How the layout makes room for copy. The page does none of this, and every script turns it all on."""

    limit_lines: bool = False
    """Whether copy that needs more lines than its place has is set smaller, a very low frame scales everything, and the
    headline leaves no short word alone on its last line."""
    fit_about: bool = False
    """Whether the about panel keeps clear of the HUD's readouts, and is set smaller where it would overflow."""
    centre_menu: bool = False
    """Whether the nav's menu label is centred in its button, where the page sets it after a fixed padding."""
    line_up: bool = False
    """Whether a team that is too small to fill the ring stands in rows, where the page repeats its members."""


class Preloader(Table):
    """The opening sheet, which lifts once its bar is full."""

    ready: Amount = 0.9
    """The seconds until the page counts as loaded."""
    pace: Positive = 0.62
    """The share of the bar that fills in a second until the page is loaded."""
    hold: Annotated[float, Field(ge=0, lt=1)] = 0.92
    """The share of the bar at which it waits until the page is loaded."""
    finish: Positive = 1.6
    """The share of the bar that fills in a second once the page is loaded. The page scrolls only when it is full."""
    lift: Feel = table(Feel, tension=82, friction=26)
    """The spring that lifts the sheet."""


class Scatter(Table):
    """The arrival of a heading, whose letters each fade in from a blur on a spring."""

    slowest: Feel = table(Feel, tension=42, friction=26)
    """The spring of the slowest letter."""
    fastest: Feel = table(Feel, tension=190, friction=36)
    """The spring of the fastest letter."""
    blur: Sigma = 14.0
    """The blur of a letter as it starts."""


class Hero(Table):
    """The departure of the opening copy."""

    leave: Span = (0.012, 0.075)
    """The stretch of the scroll, from 0 to 1, over which the copy fades and blurs away."""
    blur: Sigma = 16.0
    """The copy's blur as it goes."""


class Chip(Table):
    """The label that follows the pointer."""

    speed: Positive = 26.0
    """The number of characters typed in a second."""
    chase: Rate = 0.22
    """The share of its distance from the pointer that the chip closes in a tick."""
    fade: Rate = 0.18
    """The share of the way to shown, or to hidden, that the chip goes in a tick."""
    offset: tuple[float, float] = (18.0, -14.0)
    """The place of the chip's top-left corner, in CSS px right of and below the pointer."""
    keep_inside: bool = False
    """Whether the chip stops at the safe area's edge and drops below the cursor. Every script turns this on."""


class Cases(Table):
    """The carousel's heading, buttons and caption."""

    shown_from: Share = 0.25
    """The scroll, from 0 to 1, past which they show until the finale."""
    feel: Feel = table(Feel, tension=170, friction=26)
    """The spring that fades them in, and that brings the caption on each turn."""
    hover: Positive = 0.15
    """The seconds that a button takes to fill under the pointer."""
    apart: Positive | None = None
    """The furthest that Previous and Next lie from the middle of a wide frame, as a share of its height."""


class Panels(Table):
    """The team and about panels, and the wave of squares that wipes them in and out."""

    gap: Amount = 294.0
    """The distance from one panel's foot to the next one's head, in CSS px."""
    cell: Annotated[float, Field(ge=4)] = 18.0
    """The side of the wave's squares, in CSS px."""
    spread: Positive = 0.34
    """The depth of the wave's ragged edge, as a share of the frame's height."""
    trail: Feel = table(Feel, tension=120, friction=30)
    """The spring on which each of the about panel's cards follows the one before."""


class RingSettings(Table):
    """The turning of the team's ring."""

    drag: Positive = 0.16
    """The degrees that the ring turns for each CSS px that the pointer is dragged."""
    damp: Annotated[float, Field(ge=0, lt=1)] = 0.94
    """The share of a throw's speed that is left after a tick."""
    rest: Positive = 0.05
    """The speed, in degrees a tick, under which the ring snaps to a card."""
    snap: Rate = 0.14
    """The share of the way to that card that the ring turns in a tick."""
    hover: Positive = 0.25
    """The seconds that a card takes to grow under the pointer."""
    endless: bool = False
    """Whether members follow each other round without a seam, where the page repeats them over 14 fixed slots. Every
    script turns this on."""


class ClosingCopySettings(Table):
    """The closing heading, line and rule."""

    arrive: Span = (0.12, 0.62)
    """The stretch of the closing set's reveal, from 0 to 1, over which the copy fades in."""
    overlap: float = 26.0
    """The distance that the rule runs on past the set's edge, in CSS px."""
    middle: Annotated[float, Field(ge=0.2, le=0.8)] = 0.5
    """The place of the copy's middle, as a share of the safe area's height from its top."""
    width: Annotated[float, Field(ge=0.1, le=1)] = 0.6
    """The most width that the copy takes in a viewport of 1024 CSS px or more, as a share of that between margins."""


class MotionSettings(Table):
    """The overlay's timings, springs and blurs. A tick is 1/60 s, and a blur is a Gaussian's sigma in CSS px."""

    preloader: Preloader = table(Preloader)
    scatter: Scatter = table(Scatter)
    hero: Hero = table(Hero)
    chip: Chip = table(Chip)
    cases: Cases = table(Cases)
    panels: Panels = table(Panels)
    ring: RingSettings = table(RingSettings)
    closing: ClosingCopySettings = table(ClosingCopySettings)
    cursor: CursorSettings = table(CursorSettings)


class PageSettings(Table):
    works: Annotated[tuple[Work, ...], Field(min_length=3, max_length=8)] = Field(default_factory=page_works)
    """The three to eight works, in the carousel's order."""
    team: Annotated[tuple[TeamMember, ...], Field(min_length=3, max_length=RING_SLOTS)] = Field(
        default_factory=page_team
    )
    """The three to fourteen members of the team, in the ring's order."""
    words: Words = table(Words)
    theme: Theme = table(Theme)
    fonts: Fonts = table(Fonts)
    overlay: PageSwitches = table(PageSwitches)
    safe_area: SafeArea = table(SafeArea)
    layout: Fitting = table(Fitting)
    motion: MotionSettings = table(MotionSettings)


SCRIPTED: dict[str, object] = {
    "layout": {"limit_lines": True, "fit_about": True, "centre_menu": True, "line_up": True},
    "motion": {"chip": {"keep_inside": True}, "ring": {"endless": True}},
    "signs": {"fit": True},
}
"""The settings that every script starts from. Each mends a flaw of the page, which a take with no script keeps."""
