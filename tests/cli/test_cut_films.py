"""Cut films, drawn and written by the commands and the library."""

import json
import re
import wave
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from render.card import decoded, described, names_in, sound
from render.cutting import SIZE, write
from script.directing import run

from codescan_render import open_film

pytestmark = pytest.mark.usefixtures("in_process")

SMALL = "--size 160x90 --fps 6 --quiet"
FLIGHT, CARD = 'from = "flight", length = 1', 'card = { text = "Bye", background = "#204060" }, length = 0.5'


def reel(*cuts, more="", **request):
    return open_film(write(*cuts, more=more), **{"size": SIZE, "fps": 6, **request})


def pictures(path, layout="rgb24"):
    return decoded(path, layout, SIZE).astype(int)


def tone(seconds=4):
    """Writes a sine whose cycles do not fit a whole second, so that a plain loop of it would click."""
    samples = 16000 * np.sin(2 * np.pi * 110.25 * np.arange(48000 * seconds) / 48000)
    with wave.open("tone.wav", "wb") as file:
        file.setparams((1, 2, 48000, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())


def test_a_plain_cuts_lossless_frames_are_the_uncut_films():
    reel().render("whole.mkv", start=4, end=5)
    reel("from = 4.5, length = 0.5", "from = 4, length = 0.5").render("cut.mkv", cache=False)
    assert np.array_equal(pictures("cut.mkv"), pictures("whole.mkv")[[3, 4, 5, 0, 1, 2]])


def test_changing_one_cut_draws_only_that_cut():
    def drawn(middle, *more):
        cuts = "from = 0, length = 0.5", f"card.text = {middle}", "card.text = 'End', length = 1.5", *more
        return reel(*cuts).render("a.mkv").drawn

    assert drawn("'A', length = 0.5") == 15
    assert drawn("'B', length = 0.5") == 3
    assert drawn("'B', length = 0.834") == 5
    assert drawn("'B', length = 0.5", CARD) == 3


def test_a_frame_is_the_same_alone_and_in_sequence_with_motion_blur():
    camera = 'camera = { look_at = "work 1", orbit = [[-10, 0, 2], [10, 0, 2]] }, animate.fog.density = [0.05, 0.2]'
    cuts = "from = 4, length = 0.5", f"from = 3, length = 0.5, dissolve = 0.4, {camera}", f"{CARD}, dissolve = 0.3"
    reel(*cuts).render("a.mkv", samples=2)
    alone = np.stack(list(reel(*cuts).frames([7 / 6, 4 / 6], samples=2)))
    assert np.array_equal(alone, pictures("a.mkv")[[7, 4]])
    assert not np.array_equal(alone[1], reel(*cuts).frame(4 / 6))


def test_fades_and_dissolves_mix_their_colours():
    first = 'card.background = "#ff0000", length = 1, dissolve = 0.5, fade_colour = "#ffffff"'
    reel(first, 'card.background = "#0000ff", length = 2, dissolve = 1, fade_out = 0.5').render("a.mkv")
    colours = pictures("a.mkv")[[0, 3, 9, 12, 17], 45, 80].tolist()
    assert colours == [[255, 255, 255], [255, 0, 0], [128, 0, 128], [0, 0, 255], [0, 0, 0]]


def test_a_loops_last_frame_and_last_sample_lead_to_its_first():
    tone()

    def steps(loop):
        more = f'loop = {loop}\naudio = "tone.wav"\naudio_in = 1'
        reel(FLIGHT, more=more, grain=False, overlay=False, fps=12).render("a.mkv")
        frames, samples = pictures("a.mkv"), sound("a.mkv")
        return np.abs(frames - np.roll(frames, 1, axis=0)).mean(axis=(1, 2, 3)), samples

    (seam, *others), _ = steps(0)
    assert seam > max(others)
    (seam, *others), samples = steps(0.5)
    assert seam <= np.median(others) and len(samples) == 48000
    assert abs(samples[0] - samples[-1]) <= np.abs(np.diff(samples[1000:20000])).max() * 1.01
    assert np.abs(samples[-500:]).max() > 0.9 * np.abs(samples).max()


def test_the_overlay_over_the_clean_plate_is_the_film():
    write('from = 3, length = 0.5, set.overlay.nav = false, title.text = "Hi"', CARD)
    for options in "--out a.mkv", "--out plate.mkv --no-overlay", "--out over/ --overlay-only", "--out b.mkv --burn-in":
        assert run(f"film {SMALL} {options}") == 0
    over = np.stack([np.asarray(Image.open(f"over/{name}")) for name in names_in("over")]) / 255
    laid = 255 * over[..., :3] * over[..., 3:] + pictures("plate.mkv") * (1 - over[..., 3:])
    assert np.abs(laid - pictures("a.mkv")).max() <= 3 and over[0, ..., 3].min() < 1
    assert (pictures("plate.mkv")[-1] == (0x20, 0x40, 0x60)).all()
    assert (pictures("b.mkv") != pictures("a.mkv")).any(axis=(1, 2, 3)).all()


def test_chapters_shots_ranges_and_sound_keep_the_films_time(capsys):
    tone()
    write("shot = 'curtain', length = 1", CARD, more='audio = "tone.wav"')
    assert run(f"film {SMALL} --out a.mkv") == run(f"film {SMALL} --from 1 --out end.mkv") == 0
    chapters = re.findall(r"start ([0-9.]+), end ([0-9.]+)\s+Metadata:\s+title\s+: (\S+)", described("a.mkv"))
    assert [(float(a), float(b), name) for a, b, name in chapters] == [(0, 1, "curtain"), (1, 1.5, "card")]
    assert len(sound("a.mkv")) == 72000
    assert run(f"shot card {SMALL} --out card.mkv --json") == 0 and json.loads(capsys.readouterr().out)[0]["drawn"] == 0
    assert np.array_equal(pictures("card.mkv"), pictures("a.mkv")[6:])
    assert np.array_equal(pictures("card.mkv"), pictures("end.mkv"))
    assert run(f"review {SMALL} --out page") == 0 and "curtain" in Path("page/index.html").read_text("utf-8")


def test_take_writes_the_visit_and_cuts_play_a_take(capsys):
    write(name="whole.toml")
    cut = reel(FLIGHT)
    assert run("take --out cut.json --json") == 0 and json.loads(capsys.readouterr().out)["marks"]["early"] == 4.5
    assert run("take --script whole.toml --out whole.json") == 0
    assert Path("cut.json").read_text() == Path("whole.json").read_text()
    played = open_film(take="cut.json", size=SIZE, fps=6, duration=0.5)
    assert played.project.duration == 0.5 and played.frame(0.4) == cut.frame(0.4)


def test_bench_times_each_cut(capsys):
    write(CARD, f"{CARD}, dissolve = 0.4")
    assert run(f"bench {SMALL} --frames 2 --json") == 0
    shots = json.loads(capsys.readouterr().out)["shots"]
    assert [(shot["shot"], shot["frames"]) for shot in shots] == [("card", 3), ("card-2", 3)]


def test_check_fails_when_text_that_no_golden_shows_is_changed_added_or_removed(capsys):
    def check(options="", card="Bye", title="[{ text = 'Hi', from = 1.5 }]", caption="Hello", headline="One"):
        Path("a.srt").write_text(f"1\n00:00:01,500 --> 00:00:02,000\n{caption}\n")
        more = f"title = {title}\n" + 'captions = "a.srt"' * bool(caption)
        cuts = "card = {}, length = 1, mark = 'blank'", f"card.text = '{card}', length = 1"
        write(*cuts, f"from = 3, length = 1, set.words.headline = '{headline}'", more=more)
        return run(f"check --size 114x64 {options}"), capsys.readouterr().out

    assert check("--update")[0] == check()[0] == 0
    for change, shown in [
        ({"card": "Bya"}, '"Bya"'),
        ({"title": "[{ text = 'Hi', from = 1.5 }, { text = 'New', from = 1.5 }]"}, '"New"'),
        ({"caption": "Hallo"}, '"Hallo"'),
        ({"caption": ""}, '"Hello"'),
        ({"headline": "Two"}, '"Two"'),
    ]:
        status, out = check(**change)
        assert status == 1 and shown in out


def test_check_refuses_marks_that_differ_only_in_case(capsys):
    write(f"{CARD}, mark = 'End'", f"{CARD}, mark = 'end'")
    assert (
        run("check --update") == 2
        and "end.webp: this is the same file as" in capsys.readouterr().err
        and not Path("goldens").exists()
    )
