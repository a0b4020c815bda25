"""What a 3D frame is made of, as plain values: transforms, cameras, surfaces, lights, picking. Pure: no GL."""
