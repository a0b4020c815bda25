from types import SimpleNamespace

import psutil
import pytest

from codescan_render.core.units import Size
from codescan_render.render.workers import machine

FULL_HD, GB = Size(1920, 1080), 10**9


@pytest.fixture(autouse=True)
def own_root(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "ROOT", tmp_path)


@pytest.fixture
def memory(monkeypatch):
    """Stands in a machine of 32 cores, and returns its memory, which a test may change."""
    memory = SimpleNamespace(available=900 * GB)
    monkeypatch.setattr(psutil, "Process", lambda: SimpleNamespace(cpu_affinity=lambda: range(32)))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    return memory


@pytest.mark.parametrize(
    ("files", "jobs"),
    [
        ({}, 32),
        ({"a/b/cpu.max": "max 100000", "a/b/memory.max": "max"}, 32),
        ({"a/cpu.max": "250000 100000"}, 3),
        ({"memory.max": "2500000000"}, 2),
        ({"cpu,cpuacct/cpu.cfs_quota_us": "-1", "cpu,cpuacct/cpu.cfs_period_us": "9"}, 32),
        ({"cpu,cpuacct/cpu.cfs_quota_us": "45", "cpu,cpuacct/cpu.cfs_period_us": "9"}, 5),
        ({"memory/c/memory.limit_in_bytes": "2500000000"}, 2),
    ],
)
def test_default_jobs_respect_a_containers_limits(files, jobs, tmp_path, memory):
    limits = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in {"proc/self/cgroup": "4:memory:/c\n3:cpu,cpuacct:/c\n0::/a/b", **limits}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert machine.default_jobs(FULL_HD, gpu=False) == jobs


@pytest.mark.parametrize(("available", "jobs"), [(4 * GB, 3), (1000, 1)])
def test_default_jobs_respect_memory(available, jobs, memory):
    memory.available = available
    assert machine.default_jobs(FULL_HD, gpu=False) == jobs


@pytest.mark.parametrize(
    ("size", "video_memory", "jobs"),
    [
        (FULL_HD, GB, 1),
        (FULL_HD, 4 * GB, 7),
        (Size(3840, 2160), 4 * GB, 1),
        (FULL_HD, 80 * GB, 16),
        (FULL_HD, 1000, 1),
    ],
)
def test_default_jobs_respect_video_memory(size, video_memory, jobs, memory):
    assert machine.default_jobs(size, gpu=True, video_memory=video_memory) == jobs


def test_a_gpu_that_tells_nothing_is_taken_to_be_small_and_to_share_the_systems_memory(memory):
    assert machine.default_jobs(FULL_HD, gpu=True) == 3
    memory.available = 4 * GB
    assert machine.default_jobs(FULL_HD, gpu=True) == 2


def test_a_system_with_no_affinity_has_all_its_cores(monkeypatch):
    monkeypatch.setattr(psutil, "Process", SimpleNamespace)
    monkeypatch.setattr(psutil, "cpu_count", lambda: 10)
    assert machine.usable_cores() == 10


def test_a_small_need_is_not_shown_as_nothing():
    assert [machine.in_units(size) for size in (0, 1, 43_000, 2_500_000, 3 * GB)] == [
        "0.0 MB",
        "1 kB",
        "43 kB",
        "2.5 MB",
        "3.0 GB",
    ]
