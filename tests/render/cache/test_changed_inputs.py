"""A file that changes, whenever it does, never leaves wrong pixels in the cache."""

import os
import shutil
import subprocess
import sys
import wave
from contextlib import suppress
from pathlib import Path

import pytest
from paths import DATA, PROBE, ROOT
from PIL import Image
from render.card import decoded
from script.directing import run

from codescan_render import RenderFailed, open_film
from codescan_render.core.units import Size
from codescan_render.overlay.fonts import DISPLAY, SANS_BOLD
from codescan_render.render.cache.store import SegmentCache

SIZE = Size(96, 64)
SMALL = {"size": SIZE, "fps": 6}
OPENED = """
import sys
from codescan_render import open_film
opened = set()
sys.addaudithook(lambda event, arguments: event == "open" and opened.add(str(arguments[0])))
reel = open_film(sys.argv[1], size="96x64", assets=sys.argv[2], set=sys.argv[3:])
reel.frame(list(reel.project.marks)[-1])
from pathlib import Path
own = [path for path in map(Path, opened) if Path.cwd() in path.absolute().parents and path.is_file()]
print(len(own), [str(path) for path in own if not reel.project.inputs.same_file(path)])
"""


def own_pack(film):
    source = PROBE if film == "codescan" else ROOT / "codescan_render/films/banknotes/pack"
    return Path(shutil.copytree(source, "pack", copy_function=shutil.copyfile))


def redness(file):
    red, green, _ = decoded(file, size=SIZE).mean(axis=(0, 1, 2))
    return red - green


def test_notes_that_are_added_to_an_open_film_are_drawn_and_reach_no_other_project():
    assert run("init mine --script banknotes") == 0
    reel = open_film("mine/film.toml", **SMALL)
    for place in range(1, 8):
        Image.new("RGB", (90, 40), "red").save(f"mine/pack/notes/{place}.png")
    red, stock = reel.render("red.mkv", end=0.5), open_film("banknotes", **SMALL).render("stock.mkv", end=0.5)
    assert (red.drawn, stock.drawn) == (3, 3)
    assert redness("red.mkv") > 100 > 30 > redness("stock.mkv")


def test_a_clip_that_is_replaced_as_the_command_starts_is_refused(monkeypatch):
    pack = own_pack("codescan")
    reel = open_film(take=DATA / "tour.json", assets=pack, **SMALL)
    # The film is open and its digests are taken, and nothing looks at the files again until a worker does.
    monkeypatch.setattr(type(reel.project.inputs), "outdated", lambda _: False)
    monkeypatch.setattr(type(reel.project.inputs), "require_unchanged", lambda _: None)
    shutil.copyfile(pack / "hero/Videoes/cat.mp4", pack / "hero/Videoes/magic.mp4")
    with pytest.raises(RenderFailed, match=r"magic\.mp4: it changed"):
        reel.render("a.mkv", start=5, end=5.5)
    assert SegmentCache.of_user().usage().segments == 0 and not Path("a.mkv").exists()


@pytest.mark.parametrize(
    ("film", "name"), [("codescan", "hero/TV.glb"), ("banknotes", "table.avif"), ("banknotes", "")]
)
def test_an_asset_or_a_soundtrack_that_is_replaced_during_a_render_stops_it(film, name):
    with wave.open("sound.wav", "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(160_000))
    pack = own_pack(film)
    changed = pack / name if name else Path("sound.wav")

    def replace(_):
        shutil.copyfile(changed, "copy")
        # Windows refuses this while a worker has the file open.
        with suppress(PermissionError):
            Path("copy").replace(changed)

    with pytest.raises(RenderFailed, match=f"{changed.name}: it changed"):
        open_film(film, assets=pack, **SMALL).render("a.mkv", start=4, end=5, audio="sound.wav", progress=replace)
    assert SegmentCache.of_user().usage().segments == 0 and not Path("a.mkv").exists()


@pytest.mark.parametrize("when", ["True", "now.drawn"], ids=["before a worker starts", "while it draws"])
def test_a_shader_that_is_edited_during_a_render_stops_it(when):
    for folder in "codescan_render", "shaders", "shots":
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("codescan"))
    program = f"""
from pathlib import Path
from codescan_render import open_film
shader = next(Path("shaders/banknotes").glob("*.frag"))
def edit(now):
    if {when} and "edited" not in shader.read_text():
        shader.write_text(shader.read_text() + "// edited")
open_film("banknotes", size="96x64").render("a.mkv", jobs=1, progress=edit)
"""
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, env=os.environ | {"PYTHONPATH": ""}
    )
    assert "changed during the render" in done.stderr and not Path("a.mkv").exists()


@pytest.mark.parametrize("film", ["codescan", "banknotes"])
def test_every_file_that_a_film_opens_is_in_its_record(film):
    Path("film.toml").write_text(f'version = 1\nextends = "{film}"\n')
    shutil.copyfile(PROBE / "team/1.png", "logo.png")
    shutil.copyfile(ROOT / "codescan_render/fonts/ChakraPetch-Regular.ttf", "font.ttf")
    changes = "theme.logo=logo.png", 'fonts.fallback=["font.ttf"]'
    command = [sys.executable, "-c", OPENED, "film.toml", own_pack(film), *changes]
    count, unrecorded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split(" ", 1)
    assert int(count) > 10 and unrecorded.strip() == "[]"


def test_a_new_setting_reads_no_model_and_no_clip_again():
    first = open_film(**SMALL).project.production.stage
    second = open_film(size="128x72", set=["fog.density=0.2", "floor.colour=#802020"]).project.production.stage
    assert second.room is first.room
    assert all(a is b for a, b in zip(first.playlist.clips, second.playlist.clips, strict=True))


def test_two_fonts_that_swap_names_leave_nothing_stale(monkeypatch):
    """A button is as wide as its label, so the fonts decide where the visitor clicks."""

    def still(first, second):
        shutil.copyfile(first, "a.ttf")
        shutil.copyfile(second, "b.ttf")
        assert run("frame --at next --size 320x180 --set fonts.sans=a.ttf --set fonts.sans_bold=b.ttf --out a.png") == 0
        return Path("a.png").read_bytes()

    fonts = SANS_BOLD, DISPLAY
    before, after = still(*fonts), still(*fonts[::-1])
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("empty").absolute()))
    assert before != after == still(*fonts[::-1])
