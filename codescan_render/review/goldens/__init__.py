"""Goldens: a stored picture of each of a script's marks, with which later renders are compared."""
