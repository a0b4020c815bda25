"""Faster stand-ins for parts of the plain renderer, for a CPU. Nothing else needs this folder or shaders/shortcuts/.

A shortcut is a subclass of a plain class, or a shader file that is included in place of a plain one. It must save 5% of
some film's time, and no 16×16 window of a frame may differ from the plain one by more than 4 levels on average.
`python -m tools.shortcuts` measures both.
"""

from typing import Any

from OpenGL import GL

from codescan_render.gl.device import SAMPLES, Device
from codescan_render.gl.forward.mesh_renderer import MeshRenderer
from codescan_render.gl.forward.renderer import ForwardRenderer
from codescan_render.gl.post.image import FinalImage, Image
from codescan_render.gl.shortcuts.back_faces import BackFaceRenderer
from codescan_render.gl.shortcuts.backdrop import BackdropRenderer
from codescan_render.gl.shortcuts.blocks import BlockFinalImage, BlockImage
from codescan_render.gl.shortcuts.detail import LevelOfDetailRenderer
from codescan_render.gl.shortcuts.vertex_light import VertexLitRenderer

SHORTCUTS: dict[str, dict[Any, Any]] = {
    "blocks": {
        Image: BlockImage,
        FinalImage: BlockFinalImage,
        "common/samples.glsl": "shortcuts/samples.glsl",
        "post/image.glsl": "shortcuts/image.glsl",
        "post/each_pixel.glsl": "shortcuts/each_pixel.glsl",
    },
    "sRGB fit": {"common/srgb.glsl": "shortcuts/srgb.glsl"},
    "backdrop": {ForwardRenderer: BackdropRenderer},
    "vertex light": {MeshRenderer: VertexLitRenderer},
    "level of detail": {MeshRenderer: LevelOfDetailRenderer},
    "back faces": {MeshRenderer: BackFaceRenderer},
}
"""What each shortcut replaces, and with what."""


def take_shortcuts(device: Device) -> None:
    """Has the device use every shortcut, if its context has what they need, as llvmpipe's does."""
    version = GL.glGetInteger(GL.GL_MAJOR_VERSION), GL.glGetInteger(GL.GL_MINOR_VERSION)
    if version < (4, 4) or GL.glGetInteger(GL.GL_MAX_IMAGE_SAMPLES) < SAMPLES:
        return
    device.substitutes["common/version.glsl"] = "shortcuts/version.glsl"
    for replaced in SHORTCUTS.values():
        for plain, fast in replaced.items():
            # A class is laid over the plain one, or over an earlier shortcut's.
            earlier = device.substitutes.get(plain, plain)
            device.substitutes[plain] = fast if isinstance(fast, str) else type(fast.__name__, (fast, earlier), {})
