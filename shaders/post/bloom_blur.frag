// bloom_blur.frag: a Gaussian along one axis, which reaches RADIUS texels to each side.

#include "post/image.glsl"

uniform Texels uSource;
uniform vec2 uAxis, uLast;  // the step from one tap to the next, and the last texel
uniform vec4 uWeights[2];   // by the distance in texels
out vec4 oColour;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy), axis = ivec2(uAxis);
    vec3 sum = fetchTexel(uSource, at).rgb * uWeights[0][0];
    for (int i = 1; i <= RADIUS; i++) {
        vec4 pair = fetchTexel(uSource, min(at + i * axis, ivec2(uLast))) + fetchTexel(uSource, max(at - i * axis, 0));
        sum += pair.rgb * uWeights[i / 4][i % 4];
    }
    oColour = vec4(sum, 0.0);
}
