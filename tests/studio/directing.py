"""What the studio's tests do: in a browser's tab, or on a workspace with no server."""

import base64
import io
import tomllib
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from codescan_render import open_film
from codescan_render.project.project import Request
from codescan_render.render.options import Options
from codescan_render.studio.editor import Editor
from codescan_render.studio.edits import read_edit

SCRIPT = Path("film.toml")
SMALL = ("--size", "320x180", "--fps", "10")
SHORT = """\
# A short film.
version = 1
film = "codescan"

[words] # Ours.
headline = "First words" # Keep this short.

[lights]
cast = false # This halves the time to draw a frame.

[shot.room]
beats = [{ hold = 3, mark = "open", mark_at = 0.9 }, { move = [0.3, 0.5], seconds = 1, mark = "moved" }]

[shot.flight]
beats = [{ scroll = 0.1, seconds = 2, mark = "away", mark_at = 0.5 }]
"""


def written():
    return tomllib.loads(SCRIPT.read_text())


def rendered(at, **request):
    """Returns the frame that the library draws from the files as they are."""
    return np.asarray(open_film(**{"size": "320x180", "fps": 10} | request).frame(at), float)


def difference(first, second):
    return np.abs(first - second).mean()


class Desk:
    """A workspace, edited as the page edits it."""

    def __init__(self, text=None, **request):
        if text:
            SCRIPT.write_bytes(text.encode())
        self.notices = []
        self.editor = Editor(Request(**{"fps": 10} | request), Options(), self._told)
        self.workspace = self.editor.workspace
        self.editor.reload()
        assert self.workspace.problem is None, self.workspace.problem

    @property
    def film(self):
        return self.workspace.film

    @property
    def project(self):
        return self.workspace.version.project

    @property
    def cuts(self):
        return [(cut["name"], cut["start"], cut["end"]) for cut in self.film["cuts"]]

    def edit(self, action, dotted=None, value=None, **fields):
        if action in ("undo", "redo"):
            return self.editor.step_history(back=action == "undo")
        fields |= ({"keys": dotted.split(".")} if dotted else {}) | ({} if value is None else {"value": value})
        return self.editor.apply(read_edit({"action": action, "seen": self.film["version"]} | fields, "The edit"))

    def show(self, output=None, take=None, uncut=True):
        self.editor.choose(output, take, uncut=uncut)

    def finish(self):
        """Does the checks that the studio makes in the background."""
        while self.editor.work():
            pass

    def _told(self, topic, value):
        self.notices += [value] if topic == "notice" else []


class Tab:
    def __init__(self, page, studio):
        self.page, self.studio = page, studio
        self.picture = page.locator("#picture")
        self.settle()

    def settle(self, frame=None):
        """Waits for the sharp picture of the server's latest version, or of a later one."""
        selector = "#picture[data-quality=sharp]" + ("" if frame is None else f'[data-frame="{frame}"]')
        is_recent = "([selector, version]) => document.querySelector(selector)?.dataset.version >= version"
        self.page.wait_for_function(is_recent, arg=[selector, self.studio.film["version"]])

    def after(self, act, frame=None):
        """Does something that changes the film, and waits for its picture."""
        before = self.studio.film["version"]
        act()
        self.studio.until(lambda: self.studio.film["version"] != before)
        self.settle(frame)

    def pixels(self):
        data = base64.b64decode(self.picture.evaluate("(canvas) => canvas.toDataURL()").partition(",")[2])
        return np.asarray(Image.open(io.BytesIO(data)).convert("RGB"), float)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def show(self, tab):
        self.page.get_by_role("tab", name=tab).click()

    def x_of(self, frame):
        lanes = self.page.locator(".lanes").bounding_box()
        return lanes["x"] + lanes["width"] * frame / self.studio.film["count"]

    def scrub(self, frame):
        self.page.mouse.click(self.x_of(frame + 0.5), self.page.locator("[data-lane=time]").bounding_box()["y"] + 8)
        self.settle(frame)

    def drag(self, locator, pixels):
        box = locator.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + pixels, y, steps=3)
        self.page.mouse.up()

    def drop(self, selector, name, data):
        transfer = self.page.evaluate_handle(
            """([name, data]) => {
              const transfer = new DataTransfer();
              transfer.items.add(new File([Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0))], name));
              return transfer;
            }""",
            [name, base64.b64encode(data).decode()],
        )
        self.page.dispatch_event(selector, "drop", {"dataTransfer": transfer})

    def drop_from_desktop(self, locator, path, share=0.5):
        """Drags a file from outside the browser, as the system would, to a share of an element's width."""
        box, devtools = locator.bounding_box(), self.page.context.new_cdp_session(self.page)
        point = {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for kind in "dragEnter", "dragOver", "drop":
            devtools.send("Input.dispatchDragEvent", {"type": kind, "data": data} | point)

    def add(self, what):
        self.page.get_by_label("Add", exact=True).select_option(what)

    def field(self, label):
        return self.page.get_by_label(label, exact=True).filter(visible=True)

    def says(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)
