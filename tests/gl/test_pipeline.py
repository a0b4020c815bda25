"""What holds for each film's pipeline: looks that change, objects that are kept and freed, and no stray NaN."""

import gc
import re
import shutil
import subprocess
import sys
import weakref
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from gl.drawing import read
from gl.films import FILMS, SIZE, drawing, other_exposures, scenes_of, with_look
from OpenGL import GL
from PIL import Image

from codescan_render.assets.clips import ClipReader
from codescan_render.core.errors import BadInput
from codescan_render.core.resources import PACKAGE, SHADERS, SHIPPED_SCRIPTS
from codescan_render.core.units import Size
from codescan_render.films.codescan.passes.room import RoomPass
from codescan_render.geometry.look import flatten
from codescan_render.gl import renderer
from codescan_render.gl.light.ray_scene import ROW
from codescan_render.gl.program import Program
from codescan_render.gl.pyrender_adapter import VertexArray
from codescan_render.gl.shortcuts import blocks
from codescan_render.gl.textures import DEPTH, RGB9E5, RGBA32F, Framebuffer, Texture

each_film = pytest.mark.parametrize("film", FILMS)
CHEAP_CHANGE = {"codescan": "crt.vignette", "banknotes": "post.grade", "scene": "grain.intensity"}


def after(monkeypatch, owner, method, then):
    original = getattr(owner, method)

    def spied(self, *arguments, **more):
        result = original(self, *arguments, **more)
        then(self, *arguments)
        return result

    monkeypatch.setattr(owner, method, spied)


@pytest.fixture(autouse=True)
def sparse_room(monkeypatch):
    """Leaves in Codescan's room the floor, the figure and some of each other kind of thing, which are alike."""
    placements = RoomPass._placements

    def fewer(*arguments):
        every = placements(*arguments)
        alike = ([each for each in every if each.emits == emits] for emits in (False, True))
        kept = {id(each) for kind in alike for each in kind[::4]}
        return [each for each in every if each.ground or each.favour > 1 or each.opacity or id(each) in kept]

    monkeypatch.setattr(RoomPass, "_placements", fewer)


@pytest.fixture
def made(monkeypatch):
    """Counts what is made, opened and uploaded. The joints and the rays' lists, which each frame uploads, are not."""
    counts = Counter()
    for kind in (Program, Texture, Framebuffer, VertexArray, ClipReader):
        after(monkeypatch, kind, "__init__", lambda self, *_: counts.update([type(self).__name__]))
    after(monkeypatch, ClipReader, "close", lambda _: counts.update(["closed"]))
    after(
        monkeypatch, Texture, "write", lambda self, *_: counts.update(["uploads"] * (self.size.width not in (3, ROW)))
    )
    return counts


def live_objects():
    kinds = GL.glIsTexture, GL.glIsFramebuffer, GL.glIsBuffer, GL.glIsVertexArray, GL.glIsProgram, GL.glIsShader
    return [sum(bool(exists(name)) for name in range(1, 4000)) for exists in kinds]


def continuous_values(scene):
    values = flatten(scene.look)[0].items()
    return {key: value for key, value in values if isinstance(value, float | tuple) or str(value).startswith("#")}


def another(value):
    if isinstance(value, str):
        return "#c04080"
    return tuple(0.7 * item + 0.1 for item in value) if isinstance(value, tuple) else 0.7 * value or 0.5


@each_film
def test_every_value_of_the_look_can_change_with_nothing_made_anew(film, made):
    scene = scenes_of(film)[0]
    if film == "codescan":  # Otherwise the sky has not turned, and the scanlines are too fine to show.
        scene = with_look(scene._replace(sky=0.5), {"crt.scan_count": 20.0})
    values = continuous_values(scene)
    changes = {key: another(value) for key, value in values.items()}
    with drawing(film) as draw:
        usual, changed = with_look(scene, {}, values), with_look(scene, changes, values)
        first, still = draw(usual), draw(usual, usual)
        made.clear()
        unmoved = [key for key in values if np.array_equal(draw(with_look(scene, {key: changes[key]}, values)), first)]
        assert len(values) > 15 and not unmoved
        assert not np.array_equal(draw(usual, changed), still)
        animated = draw(changed)
        assert np.array_equal(draw(usual), first)
        assert not +made
        assert np.abs(draw(with_look(scene, changes)).astype(int) - animated).max() < 0.5 * 257
    with drawing(film) as fresh:
        assert np.array_equal(fresh(changed), animated)


def test_a_key_animates_all_that_is_under_it_but_for_counts_and_switches():
    scene = with_look(
        scenes_of("codescan")[0], {}, ["fog", "lights.spill.2.position.1", "grain", "dust.count", "crt.r"]
    )
    animated = {key for key, value in flatten(scene.look)[1] if value is None}
    assert animated == {"fog.colour", "fog.density", "fog.start", "lights.spill.2.position", "grain.intensity"}


def legal(scene, key):
    table = getattr(scene.look, key.split(".")[0])
    try:
        return type(table).read(table.model_dump(), "test")
    except BadInput:
        return False


@each_film
def test_no_legal_look_gives_a_number_that_is_not_finite(film, monkeypatch):
    textures, scene = weakref.WeakSet(), scenes_of(film)[0]
    after(monkeypatch, Texture, "write", lambda self, *_: textures.discard(self))
    after(monkeypatch, Framebuffer, "use", lambda self, *_: textures.update(self.colours))
    values, tried = continuous_values(scene), 0
    with drawing(film) as draw:
        for key, value in values.items():
            if re.search(r"\.[2-9]\.", key):  # The later items of a list run the code of the first.
                continue
            start = values.get(key.removesuffix("end") + "start", 0)
            for extreme in () if isinstance(value, str) else (start + 1e-12, 1e-50, 1e300):
                odd = with_look(scene, {key: (extreme,) * 3 if isinstance(value, tuple) else extreme}, values)
                if legal(odd, key):
                    draw(odd, size=Size(64, 36))
                    floats = [
                        each
                        for each in textures
                        if each.format == RGBA32F and each.target != GL.GL_TEXTURE_2D_MULTISAMPLE
                    ]
                    assert floats and all(np.isfinite(read(each)).all() for each in floats), (key, extreme)
                    tried += 1
    assert tried > 30


def test_a_tiny_knee_is_a_hard_threshold():
    scene = scenes_of("codescan")[0]
    with drawing("codescan") as draw:
        tiny, small = (draw(with_look(scene, {"bloom.knee": knee})) / 257 for knee in (1e-8, 1e-4))
    assert np.abs(tiny - small).max() < 1


@pytest.mark.parametrize("film", ["codescan", "banknotes"])
def test_a_change_of_look_design_or_size_makes_only_what_it_changes(film, made):
    scene = scenes_of(film)[0]
    field = {"codescan": "glow", "banknotes": "swell"}[film]
    relooked = with_look(scene, {CHEAP_CHANGE[film]: 0.1})
    redesigned = scene._replace(design=scene.design._replace(**{field: getattr(scene.design, field) * 1.01}))
    with drawing(film) as draw:
        first = draw(scene)
        made.clear()
        second = draw(relooked)
        assert +made == {"Program": 1}
        third = draw(redesigned)
        assert (+made).keys() == {"Program"}
        made.clear()
        for each, expected in [(scene, first), (relooked, second), (redesigned, third)] * 2:
            assert np.array_equal(draw(each), expected)
        assert not +made
        draw(scene, size=Size(164, 92))
        assert not made["VertexArray"] and not made["ClipReader"]
        # A note's picture is filtered for its size.
        assert made["uploads"] == (film == "banknotes")


@each_film
def test_what_is_no_longer_used_is_freed(film, made, monkeypatch):
    scene, counts = scenes_of(film)[0], []
    gc.disable()  # A cycle would hold a texture for as long as the collector pleases.
    try:
        with drawing(film) as draw:
            draw(scene)
            alone = live_objects()
            for step in range(1, 9):
                varied = with_look(scene, {CHEAP_CHANGE[film]: step / 10})
                if film == "codescan":
                    clips = tuple(replace(clip, size=Size(16 + step, 16)) for clip in scene.design.clips)
                    varied = varied._replace(design=scene.design._replace(clips=clips))
                draw(varied, size=Size(160 + 2 * (step % 4), 90))
                counts.append((live_objects(), made["ClipReader"] - made["closed"]))
            assert counts[7] == counts[3]
            monkeypatch.setattr(renderer, "KEPT_FRAMES", 1)
            for _ in range(4):
                draw(scene)
            assert live_objects() == alone
        assert made["ClipReader"] == made["closed"]
    finally:
        gc.enable()


def test_what_one_renderer_drops_is_deleted_in_its_own_context():
    scene = scenes_of("banknotes")[0]
    with drawing("banknotes") as kept:
        expected = kept(scene)
        with drawing("banknotes") as other:
            for step in range(5):
                other(with_look(scene, {"post.grade": step / 10}))
                assert np.array_equal(kept(scene), expected)
        assert np.array_equal(kept(scene), expected)


def poison(texture, device, *_):
    """Fills a new texture with NaN, or with the worst that its format can hold."""
    if texture.format == RGB9E5:  # It cannot be drawn into, and is always written whole.
        return
    bound, scissored = GL.glGetInteger(GL.GL_DRAW_FRAMEBUFFER_BINDING), GL.glIsEnabled(GL.GL_SCISSOR_TEST)
    name, depth = GL.glGenFramebuffers(1), texture.format == DEPTH
    GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, name)
    slot = GL.GL_DEPTH_ATTACHMENT if depth else GL.GL_COLOR_ATTACHMENT0
    GL.glFramebufferTexture(GL.GL_DRAW_FRAMEBUFFER, slot, texture.name, 0)
    GL.glDisable(GL.GL_SCISSOR_TEST)
    if texture.format.type == GL.GL_UNSIGNED_INT:
        GL.glClearBufferuiv(GL.GL_COLOR, 0, np.full(4, 0x12345678, np.uint32))
    else:
        GL.glClearBufferfv(GL.GL_DEPTH if depth else GL.GL_COLOR, 0, np.full(4, 0 if depth else np.nan, np.float32))
    (GL.glEnable if scissored else GL.glDisable)(GL.GL_SCISSOR_TEST)
    GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, bound)
    GL.glDeleteFramebuffers(1, [name])


@each_film
@pytest.mark.parametrize(("size", "shortcuts"), [(SIZE, False), (Size(162, 94), True)])
def test_nothing_reads_a_texel_that_was_never_written(film, size, shortcuts, monkeypatch):
    # So wide a blur has smaller levels even in a small picture.
    wide = {"defocus.max_blur": 100.0, "defocus.aperture": 0.05} if film == "codescan" else {}
    scenes = [with_look(scene, wide) for scene in scenes_of(film)]
    exposures = [((scenes[-1],), np.uint8), ((scenes[0],), np.uint16), (scenes, np.uint16), (scenes[:2], np.uint8)]
    exposures += [(samples, np.uint8) for samples in other_exposures(film, scenes)]

    def pictures():
        with drawing(film, shortcuts) as draw:
            return [draw(*samples, size=size, dtype=dtype) for samples, dtype in exposures]

    clean = pictures()
    for kind in Texture, blocks._Planes:
        after(monkeypatch, kind, "__init__", poison)
    for poisoned, expected in zip(pictures(), clean, strict=True):
        assert expected[..., :3].any() and np.array_equal(poisoned, expected)


@each_film
def test_a_film_renders_with_the_others_deleted(film):
    deleted = set(FILMS) - {film}
    without = shutil.ignore_patterns(*deleted, *(f"{name}.toml" for name in deleted), "goldens")
    for folder in (PACKAGE, SHADERS, SHIPPED_SCRIPTS):
        shutil.copytree(folder, Path("tree", folder.name), ignore=without)
    assert not [path for path in Path("tree").rglob("*") if path.name in deleted]
    command = ["frame", "--script", film, "--at", "3", "--size", "160x90", "--out", "a.png"]
    # With -m, the working directory comes first on the path.
    subprocess.run([sys.executable, "-m", "codescan_render", *command], cwd="tree", check=True)
    assert np.ptp(np.asarray(Image.open("tree/a.png").convert("L"))) > 100
