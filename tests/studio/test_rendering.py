"""What the Render tab writes, and the process that writes it."""

import pickle
import subprocess
import sys
from dataclasses import fields, replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from studio.directing import SCRIPT, SHORT

from codescan_render.project.project import Request
from codescan_render.render.options import Options
from codescan_render.script.reading import Script
from codescan_render.studio.project_folder import relative
from codescan_render.studio.rendering import FilmCommand, destination

PLAIN = FilmCommand(Request())


def project_of(request, script):
    return SimpleNamespace(name="film", request=request, delivery=script.delivery(request.output), transparent=False)


@pytest.fixture
def name_of():
    """Returns the file that a studio started with a command writes, with the page's choices."""
    SCRIPT.write_text(f'{SHORT}[output.reel]\nfile = "films/reel.mov"\n[output.teaser]\n')
    script = Script(SCRIPT)

    def name_of(command=PLAIN, *, draft=False, **chosen):
        request = replace(command.request, **chosen)
        project = project_of(request, script)
        return relative(Path(destination(command, project, script, Path(), draft=draft)), Path())

    return name_of


def asking(**request):
    return FilmCommand(Request(**request))


@pytest.mark.parametrize(("output", "finished"), [(None, "out/film.mp4"), ("reel", "films/reel.mov")])
def test_only_the_scripts_own_film_takes_its_name(name_of, output, finished):
    same = [PLAIN, asking(script="film.toml"), PLAIN._replace(options=Options(jobs=3, device="cpu", cache=False))]
    assert {name_of(command, output=output) for command in same} == {finished}

    def changed(options, but):
        for field in fields(options):
            if field.name not in but:
                value = not field.default if isinstance(field.default, bool) else "2"
                yield replace(options, **{field.name: value})

    others = [PLAIN._replace(start="1"), PLAIN._replace(end="1"), PLAIN._replace(end="2"), asking(set=["bpm=90"])]
    others += [FilmCommand(request) for request in changed(Request(), {"script", "output", "quality"})]
    others += [asking(quality="master"), asking(quality="draft")]
    others += [
        PLAIN._replace(options=one) for one in changed(Options(), {"jobs", "device", "shortcuts", "cache", "scheduler"})
    ]
    names = [name_of(command, output=output) for command in others]
    assert finished not in names and len(set(names)) == len(names)


def test_a_take_and_a_draft_are_named_in_words_but_never_as_another_output(name_of):
    assert name_of(asking(take=Path("visit.json"))) == name_of(take="visit.json") == "out/film-visit.mp4"
    assert name_of(asking(take=Path("visit.json")), take=None) == "out/film.mp4"
    assert name_of(asking(take=Path("visit.json"), quality="draft"), draft=True) == "out/film-visit-draft.mp4"
    assert name_of(take="Teaser.json") == "out/film-Teaser-2.mp4"


def test_a_png_sequence_keeps_the_slash_that_ends_its_name():
    project = project_of(Request(), script := Script(None))
    assert destination(PLAIN._replace(options=Options(codec="png")), project, script, Path(), draft=False)[-1] == "/"


def test_the_commands_own_name_is_kept_for_what_the_command_asked(name_of):
    command = FilmCommand(Request(take=Path("visit.json"), set=["bpm=90"]), "mine.mp4", end="1")
    assert name_of(command) == name_of(command, take="visit.json") == "mine.mp4"
    assert [name_of(command, take=take) for take in (None, "other.json")] == ["mine-script.mp4", "mine-other.mp4"]


PROBING = """
import os, stat, codescan_render.api
def load_a_library(*_):
    raise codescan_render.BadInput(f"a pipe: {stat.S_ISFIFO(os.fstat(0).st_mode)}")
codescan_render.api.render_batch = load_a_library
from codescan_render.studio.render_process import main
main()
"""


def test_a_library_that_probes_its_standard_input_does_not_meet_the_pipe_that_is_being_read():
    with subprocess.Popen([sys.executable, "-c", PROBING], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        pickle.dump(tuple(PLAIN), process.stdin)
        process.stdin.flush()
        assert b"a pipe: False" in process.stdout.readline()
