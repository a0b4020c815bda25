"""The 2D layer over the picture. A film lists `items` in CSS px, and a `Painter` composites them with Pillow.

Text goes through `unicode` (ICU), `shaping` (HarfBuzz), `typeset` (lines) and `glyphs` (FreeType). Each item is
rasterised to `sprites` by `shapes` and `coverage`.
"""
