"""How much of this machine a render may use: its cores, its memory and its disks."""

import math
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import psutil  # type: ignore[import-untyped]

from codescan_render.core.units import Size

WORKER_BYTES, WORKER_BYTES_A_PIXEL = 450 << 20, 300
"""The memory that a worker is assumed to need, fixed and for each pixel, with the codec that needs most."""
WORKER_VIDEO_BYTES, FULL_HD_PIXELS = 450_000_000, 1920 * 1080
"""The video memory that a worker takes at 1920×1080. A larger frame takes more in proportion."""
VIDEO_SHARE = 0.8
"""The share of the free video memory that the workers may fill. The rest is left for the desktop."""
ASSUMED_VIDEO_BYTES = 2_000_000_000
"""The video memory that is taken to be free when the driver does not tell."""
MOST_GPU_WORKERS = 16
ROOT = Path("/")


def default_jobs(size: Size, *, gpu: bool, video_memory: int | None = None) -> int:
    """Returns how many workers the cores and the memory allow. `video_memory` is the GPU's free bytes, if known."""
    pixels = size.width * size.height
    each, most = WORKER_BYTES + WORKER_BYTES_A_PIXEL * pixels, usable_cores()
    if gpu:
        video = WORKER_VIDEO_BYTES * max(pixels, FULL_HD_PIXELS) // FULL_HD_PIXELS
        most = min(most, MOST_GPU_WORKERS, int(VIDEO_SHARE * (video_memory or ASSUMED_VIDEO_BYTES) / video))
        # A GPU that tells nothing is likely to be an integrated one, which draws on the system's memory.
        each += 0 if video_memory else video
    return max(min(most, usable_memory() // each), 1)


def usable_cores() -> int:
    """Returns how many cores this process may run on, within its container's quota."""
    # macOS does not tie a process to cores.
    affinity = getattr(psutil.Process(), "cpu_affinity", None)
    cores = len(affinity()) if affinity else psutil.cpu_count() or 1
    quotas = _limits("cpu", "cpu.max"), _limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    return min([cores, *(math.ceil(quota / period) for found in quotas for quota, period in found)])


def usable_memory() -> int:
    """Returns the bytes that can be had without swapping, within the container's limit."""
    available: int = psutil.virtual_memory().available
    limits = *_limits("memory", "memory.max"), *_limits("memory", "memory.limit_in_bytes")
    return min([available, *(limit for (limit,) in limits)])


def _limits(controller: str, *files: str) -> Iterator[list[int]]:
    """Yields the numbers in `files` for each Linux control group, of either version, that limits this process."""
    membership = ROOT / "proc/self/cgroup"
    for line in membership.read_text().splitlines() if membership.exists() else ():
        _, controllers, group = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            for level in Path(group), *Path(group).parents:
                paths = [ROOT / "sys/fs/cgroup" / controllers / level.relative_to("/") / name for name in files]
                words = [word for path in paths if path.exists() for word in path.read_text().split()]
                # No limit is written "max" or "-1".
                if words and all(word.isdigit() for word in words):
                    yield [int(word) for word in words]


def shortage(needs: Iterable[tuple[Path, int]]) -> str | None:
    """Returns a sentence naming the disk that lacks room for the bytes needed in these folders, if one does."""
    folders: dict[int, Path] = {}
    totals: Counter[Path] = Counter()
    for folder, size in needs:
        totals[folders.setdefault(folder.stat().st_dev, folder)] += size
    for folder, total in totals.items():
        if total > (free := shutil.disk_usage(folder).free):
            return (
                f"{folder}: this render needs at least {in_units(total)} on this disk, which has {in_units(free)} free."
            )
    return None


def in_units(size: int) -> str:
    """Formats a count of bytes in kB, MB or GB. A count above 0 is never rounded down to 0."""
    if 0 < size < 1e5:
        return f"{math.ceil(size / 1e3)} kB"
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"
