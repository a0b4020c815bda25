// defocus.frag: depth of field, at half size.
// In:  uLevels  linear light: the picture at half size, and to its right LEVELS - 1 copies, each half the last
//               and one black texel away from it; HALF_SIZE is the first one's size in texels, and TEXEL one in UV
// Out: rgb      the blurred picture
//      a        how much of it to show: where it is under 1, the rest is the sharp, full-size picture
//
// Follows three.js r185 BokehPass, whose 41 taps lie on rings about a disc. This has the same variance and much the
// same outline from one ring, read from the copy whose texels are wide enough to close the gaps between its taps.
// Where the picture is SMOOTH there are no gaps, so three taps will do.
// THIN_LENS is the share of a lens's blur that is left to do here, once the samples have done the rest.

#include "common/block.glsl"

#ifdef SMOOTH
const int TAPS = 3;
#else
const int TAPS = 6;
#endif
// Variances along one axis, in square pixels.
const float DISC = 0.3376;    // of the 41 taps, for a radius of 1
const float HALVING = 1.0;    // of going to half size and back

uniform sampler2D uLevels;
TEXELS uDepths;      // each block's depth, in alpha
uniform vec3 uLens;  // the depth in focus; the radius in pixels for each unit out of focus; the largest radius
out vec4 oColour;

// In pixels. With THIN_LENS, uLens.y is the radius of what is infinitely far.
float blurRadius(ivec2 block) {
    float depth = readTexel(uDepths, block).a;
#ifdef THIN_LENS
    float radius = abs(1.0 - uLens.x / depth);
    #ifndef SMOOTH
    // A near thing's copies spread past its outline, over whatever is behind it, as far as the lens blurs it.
    for (int tap = 0; tap < 12; tap++) {
        float away = uLens.z * (tap % 2 == 0 ? 2.4 : 1.1), angle = float(tap) * (6.2831853 / 12.0);
        vec2 beside = clamp((gl_FragCoord.xy + 0.5 * away * vec2(cos(angle), sin(angle))) / HALF_SIZE, 0.0, 1.0);
        float near = uLens.x / readTexel(uDepths, ivec2(beside * (HALF_SIZE - 0.01))).a - 1.0;
        radius = max(radius, near * (tap % 2 == 0 ? 0.35 : 0.6) * clamp(3.0 * near * uLens.y / (THIN_LENS * away) - 1.0, 0.0, 1.0));
    }
    #endif
    return min(radius * uLens.y, uLens.z);
#else
    return min(abs(depth - uLens.x) * uLens.y, uLens.z);
#endif
}

void main() {
    float radius = blurRadius(ivec2(gl_FragCoord.xy));
    // The page's taps are bilinear, which adds a little: a sixth, once they stray a pixel or so.
    float variance = max(DISC * radius * radius + min(radius, 1.0) / 6.0, 0.5 * min(radius, 1.0));
#ifdef THIN_LENS
    // Alternate rows may have been seen through different points of the lens. At half size they are averaged.
    variance = max(variance, HALVING * clamp(radius / (THIN_LENS * 2.0), 0.0, 1.0));
#endif

    // `shrunk` is the chosen copy's size against the half-size picture's; `spent` the blur that reading it brings.
    float shrunk = 1.0, spent = HALVING, left = 0.0;
    for (int level = 1; level < LEVELS; level++) {
        float texel = float(2 << level);
        bool wider = variance > 0.44 * texel * texel;
        left = wider ? left + ceil(HALF_SIZE.x * shrunk) + 1.0 : left;
        shrunk = wider ? 2.0 / texel : shrunk;
        spent = wider ? 0.75 + texel * texel / 4.0 : spent;
    }
    // At half size, a tap brings the blur of its bilinear filter only as it moves off the texel's centre.
    float wanted = max(variance - spent, 0.0);
    wanted -= shrunk == 1.0 ? min(0.6 * wanted, 0.667) : 0.0;

    // Places run from 0 to 1 between the copy's outermost texels, since a clamp to that range is the cheapest.
    vec2 span = ceil(HALF_SIZE * shrunk) - 0.999, perTexel = 1.0 / span, low = vec2(left + 0.5, 0.5) * TEXEL;
    vec2 centre = (gl_FragCoord.xy * shrunk - 0.5) * perTexel;
    vec2 reach = sqrt(2.0 * wanted) * 0.5 * shrunk * perTexel;
    span = (span - 0.001) * TEXEL;
    vec3 ring = vec3(0.0);
    for (int tap = 0; tap < TAPS; tap++) {
        float angle = (float(tap) + 0.25) * (6.2831853 / TAPS);
        ring += textureLod(uLevels, low + span * clamp(centre + reach * vec2(cos(angle), sin(angle)), 0.0, 1.0), 0.0).rgb;
    }
    oColour = vec4(ring * (1.0 / TAPS), clamp(variance / HALVING, 0.0, 1.0));
}
