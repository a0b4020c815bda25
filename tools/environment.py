"""Bakes the page's environment light and its specular lookup table: `python -m tools.environment`.

Follows three.js r185: RoomEnvironment, through PMREMGenerator.fromScene with sigma 0.04, and the DFG table of its
physically based shading. The room is white, so every map has one channel. Needs numpy and scipy.
"""

from pathlib import Path

import numpy as np
from scipy.ndimage import map_coordinates
from scipy.stats import qmc

from codescan_render.geometry.transforms import Array, turn

TARGET = Path(__file__).parent.parent / "codescan_render/gl/forward/environment.npz"

EYE = np.array([0, 3.5, 0])
BULB, BULB_POWER, BULB_REACH = np.array([0.418, 16.199, 0.3]), 900, 28
# Centre, size, turn about Y, and the light given off. The first is the room, seen from inside.
BOXES = [
    ((-0.757, 13.219, 0.717), (31.713, 28.305, 28.591), 0, 0),
    ((-10.906, 2.009, 1.846), (2.328, 7.905, 4.651), -0.195, 0),
    ((-5.607, -0.754, -0.758), (1.970, 1.534, 3.955), 0.994, 0),
    ((6.167, 0.857, 7.803), (3.927, 6.285, 3.687), 0.561, 0),
    ((-2.017, 0.018, 6.124), (2.002, 4.566, 2.064), 0.333, 0),
    ((2.291, -0.756, -2.621), (1.546, 1.552, 1.496), -0.286, 0),
    ((-2.193, -0.369, -5.547), (3.875, 3.487, 2.986), 0.516, 0),
    ((-16.116, 14.37, 8.208), (0.1, 2.428, 2.739), 0, 50),
    ((-16.109, 18.021, -8.207), (0.1, 2.425, 2.751), 0, 50),
    ((14.904, 12.198, -1.832), (0.15, 4.265, 6.331), 0, 17),
    ((-0.462, 8.89, 14.520), (4.38, 5.441, 0.088), 0, 43),
    ((3.235, 11.486, -12.541), (2.5, 2.0, 0.1), 0, 20),
    ((0.0, 20.0, 0.0), (1.0, 0.1, 1.0), 0, 100),
]
SIGMA = 0.04
CUBE_SIZES = (256, 128, 64, 32, 16, 16, 16, 16, 16, 16, 16)
MAP_SIZE = 96


def unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def trace(rays: Array) -> Array:
    """The radiance reaching the eye along (…, 3) directions."""
    nearest, radiance = np.full(rays.shape[:-1], np.inf), np.zeros(rays.shape[:-1])
    for index, (centre, size, angle, glow) in enumerate(BOXES):
        rotation = turn(angle)
        origin, local = (EYE - centre) @ rotation, rays @ rotation + 1e-12
        half = np.sign(local) * size / 2
        enter, leave = (-half - origin) / local, (half - origin) / local
        distance, axis = (enter.max(-1), enter.argmax(-1)) if index else (leave.min(-1), leave.argmin(-1))
        hit = (distance > 0) & (distance <= leave.min(-1)) & (distance < nearest)
        normal = (-np.sign(local) * np.eye(3)[axis]) @ rotation.T
        nearest[hit] = distance[hit]
        radiance[hit] = glow or plaster(EYE + rays[hit] * distance[hit, None], normal[hit], -rays[hit])
    return radiance


def plaster(points: Array, normals: Array, views: Array) -> Array:
    """A white surface of roughness 1 under the bulb."""
    reach, light = np.linalg.norm(BULB - points, axis=-1), unit(BULB - points)
    n_l, n_v = np.maximum(np.vecdot(normals, light), 0), np.vecdot(normals, views)
    fresnel = 0.04 + 0.96 * (1 - np.vecdot(unit(light + views), views)) ** 5
    falloff = np.maximum(1 - (reach / BULB_REACH) ** 4, 0) ** 2 / reach**2
    return BULB_POWER * falloff * n_l * (1 + fresnel * 0.5 / (n_l + n_v)) / np.pi


def cube_directions(size: int) -> Array:
    """(6, size, size, 3). Each face has a border one texel wide, as three.js lays it out."""
    u, v = np.meshgrid(*[(np.arange(size) - 0.5) / (size - 2) * 2 - 1] * 2, indexing="ij")
    faces = [np.roll(np.stack([np.full_like(u, s), u, v], -1), axis, -1) for axis in range(3) for s in (1, -1)]
    return unit(np.array(faces))


def look_up(cube: Array, rays: Array) -> Array:
    axis = np.abs(rays).argmax(-1)
    major, u, v = np.moveaxis(np.take_along_axis(rays, (axis[..., None] + np.arange(3)) % 3, -1), -1, 0)
    texels = [(side / np.abs(major) + 1) / 2 * (cube.shape[1] - 2) + 0.5 for side in (u, v)]
    return map_coordinates(cube, [2 * axis + (major < 0), *texels], order=1, mode="nearest")


def convolve(cube: Array, size: int, lobe: Array, weights: Array) -> Array:
    """A cube of `size`, each texel the weighted mean of `cube` over the (n, 3) directions `lobe` about +Z."""
    normal = cube_directions(size)
    tangent = unit(np.cross(np.where(np.abs(normal[..., 2:]) < 0.999, (0, 0, 1), (1, 0, 0)), normal))
    frame = np.stack([tangent, np.cross(normal, tangent), normal], -1)
    return sum(w * look_up(cube, frame @ ray) for ray, w in zip(lobe, weights, strict=True) if w) / weights.sum()


def ggx_halves(alpha: float, count: int) -> Array:
    """Half vectors about +Z, spread as GGX spreads them."""
    share, around = qmc.Halton(2, scramble=False).random(count).T
    radius, angle = alpha * np.sqrt(share), 2 * np.pi * around
    return unit(np.stack([radius * np.cos(angle), radius * np.sin(angle), np.sqrt(1 - share)], -1))


def prefilter() -> list[Array]:
    """The room, blurred a little more at each level."""
    x, y = np.meshgrid(*[np.linspace(-2.5, 2.5, 11)] * 2)
    lobe = unit(np.stack([SIGMA * x, SIGMA * y, np.ones_like(x)], -1).reshape(-1, 3))
    levels = [convolve(trace(cube_directions(CUBE_SIZES[0])), CUBE_SIZES[1], lobe, np.exp(-(x**2 + y**2) / 2).ravel())]
    last = len(CUBE_SIZES) - 1
    for level, size in enumerate(CUBE_SIZES[1:], 1):
        roughness = np.sqrt(level**2 - (level - 1) ** 2) / last * 1.25 * level / last
        halves = ggx_halves(roughness**2, 2048 if size == CUBE_SIZES[-1] else 64)
        lobe = 2 * halves[:, 2:] * halves - (0, 0, 1)
        levels.append(convolve(levels[-1], size, lobe, np.maximum(lobe[:, 2], 0)))
    return levels


def octahedron() -> Array:
    """(MAP_SIZE, MAP_SIZE, 3), rows along z, with texel centres on the edges: see environment.glsl."""
    x, z = np.meshgrid(*[np.linspace(-1, 1, MAP_SIZE)] * 2)
    y = 1 - np.abs(x) - np.abs(z)
    fold = np.maximum(-y, 0)
    return unit(np.stack([x - np.sign(x) * fold, y, z - np.sign(z) * fold], -1))


def dfg(size: int = 16) -> Array:
    """(N·V, roughness, 2): the scale and bias on F0 of the light that a GGX surface reflects from an even sky."""
    table = np.zeros((size, size, 2))
    for row, column in np.ndindex(size, size):
        n_v, alpha = (row + 0.5) / size, ((column + 0.5) / size) ** 2
        halves = ggx_halves(alpha, 4096)
        v_h = halves @ (np.sqrt(1 - n_v**2), 0, n_v)
        n_l = np.maximum(2 * v_h * halves[:, 2] - n_v, 0)
        lean_v, lean_l = (np.sqrt(alpha**2 + (1 - alpha**2) * cosine**2) for cosine in (n_v, n_l))
        weight = 2 / (n_l * lean_v + n_v * lean_l) * n_l * np.maximum(v_h, 0) / halves[:, 2]
        fresnel = (1 - np.clip(v_h, 0, 1)) ** 5
        table[row, column] = (weight * (1 - fresnel)).mean(), (weight * fresnel).mean()
    return table


def main() -> None:
    maps = np.array([look_up(cube, octahedron()) for cube in prefilter()])
    np.savez_compressed(TARGET, radiance=maps.astype("f2"), dfg=dfg().astype("f2"))


if __name__ == "__main__":
    main()
