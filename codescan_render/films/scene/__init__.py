"""The film of any 3D model."""
