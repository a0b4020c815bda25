"""Draws each film under each of some sets of limits, and prints as JSON each call, enum and shader that it took.

Run it as a program, with the file for its pictures and then the names of the sets.
"""

import itertools
import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from films.scene.sets import Set, matte
from gl.drawing import open_device, sample_of, setup_for
from gl.films import FILMS, SIZE, drawing, model_scenes, other_exposures, scenes_of, with_look
from gl.stages import CAMERA, QUAD
from gl.strict import GL, MINIMUMS, install
from PIL import Image

from codescan_render.core.limits import MAX_MAP_PLACEMENTS, MAX_MAPS
from codescan_render.films.codescan.passes.light import RoomLight
from codescan_render.geometry.placement import Placement, Sky
from codescan_render.geometry.surfaces import Map, Material, Surface, TextureSource
from codescan_render.gl.forward.renderer import ForwardRenderer, World
from codescan_render.gl.probes import failed_probe

MAC = {GL.GL_MAX_COLOR_TEXTURE_SAMPLES: 4, GL.GL_MAX_DEPTH_TEXTURE_SAMPLES: 4, GL.GL_POINT_SIZE_RANGE: 64}
LIMITS = {"own": {}, "mac": MINIMUMS | MAC, "minimums": MINIMUMS}
WIDE = {"defocus.max_blur": 100.0, "defocus.aperture": 0.02, "dust.size": 100.0, "dust.count": 600}
"""In a small picture, these give the levels of blur and the wide motes of a large one."""


def pictures_of(film):
    changes = WIDE if film == "codescan" else {}
    scenes = [with_look(scene, changes, ["fog", "post.grade"]) for scene in scenes_of(film)]
    with drawing(film, shortcuts=False) as draw:
        pictures = [draw(*scenes), draw(scenes[0], dtype=np.uint8) * np.uint16(257)]
        return pictures + [draw(*samples) for samples in other_exposures(film, scenes)]


def draw_the_largest_program():
    """Draws a skinned, lit surface whose five maps each lie their own way, with every value of the look animated."""
    picture = TextureSource("white", frames=lambda _: np.full((2, 2, 4), 255, np.uint8))
    slots = "colour", "metallic_roughness", "normal", "occlusion", "emissive"
    maps = {f"{slot}_map": Map(picture, transform=np.diag((n, 1.0, 1))) for n, slot in enumerate(slots, 1)}
    ones = np.ones((4, 4))
    geometry = replace(
        QUAD,
        normals=ones[:, :3],
        tangents=ones,
        colours=ones,
        joints=np.zeros((4, 8), int),
        weights=np.ones((4, 8)) / 8,
    )
    surface, room = Surface(geometry, Material(emissive=(1, 1, 1), **maps)), scenes_of("codescan")[0]
    look = with_look(room, {"lights.spill": room.look.lights.spill[:1] * 8}, ["lights", "fog"]).look
    with open_device() as device:
        setup = setup_for(device, look, SIZE)
        renderer = ForwardRenderer(setup, RoomLight(setup, [(surface, 1.0)], 0.0))
        placement = Placement(surface, np.eye(4), np.eye(4)[None])
        renderer.draw(sample_of(look), World(CAMERA, Sky((0, 0, 0), (0, 0, 0), (0, 1)), [placement], {}))
        return GL.glGetString(GL.GL_VERSION).decode()


def draw_a_scenes_largest_program(folder):
    """Draws glass with every layer and the most maps allowed, among more lamps and screens than can light one part."""
    made, picture = Set(), Image.new("RGB", (2, 2), "white")
    picture.save(folder / "screen.png")
    scales = itertools.cycle(range(1, MAX_MAP_PLACEMENTS + 1))

    def maps(names, **factors):
        placed = ({"KHR_texture_transform": {"scale": [scale, 1]}} for scale in scales)
        return factors | {
            f"{n}Texture": {"index": made.texture(picture), "extensions": next(placed)} for n in names.split()
        }

    layers = {
        "specular": maps("specular specularColor"),
        "clearcoat": maps("clearcoat clearcoatNormal", clearcoatFactor=1),
        "sheen": maps("sheenColor sheenRoughness", sheenColorFactor=[1, 1, 1]),
        "transmission": maps("transmission", transmissionFactor=0.5),
        "volume": maps("thickness", thicknessFactor=1, attenuationDistance=1, attenuationColor=[1, 0.5, 0.5]),
    }
    material = maps("normal occlusion emissive", emissiveFactor=[1, 1, 1], doubleSided=True)
    material["pbrMetallicRoughness"] = maps("baseColor metallicRoughness")
    material["extensions"] = {f"KHR_materials_{name}": layer for name, layer in layers.items()}
    assert len(made.tree["textures"]) == MAX_MAPS
    ones = {name: made.accessor(np.ones((4, n))) for name, n in (("NORMAL", 3), ("TANGENT", 4), ("COLOR_0", 4))}
    made.node("Glass", mesh=made.quad(material, **ones))
    for number in range(40):
        made.lamp("spot", 1, (number / 40, 0, 2), spot={})
        made.card(f"Screen {number}", matte(), (number / 40, 0, -1))
    screens = {f"Screen {number}": str(folder / "screen.png") for number in range(40)}
    scene, _ = model_scenes(model=str(made.save(folder / "largest.glb")), screens=screens)
    with drawing("scene", shortcuts=False) as draw:
        draw(with_look(scene, {}, ["lights", "fog", "tone.exposure", "ground"]))


def main(file, *names):
    layer, pictures = install(), {}
    for name in names:
        for film in FILMS:
            layer.start(LIMITS[name])
            pictures[f"{film}, {name}"] = pictures_of(film)
    layer.start(LIMITS[names[-1]])
    with open_device():
        assert failed_probe() is None
    layer.start(LIMITS[names[-1]])
    version = draw_the_largest_program()
    layer.start(LIMITS[names[-1]])
    draw_a_scenes_largest_program(Path(file).parent)
    np.savez(file, **pictures)
    found = {"calls": layer.calls, "enums": layer.enums, "sources": layer.sources}
    json.dump({name: sorted(values) for name, values in found.items()} | {"version": version}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
