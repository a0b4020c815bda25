"""Measures how far the test scenes are from their path-traced frames, and prints the table in docs/light.md."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from codescan_render import open_film

DATA = Path(__file__).parents[1] / "tests" / "data"
SCENES = [DATA / "still-life", *sorted((DATA / "scenes").iterdir())]
BLOCKS = 80, 45


def distance(ours: Image.Image, theirs: Image.Image) -> float:
    """Returns the mean difference of two pictures' blocks, in 8-bit levels."""
    one, other = (
        np.asarray(each.convert("RGB").resize(BLOCKS, Image.Resampling.BOX), float) for each in (ours, theirs)
    )
    return float(np.abs(one - other).mean())


def score(folder: Path, **request: Any) -> float:
    """Returns the distance of the worse of a scene's frames."""
    truths = sorted((folder / "cycles").glob("*.png"))
    drawn = open_film(folder / "film.toml", **request).frames(float(truth.stem) for truth in truths)
    return max(distance(ours, Image.open(truth)) for ours, truth in zip(drawn, truths, strict=True))


if __name__ == "__main__":
    print("| scene | standard | master |\n|---|---|---|")
    for scene in SCENES:
        scores = (score(scene, size="960x540", quality=quality) for quality in ("standard", "master"))
        print(f"| `{scene.name}` | {' | '.join(f'{each:.1f}' for each in scores)} |")
