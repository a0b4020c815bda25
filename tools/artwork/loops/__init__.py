"""The clips on the televisions: one module for each work, and one for the sets with no signal."""
