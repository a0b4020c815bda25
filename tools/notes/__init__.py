"""Builds the Banknotes pack: see README.md."""
