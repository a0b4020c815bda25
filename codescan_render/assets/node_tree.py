"""The hierarchy of a glTF file's default scene. It is walked without recursion, so it may be of any depth."""

from typing import NamedTuple

import numpy as np

from codescan_render.assets.animation import Pose
from codescan_render.assets.gltf import VISIBILITY, Gltf, Json
from codescan_render.assets.primitives import AT_REST, Indices
from codescan_render.core.errors import BadInput
from codescan_render.core.limits import MAX_NODES


class NodeTree(NamedTuple):
    parents: Indices
    """The parent of each node, or -1 for a root or a node that is not in the scene."""
    generations: list[Indices]
    """The nodes at each depth."""
    visible: list[tuple[int, int]]
    """Each node that is not hidden, with its root, depth first and in file order."""
    rest: Pose


def read_node_tree(gltf: Gltf) -> NodeTree:
    """Walks the scene. A node with a second parent is copied to the end of the file's table, as three.js clones it."""
    nodes = gltf.json.setdefault("nodes", [])
    stored, parents, visible = len(nodes), {}, []
    generations: list[list[int]] = [[]]
    stack = [(root, -1, root, 0, True) for root in reversed(_roots(gltf.json))]
    while stack and len(nodes) <= MAX_NODES:
        index, parent, root, depth, shown = stack.pop()
        if not 0 <= index < stored or depth >= stored:
            raise ValueError(f"node {index} does not exist, or lies beneath itself")
        node = nodes[index]
        if index in parents:
            index = len(nodes)
            nodes.append(node)
        parents[index], root = parent, root if depth else index
        if depth == len(generations):
            generations.append([])
        generations[depth].append(index)
        if shown := shown and node.get("extensions", {}).get(VISIBILITY, {}).get("visible", True):
            visible.append((index, root))
        stack += [(child, index, root, depth + 1, shown) for child in reversed(node.get("children", ()))]
    if len(nodes) > MAX_NODES:
        raise BadInput(f"{gltf.path}: more than the limit of {MAX_NODES:,} nodes. Join some of its objects.")
    transforms = [_local_transform(node) for node in nodes]
    rest = {
        path: np.array([each[path] for each in transforms], float).reshape(len(nodes), len(default))
        for path, default in AT_REST.items()
    }
    levels = [np.array(generation, np.int64) for generation in generations]
    return NodeTree(np.array([parents.get(index, -1) for index in range(len(nodes))], np.int64), levels, visible, rest)


def _roots(document: Json) -> list[int]:
    """Returns the roots of the default scene. A file with no scenes shows every node that has no parent."""
    if scenes := document.get("scenes"):
        return list(dict.fromkeys(scenes[document.get("scene", 0)].get("nodes", ())))
    children = {child for node in document["nodes"] for child in node.get("children", ())}
    return [index for index in range(len(document["nodes"])) if index not in children]


def _local_transform(node: Json) -> Json:
    """Returns a node's translation, rotation and scale, however the file gives them."""
    if "matrix" not in node:
        return AT_REST | node
    from scipy.spatial.transform import Rotation

    matrix = np.array(node["matrix"], float).reshape(4, 4).T
    scale = np.linalg.norm(matrix[:3, :3], axis=0)
    # As in three.js, a mirror is put on the x axis.
    scale[0] *= -1 if np.linalg.det(matrix) < 0 else 1
    rotation = Rotation.from_matrix(matrix[:3, :3] / scale).as_quat() if scale.all() else AT_REST["rotation"]
    return {"translation": matrix[:3, 3], "rotation": rotation, "scale": scale}
