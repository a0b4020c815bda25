"""The Codescan page: a wall of televisions, a flight, a carousel, two panels and a closing shot."""
