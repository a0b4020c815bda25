"""The visits of the last film that stills were drawn from, so that the next command need not act them out again."""

import hashlib
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.outputs import written_whole
from codescan_render.render.cache.keys import Code
from codescan_render.render.cache.store import user_caches
from codescan_render.render.composition import Composition

MOST_MOMENTS = 200
"""This many of the latest moments of each visit are stored."""


@contextmanager
def remembering_visits(composition: Composition) -> Iterator[None]:
    """The file starts with a digest of its contents and of all that decides them, so no other is ever unpickled."""
    playbacks = list(dict.fromkeys(cut.original.playback for cut in composition.programme.cuts))
    basis = repr((Code().digest, np.__version__, [playback.identity for playback in playbacks])).encode()
    file, stored = user_caches() / "codescan-render" / "visits", b""

    def seal(contents: bytes) -> bytes:
        return hashlib.sha256(basis + contents).digest()

    with suppress(OSError):
        stored = file.read_bytes()
    if stored[:32] == seal(stored[32:]):
        for playback, known in zip(playbacks, pickle.loads(stored[32:]), strict=True):
            playback.recall(known)
    yield
    contents = pickle.dumps([playback.known(MOST_MOMENTS) for playback in playbacks])
    # With a cache that is full or read-only, the next command acts the visit out again.
    with suppress(BadInput, OSError), written_whole(file, Inputs()) as draft:
        draft.write_bytes(seal(contents) + contents)
