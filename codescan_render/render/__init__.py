"""From descriptions of frames to files: drawing in one process, and sharing a film among several."""
