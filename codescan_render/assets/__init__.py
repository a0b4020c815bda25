"""Reads and checks input files: glTF models, video clips, pictures and sound. It calls no OpenGL."""
