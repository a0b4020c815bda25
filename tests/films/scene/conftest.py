import numpy as np
import pytest

from codescan_render.protocol.registry import film_named
from codescan_render.render.devices import find_driver
from codescan_render.render.frame_renderer import FrameRenderer, Raster


@pytest.fixture(scope="module")
def draw():
    """Gives a function from a film and a time to its pixels. The films share a renderer, and so its shaders."""

    def pixels(reel, at=0):
        film = reel.project
        [exposure] = film.exposures([film.time_of(at)])
        drawn = renderer.draw(exposure, Raster(film.size, film.viewport, alpha=film.transparent))
        return drawn[..., : 3 + film.transparent].astype(np.int32)

    with FrameRenderer(film_named("scene").renderer, find_driver()) as renderer:
        yield pixels
