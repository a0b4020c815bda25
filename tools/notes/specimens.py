"""The four round vignettes."""

import numpy as np

from .engraving import LIGHT, Engraving, lit
from .plate import ramp, ruled, within


def _night(plate: Engraving, seed: int) -> None:
    radius, _ = plate.polar(0, 0)
    plate.cut(1.0, plate.y, 0.52 + 0.3 * ramp(radius, 170, 300))
    plate.stars(70, seed)


def _halo(plate: Engraving) -> None:
    radius, angle = plate.polar(0, 0)
    plate.cut(1.0, radius + 3 * np.cos(36 * angle), 0.5)
    plate.ink = np.maximum(plate.ink, ruled(angle * 150 / np.pi, 0.2 + 0.4 * ramp(radius, 300, 170)))


def moon(plate: Engraving) -> None:
    _night(plate, 2)
    size, (radius, _) = 218, plate.polar(0, 0)
    x, y = plate.x / size, plate.y / size
    z = np.sqrt(np.clip(1 - x**2 - y**2, 0, 1))
    seas = ramp(plate.rough(75, 14, 4), 0.2, 0.9)
    relief = 0.35 * plate.rough(14, 5, 2) * (1 - 0.7 * seas)
    random = np.random.default_rng(11)
    for width in 0.03 + 0.15 * random.random(85) ** 4:
        centre = random.standard_normal(3)
        cx, cy, cz = (centre / np.linalg.norm(centre)).tolist()
        out = np.sqrt((x - cx) ** 2 + (y - cy) ** 2 + (z - abs(cz)) ** 2) / float(width)
        relief += float(size * width) * (0.09 * np.exp(-(((out - 1) / 0.22) ** 2)) - 0.2 * ramp(out, 1, 0.45))
    day = ramp(-0.72 * x - 0.3 * y + 0.62 * z + 0.9 * (lit(relief) - LIGHT[2]), -0.3, 0.8)
    along = size * (0.94 * y - 0.3 * x - 0.3 * z) - 0.6 * relief
    tone = 0.9 - 0.84 * day * (1 - 0.33 * seas) - 0.35 * (lit(relief) - LIGHT[2])
    plate.ink *= ramp(radius, size + 2, size + 5)
    plate.solid(size - radius, along, tone, 0.8 * day)


def planet(plate: Engraving) -> None:
    _night(plate, 8)
    size, tilt, opening = 138, -0.38, 0.33
    x = plate.x * np.cos(tilt) + plate.y * np.sin(tilt)
    y = plate.y * np.cos(tilt) - plate.x * np.sin(tilt)
    orbit = np.hypot(x, y / opening)

    def rings(where: np.ndarray) -> None:
        shadow = ramp(np.abs(0.75 * x + 0.66 * y / opening), size + 4, size - 4) * (y < 0) * (x > -40)
        for inner, outer, tone in ((168, 192, 0.34), (194, 244, 0.1), (253, 281, 0.2)):
            band = within(0.5 * np.minimum(orbit - inner, outer - orbit)) * where
            plate.cut(band, 0.6 * orbit, tone + 0.06 * np.sin(orbit / 4) + 0.62 * shadow, 0.6)

    def globe(cx: float, cy: float, radius: float, banding: float) -> None:
        u, v = (x - cx) / radius, (y - cy) / radius
        z = np.sqrt(np.clip(1 - u**2 - v**2, 0, 1))
        latitude = 0.94 * v - opening * z + 0.012 * plate.noise((9, 22), 3)
        bands = banding * (np.sin(15 * latitude) + 0.7 * np.sin(27 * latitude + 1))
        depth = radius * (1 - np.hypot(u, v))
        plate.ink *= ramp(depth, -1.5, -3.5)
        plate.solid(depth, radius * latitude, 0.9 - 0.78 * ramp(0.6 * z - 0.6 * u - 0.5 * v, -0.3, 0.9) + bands, 1.0)

    rings(y < 0)
    globe(0, 0, size, 0.07)
    rings(y >= 0)
    globe(-60, -205, 21, 0)
    globe(55, 195, 31, 0)


def ammonite(plate: Engraving) -> None:
    _halo(plate)
    radius, angle = plate.polar(-40, 32)
    growth, mouth = 2.05, 292
    turn = (angle + 0.25) / (2 * np.pi) % 1
    whorls = np.log(np.maximum(radius, 0.5) / mouth) / np.log(growth) - turn + 1
    whorl = np.ceil(whorls)
    outer = mouth * growth ** (whorl + turn - 1)
    width = outer * (1 - 1 / growth)
    across = np.clip(2 * (radius - outer) / width + 1, -1, 1)
    ribs = np.cos(2 * np.pi * 38 * (turn + 0.014 * np.sin(2.2 * across) - 0.01 * across**2))
    relief = width * np.sqrt(1 - 0.96 * across**2) * (0.42 + 0.03 * ribs)
    tone = 0.86 - 0.95 * lit(relief) + 0.3 * ramp(across, -0.55, -1) - 0.05 * ribs
    shell = (whorl <= 0).astype(np.float32)
    plate.ink = np.maximum(plate.ink, 0.85 * np.roll(shell, (12, 12), (0, 1)))
    plate.cut(shell, width * 0.5 * across + 0.014 * width * ribs, tone, 0.35 * (1 - ribs) * ramp(across, 1, -0.6))
    plate.trace(outer - radius, 3.0, shell)


def dahlia(plate: Engraving) -> None:
    _halo(plate)
    count, golden = 118, np.pi * (3 - np.sqrt(5))
    for index in range(count, 0, -1):
        reach = 10 + 272 * (index / count) ** 0.78
        length, half = 0.62 * reach + 6, 5 + 0.135 * reach
        cos, sin = float(np.cos(index * golden)), float(np.sin(index * golden))
        petal = plate.part(cos * (reach - length / 2), sin * (reach - length / 2), length / 2 + half + 12)
        run = (petal.x * cos + petal.y * sin - reach) / length + 1
        side = petal.y * cos - petal.x * sin
        width = half * np.sin(np.pi * np.clip(run, 1e-3, 0.999) ** 1.55) ** 0.72
        depth = np.minimum(0.85 * (width - np.abs(side)), length * np.minimum(run, 1 - run))
        across = np.clip(side / (width + 2), -1, 1)
        facing = float(LIGHT[1] * cos - LIGHT[0] * sin)
        tone = 0.1 + 0.7 * ramp(run, 0.85, 0.25) + 0.3 * facing * across + 0.14 * np.exp(-((across / 0.16) ** 2))
        petal.ink = np.maximum(petal.ink, 0.55 * ramp(depth, -8, 0) * ramp(run, 0.1, 0.4))
        petal.solid(depth, 0.55 * half * across + 0.4 * side, tone * ramp(depth, 1.5, 5), ramp(run, 1.15, 0.5))
        plate.inlay(petal)
