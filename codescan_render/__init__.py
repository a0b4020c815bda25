"""An offline cinematic renderer for the Codescan page."""
