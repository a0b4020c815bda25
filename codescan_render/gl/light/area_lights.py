"""Finds a frame's area lights among its placements."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from codescan_render.geometry.emitters import Emitters
from codescan_render.geometry.placement import Placement
from codescan_render.geometry.surfaces import TextureSource
from codescan_render.geometry.transforms import Array
from codescan_render.gl.forward.view import View
from codescan_render.gl.light.casters import Caster
from codescan_render.gl.program import Uniforms

MOST_EMITTERS = 32
"""The most area lights in one frame, which are the nearest. With the lamps, they fit in OpenGL 4.1's uniforms."""


def radiance(placement: Placement) -> Array:
    """Returns the (3,) factor on a surface's picture that gives the light that it makes itself."""
    material = placement.surface.material
    if not material.unlit:
        return np.array(placement.emissive)
    return np.add(placement.base_colour, placement.emissive if placement.emits else 0)


def emitters_among(
    glowing: Sequence[tuple[int, Placement, Caster]],
    view: View,
    frames: Mapping[TextureSource, int],
    reach: Callable[[Array], Array],
    gain: float,
) -> Emitters:
    """Returns the emitters whose light reaches into the view, wherever they stand. No other's clip is decoded.

    Each placement comes after its index. `reach` takes areas to distances, and `gain` is the factor on the screens.
    """
    panels = [(*each, *panel.placed(each[1].matrix)) for each in glowing for panel in each[2].panels]
    placed = np.reshape([rectangle for *_, rectangle, _ in panels], (-1, 3, 3))
    reaches = reach(4 * np.linalg.norm(np.cross(placed[:, 1], placed[:, 2]), axis=1))
    sides = view.matrix[3] + np.concatenate([view.matrix[:2], -view.matrix[:2], np.zeros((1, 4))])
    inside = (placed[:, 0] @ sides[:, :3].T + sides[:, 3]) / np.linalg.norm(sides[:, :3], axis=1)
    owners = np.array([owner for owner, *_ in panels], int)
    # A placement's panels are taken together or not at all, and screens come first.
    keys = [(not each.emits, np.linalg.norm(each.matrix[:3, 3] - view.eye), owner) for owner, each, *_ in panels]
    rows = sorted(np.flatnonzero(inside.min(axis=1) > -reaches).tolist(), key=keys.__getitem__)
    rows = [row for row in rows[:MOST_EMITTERS] if owners[row] not in owners[rows[MOST_EMITTERS:]]]

    colours, factors = np.ones((len(rows), 2, 3)), np.ones((2, len(rows)))
    for index, (_, placement, caster, _, weights) in enumerate(panels[row] for row in rows):
        if picture := caster.pictures[1]:
            colours[index] = (weights @ picture[1].light(frames.get(picture[0], 0)).reshape(-1, 4))[:, :3]
        colours[index] *= radiance(placement) * placement.alpha * placement.casts
        factors[:, index] = placement.haze, gain if placement.emits else 1
    return Emitters(placed[rows], colours, reaches[rows], factors[0], factors[1], owners[rows])


def emitter_uniforms(emitters: Emitters) -> Uniforms:
    """Returns the uniforms of shaders/light/emitters.glsl."""
    packed = emitters.packed()
    return {"uEmitters[0]": packed if len(packed) else np.zeros((5, 4)), "uEmitterCount": len(packed)}
