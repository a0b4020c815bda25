from gl.drawing import device  # noqa: F401
