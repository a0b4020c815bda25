// note.vert: a note's place, and the light on it. There is no lamp: both terms are 1 and 0 on flat paper.

#include "banknotes/paper.glsl"

uniform vec4 uShares;  // of the coarse texture, then of the fine one, that the picture takes
uniform float uTone, uOpacity;

noperspective out vec4 vUvs;
noperspective out vec3 vLight;  // a gain, a sheen to add, and the opacity, by which both are multiplied

float glint(vec3 normal) {
    return pow(max(dot(normal, normalize(LIGHT + vec3(0.0, 0.0, 1.0))), 0.0), GLOSS);
}

void main() {
    // The mesh covers the textures' clear border too.
    vec2 corner = aCorner / uShares.xy;
    vUvs = 0.5 + 0.5 * corner.xyxy * uShares;

    Paper paper = bent(corner * uHalf);
    vec3 normal = normalize(vec3(-paper.slope, 1.0));
    float shade = mix(1.0, max(dot(normal, LIGHT), 0.0) / LIGHT.z, SHADING);
    float sheen = SHEEN * max(glint(normal) - glint(vec3(0.0, 0.0, 1.0)), 0.0);
    // Paper is nearly white already, so the lit side gains only what it has room for, and the sheen is screened on.
    float gain = min(shade, mix(1.0, shade, HEADROOM)) * (1.0 - sheen);
    vLight = uOpacity * vec3(uTone * gain, uTone * sheen, 1.0);
    gl_Position = onScreen(paper.at * (1.0 + SWELL * uHeight));
}
