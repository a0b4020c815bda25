// bloom_blur.frag: a Gaussian along one axis, with PAIRS of lookups that each fall between two texels.

in vec2 vUv;
uniform sampler2D uSource;
uniform vec2 uStep;  // one texel along the axis
uniform vec3 uOffsets;
uniform vec4 uWeights;
out vec4 oColour;

void main() {
    vec3 sum = textureLod(uSource, vUv, 0.0).rgb * uWeights[0];
    for (int i = 0; i < PAIRS; i++) {
        vec2 offset = uStep * uOffsets[i];
        sum += (textureLod(uSource, vUv + offset, 0.0).rgb + textureLod(uSource, vUv - offset, 0.0).rgb) * uWeights[i + 1];
    }
    oColour = vec4(sum, 0.0);
}
