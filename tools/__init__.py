"""Builds the data that ships with the renderer. Nothing here is needed to render."""
