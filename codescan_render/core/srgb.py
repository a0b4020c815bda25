"""The sRGB curve, between a signal and linear light that both run from 0 to 1."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.floating[Any]]


def decode(signal: Values) -> Values:
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def encode(light: Values) -> Values:
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


LEVELS = np.linspace(0, 1, 256, dtype=np.float32)
"""The signal of each 8-bit level."""
LIGHT_OF_LEVEL = decode(LEVELS)
