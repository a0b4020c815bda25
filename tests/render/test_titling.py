"""A script's titles, cards and captions: their times, their keys, what overrides them, and what is refused."""

from fractions import Fraction
from pathlib import Path

import pytest
from overlay.typesetting import flat
from PIL import Image
from render.cutting import film, write
from script.directing import changed
from script.test_editing_docs import HEADING, blocks
from studio.directing import Desk, written

from codescan_render import BadInput
from codescan_render.overlay.items import Box, Text
from codescan_render.project.project import Project, Request
from codescan_render.script.overrides import parse_changes

CARD = "card = {}, length = 2"
SLIDE = "at = [{ at = 0.5, value = [0.3, 0.5] }, { at = 1, value = [0.5, 0.5] }]"


@pytest.fixture(autouse=True)
def subtitles(own_folder):
    Path("a.srt").write_text("1\n00:00:00,500 --> 00:00:01,000\nWords\n")


def shifts(graphic, *times):
    """Returns how far right of its first position a title is at each time, in shares of the frame."""
    groups = [graphic.items(Fraction(str(time)))[-1] for time in times]
    return [round(getattr(group, "offset", (0,))[0] / 1920, 3) for group in groups]


def test_a_cuts_title_has_keys_in_the_cuts_time_and_a_films_in_its_own():
    title = f'text = "Hi", from = 0.25, arrive = "cut", {SLIDE}'
    cut = film(f"{CARD}, title = {{ {title} }}", more=f"title = [{{ {title} }}]", fps=20).programme
    assert shifts(cut.cuts[0].title, 0.5, 0.75, 1, 1.9) == [0, 0.1, 0.2, 0.2]
    assert shifts(cut.titles[0], 0.75, 1, 1.25) == [0, 0.1, 0.2]


@pytest.mark.parametrize("cuts", [[], ["from = 0, to = 6"]], ids=["uncut", "cut"])
def test_a_titles_keys_follow_a_duration(cuts):
    title = f'title = [{{ text = "Hi", arrive = "cut", length = 1, {SLIDE} }}]'
    (title,) = film(*cuts, more=title, duration=12).programme.titles
    assert title.end > 1.5 and shifts(title, title.end / 2, title.end * 3 / 4) == pytest.approx([0, 0.1], abs=0.01)


def test_a_cut_in_two_parts_shows_the_same_title_and_caption():
    title = 'title = { text = "Hi", at = [[0.5, 0.1], [0.5, 1]], arrive = "rise", leave = "blur", plate = true }'
    whole, split = (
        film(*(f"{CARD}, {title}, part = {part}" for part in parts), more='captions = "a.srt"')
        for parts in (["[0, 2]"], ["[0, 0.73]", "[0.73, 2]"])
    )
    times = [Fraction(frame, 10) for frame in range(20)]
    assert list(whole.exposures(times)) == list(split.exposures(times))


@pytest.mark.parametrize("more", ["", ", length = 9"])
def test_a_stated_exit_plays_at_the_end_of_the_cut_at_the_latest(more):
    title = film(f'{CARD}, title = {{ text = "Hi", leave = "fade"{more} }}').programme.cuts[0].title
    assert title.items(Fraction(3, 2)) != title.items(Fraction(19, 10)) and title.items(Fraction(2)) == ()


def test_a_title_cuts_in_and_out_whole_on_the_nearest_frames():
    more = 'title = [{ text = "Hi", from = 0.52, length = 0.55, arrive = "cut", leave = "cut" }]'
    (title,) = film(CARD, more=more).programme.titles
    assert (title.start, title.end) == (0.5, Fraction(11, 10)) and title.items(title.start) == title.items(1.099) != ()


def test_a_title_over_footage_has_a_plate():
    Image.new("RGB", (16, 9), "white").save("a.png")
    more = 'title = [{ text = "Hi", place = "top", length = 1 }, { text = "Hi", place = "top", from = 1.5 }]'
    cut = film(CARD, 'clip = "a.png", length = 2, title = { text = "Hi", place = "top" }', more=more).programme
    titles = [*cut.titles, cut.cuts[1].title]
    assert [any(flat(title.items(title.start + Fraction(7, 10)), Box)) for title in titles] == [False, True, True]


def test_at_and_place_replace_each_other():
    path = Path(write(f'{CARD}, title = {{ text = "Hi", place = "top", width = 0.5 }}'))
    moved = changed(path, ["cut.1.title.at=[0.1, 0.2]", "cut.1.title.align=top center"])
    title = moved.output(None).cut[0].title
    assert (title.at[0].value, title.align, title.width) == ((0.1, 0.2), "top", 0.5)
    back = title.changed({"place": "bottom"}, "test")
    assert (back.place, back.at, back.align) == ("bottom", None, None)


def test_in_the_studio_too():
    desk = Desk(script=Path(write(f'{CARD}, title = {{ text = "Hi", place = "top" }}')))
    desk.edit("set in cut", "title.at", [0.1, 0.2], index=0)
    assert written()["cut"][0]["title"] == {"text": "Hi", "at": [0.1, 0.2]}


@pytest.mark.parametrize("output", [None, "shares"])
@pytest.mark.parametrize("order", [1, -1])
def test_the_captions_file_and_their_look_are_changed_apart(output, order):
    path = Path(write(more='captions = { file = "a.srt", font = "display" }\noutput.shares.fps = 5'))
    for changes, file in (["captions.colour=gold"], "a.srt"), (["captions.colour=gold", "captions=b.srt"], "b.srt"):
        script = changed(path, [])
        captions = script.varied(parse_changes(changes[::order]), output).output(output).captions
        assert (captions.file.name, captions.colour, captions.font) == (file, "#ffd700", "display")
    assert script.takes_a_value("captions")


@pytest.mark.parametrize(
    ("titles", "heights"),
    [
        (["at = [0.5, 0.9]"], range(200)),
        (["at = [0.5, 0.6]"], range(950, 1080)),
        (["at = [0.5, 0.9], from = 1"], range(950, 1080)),
        (["at = [[0.5, 0.5], [0.5, 1]], length = 1"], range(200)),
        (["at = [{ at = 1, value = [0.5, 0.5] }, [0.5, 1]]"], range(950, 1080)),
        (["at = [0.5, 0.9]", "at = [0.9, 0.1]"], range(700, 880)),
    ],
    ids=["low", "high enough", "later", "moving down", "moving down later", "top taken too"],
)
def test_a_caption_keeps_clear_of_where_titles_are_while_it_shows(titles, heights):
    listed = ", ".join(f'{{ text = "Hi", {title} }}' for title in titles)
    (caption,) = film(CARD, more=f'captions = "a.srt"\ntitle = [{listed}]').programme.captions
    assert caption.items(caption.start)[-1].at[1] in heights


def test_check_is_told_of_the_keys_that_are_given():
    title = f'text = "Hi", colour = {{ setting = "theme.text" }}, plate = true, {SLIDE}'
    assert film(f"{CARD}, title = {{ {title} }}").programme.texts == {
        "cut.1.card.text": "",
        "cut.1.title.text": "Hi",
        "cut.1.title.colour": "{ setting = theme.text }",
        "cut.1.title.plate": "true",
        "cut.1.title.at": "[{ at = 0.5, value = [0.3, 0.5] }, { at = 1, value = [0.5, 0.5] }]",
    }


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('font = "headline"', r"title\.1\.font: .* Choose from: sans, sans_bold, display\.$"),
        ('colour = "golden"', r"title\.1\.colour: .*not a colour"),
        ('colour = { setting = "words.menu" }', r"title\.1\.colour: .*not a colour"),
        ('at = [0.5, 0.5], place = "top"', r'title\.1: "at" does not go with "place"'),
        ('align = "bottom left"', r'title\.1: align = "bottom left" goes with "at"'),
        ("at = [0.5, 1.5]", r"title\.1\.at\..*: should be less than or equal to 1"),
        (f"length = 0.8, {SLIDE}", r"title\.1\.at\.2\.at: this is at 1 s, past the end"),
        ('length = 0.01, leave = "cut"', r"title\.1: this title is too short"),
        ('arrive = "wipe"', r"title\.1\.arrive: should be 'blur'"),
    ],
)
def test_a_mistake_is_refused_with_its_key(keys, message):
    with pytest.raises(BadInput, match=message):
        film(CARD, more=f'title = [{{ text = "Hi", {keys} }}]')


def test_captions_with_no_file_are_refused():
    with pytest.raises(BadInput, match="captions: there are no captions"):
        film(CARD, set=["captions.colour=gold"])


def test_banknotes_has_the_same_keys_and_its_own_font_role():
    title = 'title = { text = "Hi", brand = true, at = [0.5, 0.5], colour = "gold", font = "headline", arrive = "cut" }'
    Path("film.toml").write_text(f'version = 1\nextends = "banknotes"\ncut = [{{ {CARD}, {title} }}]')
    letters = list(flat(Project(Request(Path("film.toml"))).programme.cuts[0].title.items(0), Text))
    assert [(letter.text, letter.colour.hex) for letter in letters] == [("H", "#ffd700"), ("i", "#ffd700")]


@pytest.mark.parametrize(
    ("example", "seconds"), [*zip(blocks("titles.md", "toml"), (7, 3, 3, 3, 4, 3), strict=True)], ids=range(6)
)
def test_each_example_in_the_manual_shows_its_type(example, seconds):
    Path("film.toml").write_text(HEADING + example, encoding="utf-8")
    Path("film.srt").write_text(blocks("titles.md", "srt")[0])
    project = Project(Request(Path("film.toml"), size="160x90"))
    first, captions = project.programme.cuts[0], project.programme.captions
    assert project.duration == seconds and any(flat((first.title or captions[0]).items(Fraction(3, 4)), Text))
