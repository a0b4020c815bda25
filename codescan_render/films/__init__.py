"""The films. Each imports the engine; the engine imports none."""
