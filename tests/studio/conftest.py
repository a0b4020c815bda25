import os
from contextlib import ExitStack

import pytest
from paths import ROOT
from playwright.sync_api import expect
from review.conftest import browser, firefox  # noqa: F401
from studio.directing import Tab

from tools.studio_client import StudioClient

PATIENCE_MS = 60_000
WITHOUT_PLAYBACK = """
from codescan_render.studio.segments import PreviewSegments
PreviewSegments.work = lambda _: False
from codescan_render.cli import main
main()
"""
"""A studio that does not draw the whole film again in the background after each edit, and so cannot play it."""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts a real studio in the test's folder, with this script if one is given."""
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")]).rstrip(os.pathsep))
    with ExitStack() as running:

        def start(script, *options, plays=True):
            if script:
                (tmp_path / "film.toml").write_text(script)
            program = ("-m", "codescan_render") if plays else ("-c", WITHOUT_PLAYBACK)
            return running.enter_context(StudioClient(tmp_path, "--jobs", "1", *options, program=program))

        yield start


@pytest.fixture
def open_tab(browser, start):  # noqa: F811
    """Opens a studio in a tab, which fails its test if it throws, breaks its policy or asks another server."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=PATIENCE_MS)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda said: said.type == "error" and "Failed to load" not in said.text and faults.append(said))

    def open_tab(script, *options, frame="", plays=True):
        studio = start(script, *options, plays=plays)
        page.on("request", lambda request: request.url.startswith(studio.address) or faults.append(request.url))
        page.goto(f"{studio.address}#{frame}")
        return Tab(page, studio)

    yield open_tab
    page.close()
    expect.set_options(timeout=None)
    assert not faults
