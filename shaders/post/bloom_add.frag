// bloom_add.frag: one level of the bloom, weighted, plus the sum of the wider ones.

in vec2 vUv;
uniform sampler2D uLevel, uWider;
uniform vec4 uMapping;  // into uWider, as in shrink.frag
uniform vec2 uWeights;
out vec4 oColour;

void main() {
    oColour = uWeights.x * textureLod(uLevel, vUv, 0.0)
        + uWeights.y * textureLod(uWider, uMapping.xy * gl_FragCoord.xy + uMapping.zw, 0.0);
}
