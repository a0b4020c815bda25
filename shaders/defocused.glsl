// defocused.glsl: reads a block of the picture, through the defocus when DEFOCUS is set. Linear light.

BLOCKS_IN;
uniform sampler2D uBlurred;  // from defocus.frag

vec4 blurredAt(ivec2 at) {
    return textureLod(uBlurred, (vec2(at) + 0.5) / vec2(textureSize(uBlurred, 0)), 0.0);
}

Block readDefocused(ivec2 at) {
    Block block = readBlock(at);
#ifdef DEFOCUS
    // Each pixel leans a quarter of the way to its two nearest neighbours: bilinear but for the corner, in 5 lookups.
    vec4 centre = 0.5 * blurredAt(at);
    vec4 left = 0.25 * blurredAt(at - ivec2(1, 0)) + centre, right = 0.25 * blurredAt(at + ivec2(1, 0)) + centre;
    vec4 up = 0.25 * blurredAt(at - ivec2(0, 1)), down = 0.25 * blurredAt(at + ivec2(0, 1));
    mat4 blurred = transpose(mat4(left + up, right + up, left + down, right + down));
    for (int channel = 0; channel < 3; channel++) block[channel] = mix(block[channel], blurred[channel], blurred[3]);
#endif
    return block;
}
