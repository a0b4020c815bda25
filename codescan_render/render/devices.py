"""Finds the device that frames are drawn on."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from codescan_render.core.errors import RenderFailed
from codescan_render.render.trial_results import TrialResult, trial_result

if TYPE_CHECKING:
    from codescan_render.gl.platform.context import Driver


def find_driver(device: str = "auto", *, shortcuts: bool = True) -> "Driver":
    """Returns the driver that `--device` names. Only "auto" heeds the trials, and warns of each device it skips."""
    from codescan_render.gl.platform.context import choose, drivers

    available = drivers()
    if device != "auto" or not available:
        return choose(available, device)._replace(plain=not shortcuts)
    chosen, failures = first_sound(available, trial_result)
    if chosen is None:
        raise RenderFailed(f"{' '.join(failures)} Update the driver and run `doctor`, or name a --device all the same.")
    for failure in failures:
        logging.getLogger("codescan_render").warning("%s Using %s. `doctor` tries it again.", failure, chosen)
    return chosen._replace(plain=not shortcuts)


def reference_driver() -> "Driver":
    """Returns the CPU's driver, which draws alike on every machine. Where there is none, as on a Mac, it is a GPU's."""
    from codescan_render.gl.platform.context import drivers

    return next((driver for driver in drivers() if driver.software), None) or find_driver()


def first_sound(
    available: list["Driver"], judge: Callable[["Driver"], TrialResult]
) -> tuple["Driver | None", list[str]]:
    """Returns the most preferred driver that passes, if any does, and a sentence on each that failed before it."""
    from codescan_render.gl.platform.context import by_preference

    failures: list[str] = []
    for driver in by_preference(available):
        if not (fault := judge(driver).fault):
            return driver, failures
        failures.append(f"Device {driver.device}, {driver}, failed its trial: {fault}.")
    return None, failures
