"""Builds the 2D artwork of the built-in pack: clips, the closing still and the portraits."""
