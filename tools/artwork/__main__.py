"""`python -m tools.artwork [NAME...]`: build the named pieces, or all of them."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from . import closing
from .draw import Pixels
from .encode import Loop, graded, write_loop, write_still
from .loops import halcyon, kestrel, marlow, meridian, static, stride
from .portraits import TEAM, portrait

PACK = Path(__file__).parents[2] / "codescan_render" / "films" / "codescan" / "pack"

Piece = Loop | Callable[[], Pixels]

# Each name's files, by their place in a pack.
JOBS: dict[str, dict[str, Piece]] = {
    "stride": {"hero/Videoes/magic.mp4": Loop(graded(stride.frame), seconds=4, crf=23)},
    "halcyon": {"hero/Videoes/hands.mp4": Loop(graded(halcyon.frame), seconds=5, crf=21)},
    "kestrel": {"hero/Videoes/chelik.mp4": Loop(graded(kestrel.frame), seconds=5, crf=20)},
    "meridian": {"hero/Videoes/bridge.mp4": Loop(graded(meridian.frame), seconds=5, crf=23)},
    "marlow": {"hero/Videoes/cat.mp4": Loop(graded(marlow.frame), seconds=6, crf=21)},
    "static": {
        "hero/Videoes/noise.mp4": Loop(static.snow, seconds=1, crf=31),
        "hero/Videoes/color noise.mp4": Loop(static.colour_snow, seconds=2, crf=31),
    },
    "closing": {"CTA/CTA-TV.png": closing.still},
    "team": {f"team/{number}.png": partial(portrait, sitter) for number, sitter in enumerate(TEAM, 1)},
}


def build(piece: Piece, path: Path) -> None:
    """Write a piece. A build that fails leaves the file as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch) / path.name
        if isinstance(piece, Loop):
            write_loop(piece, draft)
        else:
            write_still(piece(), draft)
        draft.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.artwork", description="Build the pack's 2D artwork.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(JOBS)} (default: all)")
    parser.add_argument("--out", type=Path, default=PACK, metavar="DIR", help="the pack to write (default: built-in)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in JOBS]:
        parser.error(f"unknown name {unknown[0]!r}; choose from {', '.join(JOBS)}")
    for name in arguments.names or JOBS:
        for place, piece in JOBS[name].items():
            path = arguments.out / place
            build(piece, path)
            print(f"{place:32}{path.stat().st_size / 1000:6.0f} kB", flush=True)


if __name__ == "__main__":
    main()
