"""The settings that an end card shows, and where else in the visit each can be seen."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from codescan_render.films.codescan.acts import acts_at
from codescan_render.films.codescan.visit import Moment
from codescan_render.protocol.editing import Confined

if TYPE_CHECKING:
    from codescan_render.films.codescan.film import Codescan


def _difference(ours: "Codescan", theirs: "Codescan") -> Callable[[Moment], bool] | None:
    layout, settings, other = ours.layout, ours.stage.settings, theirs.stage.settings
    if layout.nav.rect != theirs.layout.nav.rect:
        # The nav hides the page from the pointer, so another size of it can change what the visitor does.
        return None
    nav = settings.overlay.nav and layout.nav.items != theirs.layout.nav.items
    copy = (settings.words.closing, settings.words.closing_line) != (other.words.closing, other.words.closing_line)
    closing = settings.overlay.closing and copy
    return lambda moment: nav or (closing and layout.closing.level(acts_at(moment.scroll, settings.scroll)) > 0)


CONFINED = Confined(("words.closing", "words.closing_line", "words.mark", "theme.logo"), _difference)
