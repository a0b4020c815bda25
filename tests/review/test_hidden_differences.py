"""`diff` on what a plain look at the pixels would miss, and on the files that its report must not replace."""

import shutil
import wave
from pathlib import Path

import numpy as np
import pytest
from assets.making import chart, encode, ffmpeg, numbered
from PIL import Image
from systems import symlink

LOSSLESS = "-c:v ffv1 -pix_fmt bgra"

pytestmark = pytest.mark.usefixtures("run")


def still(name, pixels=None):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(chart() if pixels is None else pixels).save(name)


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(
    ("suffix", "options"),
    [
        ("png", "-frames:v 1"),
        ("mov", "-c:v prores_ks -profile:v 4444 -pix_fmt yuva444p10le"),
        ("webm", "-c:v libvpx-vp9 -pix_fmt yuva420p"),
    ],
)
def test_transparent_is_not_opaque_black(run, suffix, options):
    frames = np.zeros((2, 32, 32, 4), np.uint8)
    for name, alpha in ("clear", 0), ("again", 0), ("black", 255):
        Path(name).mkdir()
        frames[..., 3] = alpha
        encode(Path(name, f"a.{suffix}"), frames, options)
    assert run("diff", f"clear/a.{suffix}", f"black/a.{suffix}", "--tolerance", "loose").status == 1
    assert run("diff", "clear", "black", "--tolerance", "loose").status == 1
    assert run("diff", "clear", "again", "--tolerance", "exact").out.startswith("Identical")


def test_the_colour_of_what_is_wholly_transparent_is_no_difference(run):
    still("a.png", np.full((8, 8, 4), (9, 9, 9, 0), np.uint8))
    still("b.png", np.zeros((8, 8, 4), np.uint8))
    assert run("diff", "a.png", "b.png", "--tolerance", "exact").status == 0


@pytest.mark.parametrize(
    ("suffix", "options"),
    [
        ("png", "-pix_fmt rgb48be"),
        ("png", "-pix_fmt gray16be"),
        ("tif", "-pix_fmt rgb48le"),
        ("mkv", "-c:v ffv1 -pix_fmt gbrp16le"),
    ],
)
def test_a_difference_beyond_8_bits_fails_only_exactly(run, suffix, options):
    for name, level in ("a", 100 * 257), ("same", 100 * 257), ("b", 100 * 257 + 8):
        encode(Path(f"{name}.{suffix}"), np.full((1, 16, 16, 3), level, "<u2"), options, layout="rgb48le")
    assert run("diff", f"a.{suffix}", f"b.{suffix}", "--tolerance", "exact").status == 1
    assert run("diff", f"a.{suffix}", f"b.{suffix}").out.startswith("Alike")
    assert run("diff", f"a.{suffix}", f"same.{suffix}", "--tolerance", "exact").status == 0


def test_folders_are_compared_at_every_depth_and_in_every_file(run):
    still("a/1.png")
    still("a/deep/er/1.png")
    encode(Path("a/deep/clip.mkv"), numbered(3), LOSSLESS)
    Path("a/notes.txt").write_text("one")
    symlink("a/deep/loop", "..")
    for change, said in (
        (lambda: None, "Identical: 5 frames"),
        (lambda: still("b/deep/er/1.png", chart() + 20), "deep/er/1 "),
        (lambda: still("b/more/1.png"), "Missing from a: more/1."),
        (lambda: encode(Path("b/deep/clip.mkv"), numbered(4)[1:], LOSSLESS), "deep/clip, frame 0"),
        (Path("b/deep/clip.mkv").unlink, "Missing from b: deep/clip."),
        (lambda: Path("b/notes.txt").write_text("two"), "These files differ: notes.txt."),
    ):
        shutil.rmtree("b", ignore_errors=True)
        shutil.copytree("a", "b", symlinks=True)
        change()
        done = run("diff", "a", "b")
        assert said in done.out and done.status == (not said.startswith("Identical"))


def with_sound(name, samples, codec="pcm_s16le", before=""):
    with wave.open("sound.wav", "wb") as file:
        file.setparams((2, 2, 48000, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    ffmpeg("-i", "mute.mkv", *before.split(), "-i", "sound.wav", "-c:v", "copy", "-c:a", *codec.split(), name)
    return name


def tune(pitch=440, seed=0):
    """Plucked notes over a burst of noise on each beat, louder on the left."""
    time = np.arange(48000)[:, None] / 48000
    noise = np.random.default_rng(seed).normal(0, 0.05, (48000, 2)) * np.exp(-20 * (time % 0.3))
    return np.sin(2 * np.pi * pitch * time) * np.exp(-5 * (time % 0.4)) * (0.5, 0.2) + noise


def test_sound_is_compared(run):
    encode(Path("mute.mkv"), numbered(2), "-c:v libx264rgb -qp 0", 2)
    first = with_sound("a.mkv", tune())
    assert "sound tracks differs: 1 in a.mkv, 0 in mute.mkv" in run("diff", first, "mute.mkv").out
    assert run("diff", first, with_sound("b.mkv", tune(), "flac"), "--tolerance", "exact").out.startswith("Identical")
    for name, codec in ("b.mp4", "aac -b:a 128k"), ("b.mkv", "libopus"):
        lossy = with_sound(name, tune(), codec)
        assert "Alike" in run("diff", first, lossy, "--tolerance", "loose").out
        assert run("diff", first, lossy).status == 1
    for other in tune(466), tune() / 2, tune()[:, ::-1], tune()[:24000], tune() * 0:
        assert run("diff", first, with_sound("b.mkv", other), "--tolerance", "loose").status == 1
    assert "starts 0.50 s later" in run("diff", first, with_sound("b.mkv", tune(), before="-itsoffset 0.5")).out


@pytest.mark.parametrize(
    ("out", "mine"),
    [("README.html", "README.md"), ("README.html", "README.json"), ("site", "site/index.html")],
)
def test_a_report_replaces_only_its_own_files(run, out, mine):
    still("a.png")
    assert [run("diff", "a.png", "a.png", "--out", out).status for _ in range(2)] == [0, 0]
    Path(mine).write_text("{}")
    before, done = contents(), run("diff", "a.png", "a.png", "--out", out)
    assert (done.status, contents()) == (2, before) and f"{Path(mine)}: this would be replaced" in done.err


@pytest.mark.parametrize("arguments", ["a/1.png b/1.png --out link.html", "a b --out link.html", "a b --out b/x.html"])
def test_a_report_never_replaces_what_is_compared(run, arguments):
    still("a/1.png")
    still("b/1.png")
    Path("b/x.html").write_text("mine")
    if "link" in arguments:
        symlink("link.html", "b/1.png")
    before, done = contents(), run("diff", *arguments.split())
    assert (done.status, contents()) == (2, before) and "this command reads that file" in done.err


def test_the_last_report_is_no_part_of_the_folder_that_holds_it(run):
    still("a/1.png")
    still("b/1.png")
    assert [run("diff", "a", "b", "--out", "a/out/diff").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("suffix", ["webp", "avif"])
def test_every_frame_of_an_animated_picture_is_compared(run, suffix):
    for name, order in ("a", [0, 1, 2]), ("again", [0, 1, 2]), ("b", [0, 1, 255]):
        first, *rest = map(Image.fromarray, numbered(256)[order])
        first.save(f"{name}.{suffix}", save_all=True, append_images=rest, duration=100, lossless=True)
    assert run("diff", f"a.{suffix}", f"again.{suffix}").out.startswith("Identical: 3 frames")
    done = run("diff", f"a.{suffix}", f"b.{suffix}", "--tolerance", "loose")
    assert done.out.startswith("Different: 1 of 3 frames") and "frame 2" in done.out


def test_an_avif_of_8_bits_is_identical_to_its_own_pixels(run):
    still("a.avif")
    Image.open("a.avif").save("a.png")
    assert run("diff", "a.avif", "a.png", "--tolerance", "exact").status == 0
