"""Times the turntables of large models through the command line: python -m tools.large_scenes [NAME ...]

For each it prints the wall time of one still, and of 60 frames with no cache, at 1920×1080.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image


def ring(triangles: int) -> trimesh.Trimesh:
    """Returns a bumpy torus."""
    side = round((triangles / 2) ** 0.5)
    mesh = trimesh.creation.torus(1, 0.45, side, side)
    mesh.vertices *= 1 + 0.03 * np.sin(12 * mesh.vertices).prod(axis=1, keepdims=True)
    return mesh


def cloud(nodes: int) -> trimesh.Scene:
    """Returns so many balls of 80 triangles, each with a mesh of its own."""
    scene, ball = trimesh.Scene(), trimesh.creation.icosphere(1, 0.4 * nodes ** (-1 / 3))
    for place in np.random.default_rng(0).random((nodes, 3)):
        scene.add_geometry(ball.copy(), transform=trimesh.transformations.translation_matrix(place))
    return scene


def textured(side: int) -> trimesh.Trimesh:
    mesh = ring(20_000)
    material = trimesh.visual.material.PBRMaterial(metallicFactor=0, roughnessFactor=0.5)
    material.baseColorTexture = Image.effect_mandelbrot((side, side), (-2, -1.5, 1, 1.5), 30).convert("RGB")
    mesh.visual = trimesh.visual.TextureVisuals(mesh.vertices[:, :2] / 3 + 0.5, material=material)
    return mesh


MODELS: dict[str, Callable[[], trimesh.Trimesh | trimesh.Scene]] = {
    **{f"{n}-triangles.{kind}": partial(ring, n) for kind in ("glb", "obj") for n in (200_000, 2_000_000)},
    **{f"{n}-nodes.glb": partial(cloud, n) for n in (500, 5000)},
    "8K-texture.glb": partial(textured, 8192),
}


def seconds(*arguments: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "codescan_render", *arguments, "--quiet"], check=True)
    return time.perf_counter() - start


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or MODELS:
            MODELS[name]().export(model := Path(folder, name), include_normals=True)
            still = partial(seconds, "frame", "--script", model, "--at", "1", "--out", Path(folder, "a.jpg"))
            still()  # This compiles the shaders.
            film = seconds("film", "--script", model, "--to", "1", "--no-cache", "--out", Path(folder, "a.mp4"))
            print(f"{name:24}{still():6.1f} s{film:7.1f} s", flush=True)
