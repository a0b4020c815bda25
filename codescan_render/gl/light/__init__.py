"""Global illumination: rays are traced from a small picture of the frame, and the forward pass looks their light up.

    placements ──► casters.py ──► ray_scene.py: triangles, materials and area lights, as textures
    draw calls ──► buffer.py: a guide ──► the signals: diffuse, lamps, screens, reflections ──► the light buffer

illumination.py runs them, in the style that a film chooses. docs/light.md explains the method.
"""
