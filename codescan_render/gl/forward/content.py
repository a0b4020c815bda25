"""The draws that one view shows, and ways to pick among them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from codescan_render.core.units import Size
from codescan_render.geometry.culling import Visibility
from codescan_render.geometry.transforms import Array
from codescan_render.gl.forward.painter import Draw
from codescan_render.gl.forward.view import View
from codescan_render.gl.tiles import Tiles

STANDING = 1e-3
"""A thing that sinks into the ground by less than this, in world units, is taken to stand on it."""


class Content(NamedTuple):
    seen: Visibility
    view: View
    ground: Sequence[Draw]
    """These are shaded in the backdrop, so at full size they only hide things."""
    draws: Sequence[Draw]

    @property
    def bounds(self) -> Array:
        """The (n, 2, 2) rectangle around each draw, as shares of the frame."""
        return self.seen.bounds[[draw.row for draw in self.draws]]

    def tiles(self, size: Size, margin: float) -> Tiles:
        return Tiles.around(size, self.bounds, margin)

    def hard_edges(self) -> tuple[float, float]:
        """Returns two depths that have every hard edge between them, and that cut through nothing."""
        spans = [(self.seen.depths[draw.row].tolist(), draw.placement.feathered) for draw in self.draws]
        ends = [depth for span, feathered in spans if not feathered for depth in span] or [0.0]
        near, far = min(ends), max(ends)
        for (nearest, furthest), _ in spans:
            if nearest < far and furthest > near:
                near, far = min(near, nearest), max(far, furthest)
        return near - STANDING, far + STANDING

    def between(self, near: float, far: float, overlap: float = 0.0) -> "Content":
        """Returns the draws that reach between two depths, each cut off at them, or if solid, `overlap` beyond them."""
        kept = []
        for draw in self.draws:
            # What blends would show twice in an overlap.
            more = 0.0 if draw.placement.blends else overlap
            nearest, furthest = self.seen.depths[draw.row]
            if max(nearest, 0) < far + more and furthest > near - more:
                kept.append(draw._replace(uniforms=draw.uniforms | {"uBetween": (near - more, far + more)}))
        return self._replace(draws=kept)

    def out_of_focus(self) -> "Content":
        """Returns the draws, knowing that those with hard edges will be blurred."""
        return self._replace(draws=[draw._replace(blurred=not draw.placement.feathered) for draw in self.draws])

    def across(self, left: float, right: float) -> "Content":
        """Returns the draws that reach between two shares of the frame's width."""
        spans = zip(self.draws, self.bounds[..., 0].tolist(), strict=True)
        return self._replace(draws=[draw for draw, (start, end) in spans if start < right and end > left])

    def sunk(self) -> "Content":
        """Returns the draws of which the ground may hide a part."""
        top = max((self.seen.world[draw.row, 1, 1] for draw in self.ground), default=-math.inf)
        lowest = top - STANDING if self.view.eye[1] > top else math.inf
        return self._replace(draws=[draw for draw in self.draws if self.seen.world[draw.row, 0, 1] < lowest])

    def glass(self) -> list[Draw]:
        """Returns the draws that hide nothing, but that the camera focuses on all the same."""
        return [draw for draw in self.draws if draw.placement.blends and draw.placement.opacity is None]
