"""The work of drawing one segment, and the form in which it travels to another process or machine."""

import io
import pickle
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from codescan_render.core.inputs import Asset
from codescan_render.core.units import Size
from codescan_render.encode.codecs import Encoding
from codescan_render.encode.segments import segment_writer
from codescan_render.render.cache.keys import PluginVersion
from codescan_render.render.exposure import Exposure
from codescan_render.render.frame_renderer import FrameRenderer, MakeSceneRenderer, Raster


class RenderJob(NamedTuple):
    """Everything that a worker needs in order to draw and encode one segment."""

    make_scene_renderer: MakeSceneRenderer
    encoding: Encoding
    viewport: Size
    exposures: Sequence[Exposure]
    plugin: PluginVersion | None = None

    @property
    def raster(self) -> Raster:
        codec, size, *_ = self.encoding
        return Raster(size, self.viewport, codec.deep, codec.alpha, codec.pixel_format == "yuv420p")

    def run(self, renderer: FrameRenderer, path: Path, drew: Callable[[], object], *, overlap: bool = False) -> None:
        """Writes the segment to `path`, and calls `drew` after each frame.

        With `overlap`, a second thread converts and encodes each frame while the next is drawn.
        """
        with segment_writer(path, self.encoding, renderer.stopwatch, background=overlap) as write:
            for exposure in self.exposures:
                write(renderer.draw_to_encode(exposure, self.raster))
                drew()

    def packed(self) -> "PackedJob":
        """Pickles the job, with an index in place of each asset."""
        indices: dict[Asset, int] = {}

        class Pickler(pickle.Pickler):
            def persistent_id(self, value: object) -> int | None:
                return indices.setdefault(value, len(indices)) if isinstance(value, Asset) else None

        Pickler(file := io.BytesIO()).dump(self)
        return PackedJob(file.getvalue(), tuple(indices))


class PackedJob(NamedTuple):
    """A pickled job, with the assets that its frames show listed apart, so that copies can take their places."""

    data: bytes
    assets: tuple[Asset, ...]

    def unpacked(self) -> RenderJob:
        assets = self.assets

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, index: int) -> Asset:
                return assets[index]

        job: RenderJob = Unpickler(io.BytesIO(self.data)).load()
        return job
