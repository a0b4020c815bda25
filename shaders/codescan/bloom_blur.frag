// bloom_blur.frag: a Gaussian along one axis, which reaches RADIUS texels to each side.

#include "common/block.glsl"

TEXELS uSource;
uniform vec2 uAxis;
uniform vec4 uWeights[2];  // by the distance in texels
out vec4 oColour;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy), axis = ivec2(uAxis), last = texelCount(uSource) - 1;
    vec3 sum = readTexel(uSource, at).rgb * uWeights[0][0];
    for (int i = 1; i <= RADIUS; i++) {
        vec4 pair = readTexel(uSource, min(at + i * axis, last)) + readTexel(uSource, max(at - i * axis, 0));
        sum += pair.rgb * uWeights[i / 4][i % 4];
    }
    oColour = vec4(sum, 0.0);
}
