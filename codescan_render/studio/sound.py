"""The film's sound as the page plays and draws it."""

import itertools
import threading
import wave
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

import numpy as np

from codescan_render.assets.sound import SAMPLE_RATE
from codescan_render.encode.sound import Soundtrack, film_samples

PEAKS_A_SECOND = 100


class SoundCache:
    """Holds the sound of the latest version that asked for it."""

    def __init__(self, folder: Path) -> None:
        # The file before may still be being sent, so the names take turns.
        self._paths = itertools.cycle(folder / f"{number}.wav" for number in range(4))
        self._lock, self._latest = threading.Lock(), lru_cache(maxsize=1)(self._write)

    def of(self, track: Soundtrack, duration: Fraction) -> tuple[Path, bytes]:
        """Returns a WAV file with a render's fades and loop, and each hundredth of a second's peak, from 0 to 255."""
        with self._lock:
            return self._latest(track, duration)

    def _write(self, track: Soundtrack, duration: Fraction) -> tuple[Path, bytes]:
        path, peaks, done = next(self._paths), np.zeros(int(duration * PEAKS_A_SECOND) + 1, np.uint8), 0
        with wave.open(str(path), "wb") as file:
            file.setparams((2, 2, SAMPLE_RATE, 0, "NONE", ""))
            for samples in film_samples(track, 0, round(duration * SAMPLE_RATE)):
                file.writeframes((samples >> 16).astype("<i2").tobytes())
                places = (done + np.arange(len(samples))) * PEAKS_A_SECOND // SAMPLE_RATE
                np.maximum.at(peaks, places, np.abs(samples >> 23).max(axis=1).clip(0, 255).astype(np.uint8))
                done += len(samples)
        return path, peaks.tobytes()
