"""Builds the model and the screenshots, and writes them: `python -m tools.devices [--out FOLDER]`."""

import argparse
import sys
from io import BytesIO
from pathlib import Path

from . import model, site

PACK = Path(__file__).resolve().parents[2] / "codescan_render/films/scene/pack"
MAX_TRIANGLES, MAX_BYTES = 40_000, 1_500_000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.devices", description="Build the scene film's pack.")
    parser.add_argument("--out", type=Path, default=PACK, help="where to write it (default: into the package)")
    out = parser.parse_args().out

    document = model.build()
    files = {"model.glb": document.to_bytes()}
    for name, page in ("LaptopScreen", site.desktop), ("PhoneScreen", site.mobile):
        # Lossy WebP leaves bands in the skies.
        page().save(file := BytesIO(), "WEBP", lossless=True)
        files[f"screens/{name}.webp"] = file.getvalue()

    size = sum(map(len, files.values()))
    summary = f"{document.triangles:,} triangles, {size:,} bytes"
    if document.triangles > MAX_TRIANGLES or size > MAX_BYTES:
        sys.exit(f"{summary}: over the budget of {MAX_TRIANGLES:,} triangles and {MAX_BYTES:,} bytes")
    (out / "screens").mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (out / name).write_bytes(data)
    print(f"{out}: {summary}")


if __name__ == "__main__":
    main()
