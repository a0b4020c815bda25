"""No multisampling in an exposure whose jittered samples smooth the edges by themselves."""

from codescan_render.gl.device import SAMPLES
from codescan_render.gl.forward.renderer import ForwardRenderer, Illumination
from codescan_render.gl.setup import Setup


class JitterRenderer(ForwardRenderer):
    def __init__(self, setup: Setup, illumination: Illumination | None = None, samples: int = SAMPLES) -> None:
        super().__init__(setup, illumination, 1 if setup.jittered else samples)
