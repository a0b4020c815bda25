"""The 2D layer over the picture. A film lists `items` in CSS px, and a `Painter` composites them with Pillow."""
