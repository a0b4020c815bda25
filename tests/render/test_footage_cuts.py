"""Footage as a cut: which frame shows, where, in what colours, and what is refused."""

import random
import re
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
from assets.making import H264, chart, corners, encode, numbered
from PIL import Image
from render.card import decoded
from render.cutting import SIZE, film, frames_at, write
from script.directing import DOCS
from studio.directing import Desk

from codescan_render import BadInput
from codescan_render.core.units import Size
from codescan_render.encode.codecs import H264 as OUR_H264
from codescan_render.encode.codecs import Encoding
from codescan_render.project.project import Project, Request
from codescan_render.render.devices import find_driver
from codescan_render.render.exposure import Shutter, parts_of
from codescan_render.render.footage_renderer import FootageRenderer
from codescan_render.render.frame_renderer import FrameRenderer, Raster
from codescan_render.render.sources import Playback
from codescan_render.render.workers.jobs import RenderJob

pytestmark = pytest.mark.usefixtures("files")
WORK = 'works.1.clip = { file = "a.mp4", in = 0.4, out = 1.6, at = 0.7 }'
BT709 = "-vf scale=out_color_matrix=bt709 -colorspace bt709"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """`a.mp4` is 3:2, and has 20 frames at 10 fps. `a.png` fits the frame exactly."""
    folder = tmp_path_factory.mktemp("footage")
    encode(folder / "a.mp4", numbered(20), f"{H264} {BT709}", fps=10)
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (90, 160, 3), np.uint8)).save(folder / "a.png")
    Image.fromarray(chart(*SIZE)).save(folder / "chart.png")
    # While this is kept, the room is loaded only once.
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        kept = film()
    yield folder
    del kept


@pytest.fixture
def files(made, own_folder):
    for name in "a.mp4", "a.png", "chart.png":
        Path(name).write_bytes((made / name).read_bytes())


@pytest.fixture(scope="module")
def renderer():
    from codescan_render.films.codescan.film import FILM

    with FrameRenderer(FILM.renderer, find_driver()) as renderer:
        yield renderer


def exposures(project, shutter=Shutter()):  # noqa: B008
    return list(project.exposures((number / project.fps for number in project.frame_numbers()), shutter))


def indices(project):
    """Returns the source frame of the lowest cut in each frame."""
    return [next(parts_of(exposure))[0][0].scene.frame for exposure in exposures(project)]


def drawn(renderer, project, shutter=Shutter(), **raster):  # noqa: B008
    raster = Raster(project.size, project.viewport, **raster)
    return np.array([renderer.draw(one, raster)[..., :3].astype(int) for one in exposures(project, shutter)])


def window(scene):
    """Returns the frame's left, top, right and bottom, in shares of the picture."""
    left, top, width, height = scene.place
    return np.array([-left / width, -top / height, (1 - left) / width, (1 - top) / height])


@pytest.mark.parametrize(
    ("cuts", "expected"),
    [
        (['clip = { file = "a.mp4", in = 1.5 }'], [15, 16, 17, 18, 19]),
        (['clip = { file = "a.mp4", in = 0.2, out = 0.5 }, length = 0.5'], [2, 3, 4, 2, 3]),
        (['clip = { file = "a.mp4", out = 1 }, speed = 2.5'], [0, 2, 5, 7]),
        (['clip = { file = "a.mp4", in = 1 }, speed = 0, length = 0.2'], [10, 10]),
        (['clip = "a.mp4", speed = [0, 8], ease = "linear", length = 0.4'], [0, 1, 4, 9]),
        (
            ['clip = { file = "a.mp4", in = 1.7, out = 1.8 }', 'clip = "a.png", length = 0.3, dissolve = 0.3'],
            [17, 18, 19, 19],
        ),
    ],
    ids=["to its end", "looped", "fast", "frozen", "ramped", "under a dissolve"],
)
def test_the_frames_that_a_cut_plays(cuts, expected, monkeypatch):
    monkeypatch.delattr(Playback, "moments")  # No visit is simulated.
    assert indices(film(*cuts)) == expected


@pytest.mark.parametrize(("rate", "timescale"), [("24", 1000), ("30000/1001", 30000), ("60", 1000)])
def test_at_an_equal_rate_each_frame_shows_once_even_if_its_stamp_is_rounded(rate, timescale):
    encode("b.mp4", numbered(12), f"{H264} -video_track_timescale {timescale}", fps=rate)
    assert indices(film('clip = "b.mp4"', fps=Fraction(rate))) == list(range(12))


def test_a_cut_in_two_parts_gives_the_same_frames():
    chance = random.Random(1)
    for clip in 'file = "a.mp4", zoom = [0.8, 1.3]', 'setting = "works.1.clip", zoom = ["screen", 1]':
        speed, split = [round(chance.uniform(0, 3), 2) for _ in range(3)], round(chance.uniform(0.2, 1.2), 2)
        before, cut = "from = 3, length = 0.04, speed = 2", f"clip = {{ {clip} }}, length = 1.37, speed = {speed}"
        parts = f"{cut}, part = [0, {split}]", f'{cut}, part = [{split}, "end"]'
        whole, both = (film(before, *cuts, more=WORK, fps=24, duration=1.9) for cuts in ([cut], parts))
        assert exposures(whole)[2:] == exposures(both)[2:]


@pytest.mark.parametrize(("more", "speed"), [(WORK, "1.7"), (WORK, "[3, 0.5]"), ("", "1")])
def test_a_works_clip_takes_up_from_its_screen_and_the_visit_waits(more, speed):
    visit = f"from = 2.63, length = 0.74, speed = {speed}"
    footage = 'clip.setting = "works.1.clip", length = 0.2'
    project = film(visit, 'card.text = "A", length = 0.3', footage, "length = 0.2", more=more)
    trim, playlist = project.programme.cuts[0].trim, project.production.stage.playlist
    on_screen = playlist.frames_at(trim.at(Fraction(7, 10)))[playlist._own[0].clip]
    assert frames_at(project, 1)[0].scene.frame == on_screen
    assert project.programme.cuts[3].trim.start == trim.end


def test_a_works_clip_runs_on_from_one_cut_of_it_to_the_next_and_a_file_can_take_its_place():
    visit, footage = "from = 3, length = 0.2", 'clip.setting = "works.1.clip", length = '
    whole, halves = (film(visit, *(f"{footage}{length}" for length in cuts), more=WORK) for cuts in ([1.6], [0.7, 0.9]))
    assert exposures(whole)[2:] == exposures(halves)[2:]
    assert indices(film(f"{footage}0.2", more=WORK, set=["cut.1.clip.file=a.mp4"])) == [0, 1]


@pytest.mark.parametrize(("own", "frame"), [("", 7), (", at = 2.4", 8)])
def test_the_screens_can_cue_every_clip_that_has_no_cue_of_its_own(own, frame):
    more = f'screens.at = "room"\nworks.1.clip = {{ file = "a.mp4", in = 0.5{own} }}'
    project = film('from = "room", length = 0.2', 'clip.setting = "works.1.clip"', more=more)
    assert frames_at(project, 0.2)[0].scene.frame == frame


def test_a_stated_in_wins_and_the_setting_gives_the_rest():
    cut = 'clip = { setting = "works.1.clip", in = 1.3 }'
    assert indices(film(cut, more=WORK)) == [13, 14, 15]
    assert frames_at(film("from = 3, length = 1", cut, more=WORK), 1)[0].scene.frame == 13


@pytest.mark.parametrize("size", [SIZE, Size(90, 160)])
@pytest.mark.parametrize("keys", ["centre = [0.1, 0.2]", 'fit = "contain"'])
def test_the_zoom_called_screen_shows_the_middle_of_what_the_screen_does(size, keys):
    cut = 'clip = { setting = "works.1.clip", zoom = ["screen", 1], crop = 0.1 }, length = 1'
    project = film(cut, more=f'works.1.clip = {{ file = "a.mp4", {keys} }}', size=size)
    screen = np.reshape(project.production.stage.playlist.clips[-2].window, (2, 2))
    shown = window(frames_at(project, 0)[0].scene).reshape(2, 2)
    assert shown.mean(axis=0) == pytest.approx(screen.mean(axis=0))
    # The bulge of the glass makes the picture a little larger.
    assert 0.85 < (np.ptp(shown, axis=0) / np.ptp(screen, axis=0)).max() < 1.001


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("crop = 1", (0, 5 / 64, 1, 59 / 64)),
        ("centre = [0, 0], zoom = 2", (0, 0, 0.5, 27 / 64)),
        ('fit = "contain", centre = [0, 0]', (-5 / 54, 0, 59 / 54, 1)),
        ("crop = 0.1", (-1 / 30, 0.05, 31 / 30, 0.95)),
    ],
)
def test_the_part_of_the_picture_that_is_in_the_frame(keys, expected):
    assert window(frames_at(film(f'clip = {{ file = "a.mp4", {keys} }}'), 0)[0].scene) == pytest.approx(expected)


def test_a_zoom_passes_its_keys_only_under_an_ease_that_overshoots():
    for zoom, ease, overshoots in ([1, 2, 2], '"smooth"', False), ([1, 2], [0.3, 1.6, 0.6, 1], True):
        project = film(f'clip = {{ file = "a.png", zoom = {zoom} }}, length = 2, ease = {ease}')
        assert (max(frame.scene.place[2] for (frame,) in exposures(project)) > 2.001) == overshoots


def test_a_setting_that_is_not_set_stands_for_the_packs_picture():
    keys = {"closing.still": "CTA-TV.png", "team.2.portrait": "2.png"}
    project = film(*(f'clip.setting = "{key}", length = 1' for key in keys))
    assert [frame.scene.clip.asset.path.name for frame in frames_at(project, 0, 1)] == list(keys.values())


def test_the_command_line_changes_a_clip_and_the_file_is_an_input():
    project = film('clip = "a.png", length = 1', set=["cut.1.clip.file=a.mp4", "cut.1.clip.zoom=2", "cut.1.clip.in=1"])
    scene = frames_at(project, 0)[0].scene
    assert (scene.frame, scene.place[2]) == (10, 2) and scene.clip.asset in project.inputs.assets


@pytest.mark.parametrize("deep", [False, True])
def test_a_picture_of_the_frames_size_is_not_resampled(renderer, deep):
    pixels = drawn(renderer, film('clip = "a.png", length = 0.1', overlay=False), deep=deep)
    assert np.array_equal(pixels[0], np.asarray(Image.open("a.png")).astype(int) * (257 if deep else 1))


@pytest.mark.parametrize(
    "tags", [BT709, "-colorspace smpte170m", f"{BT709.replace('709 ', '709:out_range=pc ', 1)} -color_range pc"]
)
def test_colours_are_kept_through_the_encoder_with_and_without_a_title(renderer, tags):
    encode("b.mp4", [chart(*SIZE)], f"{H264} {tags}")
    cut = 'clip = { file = "b.mp4", zoom = 0.8, background = "#3070c0" }, length = 0.1'
    project = film(cut, f'{cut}, title = {{ text = ".", scrim = 0 }}')
    RenderJob(None, Encoding(OUR_H264, SIZE, project.fps, 0), project.viewport, exposures(project)).run(
        renderer, Path("out.mp4"), lambda: None
    )
    source = drawn(renderer, project)[0]
    assert np.abs(corners(source) - corners(chart())).max() <= 2
    for pixels in decoded("out.mp4", size=SIZE):
        assert np.abs(corners(pixels) - corners(source)).max() <= 2
        assert np.abs(pixels[2, 2, :3] - np.array([0x30, 0x70, 0xC0])).max() <= 2


def test_video_of_the_frames_size_reaches_the_encoder_untouched(renderer):
    project = film('clip = "a.mp4", length = 0.1', size=Size(96, 64))
    frame = renderer.draw_to_encode(exposures(project)[0], Raster(project.size, project.viewport, subsampled=True))
    with av.open("a.mp4") as source:
        assert np.array_equal(frame.to_ndarray(), next(source.decode(video=0)).to_ndarray())


@pytest.mark.parametrize("zoom", [[0.5, 0.51], [1, 1.02]])
def test_a_slow_zoom_moves_an_edge_evenly(renderer, zoom):
    Image.fromarray(np.repeat([[200] * 40 + [40] * 120], 90, axis=0).astype(np.uint8)).save("edge.png")
    clip = f'file = "edge.png", zoom = {zoom}, background = "#282828"'
    rows = drawn(renderer, film(f'clip = {{ {clip} }}, length = 1, ease = "linear"'))[:, 45, :, 0]
    zooms = np.linspace(*zoom, 10, endpoint=False)
    assert (rows - 40).sum(axis=1) / 160 == pytest.approx(80 - 40 * zooms - np.maximum(80 - 80 * zooms, 0), abs=0.04)


def test_a_zoom_finds_the_detail_of_a_larger_picture(renderer):
    detail = np.asarray(Image.open("a.png"))
    Image.fromarray(np.pad(detail, ((45, 45), (80, 80), (0, 0)))).save("large.png")
    cut = 'clip = { file = "large.png", zoom = [2, 1] }, length = 0.1'
    assert np.array_equal(drawn(renderer, film(cut))[0], detail)


def test_motion_blur_smears_a_move_and_never_mixes_source_frames(renderer):
    project = film('clip = "a.mp4", speed = 4, length = 0.1', 'clip = { file = "a.png", zoom = [1, 2] }, length = 0.1')
    sharp, blurred = drawn(renderer, project), drawn(renderer, project, Shutter(Fraction(180), 4))
    assert np.array_equal(sharp[0], blurred[0]) and blurred[1].std() < 0.7 * sharp[1].std()


def test_an_effect_shows_only_if_it_is_asked_for(renderer):
    asks = "set.grain.intensity = 0", 'effects = "grain"', "animate.crt.vignette = [1, 0]", "set.bloom.strength = 1"
    project = film(*(f'clip = "a.png", length = 0.1, {ask}' for ask in asks), more=f"{WORK}\ncrt.scanline = 0")
    nothing, grain, vignette, bloom = drawn(renderer, project) - np.asarray(Image.open("a.png"))
    assert np.abs(nothing).max() <= 1
    assert np.abs(grain).max() > 2 and abs(grain.mean()) < 1
    assert vignette[:4, :4].mean() < -100 and abs(vignette[40:50, 70:90].mean()) < 4
    assert bloom.mean() > 3


def test_banknotes_shows_a_note_and_has_its_own_effect():
    cuts = '{ clip.setting = "notes.2.picture", length = 1 }, { clip = "chart.png", length = 1, set.post.grade = 0 }'
    Path("film.toml").write_text(f'version = 1\nextends = "banknotes"\ncut = [{cuts}]')
    project = Project(Request("film.toml", size=SIZE, fps=1))
    assert frames_at(project, 0)[0].scene.clip.asset.path.name == "2.avif"
    with FrameRenderer(project.film.renderer, find_driver()) as renderer:
        share = drawn(renderer, project)[1] / chart(*SIZE)
    assert share[40:50, 70:90] == pytest.approx(1, abs=0.03) and share[-1, -1].max() < 0.6


def test_the_studio_trims_and_splits_footage_without_changing_a_frame():
    write('clip = { file = "a.mp4", zoom = [1, 2] }', "from = 3, length = 0.1")
    desk = Desk(size=SIZE)
    before = desk.workspace.version.exposures(range(20))
    desk.edit("trim", index=0, edge="start", frame=5)
    desk.edit("split", index=0, frame=7)
    assert desk.workspace.version.exposures(range(15)) == before[5:] and len(desk.cuts) == 3


@pytest.mark.parametrize(
    ("cut", "message"),
    [
        ('clip = "none.mp4"', r"cut\.1\.clip: .*none\.mp4: No such file"),
        ('clip = "visit.toml"', r"cut\.1\.clip: .*not a video or a picture"),
        ('clip = { file = "a.mp4", in = 2 }', r'cut\.1\.clip: .*"in" is 2 s, but the clip is only 2 s'),
        ('clip = { file = "a.mp4", in = 1, out = 1 }', r'cut\.1\.clip: "out" must come after "in"'),
        ('clip = "a.png"', r'cut\.1: a\.png is a picture, so its cut needs a "length"'),
        ("clip.zoom = 2", r'cut\.1\.clip: give the clip either a "file" or a "setting"'),
        ('clip.setting = "words.closing"', r"cut\.1\.clip\.setting: .* is not a clip or a picture"),
        ('clip.setting = "theme.logo"', r"cut\.1\.clip\.setting: .* is not set"),
        ('clip = { file = "a.mp4", zoom = "screen" }', r'cut\.1\.clip\.zoom: "screen" needs a clip that is on one'),
        ('clip = { file = "a.mp4", zoom = [1, { at = 3, value = 2 }] }', r"cut\.1\.clip\.zoom\.2\.at: .*past the end"),
        ('clip = { file = "a.mp4", glow = 2 }', r'cut\.1\.clip: "glow" is for a clip on a screen'),
        ('clip = "a.mp4", zoom = 2', r'cut\.1: "zoom" goes in the clip'),
        ('clip = "a.mp4", from = 2', r'cut\.1: "clip" does not go with "from"'),
        ('clip = "a.mp4", effects = ["gain"]', r'cut\.1\.effects: .*Did you mean "grain"'),
        ('clip = "a.mp4", set.fog.density = 1', r"cut\.1\.set\.fog\.density: this would change nothing"),
        ('clip = "a.mp4", animate.dust.size = [1, 2]', r"cut\.1\.animate\.dust\.size: this would change nothing"),
    ],
)
def test_a_mistake_is_refused_with_its_key(cut, message):
    with pytest.raises(BadInput, match=message):
        film(cut)


def test_the_docs_examples_play():
    Path("a.mp4").rename("reel.mp4"), Path("a.png").rename("poster.png")
    examples = re.findall(r"```toml\n(version.*?)```", (DOCS / "footage.md").read_text(), re.DOTALL)
    for example, seconds in zip(examples, (9.5, 3.5), strict=True):
        Path("film.toml").write_text(example)
        assert Project(Request("film.toml", size=SIZE)).duration == seconds


def test_bars_can_be_uneven_and_filled_with_a_blur_of_the_picture_in_every_format(renderer):
    halves = np.zeros((48, 48, 3), np.uint8)
    halves[:24], halves[24:] = (200, 40, 40), (40, 40, 200)
    encode("halves.mp4", [halves] * 2, f"{H264} {BT709}", fps=10)
    project = film(
        'clip = { file = "halves.mp4", fit = "contain", align = [1, 0], blur_fill = 0.5, background = "white" }'
    )
    pixels = drawn(renderer, project)[0]
    assert np.abs(pixels[[5, -5], 75] - [(200, 40, 40), (40, 40, 200)]).max() <= 3
    assert np.abs(pixels[[5, 45, -5], 65] - [(228, 148, 148), (188, 148, 188), (148, 148, 228)]).max() <= 5
    planes = FootageRenderer(None).video_frame((exposures(project)[0][0].scene,), SIZE)
    assert np.abs(planes.to_ndarray(format="rgb24")[:, :65] - pixels[:, :65]).max() <= 6
