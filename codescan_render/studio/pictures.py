"""Encodes frames for the page: single pictures, and the preview segments that it plays."""

import io
import struct
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil  # type: ignore[import-untyped]
from PIL import Image

from codescan_render.core.units import AnyPixels
from codescan_render.render.frame_renderer import FrameRenderer
from codescan_render.render.workers.jobs import RenderJob


def encoded(pixels: AnyPixels, *, lossless: bool = False) -> bytes:
    """Returns a JPEG, or if it is to be `lossless`, a PNG."""
    image, file = Image.fromarray(pixels).convert("RGB"), io.BytesIO()
    image.save(file, "PNG", compress_level=0) if lossless else image.save(file, "JPEG", quality=90, subsampling=0)
    return file.getvalue()


def lower_priority() -> None:
    """Lowers this process's priority a little, so that the browser stays smooth while every core is drawing."""
    # It may be lower already, and only root can raise it.
    with suppress(psutil.AccessDenied):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 4))


class PreviewJob(RenderJob):
    """Writes a segment as JPEG files, each after its length in four bytes, which any browser plays frame by frame."""

    def run(self, renderer: FrameRenderer, path: Path, drew: Callable[[], object], *, overlap: bool = False) -> None:
        lower_priority()
        with path.open("wb") as file:
            for exposure in self.exposures:
                picture = encoded(renderer.draw(exposure, self.raster))
                file.write(struct.pack("<I", len(picture)) + picture)
                drew()
