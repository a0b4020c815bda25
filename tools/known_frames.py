"""Draws each film's known frames again, the plain way, on the CPU: python -m tools.known_frames"""

from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from codescan_render.protocol.registry import film_named
from codescan_render.render.devices import find_driver
from codescan_render.render.frame_renderer import FrameRenderer
from codescan_render.render.known_frames import Deviation, known_films, known_folder, known_frames

CURRENT = Deviation(mean=0.5, worst=8)
"""The most that a known frame may deviate from what llvmpipe draws now, which differs a little between releases."""


def outdated(film: str) -> Iterator[tuple[Path, Image.Image | None]]:
    """Yields each picture that is missing or has changed, as it should be, and with None each that is not wanted."""
    frames = known_frames(film)
    yield from ((path, None) for path in set(known_folder(film).glob("*.png")) - {frame.picture for frame in frames})
    with FrameRenderer(film_named(film).renderer, find_driver("cpu", shortcuts=False)) as renderer:
        for frame in frames:
            picture = frame.draw(renderer)
            if not frame.picture.exists() or frame.deviation(picture).exceeds(CURRENT):
                yield frame.picture, picture


if __name__ == "__main__":
    for film in known_films():
        for path, picture in outdated(film):
            if picture:
                picture.save(path, optimize=True)
            else:
                path.unlink()
            print(path)
