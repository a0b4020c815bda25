"""The film's sound as the page plays and draws it."""

import threading
import wave
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

from codescan_render.assets.sound import SAMPLE_RATE
from codescan_render.encode.sound import Soundtrack, film_samples

PEAKS_A_SECOND = 100


class PreviewSound(NamedTuple):
    file: Path
    """A WAV file, with the fades and the loop that a render gives the sound."""
    peaks: bytes
    """The loudest sample of each hundredth of a second, from 0 to 255."""


class SoundCache:
    """Holds the sound of the latest version that asked for it."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock, self._count = folder, threading.Lock(), 0
        self._latest: tuple[object, PreviewSound] | None = None

    def of(self, track: Soundtrack, duration: Fraction) -> PreviewSound:
        with self._lock:
            if not self._latest or self._latest[0] != (track, duration):
                # The file before may still be being sent, so the names take turns.
                self._count += 1
                self._latest = (track, duration), _written(self._folder / f"{self._count % 4}.wav", track, duration)
            return self._latest[1]


def _written(path: Path, track: Soundtrack, duration: Fraction) -> PreviewSound:
    peaks, done = np.zeros(int(duration * PEAKS_A_SECOND) + 1, np.uint8), 0
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, SAMPLE_RATE, 0, "NONE", ""))
        for samples in film_samples(track, 0, round(duration * SAMPLE_RATE)):
            file.writeframes((samples >> 16).astype("<i2").tobytes())
            places = (done + np.arange(len(samples))) * PEAKS_A_SECOND // SAMPLE_RATE
            np.maximum.at(peaks, places, np.abs(samples >> 23).max(axis=1).clip(0, 255).astype(np.uint8))
            done += len(samples)
    return PreviewSound(path, peaks.tobytes())
