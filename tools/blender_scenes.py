"""Builds the scenes in tests/data/scenes, and path-traces two frames of each with Cycles. It runs inside Blender 3.4:

blender --background --factory-startup --python tools/blender_scenes.py -- tests/data/scenes [NAME ...]

Lengths are metres, and +Z is up, as Blender has them. Each scene lasts 4 s, in which its camera and some things move.
"""

import math
import random
import shutil
import sys
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

Triple = tuple[float, float, float]
FPS, SECONDS, TIMES = 24, 4, (0.5, 3.5)
PANORAMAS = Path(bpy.utils.system_resource("DATAFILES")) / "studiolights" / "world"


def paint(colour: Triple, roughness: float = 0.8, metallic: float = 0, glow: float = 0) -> Any:
    """Returns a material. With a `glow`, it gives off that many times its colour, and reflects nothing diffusely."""
    material = bpy.data.materials.new("Paint")
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Emission" if glow else "Base Color"].default_value = (*colour, 1)
    if glow:
        inputs["Base Color"].default_value, inputs["Emission Strength"].default_value = (0, 0, 0, 1), glow
    inputs["Roughness"].default_value, inputs["Metallic"].default_value = roughness, metallic
    return material


def shape(kind: str, material: Any, place: Triple, size: Triple, turn: Triple = (0, 0, 0), **options: Any) -> Any:
    """Adds one of Blender's primitives, which are 2 units across, at a `size` and with a `turn` in degrees."""
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**options)
    thing = bpy.context.object
    thing.scale = [side / 2 for side in size]
    bpy.ops.object.transform_apply()
    thing.location, thing.rotation_euler = place, [math.radians(angle) for angle in turn]
    thing.data.materials.append(material)
    if kind not in ("cube", "plane"):
        bpy.ops.object.shade_smooth(use_auto_smooth=kind != "monkey", auto_smooth_angle=0.8)
    return thing


def box(material: Any, place: Triple, size: Triple, turn: float = 0, bevel: float = 0) -> Any:
    thing = shape("cube", material, place, size, (0, 0, turn))
    if bevel:
        modifier = thing.modifiers.new("Bevel", "BEVEL")
        modifier.width, modifier.segments, modifier.harden_normals = bevel, 3, True
        bpy.ops.object.shade_smooth(use_auto_smooth=True)
    return thing


def ball(material: Any, place: Triple, width: float) -> Any:
    return shape("uv_sphere", material, place, (width,) * 3)


def table(material: Any, place: Triple, width: float, depth: float) -> None:
    x, y, height = place
    box(material, place, (width, depth, 0.05))
    for across, along in (-1, -1), (-1, 1), (1, -1), (1, 1):
        box(material, (x + across * 0.45 * width, y + along * 0.42 * depth, height / 2), (0.05, 0.05, height))


def lamp(kind: str, place: Triple, target: Triple, colour: Triple, energy: float) -> Any:
    bpy.ops.object.light_add(type=kind, location=place)
    light = bpy.context.object
    light.rotation_euler = (Vector(target) - Vector(place)).to_track_quat("-Z", "Y").to_euler()
    light.data.color, light.data.energy = colour, energy
    if kind == "SUN":
        light.data.angle = math.radians(0.53)
    else:
        light.data.shadow_soft_size = 0.02 * math.dist(place, target)
    return light


def move(thing: Any, path: str, start: Any, end: Any) -> None:
    for frame, value in (0, start), (FPS * SECONDS, end):
        setattr(thing, path, value)
        thing.keyframe_insert(path, frame=frame)


def camera(start: Triple, end: Triple, target: Triple, lens: float) -> None:
    bpy.ops.object.camera_add()
    thing = bpy.context.scene.camera = bpy.context.object
    reach = math.dist(start, target)
    thing.data.lens, thing.data.clip_start, thing.data.clip_end = lens, reach / 100, reach * 100
    move(thing, "location", start, end)
    turns = [(Vector(target) - Vector(place)).to_track_quat("-Z", "Y").to_euler() for place in (start, end)]
    move(thing, "rotation_euler", *turns)


def window_room() -> str:
    """A closed room on a wide lawn. The sun and the sky reach it through one window."""
    plaster, wood = paint((0.72, 0.7, 0.66), 0.9), paint((0.4, 0.22, 0.1), 0.5)
    box(paint((0.2, 0.28, 0.1)), (0, 0, -0.16), (60, 60, 0.2))
    box(paint((0.45, 0.32, 0.2), 0.4), (0, 0, -0.05), (5.4, 6.4, 0.1))
    box(plaster, (0, 0, 2.85), (5.4, 6.4, 0.1))
    box(plaster, (0, 3.1, 1.4), (5.4, 0.2, 2.8))
    box(plaster, (0, -3.1, 1.4), (5.4, 0.2, 2.8))
    box(paint((0.2, 0.42, 0.45), 0.9), (2.6, 0, 1.4), (0.2, 6, 2.8))
    for y, z, length, height in (-1.6, 1.4, 2.8, 2.8), (2.6, 1.4, 0.8, 2.8), (1, 0.4, 2.4, 0.8), (1, 2.6, 2.4, 0.4):
        box(plaster, (-2.6, y, z), (0.2, length, height))
    box(plaster, (-2.6, 1, 1.6), (0.06, 0.06, 1.6))
    table(wood, (-0.4, 1.2, 0.74), 1.5, 0.9)
    cloth = paint((0.55, 0.1, 0.07), 0.95)
    box(cloth, (1.9, 1.4, 0.28), (0.9, 2, 0.45), bevel=0.06)
    box(cloth, (2.3, 1.4, 0.6), (0.25, 2, 0.7), bevel=0.06)
    for height in 1.2, 1.6, 2.0:
        box(wood, (0.4, 2.85, height), (1.6, 0.3, 0.04))
    shape("cylinder", paint((0.8, 0.8, 0.8), 0.2), (-0.6, 1.2, 0.915), (0.2, 0.2, 0.3))
    move(ball(paint((0.8, 0.6, 0.1), 0.4), (0, 0, 0), 0.5), "location", (-1.4, 0.1, 0.25), (0.9, 0.5, 0.25))
    lamp("SUN", (-6, 1.5, 4), (0, 0, 0), (1, 0.92, 0.8), 12)
    camera((0.9, -2.7, 1.5), (-0.3, -2.6, 1.4), (0, 1.5, 1), 26)
    return "#dbe9ff"


def screen_set() -> str:
    """A dark set, whose only light is that of three screens and a small bulb."""
    dark, pale = paint((0.04, 0.04, 0.04), 0.5), paint((0.7, 0.7, 0.7), 0.7)
    box(paint((0.35, 0.35, 0.35), 0.3), (0, 0, -0.05), (12, 12, 0.1))
    box(paint((0.5, 0.48, 0.45)), (0, 2.6, 2), (12, 0.1, 4))
    for x, y, turn, colour in (-2, 0.6, 55, (1, 0.15, 0.3)), (0, 2, 0, (0.2, 0.5, 1)), (2.1, 0.4, -65, (1, 0.7, 0.2)):
        box(dark, (x, y, 0.9), (1.5, 0.1, 1), turn)
        box(dark, (x, y, 0.2), (0.3, 0.08, 0.4), turn)
        before = x + 0.055 * math.sin(math.radians(turn)), y - 0.055 * math.cos(math.radians(turn)), 0.9
        shape("plane", paint(colour, glow=5), before, (1.4, 0.9, 1), (90, 0, turn))
    box(pale, (0, 0.3, 0.3), (0.6, 0.6, 0.6), 30, bevel=0.02)
    move(shape("monkey", pale, (0, 0.3, 0.87), (0.55,) * 3), "rotation_euler", (0, 0, -0.8), (0, 0, 0.8))
    shape("cylinder", pale, (-1, 0, 0.5), (0.22, 0.22, 1))
    box(pale, (1.1, -0.5, 0.2), (0.4, 0.4, 0.4), 10)
    ball(paint((1, 0.9, 0.7), glow=60), (-2.2, 2.1, 2), 0.14)
    camera((-0.8, -4.6, 1.7), (1, -4.4, 1.4), (0, 0.6, 0.7), 35)
    return "#000000"


def product() -> str:
    """A bottle, a tin and a ring, a few centimetres across, on a polished tray under a studio's lamps."""
    box(paint((0.55, 0.5, 0.48), 0.7), (0, 0, -0.005), (1.2, 1.2, 0.01))
    box(paint((0.02, 0.02, 0.025), 0.08), (0, 0, 0.003), (0.17, 0.11, 0.006), 12, bevel=0.002)
    box(paint((0.6, 0.03, 0.05), 0.12), (-0.02, 0.015, 0.036), (0.045, 0.025, 0.06), 20, bevel=0.005)
    gold = paint((1, 0.75, 0.35), 0.2, metallic=1)
    shape("cylinder", gold, (-0.02, 0.015, 0.076), (0.02, 0.02, 0.02), vertices=48)
    shape("cylinder", paint((0.85, 0.85, 0.82), 0.25), (0.04, 0.015, 0.017), (0.045, 0.045, 0.022), vertices=48)
    ball(paint((0.9, 0.9, 0.9), 0.05, metallic=1), (-0.055, -0.025, 0.019), 0.026)
    ring = shape("torus", gold, (0.02, -0.028, 0.021), (0.024,) * 3)
    move(ring, "rotation_euler", (math.pi / 2, 0, -0.6), (math.pi / 2, 0, 0.9))
    camera((-0.1, -0.3, 0.13), (0.12, -0.29, 0.1), (0, 0, 0.03), 50)
    return "studio.exr"


def exterior() -> str:
    """A street with an arcade, 200 m across and 3 km from the origin, under a panorama that has the sun in it."""
    rolls, stone = random.Random(1), paint((0.6, 0.55, 0.47))
    box(paint((0.25, 0.24, 0.23)), (0, 0, -0.5), (200, 200, 1))
    walls = [paint(colour) for colour in ((0.6, 0.3, 0.2), (0.7, 0.66, 0.55), (0.35, 0.42, 0.5))]
    for x in -36, -17, 18, 38:
        for y in range(-8, 80, 19):
            height = rolls.uniform(7, 24)
            box(rolls.choice(walls), (x, y, height / 2), (13, 14, height))
    box(stone, (-8.5, 8, 4.7), (4, 34, 0.6))
    for y in range(-8, 25, 4):
        shape("cylinder", stone, (-7, y, 2.2), (0.6, 0.6, 4.4), vertices=16)
    leaves, bark = paint((0.08, 0.22, 0.05)), paint((0.15, 0.1, 0.06))
    for y in range(-10, 50, 10):
        shape("cylinder", bark, (7.5, y, 1.5), (0.4, 0.4, 3), vertices=12)
        shape("ico_sphere", leaves, (7.5, y, 4.6), (4.4, 4.4, 3.8))
    van = box(paint((0.05, 0.15, 0.5), 0.2), (0, 0, 0), (2, 4.6, 1.7), bevel=0.25)
    move(van, "location", (2, 14, 1.1), (2, -10, 1.1))
    camera((-1, -30, 3), (3, -26, 7), (-1, 8, 4), 28)
    bpy.ops.object.empty_add(location=(3000, -1000, 50))
    for thing in bpy.data.objects:
        thing.parent = None if thing == bpy.context.object else bpy.context.object
    return "sunrise.exr"


def lamp_hall() -> str:
    """A hall at night with no window. Two coloured lamps and a spot light it, and one of the lamps swings."""
    white = paint((0.7, 0.7, 0.7), 0.9)
    shape("cube", white, (0, 0, 1.6), (6, 10, 3.2))
    box(paint((0.1, 0.45, 0.12), 0.9), (-2.9, 1, 1.6), (0.1, 6, 3.2))
    box(paint((0.3, 0.3, 0.32), 0.25), (0, 0, 0.01), (6, 10, 0.02))
    for y in 0, 2.5:
        shape("cylinder", white, (-1.5, y, 1.6), (0.4, 0.4, 3.2))
    table(paint((0.5, 0.3, 0.12), 0.6), (1.3, 1.2, 0.8), 1.6, 1)
    for step in range(4):
        box(white, (0.6, 3.8 + 0.3 * step, 0.1 + 0.2 * step), (3, 0.9, 0.2))
    ball(paint((0.9, 0.9, 0.9), 0.3, metallic=1), (-0.2, 0.4, 0.42), 0.8)
    move(lamp("POINT", (1, 1, 2.6), (1, 1, 0), (1, 0.75, 0.5), 70), "location", (0.4, 1, 2.6), (1.8, 1.2, 2.6))
    lamp("POINT", (-2.3, 3.8, 1), (-2.3, 3.8, 0), (0.3, 0.5, 1), 45)
    spot = lamp("SPOT", (2.5, -2, 2.8), (-1.5, 0, 0.6), (1, 1, 1), 160)
    spot.data.spot_size, spot.data.spot_blend = math.radians(45), 0.05
    camera((1.2, -4.4, 1.6), (-0.4, -4.2, 1.5), (0, 2, 1.1), 28)
    return "#000000"


def light_world(environment: str) -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("World")
    world.use_nodes = True
    colour = world.node_tree.nodes["Background"].inputs["Color"]
    if environment.startswith("#"):
        levels = [level / 255 for level in bytes.fromhex(environment[1:])]
        colour.default_value = (*(v / 12.92 if v < 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in levels), 1)
        return
    picture = world.node_tree.nodes.new("ShaderNodeTexEnvironment")
    picture.image = bpy.data.images.load(str(PANORAMAS / environment))
    world.node_tree.links.new(picture.outputs["Color"], colour)


def write(build: Any, samples: int, folder: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = FPS, 0, FPS * SECONDS
    scene.render.resolution_x, scene.render.resolution_y = 480, 270
    environment = build()
    light_world(environment)
    folder.mkdir(parents=True, exist_ok=True)
    if not environment.startswith("#"):
        environment = shutil.copyfile(PANORAMAS / environment, folder / "environment.exr").name
    script = f'version = 1\nfilm = "scene"\nmodel = "model.glb"\nenvironment = "{environment}"\ntone.map = "none"\n'
    (folder / "film.toml").write_text(script, encoding="utf-8")
    bpy.ops.export_scene.gltf(
        filepath=str(folder / "model.glb"),
        export_cameras=True,
        export_lights=True,
        export_apply=True,
        export_texcoords=False,
    )

    scene.render.engine, scene.view_settings.view_transform = "CYCLES", "Standard"
    scene.render.image_settings.color_mode, scene.render.use_stamp_filename = "RGB", False
    cycles = scene.cycles
    cycles.samples, cycles.use_denoising, cycles.diffuse_bounces, cycles.glossy_bounces = samples, False, 12, 12
    for time in TIMES:
        scene.frame_set(round(time * FPS))
        scene.render.filepath = str(folder / "cycles" / f"{time:.3f}.png")
        bpy.ops.render.render(write_still=True)


SAMPLES = {product: 256, exterior: 128, screen_set: 256, window_room: 512, lamp_hall: 256}

if __name__ == "__main__":
    out, *names = sys.argv[sys.argv.index("--") + 1 :]
    for build, samples in SAMPLES.items():
        if (name := build.__name__.replace("_", "-")) in (names or [name]):
            write(build, samples, Path(out, name).resolve())
