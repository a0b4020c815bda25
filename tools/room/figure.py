"""The figure: dressed, bound to his bones, and given a loop in which he breathes and shifts his weight."""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from . import human, wardrobe
from .glb import Document, Primitive, Surface
from .hair import CENTRE, hair
from .human import BONES, Human
from .mesh import Floats, Ints, Mesh, join, ramp, unit
from .paints import rgb
from .rays import sky_visibility

SCALE = 0.86
STANDS_AT = np.array([0, 0, 3.72])
# The closing shot turns him about his root. With the body this far from it, his head and shoulders land in frame.
BODY_FROM_ROOT = np.array([-0.48, 0, -0.11])
LOOP_SECONDS, KEYS, BREATHS = 12, 73, 3
_TO_ROOM = np.array([-1, 1, -1]) * SCALE  # he turns his back on the camera
# Vertex colours are eight-bit and linear, so they are stored bright and the material darkens them.
_DARKEN = 0.6
_SCREENLIGHT = rgb("#dcf2ff")
_SURFACE = Surface("figure", roughness=0.7, metalness=0.45, colour=(_DARKEN,) * 3)


def _features(points: Floats) -> Floats:
    """How much brows, eyes and a short beard darken each point."""
    mirrored = np.c_[np.abs(points[:, 0]), points[:, 1:]]
    marks = [
        ((0.036, 1.662, 0.145), (0.03, 0.007, 0.03), 0.85),
        ((0.032, 1.641, 0.138), (0.02, 0.009, 0.02), 0.8),
        ((0.0, 1.542, 0.12), (0.075, 0.032, 0.06), 0.55),
    ]
    return np.prod([1 - depth * np.exp(-(((mirrored - at) / size) ** 4).sum(1)) for at, size, depth in marks], axis=0)


def _dress(body: Human) -> tuple[Mesh, Floats, Floats]:
    """His whole mesh, with a normal and a linear colour for every point."""
    locks = hair(body.head)
    seen = (
        sky_visibility(body.head.points, body.head.point_normals(), join([body.head, locks]).corners, lights=48) > 0.02
    )
    pieces = [
        (wardrobe.simplified(body.head.only(seen[body.head.faces].any(1)), 1900), "#6e5142"),
        (locks, "#33241a"),
        (wardrobe.collar(), "#393a39"),
        (wardrobe.coat(body.trunk), "#393a39"),
        (wardrobe.trousers(), "#1b1d22"),
        (wardrobe.boots(), "#1c1512"),
    ]
    mesh = join(piece for piece, _ in pieces)
    # Locks lean their normals outwards, so that the hair shades as one mass.
    normals = np.concatenate(
        [unit(m.point_normals() + (1.3 * unit(m.points - CENTRE) if m is locks else 0)) for m, _ in pieces]
    )
    colours = np.concatenate([np.tile(rgb(colour), (len(piece.points), 1)) for piece, colour in pieces])
    colours *= _features(mesh.points)[:, None]
    sky = sky_visibility(mesh.points, normals, mesh.corners)
    # Screens give the page no light, so theirs is painted on his front: a rim from behind, a lit face in profile.
    screenlight = ramp(normals @ unit((0, 0.3, 1)), -0.2, 0.85)[:, None] * (3.2 * colours + 0.012) * _SCREENLIGHT
    return mesh, normals, (0.6 * colours + screenlight) * (0.1 + 0.9 * sky**1.5)[:, None]


def _bind(body: Human, points: Floats) -> tuple[Ints, Floats]:
    """Four bones and weights for each point, from the skin nearest it. Pocketed arms so move with the trunk."""
    distances, nearest = KDTree(body.trunk).query(points, 40)
    weights = (body.weights[nearest] / (distances[..., None] + 0.02)).sum(1)
    # The coat's skirt hangs from the hips rather than parting with the legs.
    skirt = (points[:, 1] > wardrobe.HEM - 0.02) * ramp(points[:, 1], 1.0, 0.85)
    weights[:, -2:] += skirt[:, None] * (weights[:, -2:].mean(1, keepdims=True) - weights[:, -2:])
    joints = np.argsort(-weights, axis=1, kind="stable")[:, :4]
    kept = np.take_along_axis(weights, joints, axis=1)
    shares = np.floor(256 * kept / kept.sum(1, keepdims=True))
    shares[:, 0] += 256 - shares.sum(1)
    return joints * (shares > 0), shares / 256


def _loop(phase: Floats, hip_height: float) -> tuple[dict[str, tuple[Floats, ...]], dict[str, tuple[Floats, ...]]]:
    """Per bone, turns (degrees about the room's X, Y, Z) and shifts, at each `phase` of 0..2π."""
    still = np.zeros_like(phase)
    breath = np.sin(BREATHS * phase + 0.35 * np.sin(BREATHS * phase))
    sway = np.tanh(1.5 * np.sin(phase)) / np.tanh(1.5)
    follow = np.sin(phase - 0.55)
    glance = np.tanh(1.8 * np.sin(phase + 2.2)) + 0.15 * np.sin(2 * phase)
    slide, hip_roll = 0.015 * sway, 1.8 * sway
    planted = (still, still, -hip_roll - np.degrees(slide / hip_height))
    turns = {
        "pelvis": (still, still, hip_roll),
        "spine_01": (still, 0.8 * follow, -1.1 * sway),
        "spine_02": (0.45 * breath, 1.0 * follow, -1.0 * follow),
        "spine_03": (0.55 * breath, 0.8 * glance, -0.6 * follow),
        "neck_01": (-0.5 * breath, 3.5 * glance, 0.5 * follow),
        "head": (3 - 0.35 * breath + 1.2 * np.sin(2 * phase + 1), 7 * glance, 1.2 * np.sin(phase - 1.2)),
        "clavicle_l": (still, still, -0.9 * breath),
        "clavicle_r": (still, still, 0.9 * breath),
        "thigh_l": planted,
        "thigh_r": planted,
    }
    return turns, {"pelvis": (slide, still, 0.004 * np.sin(2 * phase)), "spine_03": (still, 0.0016 * breath, still)}


def _skeleton(document: Document, joints: Floats) -> dict[str, int]:
    """Adds the bones and their animation, and returns each bone's node."""
    at = dict(zip(BONES, joints, strict=True))
    offsets = {bone: at[bone] - (at[parent] if parent else 0) for bone, parent in BONES.items()}
    nodes: dict[str, int] = {}
    for bone in reversed(BONES):
        children = [nodes[child] for child, parent in BONES.items() if parent == bone]
        family = {"children": children} if children else {}
        nodes[bone] = document.add("nodes", name=bone, translation=offsets[bone].round(6).tolist(), **family)

    turns, shifts = _loop(np.linspace(0, 2 * np.pi, KEYS), at["thigh_l"][1])
    tracks = [
        *(
            (bone, "rotation", Rotation.from_euler("xyz", np.transpose(a), degrees=True).as_quat())
            for bone, a in turns.items()
        ),
        *((bone, "translation", offsets[bone] + np.transpose(shift)) for bone, shift in shifts.items()),
    ]
    times = document.floats(np.linspace(0, LOOP_SECONDS, KEYS)[:, None])
    document.add(
        "animations",
        name="idle",
        samplers=[{"input": times, "output": document.floats(values)} for *_, values in tracks],
        channels=[
            {"sampler": i, "target": {"node": nodes[bone], "path": path}} for i, (bone, path, _) in enumerate(tracks)
        ],
    )
    return nodes


def write(document: Document) -> None:
    body = human.load()
    mesh, normals, colours = _dress(body)
    attributes = (
        mesh.points * _TO_ROOM + BODY_FROM_ROOT,
        unit(normals * _TO_ROOM),
        colours / _DARKEN,
        *_bind(body, mesh.points),
    )
    corners, normals, colours, joints, weights = (values[mesh.faces] for values in attributes)
    primitive = Primitive(_SURFACE, corners, normals, colours=colours, joints=joints, weights=weights)

    rest = body.joints * _TO_ROOM + BODY_FROM_ROOT
    nodes = _skeleton(document, rest)
    unbind = np.tile(np.eye(4), (len(rest), 1, 1))
    unbind[:, 3, :3] = -rest
    skin = document.add(
        "skins", joints=[nodes[bone] for bone in BONES], inverseBindMatrices=document.floats(unbind.reshape(-1, 16))
    )
    skinned = document.add("nodes", name="figure", mesh=document.mesh("figure", [primitive]), skin=skin)
    # The page knows the figure by this word in its root's name.
    document.root(
        name="Sketchfab_figure", translation=(STANDS_AT - BODY_FROM_ROOT).tolist(), children=[nodes["pelvis"], skinned]
    )
