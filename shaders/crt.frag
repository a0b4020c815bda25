// crt.frag: the glass of the tube, then the dust in front of it.
// In:  the picture in blocks, display values; uDust, each pixel's share of dust, in blocks
// Out: each block's two rows, as RGBA packed into integers: 8 bits a channel, or 16 with DEEP.
// Follows the page's CRT shader. Deliberate difference: scanlines too fine for the picture fade to their mean.

#include "block.glsl"

in vec2 vUv;
BLOCKS_IN;
uniform sampler2D uDust;
uniform vec3 uDustColour;
uniform vec2 uSize;       // pixels
uniform vec3 uScanlines;  // their depth; their count down the frame; the share of their contrast that is kept
uniform vec2 uRoll;       // the band's brightness; how far it has rolled
uniform float uVignette, uChroma;

layout(location = 0) out uvec4 oUpper;
layout(location = 1) out uvec4 oLower;

#ifdef DEEP
const float WHITE = 65535.0;
#else
const float WHITE = 255.0;
#endif

// One channel of the block that lies `shift` pixels to the right of this one.
vec4 shifted(sampler2D channel, float shift) {
    float blocks = floor(0.5 * shift), rest = shift - 2.0 * blocks;
    vec2 at = vUv + vec2(2.0 * blocks / uSize.x, 0.0);
    vec4 near = textureLod(channel, at, 0.0), far = textureLod(channel, at + vec2(2.0 / uSize.x, 0.0), 0.0);
    vec4 between = vec4(near.y, far.x, near.w, far.z);
    return between + (near - between) * max(1.0 - rest, 0.0) + (far - between) * max(rest - 1.0, 0.0);
}

void main() {
    // The page's v runs up.
    vec2 u = vUv.x + vec2(-0.5, 0.5) / uSize.x, v = 1.0 - vUv.y + vec2(0.5, -0.5) / uSize.y;

    float fringe = uChroma * uSize.x * length(vUv - 0.5);
    Block block = Block(shifted(uRed, fringe), textureLod(uGreen, vUv, 0.0), shifted(uBlue, -fringe));

    vec2 scan = 1.0 - uScanlines.x * (0.5 + 0.5 * uScanlines.z * cos(6.2831853 * fract(v * uScanlines.y)));
    float band = fract(0.6 * (1.0 - vUv.y) - uRoll.y);
    float roll = uRoll.x * smoothstep(0.0, 0.12, band) * (1.0 - smoothstep(0.12, 0.4, band));
    vec2 x = 2.0 * u - 1.0, y = 2.0 * v - 1.0;
    vec4 vignette = 1.0 - uVignette * smoothstep(0.35, 1.9, (x * x).xyxy + (y * y).xxyy);

    vec4 dust = textureLod(uDust, vUv, 0.0);
    uvec4 levels[3];
    for (int channel = 0; channel < 3; channel++) {
        vec4 value = min((block[channel] * scan.xxyy + roll) * vignette + dust * uDustColour[channel], 1.0);
        levels[channel] = uvec4(ivec4(value * WHITE + 0.5));
    }
#ifdef DEEP
    uvec4 redGreen = levels[0] | levels[1] << 16, blueAlpha = levels[2] | 0xffff0000u;
    oUpper = uvec4(redGreen.x, blueAlpha.x, redGreen.y, blueAlpha.y);
    oLower = uvec4(redGreen.z, blueAlpha.z, redGreen.w, blueAlpha.w);
#else
    uvec4 pixels = levels[0] | levels[1] << 8 | levels[2] << 16 | 0xff000000u;
    oUpper = pixels.xyxy;
    oLower = pixels.zwzw;
#endif
}
