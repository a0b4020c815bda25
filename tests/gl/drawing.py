"""What tests of single passes share."""

from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
from codescan_render.gl.post.blocks import CHANNELS

from codescan_render.core.stopwatch import Stopwatch
from codescan_render.geometry.look import flatten
from codescan_render.gl.device import Device
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.platform.context import Context
from codescan_render.gl.setup import Setup
from codescan_render.gl.textures import Texture
from codescan_render.render.devices import find_driver


@contextmanager
def open_device():
    with Context(find_driver().device) as context:
        yield Device()
        context.check()


def setup_for(device, look, size, viewport=None):
    return Setup(device, size, viewport or size, dict(flatten(look)[1]), Stopwatch())


def sample_of(look, **scene):
    return Sample(SimpleNamespace(**scene), flatten(look)[0])


def read(texture):
    values = np.zeros((texture.size.height, texture.size.width, 4), np.float32)
    texture.read(values)
    return values


def unblock(texture):
    values = read(texture)
    return values.reshape(*values.shape[:2], 2, 2).transpose(0, 2, 1, 3).reshape(2 * len(values), -1)


def to_blocks(device, picture):
    height, width, _ = picture.shape
    quads = picture.reshape(height // 2, 2, width // 2, 2, 3).transpose(4, 0, 2, 1, 3).reshape(3, height // 2, -1, 4)
    return {name: Texture.of(device, channel) for name, channel in zip(CHANNELS, quads, strict=True)}


def from_blocks(uniforms):
    return np.dstack([unblock(uniforms[name]) for name in CHANNELS])
