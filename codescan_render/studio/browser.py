"""Opens the studio in the user's browser, without putting its secret on a command line that other users can read."""

import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

from codescan_render.core.scratch import scratch_folder

REDIRECT = '<!doctype html><meta http-equiv="refresh" content="0; url={0}"><a href="{0}">Open the studio</a>\n'


def open_in_browser(address: str, arrived: threading.Event) -> None:
    """Gives the browser a private file that leads to `address`, and removes it once the browser has `arrived`."""
    # It is in the home folder, and not hidden, since a snap such as Ubuntu's Firefox can read little else. If it cannot
    # be written there, the user still has the printed address.
    with suppress(OSError), scratch_folder(Path.home()) as folder:
        (page := folder / "studio.html").write_text(REDIRECT.format(address), encoding="utf-8")
        # Some ways of opening a browser return only when it closes.
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        arrived.wait()
