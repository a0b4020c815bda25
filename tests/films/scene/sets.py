"""Small models for the scene film, and what its tests measure in a picture."""

import math
from pathlib import Path

import numpy as np
import trimesh
from assets.glbs import Builder
from paths import DATA
from scipy.spatial.transform import Rotation

from codescan_render import open_film

STILL_LIFE = DATA / "still-life"
RED, GREEN, BLUE, WHITE = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)


def unlit(colour, name=None, **more):
    """A material that is one colour in any light."""
    named = {"name": name} if name else {}
    factor = {"baseColorFactor": [*colour, 1]}
    return {"pbrMetallicRoughness": factor, "extensions": {"KHR_materials_unlit": {}}, **named, **more}


def matte(grey=0.5):
    """A material that obeys Lambert's law."""
    factors = {"baseColorFactor": [grey, grey, grey, 1], "metallicFactor": 0}
    return {"pbrMetallicRoughness": factors, "extensions": {"KHR_materials_specular": {"specularFactor": 0}}}


def turned(*degrees):
    """A node's rotation, from its degrees about x, y and z."""
    return Rotation.from_euler("xyz", degrees, degrees=True).as_quat().tolist()


class Set(Builder):
    """Each method adds a node, at the root or under a `parent`, and returns its index."""

    def __init__(self):
        super().__init__()
        self.tree["scenes"] = [{"nodes": []}]

    def node(self, name, at=(0, 0, 0), parent=None, **more):
        index = self.add("nodes", name=name, translation=list(at), **more)
        holder = self.tree["scenes"][0] if parent is None else self.tree["nodes"][parent]
        holder.setdefault("nodes" if parent is None else "children", []).append(index)
        return index

    def card(self, name, material, at=(0, 0, 0), size=(1, 1), **more):
        """A rectangle that faces +Z."""
        return self.node(name, at, mesh=self.quad(material), scale=[size[0] / 2, size[1] / 2, 1], **more)

    def solid(self, shape, material):
        """Returns the index of a mesh."""
        attributes = {"POSITION": self.accessor(shape.vertices), "NORMAL": self.accessor(shape.vertex_normals)}
        indices, material = self.accessor(shape.faces.ravel(), "uint32"), self.add("materials", **material)
        return self.add("meshes", primitives=[{"attributes": attributes, "indices": indices, "material": material}])

    def ball(self, name, material, at=(0, 0, 0), radius=1, **more):
        return self.node(name, at, mesh=self.solid(trimesh.creation.icosphere(3, radius), material), **more)

    def camera(self, name="Camera", at=(0, 0, 5), half_height=None, **more):
        """It looks along -Z. From the default place, the frame is 4 units tall at the origin."""
        if half_height:
            lens = {"orthographic": {"xmag": 1, "ymag": half_height, "znear": 0.1, "zfar": 100}}
        else:
            lens = {"perspective": {"yfov": 2 * math.atan(0.4), "znear": 0.1}}
        return self.node(name, at, camera=self.add("cameras", type=next(iter(lens)), **lens), **more)

    def lamp(self, kind, intensity, at=(0, 0, 0), **more):
        """It shines along -Z."""
        lights = self.tree.setdefault("extensions", {}).setdefault("KHR_lights_punctual", {"lights": []})["lights"]
        lights.append({"type": kind, "intensity": intensity, **more})
        return self.node("Lamp", at, extensions={"KHR_lights_punctual": {"light": len(lights) - 1}})

    def film(self, script="", **options):
        """Saves the model, and opens a film of it."""
        return film_of(self.save(Path(f"model-{len(list(Path().glob('*.glb')))}.glb")), script, **options)


def film_of(model, script="", **options):
    Path("film.toml").write_text(f"version = 1\nfilm = 'scene'\nmodel = '{model}'\n{script}")
    return open_film("film.toml", **{"size": "160x90", **options})


def flags():
    """A red card at the left, and a green one that hangs from it at the right, each one unit square."""
    made = Set()
    holder = made.node("Pair", (-1, 0, 0))
    made.card("Red.001", unlit(RED, "Paint.001"), parent=holder)
    made.card("Green", unlit(GREEN, "Leaf"), (2, 0, 0), parent=holder)
    made.camera()
    return made


def where(picture, colour):
    """Returns a flag for each pixel that is nearly a pure colour."""
    return np.abs(picture[..., :3] - np.multiply(colour, 255)).max(axis=2) < 128


def bounds(flagged):
    """Returns the left, bottom, right and top of some pixels, in the units that `Set.camera` sees at the origin."""
    rows, columns = np.nonzero(flagged)
    height, width = flagged.shape
    sides = (
        columns.min() - width / 2,
        height / 2 - rows.max() - 1,
        columns.max() + 1 - width / 2,
        height / 2 - rows.min(),
    )
    return np.multiply(sides, 4 / height).tolist()


def light_of(pixels):
    """Returns the linear values of some sRGB ones."""
    shares = np.divide(pixels, 255)
    return np.where(shares > 0.04045, ((shares + 0.055) / 1.055) ** 2.4, shares / 12.92)
