"""Global illumination: the light that glowing surfaces throw on other things, and what things leave on the floor.

    emitters ──► each pixel of a surface, as area lights
             ──► uHaze, the fog's glow, in a small picture of the frame
    proxies  ──► uMirror, drawn through the floor and blurred by height
             ──► uContact and uShade, drawn from above and blurred by height

`ForwardRenderer` takes these as uniforms, and shaders/light/ground.glsl puts them on the floor.
"""
