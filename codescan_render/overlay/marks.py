"""The former names of what `sprites` holds."""

from codescan_render.overlay.sprites import BackdropBlur as Blur
from codescan_render.overlay.sprites import Canvas
from codescan_render.overlay.sprites import Sprite as Mark

__all__ = ["Blur", "Canvas", "Mark"]
