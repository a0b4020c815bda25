"""What a 3D frame is made of, as plain values: transforms, lenses, surfaces, lights, picking. Pure: no GL."""
