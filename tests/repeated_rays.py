"""Casts each ray into Codescan's room once for all the tests in a process, since most of them play the same visit.

A key holds all that its answer depends on. It also keeps the room alive, so the next test to open the model shares it.
"""

from functools import lru_cache

from codescan_render.films.codescan.carousel import Member
from codescan_render.films.codescan.wall import Wall

MOST_ANSWERS = 30_000
"""The showreel casts about a tenth as many rays."""


def remember(owner, name, key):
    """Has a method keep its answers. `key` takes the same arguments."""
    method, slot = getattr(owner, name), lru_cache(MOST_ANSWERS)(lambda _: [])

    def remembering(*arguments):
        if not (kept := slot(key(*arguments))):
            kept.append(method(*arguments))
        return kept[0]

    setattr(owner, name, remembering)


def spelled(*arrays):
    return b"".join(array.tobytes() for array in arrays)


def remember_rays():
    remember(Wall, "pick", lambda wall, ray, clock: (wall._room, spelled(*ray), clock))
    remember(Member, "distance", lambda member, ray, matrix: (member.piece, spelled(*ray, matrix)))
