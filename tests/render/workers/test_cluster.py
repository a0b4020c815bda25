"""A real scheduler and real workers, on loopback."""

import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import dask.config
import numpy as np
import psutil
import pytest
from PIL import Image
from render.card import decoded, render
from render.processes import DATA, PATIENCE, alive, children, interpreter, kill, running, until
from systems import working_folder

from codescan_render import BadInput, RenderFailed, open_film
from codescan_render.cli import main
from codescan_render.core.units import Size
from codescan_render.overlay.fonts import SANS
from codescan_render.protocol.registry import film_named
from codescan_render.render.workers import cluster
from codescan_render.render.workers.cluster_key import KEY_VARIABLE, create_key
from codescan_render.render.workers.cluster_nodes import tls_address

SIZE = Size(160, 90)
HERE = working_folder()
"""Workers must use what they are sent, so packs are named by a path that leads nowhere for them."""


@contextmanager
def node(folder, *arguments, module="codescan_render", **environment):
    """Runs a process of the cluster in `folder`."""
    environment = os.environ | {"TMPDIR": str(folder), KEY_VARIABLE: str(folder / "key.pem"), **environment}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with running(module, *arguments, cwd=folder, env=environment, **pipes) as process:
        yield process


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with node(folder, "cluster", "serve", "127.0.0.1:0") as process:
        address = process.stdout.readline().strip()
        assert address, process.stderr.read()
        yield SimpleNamespace(process=process, address=address, folder=folder, key=folder / "key.pem")


@pytest.fixture
def join(served, monkeypatch):
    """Gives this process the key, and yields a function that adds a worker."""
    monkeypatch.setenv(KEY_VARIABLE, str(served.key))
    with ExitStack() as workers:

        def start(**environment):
            command = "cluster", "join", served.address, "--jobs", 1
            worker = workers.enter_context(node(served.folder, *command, **environment))
            assert any(line.startswith("Joined") for line in worker.stderr)
            return worker

        yield start
    with cluster.connect(served.address) as client:
        until(lambda: not client.nthreads())


def test_a_cluster_draws_the_same_frames_though_a_worker_is_killed(served, join):
    workers = join(), join()
    own = Path(shutil.copytree(DATA / "probe", "own/pack")).parent
    changes = [f"fonts.sans={shutil.copy(SANS, own.absolute())}", "team.1.name=Ada"]
    reel = open_film(take=DATA / "tour.json", assets=HERE / "own/pack", size=SIZE, fps=6, set=changes)
    expected = np.stack(list(reel.frames([25, 26.5, 30, 32.5])))
    helpers = []

    def interfere(_):
        if not helpers and all(children(worker) for worker in workers):
            helpers.extend(child for worker in workers for child in children(worker))
            kill(workers[0])

    assert reel.render("a.mkv", start=25, end=33, scheduler=served.address, progress=interfere).drawn == 48
    assert np.array_equal(decoded("a.mkv", size=SIZE)[[0, 9, 30, 45]], expected)
    assert len(helpers) == 2
    until(lambda: not alive(helpers))


def test_a_cluster_draws_the_notes_that_shadow_a_packs_own(served, join):
    join()
    shutil.copytree(film_named("banknotes").pack, "pack")

    def on_the_cluster(out):
        reel = open_film("banknotes", assets=HERE / "pack", size=SIZE, fps=2)
        assert reel.render(out, start=1, end=2, scheduler=served.address).drawn == 2
        frames = decoded(out, size=SIZE)
        assert np.array_equal(frames, np.stack(list(reel.frames([1, 1.5]))))
        return (frames[..., 0] > 2 * frames[..., 1:].max(axis=-1).astype(int) + 40).mean()

    stock = on_the_cluster("stock.mkv")
    for place in range(1, 8):
        assert Path(f"pack/notes/{place}.avif").exists()
        Image.new("RGB", (128, 64), "red").save(f"pack/notes/{place}.png")
    assert on_the_cluster("red.mkv") > stock + 0.1


def test_a_worker_that_would_draw_otherwise_is_refused(served, join):
    join(LP_PERF="no_mipmap")
    with pytest.raises(RenderFailed, match="is refused: its LP_PERF is"):
        render("a.mkv", scheduler=served.address)


def test_every_open_port_asks_for_the_key(served, join):
    assert os.name != "posix" or served.key.stat().st_mode & 0o077 == 0
    create_key(Path("other.pem"))
    for process in served.process, join():
        sockets = interpreter(process).net_connections()
        (port,) = (one.laddr for one in sockets if one.status == psutil.CONN_LISTEN)
        greeted = []
        for key in served.key, "other.pem", None:
            # This client accepts any server, so it is the server that decides.
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            if key:
                context.load_cert_chain(key)
            try:
                with context.wrap_socket(socket.create_connection(port, PATIENCE)) as line:
                    greeted.append(bool(line.recv(1)))
            except (ssl.SSLError, ConnectionError):
                greeted.append(False)
        assert greeted == [True, False, False]


@pytest.mark.parametrize(
    ("key", "message"),
    [("other.pem", "answers there to the key in other.pem"), ("none.pem", "Copy the key"), ("text", "not a cluster's")],
)
def test_a_client_or_a_worker_without_the_key_is_turned_away(key, message, served, monkeypatch, capsys):
    create_key(Path("other.pem"))
    Path("text").write_text("a key")
    monkeypatch.setenv(KEY_VARIABLE, key)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with pytest.raises(BadInput, match=message):
        render("a.mp4", scheduler=served.address)
    with pytest.raises(SystemExit, match="2"):
        main(["cluster", "join", served.address])
    assert message in capsys.readouterr().err


def test_without_a_key_file_dasks_own_certificates_serve(served, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "none.pem")
    own = {f"distributed.comm.tls.{name}": str(served.key) for name in ("ca-file", "client.cert", "client.key")}
    with dask.config.set(own), cluster.connect(served.address) as client:
        assert client.scheduler_info()["address"] == served.address


def test_a_client_without_tls_is_turned_away(served, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with pytest.raises(BadInput, match="starts with tls://"):
        render("a.mp4", scheduler=served.address.replace("tls", "tcp"))


def test_a_port_in_use_is_refused_and_the_key_is_kept(served):
    key = served.key.read_bytes()
    with node(served.folder, "cluster", "serve", served.address) as second:
        errors = second.communicate(timeout=PATIENCE)[1]
    assert second.returncode == 2 and "cannot listen there" in errors and "Traceback" not in errors
    assert served.key.read_bytes() == key


def test_a_cluster_of_dasks_own_commands_renders(tmp_path):
    loopback = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    file = tmp_path / "address.json"
    with node(tmp_path, "scheduler", "--port", 0, "--scheduler-file", file, *loopback, module="dask"):
        address = json.loads(until(lambda: file.exists() and file.read_text().endswith("}") and file.read_text()))
        options = {"module": "dask", "PYTHONPATH": os.pathsep.join(sys.path)}
        with node(tmp_path, "worker", address["address"], "--nthreads", 1, "--no-nanny", *loopback, **options):
            assert render("a.mkv", range(2), scheduler=address["address"]).drawn == 2


@pytest.mark.parametrize(
    ("given", "address"),
    [
        ("farm", "tls://farm:8786"),
        ("farm:9", "tls://farm:9"),
        ("tls://farm:9", "tls://farm:9"),
        ("[::1]", "tls://[::1]:8786"),
    ],
)
def test_an_address_is_completed(given, address):
    assert tls_address(given) == address


@pytest.mark.parametrize("given", ["", "tcp://farm:9", "farm:port", "farm:70000"])
def test_a_bad_address_is_refused(given):
    with pytest.raises(BadInput, match="not an address"):
        tls_address(given)
