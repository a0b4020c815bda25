"""From a drawn scene to finished pixels. Each pass is made for one size and viewport, and has a `run`."""
