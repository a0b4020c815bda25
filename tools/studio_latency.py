"""Measures the studio through its real server: `python -m tools.studio_latency [--trials N] [--edits N]`.

Each time runs from a scrub, a trim, or writing the script as an editor would, until the new picture has arrived and
been decoded. The playhead is at a random frame, and the workers are drawing in the background as they would be in use.
"""

import argparse
import io
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from tools.studio_client import StudioClient

HEAD = 'version = 1\nextends = "codescan"\n'
EDITS: dict[str, Callable[[int], str]] = {
    "a word": lambda n: f'words.headline = "Edit number {n}"',
    "a colour": lambda n: f'theme.accent = "#{0x80C0FF - 0x103 * n % 0x3000:06x}"',
    "a light": lambda n: f"lights.key.intensity = {1 + n / 1000}",
    "a beat": lambda n: (
        f'[shot.about]\nbeats = [{{ scroll = "about", seconds = 1.5, leave = true }}, {{ hold = {5 + n % 50 / 20} }}]'
    ),
    "a cut": lambda n: f'[[cut]]\nfrom = "flight"\nlength = {20 + n / 100}\n[[cut]]\nfrom = "room"\nlength = 30',
}
"""Each kind of edit, as the lines of its nth script."""
TARGETS = {"a scrub": 0.25, "a word": 0.5, "a colour": 0.5, "a light": 0.5, "a beat": 1.5, "a cut": 1.5, "a trim": 1.5}
THINKING_SECONDS = 1.5
"""The pause between two timed edits, in which the background gets going again."""


class Director:
    def __init__(self, studio: StudioClient, script: Path) -> None:
        self._studio, self._script, self._random, self._edits = studio, script, random.Random(1), 0

    def scrub(self) -> float:
        started = time.perf_counter()
        frame = self._random.randrange(self._studio.film["count"])
        Image.open(io.BytesIO(self._studio.post("picture", frame=frame).data)).load()
        return time.perf_counter() - started

    def trim(self) -> float:
        shown, started = self._studio.film["version"], time.perf_counter()
        self._studio.post("edit", action="trim", index=0, edge="end", frame=self._studio.film["cuts"][0]["end"] - 1)
        self._studio.until(lambda: self._studio.film["version"] != shown)
        return time.perf_counter() - started + self.scrub()

    def save(self, kind: str) -> float:
        self._edits += 1
        shown, started = self._studio.film["version"], time.perf_counter()
        self._script.write_text(f"{HEAD}{EDITS[kind](self._edits)}\n")
        self._studio.until(lambda: self._studio.film["version"] != shown)
        return time.perf_counter() - started + self.scrub()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=21, help="timings of each kind")
    parser.add_argument("--edits", type=int, default=500, help="edits over which memory is followed")
    asked = parser.parse_args()
    with TemporaryDirectory() as folder:
        (script := Path(folder, "film.toml")).write_text(HEAD)
        with StudioClient(Path(folder), "--quality", "draft") as studio:
            director = Director(studio, script)
            for _ in range(asked.trials):
                director.scrub()
            studio.until(lambda: any(key for *_, key in studio.latest["segments"]["segments"]))

            on_page = {"a scrub": director.scrub, "a trim": director.trim}
            print("| to its picture from | median | slowest | target |\n|---|---|---|---|")
            for kind, target in TARGETS.items():
                times = []
                for _ in range(asked.trials + 1):
                    time.sleep(THINKING_SECONDS)
                    times.append(on_page[kind]() if kind in on_page else director.save(kind))
                # The first also takes back the kind of edit before it.
                print(f"| {kind} | {statistics.median(times[1:]):.2f} s | {max(times[1:]):.2f} s | {target} s |")

            print("\n| after edits | server | with its workers |\n|---|---|---|")
            for done in range(1, asked.edits + 1):
                director.save([*EDITS][done % len(EDITS)])
                # Some edits come in quick runs, and some leave the background time to work.
                time.sleep(THINKING_SECONDS * (done % 10 == 0))
                if done % max(asked.edits // 10, 1) == 0:
                    megabytes = [process.memory_info().rss / 1e6 for process in studio.processes()]
                    print(f"| {done} | {megabytes[0]:.0f} MB | {sum(megabytes):.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
