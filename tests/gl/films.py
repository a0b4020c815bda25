"""Small scenes of each film, for the tests that hold for any pipeline."""

from contextlib import contextmanager
from fractions import Fraction
from functools import cache

import numpy as np
from paths import DATA, PROBE

from codescan_render.core.inputs import Inputs
from codescan_render.core.stopwatch import Stopwatch
from codescan_render.core.units import Size
from codescan_render.films.banknotes.paper import bend
from codescan_render.gl.platform.context import Context
from codescan_render.protocol.film import RendererOptions
from codescan_render.protocol.registry import film_named
from codescan_render.render.devices import find_driver
from codescan_render.render.known_frames import known_folder
from codescan_render.timeline.playback import play
from codescan_render.timeline.take import read_take

FILMS = "codescan", "banknotes", "scene"
SIZE, VIEWPORT = Size(160, 90), Size(640, 360)


@cache
def scenes_of(name):
    """Codescan's room, a sign and the closing shot, lit; a few bent notes; or a model of every material."""
    film = film_named(name)
    if name == "scene":
        effects = {"defocus": {"max_blur": 20}, "bloom": {"strength": 0.3}, "grain": {"intensity": 0.2}}
        stage = {"ground": {"visible": True}, "screens": {"Bars": "devices.png"}, "fog": {"density": 0.04}}
        return model_scenes(model="sampler.glb", environment="sky.exr", **stage, **effects)
    if name == "codescan":
        production = film.open(film.settings(), PROBE, SIZE, VIEWPORT, Inputs())
        times = [Fraction(time) for time in ("3", "16.8", "42.9")]
        moments = play(production.visit(), read_take(DATA / "tour.json", Inputs()), times)
        frames = [production.describe(*pair, overlay=False) for pair in zip(moments, times, strict=True)]
        return [with_look(frame.scene, {"lights.cast": True}) for frame in frames]
    production = film.open(film.settings(), film.pack, SIZE, VIEWPORT, Inputs())
    visit = production.visit()
    visit.step(())
    scene = production.describe(visit.snapshot(), Fraction(0)).scene
    notes = [pose for pose in scene.notes if pose.design == scene.notes[0].design]
    bent = tuple(pose._replace(height=0.2, curl=bend((0.8, 0.3), 0.0, pose.half, 0.5)) for pose in notes)
    return [
        scene._replace(notes=bent),
        scene._replace(notes=bent, view=scene.view._replace(zoom=scene.view.zoom * 1.2)),
    ]


def model_scenes(**settings):
    film = film_named("scene")
    settings = film.settings.read(settings, "test", known_folder("scene"))
    production = film.open(settings, film.pack, SIZE, VIEWPORT, Inputs(), {"end": Fraction(8)})
    return [production.describe(production.visit().snapshot(), time).scene for time in (Fraction(0), Fraction(1, 4))]


def other_exposures(name, scenes):
    """Exposures that take the paths which `scenes` do not: the thin lens, each defocus, a fade and the page's light."""
    if name != "codescan":
        return []
    room = scenes[0]
    return [
        [room] * 6,
        [with_look(room, {"defocus.respect_depth": True})],
        [room._replace(figure_opacity=0.5)],
        [with_look(room, {"lights.cast": False})],
    ]


@contextmanager
def drawing(name, shortcuts=True):
    """Yields a function from the samples of an exposure to its pixels."""
    with Context(find_driver().device) as context:
        renderer = film_named(name).renderer(RendererOptions(Stopwatch(), shortcuts))

        def draw(*samples, size=SIZE, dtype=np.uint16):
            pixels = np.zeros((size.height, size.width, 4), dtype)
            context.use()
            renderer.draw(samples, pixels)
            context.check()
            return pixels

        try:
            yield draw
        finally:
            context.use()
            renderer.close()


def with_look(scene, changes, animated=()):
    """Returns the scene with the look's values at some keys replaced, unchecked."""

    def replaced(holder, steps, value):
        step, *rest = steps
        if step.isdigit():
            return tuple(replaced(item, rest, value) if n == int(step) else item for n, item in enumerate(holder, 1))
        update = {step: replaced(getattr(holder, step), rest, value) if rest else value}
        return holder._replace(**update) if isinstance(holder, tuple) else holder.model_copy(update=update)

    look = scene.look._replace(animated=tuple(animated))
    for key, value in changes.items():
        look = replaced(look, key.split("."), value)
    return scene._replace(look=look)
