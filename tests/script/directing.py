"""What the tests of scripts share."""

import shlex
from fractions import Fraction
from pathlib import Path

import pytest
from paths import ROOT

from codescan_render.cli import main
from codescan_render.project.project import Project, Request
from codescan_render.script.overrides import parse_changes
from codescan_render.script.reading import Script

DOCS = ROOT / "docs"


def script(*beats, more=""):
    """Writes a script of one shot in the current folder."""
    shot = "[shot.only]\nbeats = [{}]".format(", ".join(f"{{ {beat} }}" for beat in beats)) if beats else ""
    Path("test.toml").write_text(f"version = 1\n{more}\n{shot}\n", encoding="utf-8")
    return Path("test.toml")


def changed(path, changes):
    """Reads a script with these words of --set."""
    return Script(path).varied(parse_changes(changes))


def project(path=None, **options):
    return Project(Request(script=path, **{"size": "320x180", **options}))


def moments_at(film, *times):
    """At marks, or at seconds."""
    return moments_of(film, [film.time_of(time) for time in times])


def moments_of(film, times):
    """At times of the visit."""
    times = list(times)
    return list(map(film.source.playback.moments(times).get, times))


def every_tick(film):
    return [Fraction(tick, 60) for tick in range(int(film.duration * 60))]


def run(command):
    """Runs a command line in this process, and returns its exit status."""
    with pytest.raises(SystemExit) as stopped:
        main(shlex.split(command))
    return stopped.value.code
