"""The compiled inner loops: texel coverage, ambient occlusion and segment tests."""

import numpy as np
from numba import njit

from .mesh import Floats, Ints, unit


@njit(cache=True)
def rasterise_atlas(triangles: Floats, size: int) -> tuple[Ints, Floats]:
    """For each texel of a square atlas, the face on or just beside it (else -1) and its barycentric weights."""
    owner = np.full((size, size), -1)
    weights = np.zeros((size, size, 3))
    margin = np.full((size, size), -1.0)
    w = np.zeros(3)
    for face in range(len(triangles)):
        xs, ys = triangles[face, :, 0], triangles[face, :, 1]
        area = (xs[1] - xs[0]) * (ys[2] - ys[0]) - (xs[2] - xs[0]) * (ys[1] - ys[0])
        if abs(area) < 1e-4:
            continue
        heights = [abs(area) / np.hypot(xs[k - 1] - xs[k - 2], ys[k - 1] - ys[k - 2]) for k in range(3)]
        for y in range(max(int(ys.min()) - 1, 0), min(int(ys.max()) + 2, size)):
            for x in range(max(int(xs.min()) - 1, 0), min(int(xs.max()) + 2, size)):
                inside = np.inf
                for k in range(3):
                    ax, ay, bx, by = xs[k - 2] - x - 0.5, ys[k - 2] - y - 0.5, xs[k - 1] - x - 0.5, ys[k - 1] - y - 0.5
                    w[k] = (ax * by - bx * ay) / area
                    inside = min(inside, w[k] * heights[k])
                if inside > margin[y, x]:
                    margin[y, x], owner[y, x] = inside, face
                    total = max(w[0], 0) + max(w[1], 0) + max(w[2], 0)
                    for k in range(3):
                        weights[y, x, k] = max(w[k], 0) / total
    return owner, weights


@njit(cache=True)
def _depth_map(triangles: Floats, size: int) -> Floats:
    """The greatest z over each pixel, for (F, 3, 3) triangles in pixel coordinates."""
    depth = np.full((size, size), -1e9)
    for t in triangles:
        ux, uy, uz = t[1, 0] - t[0, 0], t[1, 1] - t[0, 1], t[1, 2] - t[0, 2]
        vx, vy, vz = t[2, 0] - t[0, 0], t[2, 1] - t[0, 1], t[2, 2] - t[0, 2]
        area = ux * vy - vx * uy
        if area < 1e-6:
            continue
        slope_x, slope_y = (uz * vy - vz * uy) / area, (vz * ux - uz * vx) / area
        for y in range(max(int(np.ceil(t[:, 1].min())), 0), min(int(t[:, 1].max()) + 1, size)):
            left, right = 1e9, -1e9
            for k in range(3):
                if (t[k - 1, 1] <= y) != (t[k, 1] <= y):
                    crossing = t[k, 0] + (y - t[k, 1]) * (t[k - 1, 0] - t[k, 0]) / (t[k - 1, 1] - t[k, 1])
                    left, right = min(left, crossing), max(right, crossing)
            row = t[0, 2] + slope_y * (y - t[0, 1]) - slope_x * t[0, 0]
            for x in range(max(int(np.ceil(left)), 0), min(int(np.floor(right)) + 1, size)):
                depth[y, x] = max(depth[y, x], row + slope_x * x)
    return depth


@njit(cache=True)
def _gather(points: Floats, normals: Floats, frame: Floats, depth: Floats, weight: float, sums: Floats) -> None:
    size = len(depth)
    for i in range(len(points)):
        cosine = normals[i, 0] * frame[2, 0] + normals[i, 1] * frame[2, 1] + normals[i, 2] * frame[2, 2]
        if cosine <= 0:
            continue
        px, py, pz = points[i, 0], points[i, 1], points[i, 2]
        x = int(px * frame[0, 0] + py * frame[0, 1] + pz * frame[0, 2] + size / 2 + 0.5)
        y = int(px * frame[1, 0] + py * frame[1, 1] + pz * frame[1, 2] + size / 2 + 0.5)
        z = px * frame[2, 0] + py * frame[2, 1] + pz * frame[2, 2]
        sums[i, 1] += cosine * weight
        if not (0 <= x < size and 0 <= y < size) or z + 0.5 >= depth[y, x]:
            sums[i, 0] += cosine * weight


def sky_visibility(points: Floats, normals: Floats, blockers: Floats, *, lights: int = 128, size: int = 768) -> Floats:
    """Ambient occlusion: the (N,) share of a sky, brighter overhead, that each point sees past `blockers` (F, 3, 3)."""
    low, high = blockers.min((0, 1)), blockers.max((0, 1))
    centre, scale = (low + high) / 2, size / np.linalg.norm(high - low)
    blockers = (blockers - centre) * scale
    points = (points - centre) * scale + 0.9 * normals
    sums = np.zeros((len(points), 2))
    for i in range(lights):
        up, around = 1 - (2 * i + 1) / lights, i * np.pi * (3 - 5**0.5)
        towards = np.array([(1 - up * up) ** 0.5 * np.cos(around), up, (1 - up * up) ** 0.5 * np.sin(around)])
        across = unit(np.cross((0, 1, 0), towards))
        frame = np.array([across, np.cross(towards, across), towards])
        depth = _depth_map(blockers @ frame.T + np.array([size / 2, size / 2, 0]), size)
        _gather(points, normals, frame, depth, float(np.exp(1.3 * up)), sums)
    return sums[:, 0] / np.maximum(sums[:, 1], 1e-9)


@njit(cache=True)
def first_hits(starts: Floats, ends: Floats, triangles: Floats) -> Floats:
    """How far (0..1) along each segment it first meets a triangle, or infinity. Möller and Trumbore's test."""
    hits = np.full(len(starts), np.inf)
    for t in triangles:
        ax, ay, az = t[1] - t[0]
        bx, by, bz = t[2] - t[0]
        for i in range(len(starts)):
            dx, dy, dz = ends[i, 0] - starts[i, 0], ends[i, 1] - starts[i, 1], ends[i, 2] - starts[i, 2]
            px, py, pz = dy * bz - dz * by, dz * bx - dx * bz, dx * by - dy * bx
            volume = ax * px + ay * py + az * pz
            if abs(volume) < 1e-14:
                continue
            sx, sy, sz = starts[i, 0] - t[0, 0], starts[i, 1] - t[0, 1], starts[i, 2] - t[0, 2]
            u = (sx * px + sy * py + sz * pz) / volume
            if u < 0 or u > 1:
                continue
            qx, qy, qz = sy * az - sz * ay, sz * ax - sx * az, sx * ay - sy * ax
            v, along = (dx * qx + dy * qy + dz * qz) / volume, (bx * qx + by * qy + bz * qz) / volume
            if v >= 0 and u + v <= 1 and 0 <= along <= 1:
                hits[i] = min(hits[i], along)
    return hits
