"""Drawing. This package alone calls OpenGL.

    renderer.py ──► a film's pipeline ──► forward/ ──► post/ ──► pixels
                                          light/

Passes are made of `shader.py` and `textures.py`, whose objects `device.py` owns and frees. All of that is the plain
renderer, which defines the picture. `shortcuts/` has faster stand-ins for some of its parts, which a CPU uses.

Everything made here belongs to the `Context` that was current at the time, and goes when that closes. Every picture has
its top row first, so the projection is flipped and clockwise is the front.
"""

from codescan_render.gl.platform.loading import load_opengl

load_opengl()
