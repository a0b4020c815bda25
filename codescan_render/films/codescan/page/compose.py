"""The page at one instant, as a display list."""

from collections.abc import Callable

from codescan_render.films.codescan.acts import Acts
from codescan_render.films.codescan.page.layout import Layout
from codescan_render.films.codescan.page.moment import PageMoment
from codescan_render.films.codescan.page.stack import ABOUT, TEAM, PanelPlace, covers, ground_items, place_of
from codescan_render.overlay.items import Box, Item, grouped


def compose(
    layout: Layout, moment: PageMoment, acts: Acts, front: int, edge_at: Callable[[float], float]
) -> tuple[Item, ...]:
    """Returns the page's items. `front` is the front work, and `edge_at(y)` gives the closing set's left edge."""
    on, sheet = layout.settings.overlay, layout.sheet
    items: list[Item] = []
    if not _curtain_is_down(layout, moment):
        if hidden := _panels_hide_scene(layout, acts):
            items.append(Box(sheet.frame, sheet.panel))
        else:
            black = sheet.panel.faded(acts.black)
            items += layout.hero.headline_items(moment.headline, acts) if on.headline else ()
            items += layout.hero.column_items(acts) if on.hero else ()
            items += layout.cases.items(moment.cases, front) if on.cases else ()
            items += layout.closing.items(moment.closing, acts, edge_at) if on.closing else ()
            items += [Box(sheet.frame, black)] if on.black and black.alpha else ()
        for panel, place in _panels(layout, acts):
            inside = layout.team.items(moment.team, place.y) if panel == TEAM else layout.about.items(moment.about)
            items += () if hidden else ground_items(place, sheet)
            items += grouped(inside, offset=(0, place.y), opacity=place.opacity, clip=sheet.frame if place.y else None)
        items += layout.frame if on.frame else ()
        items += layout.readouts.items(moment.tick) if on.readouts else ()
        items += layout.nav.items if on.nav else ()
        items += layout.chip.items(moment.chip) if on.chip else ()
    items += layout.curtain.items(moment.preloader) if on.preloader else ()
    items += moment.cursor.items(layout.settings.motion.cursor.size) if on.cursor else ()
    return tuple(items)


def hides_scene(layout: Layout, moment: PageMoment, acts: Acts) -> bool:
    """Returns whether `compose` paints every pixel opaquely, so that the scene need not be drawn."""
    return _curtain_is_down(layout, moment) or _panels_hide_scene(layout, acts)


def _curtain_is_down(layout: Layout, moment: PageMoment) -> bool:
    return layout.settings.overlay.preloader and moment.preloader.lift <= 0


def _panels_hide_scene(layout: Layout, acts: Acts) -> bool:
    blacked_out = layout.settings.overlay.black and acts.black >= 1
    return blacked_out or any(covers(place, layout.sheet) for _, place in _panels(layout, acts))


def _panels(layout: Layout, acts: Acts) -> list[tuple[int, PanelPlace]]:
    """Returns the panels that can be seen, the bottom one first."""
    on, sheet = layout.settings.overlay, layout.sheet
    places = ((each, place_of(each, acts.offset, sheet)) for each, show in ((TEAM, on.team), (ABOUT, on.about)) if show)
    return [(panel, place) for panel, place in places if place.wave > 0.001 and abs(place.y) < sheet.viewport.height]
