"""What tests of single passes share."""

from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest

from codescan_render.core.stopwatch import Stopwatch
from codescan_render.core.units import Size
from codescan_render.films.codescan.look import Look, LookSettings
from codescan_render.geometry.look import flatten
from codescan_render.gl.device import Device
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.platform.context import Context
from codescan_render.gl.post.image import Image
from codescan_render.gl.setup import Setup
from codescan_render.gl.textures import GL
from codescan_render.render.devices import find_driver


@contextmanager
def open_device(shortcuts=False):
    with Context(find_driver().device) as context:
        made = Device()
        if shortcuts:
            from codescan_render.gl.shortcuts import take_shortcuts

            take_shortcuts(made)
        yield made
        context.check()


@pytest.fixture(params=[False, True], ids=["plain", "shortcuts"])
def device(request):
    """Whatever has a known answer must give it both ways."""
    with open_device(request.param) as made:
        yield made


def look_with(**changes):
    return Look.of(LookSettings.read(changes, "test"))


def values_of(look):
    return flatten(look)[0]


def setup_for(device, look, size, viewport=None):
    return Setup(device, size, viewport or size, dict(flatten(look)[1]), Stopwatch())


def sample_of(look, **scene):
    return Sample(SimpleNamespace(**scene), values_of(look))


def read(texture):
    """Returns a float texture as (height, width, 4), or an array texture with its layers before those."""
    texture.bind()
    layers = GL.glGetTexLevelParameteriv(texture.target, 0, GL.GL_TEXTURE_DEPTH)
    values = np.zeros((layers, texture.size.height, texture.size.width, 4), np.float32)
    GL.glPixelStorei(GL.GL_PACK_ROW_LENGTH, 0)
    GL.glGetTexImage(texture.target, 0, GL.GL_RGBA, GL.GL_FLOAT, values)
    return values if texture.target == GL.GL_TEXTURE_2D_ARRAY else values[0]


def pixels_of(image):
    """Returns an `Image` as (height, width, channels), however it is stored."""
    values = read(image.texture)
    if values.ndim == 3:
        return values
    channels, rows, columns, _ = values.shape
    return values.reshape(channels, rows, columns, 2, 2).transpose(1, 3, 2, 4, 0).reshape(2 * rows, 2 * columns, -1)


def image_of(setup, light, depth=60.0, name="given"):
    """Returns an `Image` of (height, width, 3) light, or of (height, width) grey, at some depth."""
    light = np.dstack([light] * 3) if np.ndim(light) == 2 else light
    values, image = np.dstack([light, np.broadcast_to(1 / depth, light.shape[:2])]), setup.choose(Image)(setup, name)
    if image.fragment_width == 1:
        image.texture.write(values)
        return image
    width, height = image.texture.size
    planes = np.ascontiguousarray(values.reshape(height, 2, width, 2, 4).transpose(4, 0, 2, 1, 3), np.float32)
    image.texture.bind()
    GL.glTexSubImage3D(image.texture.target, 0, 0, 0, 0, width, height, 4, GL.GL_RGBA, GL.GL_FLOAT, planes)
    return image


def halved(picture):
    return picture.reshape(len(picture) // 2, 2, -1, 2, picture.shape[2]).mean(axis=(1, 3))


def smoothstep(low, high, x):
    share = np.clip((x - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


SMALL, FULL = Size(256, 144), Size(1920, 1080)
