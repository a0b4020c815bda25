"""The page's acts: the values that depend only on the smoothed scroll position."""

from typing import Annotated, NamedTuple

from pydantic import Field

from codescan_render.core.maths import mix, phase
from codescan_render.core.schema import Positive, Rate, Share, Span, Table

Inside = Annotated[float, Field(gt=0, lt=1)]


class Scroll(Table):
    """The scroll's smoothing, and where each act lies. Progress runs from 0 at the page's top to 1 at its foot."""

    smoothing: Rate = 0.2
    """The share of the gap to the raw scroll that the smoothed scroll closes in each 1/60 s."""
    snap: Positive = 0.2
    """The gap, in progress, past which the smoothed scroll jumps to the raw one, as a cut."""
    flight: Span = (0.0, 0.3)
    """The span of progress over which the camera flies from the room to the carousel."""
    split_at: Inside = 0.4
    """The share of the flight's span at which the camera changes speed."""
    split_travel: Share = 0.68
    """The share of the flight's distance that the camera has covered by then."""
    figure_fade: Span = (0.004, 0.021)
    """The span of progress over which the figure dissolves."""
    focus_fade: Span = (0.033, 0.133)
    """The span of progress over which the depth of field fades away."""
    entrance: Span = (0.133, 0.3)
    """The span of progress over which the carousel's sets arrive. The wall can be hovered until it starts."""
    finale: Span = (0.358, 0.5)
    """The span of progress over which the camera settles and the team's panel rises."""
    black_fade: Span = (0.74, 1.0)
    """The span, in shares of the finale, over which the scene fades to black."""
    hold: Span = (0.5, 0.75)
    """The span of progress over which the studio's panel follows the team's, and the closing shot is put in place."""
    reveal: Span = (0.75, 0.958)
    """The span of progress over which the camera pulls back from the closing set."""
    panel_rise: Inside = 0.12
    """The share of the finale that passes before the first panel rises."""
    panel_leave: Inside = 0.66
    """The share of the reveal by which the last panel has gone."""


class Acts(NamedTuple):
    """How far each act has come at one scroll position. Each value runs from 0 to 1, except `offset`."""

    scroll: float
    travel: float
    """The share of the flight's distance that the camera has covered."""
    finale: float
    staged: float
    """How far the scroll is through the hold. Above 0, the closing shot is in place."""
    reveal: float
    blur_fade: float
    """The share of the depth of field that is left."""
    figure_opacity: float
    black: float
    """The opacity of the black over the scene."""
    offset: float
    """The panel stack's position: 0 with all below the window, 1 on the team, 2 on the studio, 3 with all gone."""

    @property
    def covered(self) -> bool:
        """Whether the panels hide the whole scene."""
        return 1 <= self.offset <= 2


def acts_at(scroll: float, spans: Scroll) -> Acts:
    """Returns the acts at a smoothed scroll position, from 0 to 1."""
    flight, finale = phase(scroll, *spans.flight), phase(scroll, *spans.finale)
    staged, reveal = phase(scroll, *spans.hold), phase(scroll, *spans.reveal)
    # Both legs are linear: easing each would park the camera where the two meet.
    if flight < spans.split_at:
        travel = spans.split_travel * flight / spans.split_at
    else:
        travel = mix(spans.split_travel, 1, phase(flight, spans.split_at, 1))
    rise = phase(scroll, mix(*spans.finale, spans.panel_rise), spans.finale[1])
    leave = phase(scroll, spans.reveal[0], mix(*spans.reveal, spans.panel_leave))
    return Acts(
        scroll=scroll,
        travel=travel,
        finale=finale,
        staged=staged,
        reveal=reveal,
        blur_fade=max(1 - phase(scroll, *spans.focus_fade), reveal),
        figure_opacity=max(1 - phase(scroll, *spans.figure_fade), reveal),
        black=phase(finale, *spans.black_fade) * (1 - reveal),
        offset=rise + staged + leave,
    )
