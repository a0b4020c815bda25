"""Time: takes, scripts, springs, and sampling a visit at any frame rate. Pure: no GL."""
