"""The `frame` command."""

import json
import os
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from codescan_render.cli.options import Device, Json, NoShortcuts, Quiet, Samples, Shutter, takes_request, text
from codescan_render.cli.progress import say
from codescan_render.core.errors import BadInput

if TYPE_CHECKING:
    from PIL import Image

    from codescan_render.project.project import Request

OUT = "A folder, by default out/frames, or for one still a .png, .jpg, .webp or .tif file."
_JPEG = {"quality": 95, "subsampling": "4:4:4"}
FORMATS: dict[str, dict[str, Any]] = {
    ".png": {"compress_type": zlib.Z_RLE},  # Grain has no repeats to search for.
    ".jpg": _JPEG,
    ".jpeg": _JPEG,
    ".webp": {"quality": 95},
    ".tif": {},
    ".tiff": {},
}
"""Each ending that a still may have, with the options that Pillow saves it with."""


@takes_request
def frame(
    request: "Request",
    at: Annotated[str | None, text("--at", "S,MARK,…", "Times in seconds, or the script's marks.")] = None,
    scroll: Annotated[str | None, text("--scroll", "P,…", "The first moments at these progresses, 0 to 1.")] = None,
    out: Annotated[str, text("--out", "PATH", OUT)] = "out/frames",
    shutter: Shutter = None,
    samples: Samples = None,
    device: Device = "auto",
    no_shortcuts: NoShortcuts = False,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Render stills, as PNG files named for their times, or one as the file that --out names."""
    from codescan_render.api import Reel
    from codescan_render.core.background import one_behind
    from codescan_render.core.outputs import require_writable, written_whole
    from codescan_render.render.devices import find_driver

    if not at and not scroll:
        raise BadInput("Say which frames: --at 2.5,7 or --scroll 0.3.")
    reel = Reel(request)
    project = reel.project
    times = {project.time_of(word) for word in at.split(",")} if at else set()
    times |= {project.time_at_scroll(word) for word in scroll.split(",")} if scroll else set()
    single = _single_file(out, len(times))
    if single and project.transparent and FORMATS[single.suffix.lower()] is _JPEG:
        raise BadInput(f"{out}: the background is transparent, and a JPEG has no alpha. Write a .png, .webp or .tif.")
    files = {time: single or Path(out, f"{float(time):.3f}.png") for time in sorted(times)}
    driver = find_driver(device)
    images = reel.frames(files, shutter=shutter, samples=samples, device=str(driver.device), shortcuts=not no_shortcuts)
    for file in files.values():
        require_writable(file, project.inputs)
    say(f"{len(times)} of {project.size}, on {driver}", quiet)

    def save(image: "Image.Image", file: Path) -> None:
        with written_whole(file, project.inputs) as draft:
            image.save(draft, **FORMATS[file.suffix.lower()])

    with one_behind(save) as save_soon:
        for file, image in zip(files.values(), images, strict=True):
            save_soon(image, file)
    if as_json:
        print(json.dumps([{"time": float(time), "file": str(file)} for time, file in files.items()]))
    elif not quiet:
        print(*files.values(), sep="\n")


def _single_file(out: str, count: int) -> Path | None:
    """Returns the file that `out` names, or None if it names a folder."""
    path = Path(out)
    if not path.suffix or out.endswith(("/", os.sep)) or os.path.isdir(path):  # noqa: PTH112 (Path's own can raise)
        return None
    if path.suffix.lower() not in FORMATS:
        raise BadInput(f"{out}: a still's name ends in one of {', '.join(FORMATS)}. For a folder, end it with /.")
    if count > 1:
        raise BadInput(f"{out}: one file cannot hold {count} stills. Give one time, or name a folder.")
    return path
