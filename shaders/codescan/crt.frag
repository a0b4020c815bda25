// crt.frag: the colour fringes, scanlines, rolling band and vignette of a CRT, and then the dust in front of it.
// In:  uImage, display values; uDust, each pixel's share of dust
//      SCANLINE, ROLL and CHROMA as the page names them; VIGNETTE for each channel; DUST_COLOUR
//      SCAN_COUNT lines down the frame, which keep SCAN_CONTRAST of their contrast
// Out: display values.
// Follows the page's CRT shader. Deliberate difference: scanlines too fine for the picture fade to their mean.

#include "post/each_pixel.glsl"

uniform Image uImage, uDust;
uniform float uRolled;  // how far the bright band has gone, in turns

vec4 shade() {
    float fringe = CHROMA * SIZE.x * length(coarseUv - 0.5);
    vec3 colour = vec3(fetchShifted(uImage, 0, fringe), fetch(uImage).g, fetchShifted(uImage, 2, -fringe));

    // The page's v runs up. The smoothstep is its raised cosine, to within 0.01.
    float wave = smoothstep(0.0, 1.0, abs(2.0 * fract((1.0 - uv.y) * SCAN_COUNT) - 1.0));
    float scan = 1.0 - SCANLINE * mix(0.5, wave, SCAN_CONTRAST);
    float band = fract(0.6 * (1.0 - coarseUv.y) - uRolled);
    float roll = ROLL * smoothstep(0.0, 0.12, band) * (1.0 - smoothstep(0.12, 0.4, band));
    vec2 outwards = 2.0 * uv - 1.0;
    vec3 vignette = 1.0 - VIGNETTE * smoothstep(0.35, 1.9, dot(outwards, outwards));
    return vec4((colour * scan + roll) * vignette + fetch(uDust).r * DUST_COLOUR, 1.0);
}
