"""Serves the studio on this machine until it is interrupted."""

import gc
import os
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn

from codescan_render.core.errors import BadInput
from codescan_render.core.scratch import scratch_folder
from codescan_render.studio.guard import LOOPBACK, AccessGuard
from codescan_render.studio.rendering import FilmCommand
from codescan_render.studio.routes import application
from codescan_render.studio.studio import Studio

REDIRECT = '<!doctype html><meta http-equiv="refresh" content="0; url={0}"><a href="{0}">Open the studio</a>\n'
SWITCH_SECONDS = 0.001
"""Python's thread switch interval. A request needs the interpreter's lock several times while the studio is busy."""


def serve(command: FilmCommand, port: int, ready: Callable[[str], object], *, browse: bool) -> None:
    """Listens on `port`, or with 0 on any that is free, and calls `ready` with the page's address.

    With `browse`, it also opens the page.
    """
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise BadInput(f"--port {port}: {os.strerror(error.errno or 0)}. Name another, or leave it out.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # The studio collects garbage after each edit, and need not search all that the imports have made.
    gc.freeze()
    with listener, Studio(command) as studio:
        port, secret = listener.getsockname()[1], secrets.token_urlsafe(16)
        app = AccessGuard(application(studio, secret), port, secret)
        config = uvicorn.Config(app, log_config=None, log_level="error", lifespan="off", ws="none", proxy_headers=False)
        sys.setswitchinterval(SWITCH_SECONDS)
        # The thread ends with the process. Waiting for it would mean waiting for every open page to hang up.
        threading.Thread(target=uvicorn.Server(config).run, args=([listener.dup()],), daemon=True).start()
        ready(address := f"http://{LOOPBACK}:{port}/{secret}/")
        if browse:
            threading.Thread(target=_open_in_browser, args=(address, app.admitted), daemon=True).start()
        studio.run()


def _open_in_browser(address: str, arrived: threading.Event) -> None:
    """Gives the browser a private file that leads to `address`, and removes it once the browser has `arrived`.

    So the secret is never on a command line, which other users can read.
    """
    # It is in the home folder, and not hidden, since a snap such as Ubuntu's Firefox can read little else. If it cannot
    # be written there, the user still has the printed address.
    with suppress(OSError), scratch_folder(Path.home()) as folder:
        (page := folder / "studio.html").write_text(REDIRECT.format(address), encoding="utf-8")
        # Some ways of opening a browser return only when it closes.
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        arrived.wait()
