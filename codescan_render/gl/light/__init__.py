"""Cast light: what glowing surfaces throw on the things around them, and what things leave on the floor.

    emitters ──► each vertex, in the surface shader
             ──► uSpill (the floor's irradiance) and uHaze (the fog's glow), in small pictures of the frame
    proxies  ──► uMirror, drawn through the floor and blurred by height
             ──► uContact and uShade, drawn from above and blurred by height

`ForwardRenderer` takes these as uniforms, and shaders/common/ground.glsl puts them on the floor.
"""
