"""What `doctor` and `--device auto` make of a device's trial."""

import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from gl.platform.commands import STILL, UNOPTIMISED, run

from codescan_render.core.errors import RenderFailed
from codescan_render.gl.platform import context
from codescan_render.gl.platform.context import Driver
from codescan_render.render import trial_results
from codescan_render.render.cache import keys
from codescan_render.render.devices import find_driver, reference_driver
from codescan_render.render.trial_results import TrialResult, try_device

CPU, GPU = Driver(0, "llvmpipe (LLVM 15.0.6, 128 bits)", "4.5"), Driver(1, "Acme 9000", "4.6 Acme 1.0", 10**9)
ZINK = {"GALLIUM_DRIVER": "zink", "LIBGL_ALWAYS_SOFTWARE": "1", "GALLIVM_PERF": UNOPTIMISED}
NO_GPU = """
from codescan_render.gl.platform import context
software = [driver for driver in context.drivers() if driver.software]
context.survey = lambda: (software, [])
"""

mesa = pytest.mark.skipif(sys.platform != "linux", reason="This needs Mesa's drivers.")
lavapipe = pytest.mark.skipif(not any(Path("/usr/share/vulkan/icd.d").glob("lvp_*")), reason="This needs lavapipe.")


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """Stands in a machine with a GPU and a CPU. It notes each trial, and fails the devices that have a fault."""
    machine = SimpleNamespace(drivers=[CPU, GPU], faults={}, trials=[])
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(context, "drivers", lambda: machine.drivers)
    monkeypatch.setattr(
        trial_results, "_run_trial", lambda n: machine.trials.append(n) or TrialResult(machine.faults.get(n))
    )
    return machine


@lavapipe
def test_zink_on_lavapipe_passes():
    done = run("doctor", "--json", **ZINK)
    (zink,) = (device for device in json.loads(done.stdout)["devices"] if device["renderer"].startswith("zink (llvm"))
    assert (done.returncode, zink["fault"]) == (0, None)


@mesa
def test_a_driver_that_does_not_filter_fails_and_is_used_only_by_name():
    commands = ["doctor"], STILL, [*STILL, "--device", "cpu"]
    doctor, auto, named = (run(*command, before=NO_GPU, LP_PERF="no_linear") for command in commands)
    assert (doctor.returncode, auto.returncode, named.returncode) == (3, 3, 0)
    assert "fails: it does not filter a texture" in doctor.stdout and "Ready" not in doctor.stdout
    assert "failed its trial: it does not filter a texture" in auto.stderr


def test_llvmpipe_costs_no_trial_and_no_digest(machine, monkeypatch):
    machine.drivers = [CPU]
    monkeypatch.delattr(keys, "renderer_identity")
    assert (find_driver(), machine.trials) == (CPU, [])


def test_a_gpu_is_tried_once_for_each_driver_and_version_of_the_code(machine, monkeypatch):
    assert (find_driver(), machine.trials) == (GPU, [1])
    machine.drivers = [CPU, GPU._replace(video_memory=5)]
    assert (find_driver().device, machine.trials) == (1, [1])
    machine.drivers = [CPU, GPU._replace(version="4.6 Acme 1.1")]
    assert (find_driver().device, machine.trials) == (1, [1, 1])
    identity = keys.renderer_identity
    monkeypatch.setattr(keys, "renderer_identity", lambda driver: identity(driver) | {keys.CODE: "other"})
    assert (find_driver().device, machine.trials) == (1, [1, 1, 1])


def test_auto_skips_a_gpu_that_fails_and_says_so_until_it_passes(machine, caplog):
    machine.faults[1] = "it draws black"
    assert [find_driver(), find_driver(), find_driver("gpu"), find_driver("1")] == [CPU, CPU, GPU, GPU]
    warning = f"Device 1, Acme 9000 (GPU), failed its trial: it draws black. Using {CPU}. `doctor` tries it again."
    assert (machine.trials, caplog.messages) == ([1], [warning] * 2)
    machine.faults.clear()
    try_device(GPU)
    assert find_driver() == GPU


def test_with_no_sound_device_nothing_is_drawn(machine):
    machine.drivers, machine.faults[1] = [GPU], "it draws black"
    with pytest.raises(RenderFailed, match="it draws black"):
        find_driver()


@pytest.mark.parametrize("damage", ["", "[]", "{}"])
def test_a_damaged_record_means_another_trial(machine, tmp_path, damage):
    find_driver()
    (record,) = (tmp_path / "cache/codescan-render/devices").iterdir()
    record.write_text(damage)
    assert (find_driver(), machine.trials) == (GPU, [1, 1])


def test_a_cache_that_cannot_be_written_stops_nothing(machine, tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert find_driver() == GPU


@pytest.mark.parametrize(
    ("program", "seconds", "fault"),
    [
        ("import os; os.abort()", 60, "it crashed ("),
        ("raise ValueError('no such format')", 60, "it crashed (ValueError: no such format)"),
        ("import time; time.sleep(60)", 0.1, "it had not drawn the known frames after 0.1 s"),
    ],
)
def test_a_driver_that_crashes_or_hangs_fails(monkeypatch, program, seconds, fault):
    start = subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda _, **options: start([sys.executable, "-c", program], **options))
    monkeypatch.setattr(trial_results, "TRIAL_SECONDS", seconds)
    assert trial_results._run_trial(0).fault.startswith(fault)


def test_goldens_are_drawn_on_the_cpu_unless_there_is_only_a_gpu(machine):
    assert reference_driver() == CPU
    machine.drivers = [GPU]
    assert reference_driver() == GPU
