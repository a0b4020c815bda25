"""The `doctor` command, which tries out this machine."""

import json
import platform
from typing import Any

import typer

from codescan_render.cli.options import Json
from codescan_render.core.errors import BadInput, RenderFailed

ENCODERS = ("libx264", "libx265", "prores_ks", "libvpx-vp9", "ffv1", "gif", "png", "aac")


def examine() -> dict[str, Any]:
    """Returns the report, in the form that `--json` prints."""
    import av
    import uharfbuzz  # type: ignore[import-untyped]

    report: dict[str, Any] = {
        "python": f"{platform.python_version()} on {platform.system()} {platform.machine()}",
        "devices": [],
        "unusable_devices": [],
        "encoders": {name: name in av.codecs_available for name in ENCODERS},
        "text_layout": f"HarfBuzz {uharfbuzz.version_string()}",
        "problems": [],
    }
    try:
        _examine_drawing(report)
    except (BadInput, RenderFailed, OSError) as error:
        report["problems"].append(str(error))
    if missing := [name for name, present in report["encoders"].items() if not present]:
        report["problems"].append(
            f"PyAV has no {', '.join(missing)}. Install its wheel: pip install --force-reinstall --only-binary av av"
        )
    return report


def _examine_drawing(report: dict[str, Any]) -> None:
    """Adds each device and its result to the report, and raises whatever would stop a render."""
    from codescan_render.api import open_film
    from codescan_render.gl.platform.context import survey
    from codescan_render.render.devices import find_driver, first_sound
    from codescan_render.render.trial_results import try_device

    usable, unusable = survey()
    trial_results = {driver: try_device(driver) for driver in usable}
    default, _ = first_sound(usable, trial_results.__getitem__)
    report["unusable_devices"] = [{"device": error.device, "cause": error.cause} for error in unusable]
    report["devices"] = [
        {**driver._asdict(), "gpu": not driver.software, "default": driver == default, **result._asdict()}
        for driver, result in trial_results.items()
    ]
    # With no default, this raises what any other command would.
    driver = default or find_driver()
    # The trials drew only scenes. This frame needs the shipped script, the fonts and the overlay.
    open_film(size="160x90").frame(0, device=str(driver.device))


def _device_lines(found: dict[str, Any]) -> str:
    from codescan_render.render.known_frames import SIZE
    from codescan_render.render.workers.machine import in_units

    facts = ["GPU" if found["gpu"] else "CPU"]
    facts += [f"{in_units(found['video_memory'])} free"] if found["video_memory"] else []
    facts += ["the default"] if found["default"] else []
    result = (
        f"fails: {found['fault']}" if found["fault"] else f"passes, at {found['fps']:.0f} frames of {SIZE} a second"
    )
    return f"{found['renderer']}, OpenGL {found['version']} ({', '.join(facts)})\n{'':13}{result}"


def doctor(as_json: Json = False) -> None:
    """Try out every device, and say what to install if this machine cannot render."""
    report = examine()
    if as_json:
        print(json.dumps(report, indent=2))
    else:
        devices = {found["device"]: _device_lines(found) for found in report["devices"]}
        devices |= {found["device"]: f"cannot be used: {found['cause']}" for found in report["unusable_devices"]}
        print(f"python       {report['python']}")
        for number, lines in sorted(devices.items()):
            print(f"device {number:<6}{lines}")
        print(f"encoders     {', '.join(name for name, present in report['encoders'].items() if present)}")
        print(f"text layout  {report['text_layout']}")
        print("\n".join(report["problems"]) or "Ready to render.")
    if report["problems"]:
        raise typer.Exit(3)
