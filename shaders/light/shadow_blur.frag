// shadow_blur.frag: blurs the bands of the shadow map by a tent. With WIDER, those above uBand come from uWider.

in vec2 vUv;
uniform sampler2D uSource, uWider;
uniform int uBand;
out vec4 oBands;

vec4 tent(sampler2D map, float texels) {
    vec2 reach = texels / vec2(textureSize(map, 0)), across = vec2(reach.x, -reach.y);
    return 0.25 * (
        textureLod(map, vUv + reach, 0.0) + textureLod(map, vUv - reach, 0.0)
        + textureLod(map, vUv + across, 0.0) + textureLod(map, vUv - across, 0.0));
}

void main() {
#ifdef WIDER
    oBands = mix(tent(uSource, 0.6), tent(uWider, 0.6), greaterThan(ivec4(0, 1, 2, 3), ivec4(uBand)));
#else
    oBands = tent(uSource, 0.8);
#endif
}
