"""The page laid out for one viewport. It serves both the drawing and the hit tests."""

from collections.abc import Sequence

from codescan_render.core.inputs import Asset, Inputs
from codescan_render.core.units import Size
from codescan_render.films.codescan.page.about import AboutPanel
from codescan_render.films.codescan.page.chip import HoverChip
from codescan_render.films.codescan.page.chrome import Curtain, Nav, Readouts, hud_frame
from codescan_render.films.codescan.page.sections import CasePanel, ClosingCopy, HeroCopy
from codescan_render.films.codescan.page.settings import PageSettings
from codescan_render.films.codescan.page.stylesheet import PageStylesheet
from codescan_render.films.codescan.page.team import TeamPanel


class Layout:
    """Every part of the page, in its place. The constructor refuses any copy that cannot be set."""

    def __init__(self, settings: PageSettings, viewport: Size, portraits: Sequence[Asset], inputs: Inputs) -> None:
        """`portraits` has one picture for each member of the team."""
        self.settings, self.viewport = settings, viewport
        self.sheet = sheet = PageStylesheet(settings, viewport, inputs)
        self.curtain = Curtain(sheet)
        self.nav = Nav(sheet)
        self.frame = hud_frame(sheet)
        self.readouts = Readouts(sheet, self.nav)
        self.hero = HeroCopy(sheet)
        self.cases = CasePanel(sheet)
        self.chip = HoverChip(sheet)
        self.team = TeamPanel(sheet, portraits)
        self.about = AboutPanel(sheet)
        self.closing = ClosingCopy(sheet)
