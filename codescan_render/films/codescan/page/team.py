"""The team panel: a heading over the team, which stands on a ring or, if it is too small for one, in a line-up."""

from collections.abc import Sequence

from codescan_render.core.inputs import Asset
from codescan_render.films.codescan.page.line_up import LineUp
from codescan_render.films.codescan.page.moment import TeamMoment
from codescan_render.films.codescan.page.ring import IN_VIEW, Ring
from codescan_render.films.codescan.page.settings import PageSettings
from codescan_render.films.codescan.page.stylesheet import PageStylesheet
from codescan_render.overlay.items import Drawing
from codescan_render.overlay.scatter import scattered


def is_lined_up(settings: PageSettings) -> bool:
    return settings.layout.line_up and len(settings.team) < IN_VIEW


class TeamPanel:
    def __init__(self, sheet: PageStylesheet, portraits: Sequence[Asset]) -> None:
        self._sheet = sheet
        self.heading = sheet.heading("team")
        self.arrangement = LineUp(sheet, portraits) if is_lined_up(sheet.settings) else Ring(sheet, portraits)
        """The cards. In either arrangement the ring's angle says which member is chosen."""

    def member(self, slot: int) -> int:
        return self.arrangement.member(slot)

    def items(self, moment: TeamMoment, y: float) -> tuple[Drawing, ...]:
        """Returns the panel's contents when it lies `y` down the frame."""
        cards = self.arrangement.cards(moment, self._sheet.frame.moved(0, -y))
        heading = scattered(self.heading, moment.letters, self._sheet.settings.motion.scatter.blur)
        return *cards, *heading, *self.arrangement.captions(moment.angle)
