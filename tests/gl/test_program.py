"""A program's uniforms."""

import pytest

from codescan_render.core.errors import RenderFailed
from codescan_render.gl.program import Program


@pytest.mark.parametrize(
    ("declared", "used"),
    [("ivec2 uOdd", "uOdd.x"), ("float uOdd[2]", "uOdd[1]"), ("samplerCube uOdd", "texture(uOdd, vec3(1)).x")],
)
def test_a_uniform_that_cannot_be_set_is_refused(device, monkeypatch, declared, used):
    fragment = f"uniform {declared}; out vec4 oColour; void main() {{ oColour = vec4({used}); }}"
    sources = {
        "common/version.glsl": "#version 410 core",
        "vertex": "void main() { gl_Position = vec4(0); }",
        "fragment": fragment,
    }
    monkeypatch.setattr("codescan_render.gl.program.source", sources.get)
    device.substitutes.clear()
    with pytest.raises(RenderFailed, match=r"uOdd.* has a type"):
        Program(device, "vertex", "fragment", "")


def test_a_uniform_never_keeps_an_earlier_draws_value(device):
    program = Program(device, "common/screen.vert", "surface/sky.frag", "")
    uniforms = {"uToWorld": [(1, 0, 0)] * 3, "uTop": (1, 1, 1), "uBottom": (0, 0, 0), "uFar": 9, "uUnused": 1}
    program.use(uniforms | {"uAngles": (0, 1)})
    with pytest.raises(RenderFailed, match="uAngles was given no value"):
        program.use(uniforms)
