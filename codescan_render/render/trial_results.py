"""Runs a trial of whether a device draws the known frames correctly, and caches the result for the user."""

import hashlib
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset, Inputs
from codescan_render.core.outputs import written_whole
from codescan_render.core.resources import PACKAGE
from codescan_render.render.cache.store import user_caches

if TYPE_CHECKING:
    from codescan_render.gl.platform.context import Driver

TRIAL_SECONDS = 180
"""How long a trial may last before its driver is taken to have hung."""


class TrialResult(NamedTuple):
    fault: str | None
    """A clause that says how the device failed, or None if it passed."""
    fps: float | None = None
    """The speed of a device that passed, in frames a second, over the known frames that have no motion blur."""


def trial_result(driver: "Driver") -> TrialResult:
    """Returns the cached result for a driver if it is still valid, and otherwise runs a trial."""
    result, conditions = _cached(driver)
    # llvmpipe drew the known frames, so it is trusted until it has failed. A machine with no GPU thus starts no trial.
    if driver.renderer.startswith("llvmpipe") and not result.fault:
        return result
    return result if conditions == _conditions(driver) else try_device(driver)


def try_device(driver: "Driver") -> TrialResult:
    """Runs a trial, and caches its result."""
    conditions, result = _conditions(driver), _run_trial(driver.device)
    # With a cache that is full or read-only, the next command runs the trial again.
    with suppress(BadInput, OSError), written_whole(_record_of(driver), Inputs()) as draft:
        draft.write_text(json.dumps({"conditions": conditions, **result._asdict()}), encoding="utf-8")
    return result


def _run_trial(device: int) -> TrialResult:
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", "codescan_render.render.trial", str(device)],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TRIAL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return TrialResult(f"it had not drawn the known frames after {TRIAL_SECONDS} s")
    if done.returncode < 0:
        return TrialResult(f"it crashed ({str(signal.strsignal(-done.returncode)).lower()})")
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2] or f"exit {done.returncode:#x}"
        return TrialResult(f"it crashed ({last_line:.200})")
    return TrialResult(*json.loads(done.stdout.splitlines()[-1]))


def _cached(driver: "Driver") -> tuple[TrialResult, str | None]:
    """Returns a driver's cached result and the `_conditions` of its trial, or a pass and None if it has had none."""
    try:
        record = json.loads(_record_of(driver).read_bytes())
        return TrialResult(record["fault"], record["fps"]), record["conditions"]
    except (OSError, ValueError, LookupError, TypeError):
        return TrialResult(None), None


def _conditions(driver: "Driver") -> str:
    """Returns a digest of all that a result depends on: the driver, our code, the libraries and the known frames."""
    from codescan_render.render.cache.keys import renderer_identity

    return _digest(renderer_identity(driver), [Asset.at(path) for path in sorted(PACKAGE.glob("films/*/known/[!.]*"))])


def _record_of(driver: "Driver") -> Path:
    name = _digest(driver.device, driver.renderer, driver.version)
    return user_caches() / "codescan-render" / "devices" / f"{name}.json"


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]
