"""Banknotes' overlay: the logo, and a focused note's name, headline and close mark."""

from PIL import ImageStat

from codescan_render.assets.pictures import load_picture
from codescan_render.core.errors import BadSetting
from codescan_render.core.maths import phase, smooth
from codescan_render.core.units import Size
from codescan_render.films.banknotes.stage import Stage
from codescan_render.overlay.items import Box, Drawing, PictureBox, Rect, Rgba, Stroke, grouped
from codescan_render.overlay.shapes import contained
from codescan_render.overlay.typeset import CENTRE, TextBox, TextStyle, lettered, paragraph

FULL_AREA = 1920 * 1080
LEAST_AREA = Size(600, 1080)
"""In a safe area narrower or lower than this, the copy shrinks at least in proportion."""
CROSS, CROSS_WEIGHT, RING_WEIGHT = 0.15, 0.035, 0.025
"""The cross's arm, its line and the ring's line, each as a share of the close mark's size."""
RING_OPACITY = 0.5
LOGO_BOX = (240, 56)
"""The width and height, in CSS px, that a logo of the usual size may take."""
LOGO_PADDING = 14
LIGHT_PLATE, DARK_LOGO = "#f4ecdc", 80
"""A logo whose mean level is under this would be lost on the usual plate, so it has a light one."""


class Headlines:
    def __init__(self, stage: Stage) -> None:
        """Sets every note's copy at once, so that any which cannot be shown is refused before a frame is drawn."""
        self._stage, self._settings = stage, stage.settings.headline
        settings, area = self._settings, stage.area
        by_area = (area.width * area.height / FULL_AREA) ** 0.25
        self._scale = scale = min(by_area, area.width / LEAST_AREA[0], area.height / LEAST_AREA[1], 1)
        self._face, self._margin = stage.face, settings.margin * scale
        self._copy = [self._copy_items(design) for design in range(len(stage.notes))]

        size, colour = settings.close_size * scale, Rgba.of(settings.colour)
        self.close = Rect.sized(area.right - self._margin - size, area.top + self._margin, size, size)
        self._logo = self._logo_items()
        arm = CROSS * size
        cross = ((-arm, -arm), (arm, arm)), ((-arm, arm), (arm, -arm))
        self._mark = (
            Box(self.close, colour.faded(RING_OPACITY), size / 2, border=RING_WEIGHT * size),
            Stroke(self.close.centre, cross, CROSS_WEIGHT * size, colour),
        )

    def items(self, design: int, progress: float) -> tuple[Drawing, ...]:
        shown, on = smooth(phase(progress, self._settings.arrives, 1)), self._stage.settings.overlay
        rise = self._settings.rise * self._scale * (1 - shown)
        copy = grouped(self._copy[design] if on.headline else (), offset=(0, rise), opacity=shown)
        return self._logo + copy + grouped(self._mark if on.close else (), opacity=shown)

    def _logo_items(self) -> tuple[Drawing, ...]:
        """Returns the logo on its plate, in the corner across from the close mark."""
        stage, theme = self._stage, self._stage.settings.theme
        if not stage.logo:
            return ()
        left, padding = stage.area.left + self._margin, LOGO_PADDING * self._scale
        most = [side * self._scale * theme.logo_size for side in LOGO_BOX]
        free = max(self.close.left - self._margin - left - 2 * padding, 1)
        width, height = contained(stage.logo, min(most[0], free), most[1])
        plate = Rect.sized(left, self.close.top, width + 2 * padding, height + 2 * padding)
        colour = theme.logo_plate
        if "logo_plate" not in theme.model_fields_set:
            grey, alpha = load_picture(stage.logo, cover=Size(64, 64)).convert("LA").split()
            if ImageStat.Stat(grey, alpha.point(lambda level: level > 127)).mean[0] < DARK_LOGO:
                colour = LIGHT_PLATE
        ground = Box(plate, Rgba.of(colour).faded(theme.logo_plate_opacity), padding)
        return ground, PictureBox(plate.inset(padding, padding), stage.logo, "contain")

    def _copy_items(self, design: int) -> tuple[Drawing, ...]:
        stage, settings, scale = self._stage, self._settings, self._scale
        note, area, (middle, level) = stage.settings.notes[design], stage.area, stage.focus_centre
        name_style = TextStyle(self._face, settings.name_size * scale, settings.leading, Rgba.of(settings.name_colour))
        top = level + stage.focused_half(design)[1] + self._margin
        below = top + name_style.line + settings.gap * scale
        key = f"notes.{design + 1}"
        space = TextBox(area.width - 2 * self._margin, area.bottom - self._margin - below, f"{key}.headline")
        if min(space.width, space.height) <= 0:
            raise BadSetting("headline", f'there is no room for it in a {stage.viewport} viewport. Lower its "margin".')
        name_space = TextBox(space.width, name_style.line, f"notes.{design + 1}.name")
        name = lettered(
            self._face.upper(note.name).replace("\n", " "), name_style, name_space, CENTRE, settings.tracking
        )
        style = TextStyle(self._face, settings.size * scale, settings.leading, Rgba.of(settings.colour))
        return name.at(middle, top) + paragraph(note.headline, style, space, CENTRE).at(middle, below)
