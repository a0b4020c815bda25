// develop.frag: from light to display values: the defocus and the bloom come in, then the tone map, then the grain.
// In:  the picture in blocks, linear; uBloom, linear
// Out: the picture in blocks, sRGB-encoded; the grain can take it past 1.

#include "block.glsl"
#include "defocused.glsl"
#include "aces.glsl"
#include "srgb.glsl"
#include "grain.glsl"

uniform sampler2D uBloom;
uniform vec4 uMapping;  // into uBloom, as in shrink.frag
uniform float uExposure;
BLOCKS_OUT;

void main() {
    vec3 bloom = textureLod(uBloom, uMapping.xy * gl_FragCoord.xy + uMapping.zw, 0.0).rgb;
    Block block = toneMap(readDefocused(ivec2(gl_FragCoord.xy)) + smoothBlock(bloom), uExposure);
    vec4 gain = grainGain(gl_FragCoord.xy);
    for (int channel = 0; channel < 3; channel++) block[channel] = encodeSrgb(block[channel]) * gain;
    writeBlock(block);
}
