"""How large a mesh is in this frame."""

import numpy as np

from codescan_render.gl.forward.mesh_renderer import DrawCall


def nearest_depth(call: DrawCall) -> float:
    """Returns the depth of the placement's nearest corner, in its mesh's own units."""
    placement = call.placement
    matrices = placement.matrix if placement.joints is None else placement.joints
    return max(call.depths[0], 1e-9) / (float(np.linalg.norm(matrices[..., :3, :3], axis=-2).max()) + 1e-9)


def pixel_width(call: DrawCall, height: int) -> float:
    """Returns the width of a pixel at that corner, in the same units, in a picture that is `height` pixels high."""
    return nearest_depth(call) * 2 * float(np.linalg.norm(call.view.rays[:, 1])) / height
