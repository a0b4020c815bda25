import shutil
from fractions import Fraction

import pytest
from PIL import Image
from script.directing import moments_of

from codescan_render.core.errors import BadInput
from codescan_render.films.banknotes import packs
from codescan_render.project.project import Project, Request


def project(*changes, **options):
    return Project(Request(**{"script": "banknotes", "set": changes} | options))


def opening(film):
    visit = film.production.visit()
    visit.step(())
    return repr(film.production.describe(visit.snapshot(), Fraction(0)))


@pytest.mark.parametrize("size", ["1920x1080", "1080x1920", "1080x1080", "3840x1080"])
def test_the_script_plays_in_any_frame(size):
    film = project(size=size)
    assert list(film.shots) == ["drift", "hover", "focus", "zoom"]
    assert 20 <= film.duration <= 30
    progress = dict(zip(film.marks, (moment.flight for moment in moments_of(film, film.marks.values())), strict=True))
    assert min(progress["headline"], progress["second-headline"]) > 0.98
    assert progress["lifted"] == progress["endless"] == 0


def test_the_built_in_pack_is_whole_and_small():
    report = packs.survey(packs.BUILT_IN)
    assert (report.findings["notes"], report.problems) == (7, [])
    assert sum((packs.BUILT_IN / name).stat().st_size for name in packs.FILES) <= 3_000_000


def test_a_users_note_keeps_its_shape_and_is_read_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (200, 300)).save(tmp_path / "own.jpg", exif=exif)
    film = project(f'notes=[{{name="Mine", headline="Hello", picture="{tmp_path.as_posix()}/own.jpg"}}]')
    assert film.production.stage.grid.halves == [pytest.approx((1.23, 0.82))]
    assert "Hello" in repr(next(film.exposures([film.marks["headline"]]))[0].overlay)


def test_a_frame_is_described_by_its_pictures_and_not_their_paths(pack, tmp_path):
    copy = shutil.copytree(pack, tmp_path / "copy")
    first = opening(project(assets=pack))
    assert opening(project(assets=copy)) == first
    for change in ("light.sheen=0.5", "post.grade=0.1", "wood.width=3", "paper.swell=0.1"):
        assert opening(project(change, assets=pack)) != first
    Image.new("RGB", (900, 400), "red").save(copy / "notes/2.png")
    assert opening(project(assets=copy)) != first


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("notes.2.headline=紙", r"notes\.2\.headline: the font .* has no"),
        ("notes.3.headline=" + "word " * 3000, r"notes\.3\.headline: too long"),
        ("notes.1.picture=nowhere.png", r"nowhere\.png: No such file"),
        ("notes=[]", "notes: .*at least 1"),
        ("camera.zoom=[1.2, 2]", "must run from 1 or less"),
        ("focus.fill=[1, 1]", "no room for the headline"),
        ("post.blur.end=0.1", '"end" must be beyond "start"'),
    ],
    ids=lambda value: value[:20],
)
def test_bad_settings_are_refused(change, message):
    with pytest.raises(BadInput, match=message):
        project(change)


def test_a_damaged_pack_is_refused_and_surveyed(pack, tmp_path):
    copy = shutil.copytree(pack, tmp_path / "copy")
    (copy / "table.png").unlink()
    with pytest.raises(BadInput, match=r"wood: .* has no table\.png"):
        project(assets=copy)
    (copy / "notes/4.png").write_bytes((pack / "notes/4.png").read_bytes()[:200])
    with pytest.raises(BadInput, match=r"4\.png: the picture is cut short"):
        project(assets=copy)
    assert len(packs.survey(copy).problems) == 2


@pytest.mark.parametrize(
    ("beats", "message"),
    [
        ('{ key = "Escape" }', "no note is open"),
        ('{ key = "ArrowLeft" }', "does not answer to ArrowLeft"),
        ('{ click = "close" }', '"close" is not in view'),
        ('{ click = "any note" }, { zoom = 2 }', "cannot zoom while a note is open"),
        ('{ click = "any note", hold = 2 }, { click = "backdrop" }, { key = "Escape" }', "no note is open"),
    ],
)
def test_a_beat_that_would_do_nothing_is_refused(tmp_path, beats, message):
    script = tmp_path / "own.toml"
    script.write_text(f'version = 1\nfilm = "banknotes"\n[shot.one]\nbeats = [{beats}]\n')
    with pytest.raises(BadInput, match=message):
        project(script=script).take.to_json()
