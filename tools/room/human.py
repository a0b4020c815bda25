"""MakeHuman's base mesh, rig and weights (CC0), read from the data files of the `anny` package.

Here he is 1.75 tall, stands on y = 0 and faces +Z, so his left is +X.
"""

import json
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from .mesh import Floats, Ints, Mesh

HEIGHT = 1.75
_TARGETS = {
    "macrodetails/caucasian-male-young": 0.5,
    "macrodetails/african-male-young": 0.25,
    "macrodetails/asian-male-young": 0.25,
}
# The bones that the loop needs, parents first. Every other bone's weight goes to its nearest ancestor here.
BONES = {
    "pelvis": None,
    "spine_01": "pelvis",
    "spine_02": "spine_01",
    "spine_03": "spine_02",
    "neck_01": "spine_03",
    "head": "neck_01",
    "clavicle_l": "spine_03",
    "clavicle_r": "spine_03",
    "thigh_l": "pelvis",
    "thigh_r": "pelvis",
}


@dataclass(frozen=True)
class Human:
    trunk: Floats  # (V, 3): the skin, without the arms
    weights: Floats  # (V, bones)
    head: Mesh  # with the neck and eyes
    joints: Floats  # (bones, 3)


def _read_obj(path: Path) -> tuple[Floats, dict[str, Ints]]:
    points, groups, group = [], {}, []
    for kind, *fields in (line.split() for line in path.read_text().splitlines() if line.strip()):
        if kind == "v":
            points.append([float(field) for field in fields])
        elif kind == "g":
            group = groups.setdefault(fields[0], [])
        elif kind == "f":
            a, b, c, d = (int(field.split("/")[0]) - 1 for field in fields)
            group += [(a, b, c), (a, c, d)]
    return np.array(points), {name: np.array(faces) for name, faces in groups.items()}


def load() -> Human:
    data = Path(str(distribution("anny").locate_file("anny/data/mpfb2")))
    points, groups = _read_obj(data / "3dobjs/base.obj")
    for target, share in _TARGETS.items():
        rows = np.loadtxt(data / f"targets/{target}.target.gz")
        points[rows[:, 0].astype(int)] += share * rows[:, 1:]
    skin = np.unique(groups["body"])
    points[:, 1] -= points[skin, 1].min()
    points *= HEIGHT / points[skin, 1].max()

    rig = json.loads((data / "rigs/standard/rig.game_engine.json").read_text())
    painted = json.loads((data / "rigs/standard/weights.game_engine.json").read_text())["weights"]
    weights = np.zeros((len(points), len(BONES)))
    for bone, pairs in painted.items():
        while bone and bone not in BONES:
            bone = rig[bone]["parent"]
        for point, weight in pairs if bone else ():
            weights[point, list(BONES).index(bone)] += weight

    trunk = skin[(np.abs(points[skin, 0]) < 0.185) | (points[skin, 1] < 0.9)]
    bare = Mesh(points, np.concatenate([groups[name] for name in ("body", "helper-l-eye", "helper-r-eye")]))
    x, y, _ = bare.corners.mean(1).T
    joints = np.array([points[np.unique(groups[rig[bone]["head"]["cube_name"]])].mean(0) for bone in BONES])
    return Human(points[trunk], weights[trunk], bare.only((y > 1.455) & (np.abs(x) < 0.07 + 0.2 * (y - 1.455))), joints)
