"""Whom the server answers, what it gives them, and how it ends."""

import os
import signal
import socket
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from render.processes import alive, kill, running, until
from studio.directing import SCRIPT, SHORT, SMALL
from systems import posix, symlink

from codescan_render import BadInput
from codescan_render.cli import main
from codescan_render.studio.project_folder import save_upload

DROP = 'drop?name=a.png&edit={"action":"set","keys":["audio"]}'
BROWSING = """
import webbrowser
from codescan_render.cli import main
webbrowser.open = lambda address: print(address, flush=True)
main()
"""


def test_it_answers_only_its_own_page_and_leaves_nothing_running(start, tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(scratch := tmp_path_factory.mktemp("scratch")))
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    outputs = f"[output.away]\nfile = '{elsewhere / 'film.mp4'}'\n[output.long]\nsize = '1920x1080'\n"
    studio = start(script := SHORT + outputs, "--quality", "draft")
    address, (server, *_) = urlsplit(studio.address), studio.processes()
    root = f"http://{address.netloc}/"

    def status(url, method="GET", **options):
        return studio.http.request(method, url, **options).status

    listening = [link.laddr for link in server.net_connections() if link.status == psutil.CONN_LISTEN]
    assert set(listening) == {("127.0.0.1", address.port)}
    assert status(studio.address) == status(f"{studio.address}static/studio/page/main.js") == 200
    assert {
        status(f"{root}{path}") for path in ("", "static/studio/page/main.js", "wrong/", f"{address.path[1:-2]}/")
    } == {403}
    edit = {"action": "set", "keys": ["bpm"], "value": 90}
    for headers in {"Host": "studio.invalid"}, {"Origin": "http://studio.invalid"}, {"Origin": "null"}:
        assert status(f"{studio.address}edit", "POST", json=edit, headers=headers) == 403
    for path in (
        "film.toml",
        "static/film.toml",
        "static/studio/routes.py",
        "segments/..%2Ffilm.toml",
        "sound",
        "rendered",
    ):
        assert status(studio.address + path) == 404
    assert status(f"{studio.address}edit", "POST", body=b"{") == studio.post("picture", frame=-1).status == 400
    assert "not one of the project's takes" in studio.post("choose", take="film.toml").json()["error"]

    assert "only inside the project's folder" in studio.post("render", output="away").json()["error"]
    assert SCRIPT.read_text() == script and not any(elsewhere.iterdir())

    studio.post("playhead", frame=0)
    studio.until(lambda: any(key for *_, key in studio.latest["segments"]["segments"]))
    studio.post("render", output="long")
    studio.until(lambda: studio.latest.get("render", {}).get("done"))
    started = studio.processes()
    assert len(started) >= 4
    assert studio.stop() == (0 if os.name == "posix" else 128 + signal.SIGBREAK)
    assert not alive(started) if os.name == "posix" else until(lambda: not alive(started))
    assert not [*scratch.iterdir(), *Path("out").iterdir()]


@pytest.mark.parametrize("how", [pytest.param("SIGTERM", marks=posix), pytest.param("SIGHUP", marks=posix), "kill -9"])
def test_it_leaves_nothing_when_it_is_stopped_in_the_middle_of_a_drop(how, start, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(scratch := tmp_path_factory.mktemp("scratch")))
    studio = start(SHORT, *SMALL)
    address = urlsplit(studio.address)
    request = f"POST {address.path}{DROP} HTTP/1.1\r\nHost: {address.netloc}\r\nContent-Length: 999999\r\n\r\n"
    with socket.create_connection((address.hostname, address.port)) as line:
        line.sendall(request.encode() + bytes(99999))
        until(lambda: any(path.stat().st_size for path in Path("media").rglob("a.png")))
        assert any(scratch.iterdir())
        started = studio.processes()
        studio.process.send_signal(signal.Signals[how]) if how.startswith("SIG") else kill(studio.process)
        until(lambda: not alive(started))
    assert not [*scratch.iterdir(), *Path("media").iterdir()]


def test_a_drop_does_not_follow_a_link_out_of_the_folder(tmp_path_factory):
    async def chunks():
        yield b"1"

    symlink("media", elsewhere := tmp_path_factory.mktemp("elsewhere"))
    with pytest.raises(BadInput, match="only inside the project's folder"):
        save_upload(chunks(), 1, "a.png", Path()).send(None)
    assert not any(elsewhere.iterdir())


def test_the_browser_is_led_to_the_secret_by_a_private_file(browser, tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(home))
    SCRIPT.write_text(SHORT)
    Path("browsing.py").write_text(BROWSING)
    with running("browsing", "studio", "--quiet", *SMALL, stdout=subprocess.PIPE) as process:
        address, given = (process.stdout.readline().strip() for _ in range(2))
        assert urlsplit(address).path.strip("/") not in given
        (folder,) = home.glob("codescan-*")
        assert os.name != "posix" or folder.stat().st_mode & 0o077 == 0
        with browser.new_page() as page:
            page.goto(given, wait_until="commit")
            page.wait_for_url(f"{address}**", wait_until="commit")
        until(lambda: not any(home.glob("codescan-*")))


def test_it_starts_on_a_broken_script_and_shows_the_film_once_that_is_mended(start):
    studio = start(SHORT.replace('"First words"', '"First words'), *SMALL)
    assert studio.film is None and "(at line 6," in studio.latest["state"]["problem"]
    SCRIPT.write_text(f'{SHORT}[theme]\nlogo = "logo.svg"\n')
    studio.until(lambda: "logo.svg: No such file" in studio.latest["state"]["problem"])
    Path("logo.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle r="2"/></svg>')
    studio.until(lambda: studio.film)
    assert (studio.film["count"], studio.latest["state"]["problem"]) == (60, None)


def test_a_slip_in_the_command_is_refused_at_once(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for option, value in ("--port", str(taken.getsockname()[1])), ("--size", "large"), ("--script", "missing.toml"):
            with pytest.raises(SystemExit) as stopped:
                main(["studio", "--no-open", option, value])
            assert stopped.value.code == 2 and value in capsys.readouterr().err
