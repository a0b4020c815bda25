"""Puts footage on a model's nodes and materials."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from codescan_render.assets.clips import Clip, open_footage, open_whole, whole_shares
from codescan_render.assets.fitting import contained_shares
from codescan_render.assets.model import Part
from codescan_render.core.errors import BadSetting, suggest
from codescan_render.core.inputs import Inputs
from codescan_render.core.units import Point, Size
from codescan_render.films.scene.settings import Screen
from codescan_render.films.scene.staging import Staged
from codescan_render.geometry.proxies import face_vectors
from codescan_render.geometry.transforms import Array, winding
from codescan_render.geometry.upright import Rectangle, upright_rectangle
from codescan_render.protocol.film import Picture, Screening

TALL = 1.25
"""A picture scrolls if it is this many times as tall as its screen, at the screen's width."""
SCROLL_SPEED = 0.45
"""The most screens that a picture scrolls in a second, on average, when it does so by itself."""
LARGEST_PAGE = 40e6
"""The most pixels that a picture which scrolls is kept at."""


class Feed(NamedTuple):
    """What one part of the model shows."""

    part: int
    """The part's index in the model."""
    rectangle: Rectangle
    """Where the picture lies while the model is at rest."""
    clip: Clip
    rows: int = 0
    """If the picture scrolls, the count of its rows that the screen shows. A frame is then the number of the first."""


class Playing(NamedTuple):
    name: str
    """The screen's name among the settings."""
    feed: Feed
    footage: Screen
    start: Fraction

    def frame_at(self, time: Fraction, duration: Fraction, scroll: float | None) -> int:
        _, _, clip, rows = self.feed
        if not rows:
            return clip.frame_at(time - self.start)
        hidden = clip.size.height - rows
        if scroll is not None:
            return round(min(scroll * rows, hidden))
        # It goes down and back in each round of the scene, so that a loop has no seam.
        reach = min(hidden, SCROLL_SPEED * rows * float(duration) / 2)
        return round(reach * (1 - math.cos(math.tau * float((time - self.start) / duration))) / 2)

    def picture(self, frame: float) -> Picture:
        """Returns the footage for a cut that opens out of the screen into a frame of that aspect ratio."""
        _, rectangle, clip, rows = self.feed
        left, top, right, bottom = (0, 0, 1, rows / clip.size.height) if rows else clip.window
        across, down = contained_shares(frame, rectangle.aspect)
        window: tuple[Point, Point]
        window = ((left + right) / 2, (top + bottom) / 2), ((right - left) * across, (bottom - top) * down)
        return Picture(self.footage, Screening(lambda _: window, lambda at: clip.position_at(at - self.start)))


def playlist(
    model: Staged, screens: Mapping[str, Screen], size: Size, eye: Array | None, ground: str, inputs: Inputs
) -> Iterator[Playing]:
    """Opens each screen's footage. A screen that has two sides shows it to the `eye`, or else to the front."""
    world, indices = model.model.world(), {part: index for index, part in enumerate(model.model.parts)}
    for name, footage in screens.items():
        key, parts = f"screens.{name}", _parts_named(model, name)
        if footage.file is None:
            raise BadSetting(key, 'give this screen a "file".')
        if isinstance(footage.at, str):
            raise BadSetting(f"{key}.at", "give a time in seconds.")
        whole = open_whole(footage, inputs, ground)
        for part in parts:
            points, geometry = part.vertices(world, None), part.surface.geometry
            faces = geometry.faces[:, :: winding(world[part.node])]
            towards = np.array((0.01, 0.1, 1)) if eye is None else eye - points.mean(axis=0)
            # The turntable shows every side of a model, so there a screen's normals decide.
            two_sided = part.surface.material.double_sided and eye is not None
            rectangle = upright_rectangle(points, faces, towards, two_sided, whole.aspect, footage.turn)
            if rectangle is None:
                raise BadSetting(key, f'"{name}" has no area while the model is at rest, so it cannot be a screen.')
            feed = Feed(indices[part], rectangle, *_fitted(footage, whole, rectangle.aspect, size, ground, inputs))
            yield Playing(name, feed, footage, Fraction(str(footage.at)))


def _fitted(footage: Screen, whole: Clip, aspect: float, size: Size, ground: str, inputs: Inputs) -> tuple[Clip, int]:
    """Returns a `Feed`'s clip and rows, with enough pixels for its screen to cover the frame."""
    height = min(round(size.height * max(size.aspect / aspect, 1)), round(2 * max(size) / aspect**0.5))
    tall = whole.still and aspect / whole.aspect >= (TALL if footage.scroll is None else 1)
    if not tall or "centre" in footage.model_fields_set or whole_shares(footage, whole, aspect):
        return open_footage(footage, aspect, height, inputs, ground), 0
    # It scrolls by whole rows, so even a small picture gets as many as the frame has pixels.
    width = max(min(round(height * aspect), int((LARGEST_PAGE * whole.aspect) ** 0.5)), 1)
    page = Size(width, round(width / whole.aspect))
    return replace(whole, crop=whole.aperture, size=page), min(max(round(width / aspect), 1), page.height)


def _parts_named(model: Staged, name: str) -> list[Part]:
    """Returns the parts that have a material of this name, or else the part of the node that is most like a screen."""
    painted = [part for part in model.model.parts if part.surface.material.name == name]
    if name not in model.nodes:
        if painted:
            return painted
        advice = suggest(name, dict.fromkeys([*model.nodes, *model.materials]))
        raise BadSetting(f"screens.{name}", f'{model.model.asset.path.name} has no node or material "{name}". {advice}')
    below = model.parts_below(node := model.nodes[name])
    if not (below or painted):
        raise BadSetting(f"screens.{name}", f'the node "{name}" has no mesh to show it on.')
    own = [part for part in below if part.node == node] or below
    return [part for part in below if part in painted] or ([max(own, key=_frontage)] if own else painted)


def _frontage(part: Part) -> float:
    """Returns the area of a part that faces one way, less any that faces others."""
    vectors = face_vectors(part.surface.geometry.positions[part.surface.geometry.faces])
    return float(2 * np.linalg.norm(vectors.sum(axis=0)) - np.linalg.norm(vectors, axis=1).sum())
