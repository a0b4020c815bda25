"""Interpolates the page's state between two ticks."""

from typing import Any, TypeVar

T = TypeVar("T")


def between(before: T, after: T, share: float) -> T:
    """Blends two snapshots: floats are interpolated, tuples (named or not) item by item, and the rest hold."""
    blended: Any = before
    if isinstance(before, float) and isinstance(after, float):
        blended = before + (after - before) * share
    elif isinstance(before, tuple) and isinstance(after, tuple) and len(before) == len(after):
        items = (between(a, b, share) for a, b in zip(before, after, strict=True))
        blended = getattr(before, "_make", tuple)(items)
    return blended  # type: ignore[no-any-return]
