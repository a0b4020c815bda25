import base64
import socket
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from codescan_render.assets import download, http_client
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs

BODY = b"good" * 1000


class Handler(BaseHTTPRequestHandler):
    """Misbehaves as the file's name says."""

    def do_GET(self):
        self.server.asked[self.path] += 1
        self.server.proxy_password = self.headers["Proxy-Authorization"]
        name = self.path.rpartition("/")[2]
        whole = {"Content-Length": len(BODY)}
        if name == "silent":
            self.server.closing.wait()
            return
        status, headers, body = {
            "missing": (404, {}, b""),
            "broken": (500, {}, b""),
            "flaky": (503, {}, b"") if self.server.asked[self.path] < 3 else (200, whole, BODY),
            "short": (200, whole, BODY[:100]),
            "chunked": (200, {"Transfer-Encoding": "chunked"}, b"ff\r\ngood"),
            "empty": (200, {}, b""),
            "mended": (200, whole, BODY if self.server.asked[self.path] > 1 else BODY[:100]),
            "unsized": (200, {}, BODY),
            "endless": (200, {}, BODY * 9),
            "huge": (200, {"Content-Length": 1 << 40}, BODY),
            "portal": (200, {}, b"<html>Sign in</html>"),
            "moved": (302, {"Location": "/elsewhere"}, b""),
            "loop": (302, {"Location": self.path}, b""),
            "ftp": (302, {"Location": f"ftp://127.0.0.1:{self.server.server_port}/a"}, b""),
        }.get(name, (200, whole, BODY))
        self.send_response(status)
        for key, value in headers.items():
            self.send_header(key, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        """Keeps the test's output clean."""


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(http_client, "RETRY", http_client.RETRY.new(backoff_factor=0))
    monkeypatch.setattr(http_client, "MAX_BYTES", 2 * len(BODY))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.closing = Counter(), threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/pack"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.closing.set()
        server.shutdown()


def check(asset):
    if not asset.read().startswith(b"good"):
        raise BadInput(f"{asset.path}: not a picture.")


def fetch(url, names, folder):
    """Gives what the progress bar was told."""
    told = []
    download.fetch(url, dict.fromkeys(names, check), folder, lambda *news: told.append(news), Inputs())
    return told


def test_files_arrive_whole_under_their_own_names(server, tmp_path):
    names = ["hero/color noise.mp4", "é#1%.png", "unsized", "moved", "flaky", "mended"]
    told = fetch(server.url + "/", names, tmp_path)
    assert all((tmp_path / name).read_bytes() == BODY for name in names)
    assert {"/pack/hero/color%20noise.mp4", "/pack/%C3%A9%231%25.png"} < set(server.asked)
    assert {(names[0], 0, 4000), (names[0], 4000, 4000), ("unsized", 4000, None)} < set(told)


@pytest.mark.parametrize(
    ("name", "cause", "attempts"),
    [
        ("missing", "HTTP 404 Not Found", 1),
        ("broken", "HTTP 500", 3),
        ("short", "cut short", 3),
        ("chunked", "cut short", 3),
        ("endless", "larger than the limit", 1),
        ("huge", "larger than the limit", 1),
        ("portal", "not a picture", 1),
        ("loop", "redirected in a loop", 11),
        ("empty", "the file is empty", 1),
        ("ftp", "redirected away from the web", 1),
    ],
)
def test_a_failure_is_named_and_leaves_the_earlier_file(server, tmp_path, name, cause, attempts):
    (tmp_path / name).write_text("earlier")
    with pytest.raises(BadInput, match=f"{server.url}/{name}: {cause}"):
        fetch(server.url, [name], tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
    assert server.asked.total() == attempts


def test_one_error_names_every_failure_and_no_folder_is_left(server, tmp_path):
    with pytest.raises(BadInput) as raised:
        fetch(server.url, ["missing", "fine", "portal"], tmp_path / "packs/new")
    assert str(raised.value).splitlines() == [
        f"2 of 3 files could not be fetched, so {tmp_path / 'packs/new'} is left as it was:",
        f"  {server.url}/missing: HTTP 404 Not Found.",
        f"  {server.url}/portal: not a picture.",
    ]
    assert list(tmp_path.iterdir()) == []


def test_a_silent_server_times_out_and_is_then_tried_once_a_file(server, tmp_path, monkeypatch):
    monkeypatch.setattr(http_client, "TIMEOUT", 0.05)
    retries = []
    monkeypatch.setattr(type(http_client.RETRY), "sleep", lambda retry, *_: retries.append(retry))
    with pytest.raises(BadInput, match=r"(?s)a/silent: no answer.*b/silent: no answer"):
        fetch(server.url, ["a/silent", "b/silent"], tmp_path)
    assert len(retries) == 2


def test_a_trickle_meets_the_deadline(server, tmp_path, monkeypatch):
    monkeypatch.setattr(http_client, "DEADLINE", -1)
    with pytest.raises(BadInput, match="still arriving"):
        fetch(server.url, ["fine"], tmp_path)


@pytest.mark.usefixtures("server")
def test_a_refused_connection_is_named(tmp_path):
    # The port is closed, since macOS does not answer at all on one that is bound and not listening.
    with socket.create_server(("127.0.0.1", 0)) as closed:
        port = closed.getsockname()[1]
    with pytest.raises(BadInput, match=r"fine: .*refused"):
        fetch(f"http://127.0.0.1:{port}", ["fine"], tmp_path)


@pytest.mark.parametrize("url", ["{folder}", "file://{folder}", "ftp://127.0.0.1:{port}", "http://", "http://[", ""])
def test_only_a_web_address_is_taken(server, tmp_path, url):
    with pytest.raises(BadInput, match="not a web address"):
        fetch(url.format(folder=tmp_path, port=server.server_port), ["fine"], tmp_path)


def test_an_unwritable_folder_is_refused_before_any_request(server, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BadInput, match="cannot be written"):
        fetch(server.url, ["fine"], tmp_path / "file")
    assert not server.asked


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_file_that_differs_is_kept_and_no_earlier_backup_is_replaced(server, tmp_path):
    for edit in b"first", b"second":
        (tmp_path / "edited").write_bytes(edit)
        fetch(server.url, ["edited", "same"], tmp_path)
    files = {name: data for name, data in tree(tmp_path).items() if data}
    assert files == {"edited": BODY, "same": BODY, "replaced-1/edited": b"first", "replaced-2/edited": b"second"}


@pytest.mark.parametrize("stop", [KeyboardInterrupt, OSError])
@pytest.mark.parametrize("copies", range(5))
def test_a_fetch_that_stops_while_installing_puts_everything_back(server, tmp_path, monkeypatch, stop, copies):
    for name in "a", "z":
        (tmp_path / name).write_text(f"my {name}")
    before, left, copy = tree(tmp_path), iter(range(copies)), download.shutil.copyfile

    def failing(*paths, **options):
        if next(left, None) is None:
            raise stop
        return copy(*paths, **options)

    monkeypatch.setattr(download.shutil, "copyfile", failing)
    with pytest.raises(stop):
        fetch(server.url, ["a", "new/folder/b", "z"], tmp_path)
    assert tree(tmp_path) == before


def test_a_file_that_the_command_reads_is_refused_before_any_request(server, tmp_path):
    (tmp_path / "fine").write_text("a script")
    inputs = Inputs()
    inputs.protect(tmp_path / "fine")
    with pytest.raises(BadInput, match="reads that file"):
        download.fetch(server.url, {"new/other": check, "fine": check}, tmp_path, print, inputs)
    assert (tree(tmp_path), server.asked) == ({"fine": b"a script"}, {})


def test_the_environments_proxy_is_used_unless_the_host_is_exempt(server, tmp_path, monkeypatch):
    """The one server is both the proxy and the origin. A request to a proxy has the whole address as its path."""
    monkeypatch.setenv("http_proxy", f"me:p%40ss@127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "")
    fetch(server.url, ["proxied"], tmp_path)
    assert server.proxy_password == "Basic " + base64.b64encode(b"me:p@ss").decode()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    fetch(server.url, ["direct"], tmp_path)
    assert list(server.asked) == [f"{server.url}/proxied", "/pack/direct"]
