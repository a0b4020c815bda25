"""Single frames, drawn in this process."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from PIL import Image

from codescan_render.render.composition import Composition
from codescan_render.render.exposure import Shutter
from codescan_render.render.frame_renderer import FrameRenderer, Raster

if TYPE_CHECKING:
    from codescan_render.gl.platform.context import Driver


def stills(
    composition: Composition, times: Sequence[Fraction], driver: "Driver", shutter: Shutter, *, alpha: bool = False
) -> Iterator[Image.Image]:
    """Yields an RGB image for each of `times`, in any order, or with `alpha`, an RGBA one."""
    with FrameRenderer(composition.film.renderer, driver) as renderer:
        for exposure in composition.exposures(times, shutter):
            pixels = renderer.draw(exposure, Raster(composition.size, composition.viewport, alpha=alpha))
            composition.inputs.require_unchanged()
            mode, layout = ("RGBA", "RGBA") if alpha else ("RGB", "RGBX")
            yield Image.frombytes(mode, composition.size, pixels.data, "raw", layout)
