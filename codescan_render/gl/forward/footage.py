"""Footage on a surface: clips as the sources of textures."""

from codescan_render.assets.clips import Clip
from codescan_render.assets.frame_cache import FrameCache
from codescan_render.assets.playheads import Playheads
from codescan_render.geometry.surfaces import TextureSource
from codescan_render.gl.device import Device


def clip_source(device: Device, clip: Clip, minify: int, cache: FrameCache | None) -> TextureSource:
    """Returns a source whose file is opened when it is first shown, and closed once nothing uses it."""
    playheads = Playheads(clip, cache)
    source = TextureSource(repr(clip), minify=minify, frames=playheads.frame, ahead=playheads.ahead)
    device.release_after(source, playheads.close)
    return source
