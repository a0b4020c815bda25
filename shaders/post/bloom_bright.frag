// bloom_bright.frag: the light that blooms, averaged down from TAPS × TAPS cells.
// In and out: linear light. Follows three.js r185 LuminosityHighPassShader.
//
// A thin bright line passes the threshold or not by how much it is first averaged with. The page averages 2×2 CSS px,
// so a cell is as near that size as the picture allows: CELL quads a side, or one pixel if CELL is 0.
// QUADS is the picture's size in quads of 2×2 pixels, and SPACING the quads from one texel of the target to the next.

#include "post/image.glsl"

uniform Image uImage;
out vec4 oColour;

const vec3 LUMINANCE = vec3(0.2126, 0.7152, 0.0722);

vec3 highPass(vec3 light) {
    return light * smoothstep(THRESHOLD.x, THRESHOLD.y, dot(light, LUMINANCE));
}

vec3 brightAt(ivec2 at) {
    vec3 sum = vec3(0.0);
#if CELL == 0
    mat4 quad = fetchQuad(uImage, at);
    for (int i = 0; i < 4; i++) sum += 0.25 * highPass(quad[i].rgb);
    return sum;
#else
    for (int i = 0; i < CELL * CELL; i++)
        sum += (fetchQuad(uImage, min(at / CELL * CELL + ivec2(i % CELL, i / CELL), ivec2(QUADS) - 1)) * vec4(0.25)).rgb;
    return highPass(sum / (CELL * CELL));
#endif
}

void main() {
    vec3 sum = vec3(0.0);
    for (int y = 0; y < TAPS; y++)
        for (int x = 0; x < TAPS; x++)
            sum += brightAt(ivec2(clamp((gl_FragCoord.xy - 1.0 + (vec2(x, y) + 0.5) / TAPS) * SPACING, vec2(0.0), QUADS - 0.5)));
    oColour = vec4(sum / (TAPS * TAPS), 0.0);
}
