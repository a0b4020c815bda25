"""Time: takes, springs, keyframes, the edit list, and sampling a visit at any frame rate. Nothing here uses GL."""
