import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest
from assets.making import number
from render.card import CardProject, Endless, decoded, names_in, render
from render.processes import DATA, PATIENCE, TOUR, alive, children, interpreters, running, until
from systems import posix

from codescan_render import RenderFailed, open_film
from codescan_render.core.units import Size
from codescan_render.render.cache.keys import Code
from codescan_render.render.cache.store import SegmentCache
from codescan_render.render.devices import find_driver
from codescan_render.render.workers.pool import LocalPool, WorkerDied

SIZE = Size(160, 90)


def fatal_for(tries):
    """A project whose frame 8 kills so many workers."""
    folder = Path("lives").absolute()
    folder.mkdir()
    for life in range(tries):
        (folder / str(life)).touch()
    return CardProject(fatal={8: folder})


def test_a_worker_that_dies_is_replaced():
    render("a.mkv", range(18), fatal_for(1), jobs=1)
    assert [number(frame) for frame in decoded("a.mkv")] == list(range(18))
    assert not names_in("lives")


def test_a_segment_that_keeps_killing_workers_is_reported():
    others = psutil.Process().children()
    cause = "killed" if os.name == "posix" else "exit"
    with pytest.raises(RenderFailed, match=rf"Frames 6 to 11: a worker died on each of 3 tries \({cause}"):
        render("a.mkv", range(12), fatal_for(3), jobs=1)
    assert names_in() == ["lives"] and psutil.Process().children() == others


def test_a_death_on_a_full_disk_is_not_blamed_on_memory(monkeypatch):
    usage, project = shutil.disk_usage("."), fatal_for(3)
    # The disk fills up only once the render has begun.
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage if names_in("lives") else usage._replace(free=0))
    with pytest.raises(RenderFailed, match="is full: make room") as failure:
        render("a.mkv", range(6, 12), project, jobs=1)
    assert "memory" not in str(failure.value)


def test_a_worker_behind_a_launcher_is_paused_and_ended(monkeypatch):
    """A virtual environment's Python on Windows is such a launcher."""
    start, launchers = subprocess.Popen, []

    def launch(command, **options):
        launcher = [sys.executable, "-c", "import subprocess, sys; subprocess.call(sys.argv[1:])"]
        launchers.append(start([*launcher, *command], **options))
        return launchers[-1]

    pool, beats, beating = LocalPool(find_driver(), Code().digest, 1), Path("beats").absolute(), threading.Event()
    monkeypatch.setattr(subprocess, "Popen", launch)
    with ThreadPoolExecutor() as threads:
        try:
            drawing = threads.submit(pool.draw, Endless(), beats, beating.set)
            assert beating.wait(PATIENCE)
            worker = interpreters(launchers[0].pid)[-1]
            pool.hold(True)
            until(lambda: stands_still(beats))
            pool.hold(False)
            before = beats.stat().st_size
            until(lambda: beats.stat().st_size > before)
            pool.hold(True)
        finally:
            pool.close()
        assert isinstance(drawing.exception(), WorkerDied)
    until(lambda: not alive([worker]))


def stands_still(file):
    before = file.stat().st_size
    time.sleep(0.5)
    return file.stat().st_size == before


def test_workers_do_not_run_the_callers_script_again():
    Path("script.py").write_text("from render.card import render\nprint('begun')\nrender('a.mkv', range(2))")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([sys.executable, "script.py"], env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("begun\n", "") and len(decoded("a.mkv")) == 2


def test_two_renders_at_once_with_different_jobs_give_the_same_bytes(monkeypatch):
    monkeypatch.setenv("CODESCAN_CACHE_GB", "0")
    # A Mac lists its devices only on the main thread.
    driver = find_driver()
    monkeypatch.setattr("codescan_render.render.delivery.find_driver", lambda *_, **__: driver)
    with ThreadPoolExecutor() as threads:
        one, two = threads.map(lambda jobs: render(f"{jobs}.mp4", range(48), jobs=jobs), (1, 2))
    assert one.file.read_bytes() == two.file.read_bytes()


def test_a_worker_on_a_gpu_encodes_as_it_draws_and_gives_the_same_bytes(monkeypatch):
    start = LocalPool.__init__
    plain = render("plain.mp4", cache=False, jobs=1)
    monkeypatch.setattr(
        LocalPool,
        "__init__",
        lambda pool, driver, *rest, **more: start(pool, driver._replace(renderer="a GPU"), *rest, **more),
    )
    assert render("overlapped.mp4", cache=False, jobs=1).file.read_bytes() == plain.file.read_bytes()


@posix
def test_a_render_resumes_after_ctrl_c_and_after_kill_9():
    command = "codescan_render", "film", *TOUR, "--fps", 6, "--from", 19, "--to", 27, "--jobs", 2, "--out", "a.mkv"
    store = SegmentCache.of_user()
    Path("a.mkv").write_text("an earlier film")
    # A terminal sends Ctrl-C to every process of the command; kill -9 is sent to the first alone.
    for send, stop, status in (os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGKILL, -9):
        before = store.usage().segments
        with running(*command, stderr=subprocess.PIPE) as process:
            until(lambda before=before: store.usage().segments > before or process.poll())
            workers = children(process)
            send(process.pid, stop)
            assert "Traceback" not in process.communicate(timeout=PATIENCE)[1]
        assert process.returncode == status and len(workers) == 2
        until(lambda workers=workers: not alive(workers))
        assert names_in() == ["a.mkv"] and Path("a.mkv").read_text() == "an earlier film"

    reel = open_film(take=DATA / "tour.json", assets=DATA / "probe", size=SIZE, fps=6)
    assert 0 < reel.render("a.mkv", start=19, end=27).drawn <= 48 - 12
    assert not names_in(store.runs)
    # Drawn here, out of the order and the company that they were drawn in there.
    chosen = [114, 119, 120, 133, 161]
    alone = np.stack(list(reel.frames(k / reel.project.fps for k in chosen)))
    frames = decoded("a.mkv", size=SIZE)
    assert len(frames) == 48 and np.array_equal(frames[np.subtract(chosen, 114)], alone)
