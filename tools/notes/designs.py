"""The series: seven notes of the Bank of Elsewhere, in the order of the film's headlines."""

from collections.abc import Callable
from typing import NamedTuple

from . import landscapes, specimens
from .engraving import Engraving


class Design(NamedTuple):
    value: str
    name: str
    vignette: Callable[[Engraving], None]
    wide: bool
    """Whether the vignette is a landscape, or round."""
    ink: str
    """The colour of the engraved lines."""
    tints: tuple[str, str]
    """The colours of the underprint, which runs from the first to the second and back."""
    lobes: int
    """The number of petals in a rosette."""


SERIES = (
    Design("3", "THREE TIDES", landscapes.lighthouse, True, "#0b3f48", ("#3fb0a8", "#f0b24a"), 12),
    Design("7", "SEVEN MOONS", specimens.moon, False, "#2d2060", ("#9078d6", "#efc070"), 14),
    Design("12", "TWELVE BLOOMS", specimens.dahlia, False, "#6a1230", ("#e2708c", "#f59a62"), 10),
    Design("30", "THIRTY SUMMITS", landscapes.mountains, True, "#12305e", ("#5898dc", "#f29a80"), 8),
    Design("40", "FORTY WINDS", landscapes.balloons, True, "#1a4226", ("#6cb062", "#eeb440"), 9),
    Design("60", "SIXTY ECHOES", specimens.ammonite, False, "#5a2610", ("#ea8a3e", "#78bcb0"), 16),
    Design("90", "NINETY ORBITS", specimens.planet, False, "#252a3a", ("#d4aa3c", "#e88c62"), 11),
)
