// backdrop.frag: what lies behind a model: its environment or a sweep, and a GROUND at y = 0 that has no colour of its
// own, so that only its shadow and its reflection show.
// Out: linear display values, and one over the depth

in vec2 vUv;
uniform mat3 uToWorld;  // from (2·uv - 1, 1) to a ray of depth 1
uniform vec3 uEye;
uniform float uFar;
uniform vec3 uEdge, uGlow;  // the sweep's colour, and that of the pool of light in its middle
out vec4 oColour;

#ifdef PICTURE
#include "common/tone_curves.glsl"
#include "surface/panorama.glsl"
uniform sampler2D uPicture;
#endif
#ifdef GROUND
#include "light/floor_shadow.glsl"
uniform sampler2D uMirror;
#endif

const float FINISH_F0 = 0.14;  // the share of a thing's own colour that the ground shows, head on

void main() {
    vec3 ray = uToWorld * vec3(2.0 * vUv - 1.0, 1.0);
#ifdef PICTURE
    vec3 light = TONE_CURVE(EXPOSURE * ENVIRONMENT * textureLod(uPicture, panoramaUv(ray), 0.0).rgb);
#else
    vec2 outwards = (vUv - vec2(0.5, 0.56)) * sqrt(SIZE / SIZE.yx);
    vec3 light = mix(uEdge, uGlow, exp(-5.0 * dot(outwards, outwards)));
#endif
    float depth = uFar;
#ifdef GROUND
    if (uEye.y > 0.0 && ray.y * uFar < -uEye.y) {
        depth = -uEye.y / ray.y;
        vec4 mirrored = max(textureLod(uMirror, vUv * MIRROR_MAPPING.xy + MIRROR_MAPPING.zw, 0.0), 0.0);
        float open = openness(uEye.xz + depth * ray.xz);
        float F = min(REFLECTION * mix(FINISH_F0, 0.5, pow(1.0 + normalize(ray).y, 5.0)), 1.0);
        light = light * open * (1.0 - F * mirrored.a) + F * sqrt(open) * mirrored.rgb;
    }
#endif
    oColour = vec4(light, 1.0 / depth);
}
