import os
import socket
from typing import NamedTuple

import numpy as np
import pytest
from assets.making import H264, encode, numbered
from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright
from review.pages import SHOT_LIST
from systems import installed_browser

from codescan_render.cli import main

UNWANTED_FEATURES = (
    # Each new window would start pages of the browser's own, which cost more than most of ours.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "PreloadTopChromeWebUI", "InitialWebUI", "WebUIReloadButton"),
    "SpareRendererForSitePerProcess",
    # This list replaces Playwright's own, in which these keep the browser steady and off the network.
    *("DestroyProfileOnBrowserClose", "PaintHolding", "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable"),
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "SuppressFullscreenFromUnfocusedView", "LensOverlay", "MediaRouter"),
    *("OptimizationHints", "NetworkTimeServiceQuerying", "AimEnabled", "PreconnectToSearch", "msForceBrowserSignIn"),
)


class Done(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="module")
def browser():
    chromium = installed_browser("chromium", "chromium-browser", "google-chrome", "Google Chrome", "chrome", "msedge")
    with sync_playwright() as playwright:
        options = "--disable-gpu", "--disable-quic", f"--disable-features={','.join(UNWANTED_FEATURES)}"
        yield playwright.chromium.launch(executable_path=chromium, args=options)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    # On Linux it needs libavcodec, for H.264.
    program = installed_browser("firefox-esr", "firefox")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    browser = Marionette(
        bin=program,
        port=port,
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
        prefs={"network.dns.disabled": True},
    )
    browser.start_session()
    yield browser
    browser.quit(in_app=False, clean=True)
    browser.cleanup()


@pytest.fixture
def page(browser):
    """A tab that fails its test if it logs an error or asks for anything that is not on disk or on a test's server."""
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "console",
        lambda message: (
            message.type == "error" and "ERR_FILE_NOT_FOUND" not in message.text and faults.append(message.text)
        ),
    )
    local = "file:", "data:", "blob:", "http://127.0.0.1:"
    page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def phone(browser):
    """A narrow tab with a touch screen."""
    with browser.new_page(viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True) as page:
        yield page


@pytest.fixture(scope="session")
def large_film(tmp_path_factory):
    """A video like `film`, with so much noise in it that a browser must start before it has the whole file."""
    frames = numbered(80).repeat(2, axis=1).repeat(2, axis=2)
    frames[:, 32:] = np.random.default_rng(0).integers(0, 256, frames[:, 32:].shape)
    file = tmp_path_factory.mktemp("served") / "film.mp4"
    return encode(file, frames, f"{H264} -g 20 -movflags faststart", SHOT_LIST.fps)


@pytest.fixture(scope="session")
def film(tmp_path_factory):
    """A video whose 80 frames each show their own index."""
    # Each of these characters means something in an address. Windows allows no colon in a name.
    name = "a #1; 100%.mp4" if os.name == "nt" else "a #1: 100%.mp4"
    return encode(tmp_path_factory.mktemp("review") / name, numbered(80), f"{H264} -g 20", SHOT_LIST.fps)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main(list(map(str, arguments)))
        return Done(stopped.value.code, *capsys.readouterr())

    return run
