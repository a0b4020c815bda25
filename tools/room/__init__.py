"""Builds the built-in pack's `hero/TV.glb`: the televisions, the floor, the props and the figure."""
