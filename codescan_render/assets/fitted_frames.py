"""A default `FrameCache` for the whole process, for the callers that do not pass one to `ClipReader`."""

from collections.abc import Iterator
from contextlib import contextmanager

from codescan_render.assets.frame_cache import FrameCache

default_caches: list[FrameCache | None] = [None]


@contextmanager
def keeping_on(cache: FrameCache | None) -> Iterator[None]:
    default_caches.append(cache)
    try:
        yield
    finally:
        default_caches.remove(cache)
