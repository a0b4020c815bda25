"""The page at one instant, as a display list."""

from collections.abc import Callable

from codescan_render.films.codescan.acts import Acts
from codescan_render.films.codescan.page.layout import Layout
from codescan_render.films.codescan.page.moment import PageMoment
from codescan_render.films.codescan.page.stack import ABOUT, TEAM, PanelPlace, covers, ground_items, is_seen, place_of
from codescan_render.overlay.items import Box, Drawing, Item, grouped


def compose(
    layout: Layout, moment: PageMoment, acts: Acts, front: int, edge_at: Callable[[float], float]
) -> tuple[Item, ...]:
    """Returns the page's items. `front` is the front work, and `edge_at(y)` gives the closing set's left edge."""
    on, sheet = layout.settings.overlay, layout.sheet
    items: list[Item] = []
    if not _curtain_is_down(layout, moment):
        panels = _panels(layout, acts)
        if _panels_hide_scene(layout, acts):
            items.append(Box(sheet.frame, sheet.panel))
            for panel, place in panels:
                items += _contents(layout, moment, panel, place)
        else:
            items += _over_scene(layout, moment, acts, front, edge_at)
            for panel, place in panels:
                items += ground_items(place, sheet) + _contents(layout, moment, panel, place)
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
    places = (
        (panel, place_of(panel, acts.offset, sheet)) for panel, shown in ((TEAM, on.team), (ABOUT, on.about)) if shown
    )
    return [(panel, place) for panel, place in places if is_seen(place, sheet)]


def _over_scene(
    layout: Layout, moment: PageMoment, acts: Acts, front: int, edge_at: Callable[[float], float]
) -> list[Drawing]:
    """Returns the layers under the panels."""
    on, black = layout.settings.overlay, layout.sheet.panel.faded(acts.black)
    return [
        *(layout.hero.headline_items(moment.headline, acts) if on.headline else ()),
        *(layout.hero.column_items(acts) if on.hero else ()),
        *(layout.cases.items(moment.cases, front) if on.cases else ()),
        *(layout.closing.items(moment.closing, acts, edge_at) if on.closing else ()),
        *([Box(layout.sheet.frame, black)] if on.black and black.alpha else ()),
    ]


def _contents(layout: Layout, moment: PageMoment, panel: int, place: PanelPlace) -> tuple[Drawing, ...]:
    items = layout.team.items(moment.team, place.y) if panel == TEAM else layout.about.items(moment.about)
    return grouped(items, offset=(0, place.y), opacity=place.opacity, clip=layout.sheet.frame if place.y else None)
