"""Finds a frame's emitters and proxies among its placements."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codescan_render.assets.pictures import load_texture
from codescan_render.geometry.emitters import Emitters, Panel, Thumbnail, fit_panel, picture_of
from codescan_render.geometry.placement import Placement
from codescan_render.geometry.proxies import Simplified
from codescan_render.geometry.surfaces import LINEAR, Geometry, Material, Surface, TextureSource
from codescan_render.geometry.transforms import Array
from codescan_render.gl.device import Device
from codescan_render.gl.forward.view import View

TYPICAL_LIGHT = 0.3
"""The share of its base colour that a lit screen sends back, besides what it emits."""
GLASS_PASSES = 0.6
"""The share of the light that glass is taken to let into its shadow."""


def _still(source: TextureSource, _: int) -> NDArray[np.uint8]:
    return np.asarray(load_texture(source.encoded or b"", source.name))


class _ThumbnailTexture:
    """A picture's thumbnail, which is also the source of a texture."""

    def __init__(self, _: Device, source: TextureSource) -> None:
        self.thumbnail = Thumbnail(source.frames or partial(_still, source))
        self.source = TextureSource(source.name, wrap=source.wrap, minify=LINEAR, frames=self.thumbnail.pixels)


class _Proxy(NamedTuple):
    surface: Surface
    coarse: Simplified

    def standing_for(self, placement: Placement) -> list[Placement]:
        """Returns the placement with this proxy as its surface, or nothing if the proxy has no faces."""
        if not len(self.surface.geometry.faces):
            return []
        # With an opacity, even a transparent material leaves its depth, by which the reflection is blurred.
        opacity = placement.casts * (1.0 if placement.opacity is None else placement.opacity)
        morphed = placement.morphed and self.coarse.following(placement.morphed)
        return [placement._replace(surface=self.surface, opacity=opacity, morphed=morphed)]


def _simplified(_: Device, geometry: Geometry, scale: float) -> Simplified:
    return Simplified(geometry, scale)


class Caster:
    """A surface as an area light, and its proxies for the reflection and the shadows. Each is made when needed."""

    def __init__(self, device: Device, surface: Surface, scale: float, emits: bool) -> None:
        self._device, self._surface, self._scale = device, surface, scale
        self.picture = picture_of(surface) if emits else None
        self.thumbnail_texture = device.shared(_ThumbnailTexture, self.picture.picture) if self.picture else None

    @cached_property
    def panel(self) -> Panel | None:
        return fit_panel(self._surface)

    @cached_property
    def mirrored(self) -> _Proxy:
        """The proxy for the reflection. A screen shows its thumbnail there, so that static does not sparkle."""
        material, coarse = self._surface.material, self._device.shared(_simplified, self._surface.geometry, self._scale)
        if self.picture and self.thumbnail_texture:
            small = replace(self.picture, picture=self.thumbnail_texture.source)
            material = replace(material, colour_map=small, emissive_map=material.emissive_map and small)
        material = replace(material, thickness=0.0, roughness=0.0) if material.refracts else material
        return _Proxy(Surface(coarse.geometry, material), coarse)

    @cached_property
    def shadowing(self) -> _Proxy:
        """The proxy for the shadows, which keeps of its material only what makes it transparent."""
        coarse, own = self.mirrored.coarse, self._surface.material
        material = Material(unlit=True) if own.alpha == "OPAQUE" else replace(own, unlit=True)
        if own.transmission:
            material = replace(
                material, alpha="BLEND", opacity=material.opacity * (1 - GLASS_PASSES * own.transmission)
            )
        return _Proxy(Surface(coarse.geometry, material), coarse)

    def colours(self, placement: Placement, weights: Array, frames: Mapping[TextureSource, int]) -> Array:
        """Returns the (2, 3) radiance of the two halves of the surface, from their panel's `weights`."""
        material = self._surface.material
        lit = np.multiply(placement.base_colour, 1 if material.unlit else TYPICAL_LIGHT)
        light = (lit + placement.emissive) * placement.alpha * placement.casts
        if not (self.picture and self.thumbnail_texture):
            return np.array([light, light])
        texels = self.thumbnail_texture.thumbnail.light(frames.get(self.picture.picture, 0)).reshape(-1, 4)
        return np.asarray((weights @ texels)[:, :3] * light)


def emitters_among(
    glowing: Sequence[tuple[Placement, Caster]], view: View, frames: Mapping[TextureSource, int], most: int
) -> Emitters:
    """Returns the emitters whose light reaches into the view, wherever they stand. No other's clip is decoded."""
    panels = [
        (placement, caster, *caster.panel.placed(placement.matrix)) for placement, caster in glowing if caster.panel
    ]
    placed = np.reshape([rectangle for _, _, rectangle, _ in panels], (-1, 3, 3))
    hazes = np.array([placement.haze for placement, *_ in panels])
    every = Emitters(placed[:, 0], placed[:, 1:], np.zeros((len(panels), 2, 3)), hazes)
    sides = view.matrix[3] + np.concatenate([view.matrix[:2], -view.matrix[:2], np.zeros((1, 4))])
    inside = (every.centres @ sides[:, :3].T + sides[:, 3]) / np.linalg.norm(sides[:, :3], axis=1)
    nearest = np.argsort(np.linalg.norm(every.centres - view.eye, axis=1), kind="stable")
    rows = nearest[(inside.min(axis=1) > -every.reaches)[nearest]][:most]
    colours = [
        caster.colours(placement, weights, frames) for placement, caster, _, weights in (panels[row] for row in rows)
    ]
    return Emitters(every.centres[rows], every.axes[rows], np.reshape(colours, (-1, 2, 3)), hazes[rows])
