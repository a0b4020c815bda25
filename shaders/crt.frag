// crt.frag: the glass of the tube, then the dust in front of it.
// In:  the picture in blocks, display values; uDust, each pixel's share of dust, in blocks
// Out: each block's two rows, a pixel to an integer, 8 bits a channel.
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

layout(location = 0) out uvec2 oUpper;
layout(location = 1) out uvec2 oLower;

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
    uvec4 pixels = uvec4(0xff000000u);
    for (int channel = 0; channel < 3; channel++) {
        vec4 value = min((block[channel] * scan.xxyy + roll) * vignette + dust * uDustColour[channel], 1.0);
        pixels |= uvec4(ivec4(value * 255.0 + 0.5)) << (8 * channel);
    }
    oUpper = pixels.xy;
    oLower = pixels.zw;
}
