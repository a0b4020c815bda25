"""A scene's cameras, and what a script or a function does to its nodes and materials."""

import pickle
import random
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from films.scene.sets import BLUE, GREEN, RED, STILL_LIFE, Set, bounds, flags, matte, turned, unlit, where
from paths import DATA
from PIL import Image

from codescan_render import BadInput, open_film

PLAIN = "background = 'black'\n"


def box(picture, colour):
    return pytest.approx(bounds(where(picture, colour)), abs=0.05)


def test_a_model_is_seen_through_its_first_camera_and_nothing_is_added(draw):
    picture = draw(flags().film("environment = '#203040'"), 1)
    assert box(picture, RED) == [-1.5, -0.5, -0.5, 0.5] and box(picture, GREEN) == [0.5, -0.5, 1.5, 0.5]
    assert (picture[:30] == (0x20, 0x30, 0x40)).all() and (picture[60:] == (0x20, 0x30, 0x40)).all()
    assert (picture[40:50, 50:65] == (255, 0, 0)).all()


def test_a_cut_names_another_camera_and_an_orthographic_one_has_no_perspective(draw):
    made = flags()
    made.card("Far", unlit(BLUE), (0, 1, -5))
    made.camera("Plan", (0, 0, 5), half_height=4)
    made.camera("Upside down", rotation=turned(0, 0, 180))
    reel = made.film(
        PLAIN + "cut = [{length = 1}, {length = 1, camera = 'Plan'}, {length = 1, camera = 'Upside down'}]"
    )
    assert box(draw(reel, 0), BLUE) == [-0.25, 0.25, 0.25, 0.75]
    assert box(plan := draw(reel, 1), BLUE) == [-0.25, 0.25, 0.25, 0.75] and box(plan, GREEN) == [
        0.25,
        -0.25,
        0.75,
        0.25,
    ]
    assert box(draw(reel, 2), RED) == [0.5, -0.5, 1.5, 0.5]


def test_all_animations_play_together_from_0_for_as_long_as_the_longest(draw):
    made = flags()
    made.animate("translation", [0, 1], [(0, 0, 0), (0, 1, 0)], node=1)
    made.animate("translation", [1, 3], [(2, 0, 0), (2, -1, 0)], node=2)
    reel = made.film(PLAIN)
    assert reel.project.duration == 3
    for time, red, green in (0, 0, 0), (0.5, 0.5, 0), (2, 1, -0.5):
        picture = draw(reel, time)
        assert box(picture, RED) == [-1.5, red - 0.5, -0.5, red + 0.5]
        assert box(picture, GREEN) == [0.5, green - 0.5, 1.5, green + 0.5]


@pytest.mark.parametrize(
    ("change", "green"),
    [
        ("Green.move = [0, 1, 0]", [0.5, 0.5, 1.5, 1.5]),
        ("Green.scale = [2, 0.5, 1]", [0, -0.25, 2, 0.25]),
        ("Pair.turn = [0, 0, 30]", [0.05, 0.32, 1.41, 1.68]),
        ("Pair.scale = 0.5", [-0.25, -0.25, 0.25, 0.25]),
        ("model.move = [1, 0, 0]\nnodes.Camera.move = [-1, 0, 0]", [1.5, -0.5, 2.5, 0.5]),
        ("Pair.scale = 0.5\nnodes.Green.move = [0, 2, 0]", [-0.25, 0.75, 0.25, 1.25]),
    ],
)
def test_a_node_changes_about_its_origin_and_takes_its_children_along(draw, change, green):
    assert bounds(where(draw(flags().film(f"{PLAIN}nodes.{change}")), GREEN)) == pytest.approx(green, abs=0.06)


def test_a_name_with_a_dot_is_one_name_in_a_script_in_set_in_animate_and_in_a_row(draw, in_process):
    made, blue = flags(), "materials.'Paint.001'.colour = 'blue'\nnodes.'Red.001'.move = [0, 1, 0]"
    wanted = draw(made.film(PLAIN + blue))
    assert box(wanted, BLUE) == [-1.5, 0.5, -0.5, 1.5]
    keys = "nodes.'Red.001'.move = [[0, 0, 0], [0, 2, 0]], materials.'Paint.001'.colour = ['blue', 'blue']"
    assert np.array_equal(draw(made.film(f"{PLAIN}cut = [{{length = 2, animate = {{{keys}}}}}]"), 1), wanted)
    changes = ["materials.Paint.001.colour=blue", "nodes.Red.001.move=[0, 1, 0]"]
    assert np.array_equal(draw(made.film(PLAIN, set=changes)), wanted)

    Path("rows.csv").write_text('name,materials.Paint.001.colour,nodes.Red.001.move\na,blue,"[0, 1, 0]"\nb,,\n')
    made.film(PLAIN).render_batch("{name}/", each="rows.csv", end="0.01", jobs=1)
    first, second = (np.asarray(Image.open(next(Path(name).glob("*.png"))))[..., :3] for name in "ab")
    assert np.array_equal(first, wanted) and box(second, RED) == [-1.5, -0.5, -0.5, 0.5]


def test_a_node_is_hidden_with_its_children_and_fades_on_the_way(draw):
    reel = flags().film(PLAIN + "cut = [{length = 2, animate.nodes.Pair.visible = [true, false]}]")
    levels = [draw(reel, time)[45, 102, 1] for time in (0, 1, 1.98)]
    assert levels[0] == 255 > levels[1] > 100 and levels[2] < 30
    assert not draw(flags().film(PLAIN + "nodes.Pair.visible = false")).any()


@pytest.mark.parametrize("usual", ["", "background = 'transparent'", f"environment = '{STILL_LIFE}/environment.exr'"])
def test_a_background_is_animated_whatever_it_was(draw, usual):
    reel = flags().film(f"{usual}\ncut = [{{length = 2, animate.background = ['#000000', '#c86400']}}]")
    assert draw(reel, 1)[0, 0].tolist() == [100, 50, 0, 255][: 3 + reel.project.transparent]


def test_a_cuts_camera_follows_a_node_that_the_model_and_the_script_both_move(draw):
    made = flags()
    made.animate("translation", [0, 2], [(2, 0, 0), (2, 6, 0)], node=2)
    cut = "[[cut]]\nlength = 2\ncamera = {look_at = 'Green', orbit = [0, 0, 4]}\n"
    reel = made.film(PLAIN + cut + "animate.nodes.Pair.move = [[0, 0, 0], [9, 0, 3]]")
    first, later = (bounds(where(draw(reel, time), GREEN)) for time in (0, 1.5))
    assert later == pytest.approx(first, abs=0.05) and first[:2] == pytest.approx(np.negative(first[2:]), abs=0.05)


def test_parts_that_are_merged_for_speed_look_as_they_do_apart_whichever_are_moved(draw, monkeypatch):
    monkeypatch.setattr("codescan_render.assets.batching.FEWEST_PARTS", 0)
    chance, made = random.Random(1), Set()
    made.ball("0", matte(), radius=0.3)
    for number in range(1, 30):
        place, scale = [chance.uniform(-0.9, 0.9) for _ in "xyz"], [chance.choice((-1, 0.8, 1.2)) for _ in "xyz"]
        rotation = turned(*(chance.uniform(0, 360) for _ in "xyz"))
        made.node(str(number), place, chance.randrange(number), mesh=0, scale=scale, rotation=rotation)
    made.camera()
    made.animate("translation", [0, 2], [(0, 0, 0), (1, 1, 0)], node=5)
    moved = "nodes.2.turn = 40\nnodes.7.visible = false\n"
    apart = "".join(f"nodes.{number}.move = [0, 0, 0]\n" for number in range(30))
    merged, separate, unmoved = (draw(made.film(script), 1) for script in (moved, moved + apart, ""))
    assert (np.abs(merged - separate) > 4).mean() < 0.001 and (np.abs(merged - unmoved) > 4).mean() > 0.01


def test_a_frame_is_the_same_whatever_was_drawn_before(draw):
    cuts = "animate.nodes.Green.turn = [0, 60]", "set.materials.Leaf.colour = 'blue'", ""
    reel = flags().film("ground.visible = true" + "".join(f"\n[[cut]]\nlength = 1\n{cut}" for cut in cuts))
    times = [0.5, 1.5, 2.5]
    fresh = {time: np.asarray(reel.frame(time)) for time in times}
    assert len({picture.tobytes() for picture in fresh.values()}) == 3
    assert all(np.array_equal(draw(reel, time), fresh[time]) for time in random.Random(2).choices(times, k=8))


def test_a_function_gives_what_the_same_keys_would(draw):
    cut = """[[cut]]
        length = 2
        ease = 'linear'
        camera = { look_at = 'Pair', orbit = [[0, 0, 2], [40, 20, 2]] }
        animate = { nodes.Green.move = [[0, 0, 0], [0, 2, 0]], tone.exposure = [1, 2] }"""

    def direct(seconds):
        camera = {"look_at": "Pair", "orbit": (20 * seconds, 10 * seconds, 2)}
        return {
            "camera": camera,
            "nodes": {"Green": {"move": np.array([0, seconds, 0])}},
            "tone.exposure": 1 + seconds / 2,
        }

    made = flags()
    keyed, directed = made.film(cut), made.film("seconds = 2", direct=direct)
    assert all(np.abs(draw(keyed, time) - draw(directed, time)).max() <= 1 for time in (0.5, 1.5))
    assert np.abs(draw(keyed, 0.5) - draw(keyed, 1.5)).mean() > 1


def test_only_a_functions_results_reach_the_workers_and_the_cache():
    made, height = flags(), 0

    def direct(seconds):
        return {"nodes.Green.move": [seconds / 4, height * (seconds >= 2), 0]}

    with pytest.raises((AttributeError, pickle.PicklingError)):
        pickle.dumps(direct)
    reel = made.film("seconds = 4", direct=direct, size="64x64", fps=12)
    first, again = (reel.render("a.mkv", jobs=1).drawn for _ in "12")
    height = 1
    assert first == 48 and again == 0 < reel.render("a.mkv", jobs=1).drawn < 48


def test_a_function_is_laid_over_a_cuts_own_keys_and_counts_the_films_seconds(draw):
    cuts = "cut = [{from = 5, length = 1}, {from = 0, length = 2, animate.nodes.Green.move = [[0, 0, 0], [0, 2, 0]]}]"
    reel = flags().film(PLAIN + cuts, direct=lambda seconds: {"nodes": {"Red.001": {"move": [0, -seconds / 2, 0]}}})
    picture = draw(reel, 2)
    assert box(picture, RED) == [-1.5, -1.5, -0.5, -0.5] and box(picture, GREEN) == [0.5, 0.5, 1.5, 1.5]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (3, r"direct\(1\): should return a dictionary"),
        ({"model": "other.glb"}, r'direct\(1\): "model" cannot change in time'),
        ({"nodes.Green.move": [0, float("nan"), 0]}, r"direct\(1\).*nodes.Green.move"),
        ({"tone.map": "aces"}, r"direct\(1\), tone.map: only a quantity"),
        ({"ground.visible": True}, r"direct\(1\), ground.visible: only a quantity"),
        ({"nodes.Gren.turn": 3}, r'has no node "Gren".*"Green"'),
        ({"camera": {"look_at": "Gren", "orbit": [0, 0, 2]}}, r'direct\(1\).*"Green"'),
    ],
)
def test_a_functions_bad_value_is_refused_with_its_time(values, message):
    with pytest.raises(BadInput, match=message):
        list(flags().film(direct=lambda seconds: values if seconds == 1 else None).project.exposures([Fraction(1)]))


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("nodes.Gren.turn = 3", r'film.toml.*has no node "Gren".*"Green"'),
        ("materials.Laef.colour = 'red'", r'film.toml.*has no material "Laef".*"Leaf"'),
        ("camera = 'Kamera'", r'film.toml.*has no camera "Kamera".*"Camera"'),
        ("cut = [{length = 1, camera = 'Kamera'}]", r'film.toml.*has no camera "Kamera"'),
        ("cut = [{length = 1, animate.nodes.Gren.turn = [0, 1]}]", r'film.toml.*has no node "Gren"'),
        ("cut = [{length = 1, camera = {look_at = 'Gren', orbit = [0, 0, 2]}}]", r'film.toml.*"Gren".*"Green"'),
        ("animations = ['Walk']", r'has no animation "Walk". It has none'),
        ("environment = 'sky.exr'", "sky.exr"),
        ("environment = 'stduio'", '"studio", an .exr or .hdr file or an opaque CSS colour'),
        ("shot.a.beats = [{ hold = 1 }]", "visitor"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_drawn(script, message):
    with pytest.raises(BadInput, match=message):
        flags().film(script)


def test_a_scene_takes_no_take():
    with pytest.raises(BadInput, match="visitor"):
        open_film("scene", take=DATA / "tour.json")
