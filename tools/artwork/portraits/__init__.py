"""The team's portraits: flat colour and airbrushed shade, each sitter in front of a glowing tube."""

from . import alex, clara, jonas, mara, nadia, robin, signe, theo
from .card import portrait

TEAM = tuple(member.SITTER for member in (alex, mara, signe, robin, nadia, clara, jonas, theo))

__all__ = ["TEAM", "portrait"]
