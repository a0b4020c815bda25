"""The visit that `frame` remembers from one command to the next."""

import shutil
from pathlib import Path

import pytest
from paths import PROBE

from codescan_render.cli import main
from codescan_render.films.codescan.visit import Visit
from codescan_render.render.cache.store import user_caches

SCRIPT = """
version = 1
assets = "pack"
[shot.room]
beats = [{ hold = 2.5 }, { scroll = 0.05, seconds = 0.5 }]
"""


@pytest.fixture
def still(monkeypatch):
    """Returns a still's bytes, and how many ticks were acted out for it."""
    ticks, step = [], Visit.step
    monkeypatch.setattr(Visit, "step", lambda self, events: ticks.append(1) or step(self, events))
    shutil.copytree(PROBE, "pack")
    Path("film.toml").write_text(SCRIPT)

    def run(*options, at="2.9"):
        ticks.clear()
        with pytest.raises(SystemExit, match="0"):
            main(["frame", "--size", "160x90", "--at", at, "--out", "a.png", "--quiet", *options])
        return Path("a.png").read_bytes(), len(ticks)

    return run


def forget():
    (user_caches() / "codescan-render/visits").unlink()


def test_a_second_still_acts_out_only_what_is_new(still):
    picture, ticks = still()
    assert ticks > 180 and still() == (picture, 0)
    assert still("--set", "crt.vignette=0.9")[1] == 0
    earlier, ticks = still(at="1")
    forget()
    assert ticks == 61 and still(at="1")[0] == earlier


@pytest.mark.parametrize("change", ["beat", "setting", "asset", "damage"])
def test_a_visit_that_might_differ_is_acted_out_again(still, change):
    ticks, stored = still()[1], user_caches() / "codescan-render/visits"
    if change == "beat":
        Path("film.toml").write_text(SCRIPT.replace("0.05", "0.06"))
    elif change == "asset":
        shutil.copy("pack/hero/Videoes/cat.mp4", "pack/hero/Videoes/magic.mp4")
    elif change == "damage":
        stored.write_bytes(stored.read_bytes()[:-5])
    assert still(*["--set", "scroll.smoothing=0.3"] * (change == "setting"))[1] == ticks
