"""Builds the pack of the scene film: a laptop, a phone and the site on their screens."""
