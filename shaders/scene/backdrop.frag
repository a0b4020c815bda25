// backdrop.frag: what lies behind a model: its environment or a sweep, and a GROUND at y = 0 that has no colour of its
// own, so that only its shadow and its reflection show.
// Out: linear display values, and one over the depth

in vec2 vUv;
uniform mat3 uToWorld;  // from (2·uv - 1, 1) to a ray of depth 1
uniform vec3 uEye;
uniform float uFar;
uniform vec3 uEdge, uGlow;  // the sweep's colour, and that of the pool of light in its middle
out vec4 oColour;

#define saturate(x) clamp(x, 0.0, 1.0)
#include "common/tone_curves.glsl"
#include "surface/panorama.glsl"
#ifdef PICTURE
uniform sampler2D uPicture;
#endif
#ifdef GROUND
#include "light/buffer.glsl"
uniform vec3 uOpenSky, uOpenLamps;  // the irradiance, over π, of ground with nothing on it
#endif

const float FINISH_F0 = 0.14;  // the share of a thing's own colour that the ground shows, head on
const float SPILL = 0.1;  // the ground's albedo, for light that things throw on it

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
    float reach = uEye.y / max(-ray.y, 1e-6);
    Surroundings around = surroundingsAt(vec3(2.0 * vUv - 1.0, 1.0) * reach, vec3(0.0, 1.0, 0.0));
    if (reach < uFar) {
        depth = reach;
        float away = length(uEye.xz + depth * ray.xz) / GROUND_REACH;
        // A thing hides a little of the sky from all of the ground, but the background must keep its own colour.
        float within = 1.0 - smoothstep(0.5, 1.0, away), near = 1.0 - smoothstep(0.15, 0.215, away);
        vec3 open = uOpenSky + uOpenLamps + 1e-6;
        vec3 direct = uOpenSky * mix(1.0, around.sky, near) + uOpenLamps * around.lamps + 1e-6;
        // The shadow is grey, so that it can have an alpha. Of what things throw on the ground, only the colour shows.
        float seen = saturate(1.02 * direct.g / open.g), passed = mix(1.0, seen * sqrt(seen), SHADOW * within);
        vec3 thrown = max(around.bounce, 0.0);
        vec3 spill = EXPOSURE * REFLECTION * SPILL * near * (thrown - min(min(thrown.r, thrown.g), thrown.b));
        float F = within * min(REFLECTION * mix(FINISH_F0, 0.5, pow(1.0 + normalize(ray).y, 5.0)), 1.0);
        vec3 mirrored = TONE_CURVE(EXPOSURE * around.mirrored.rgb / (around.mirrored.a + 1e-6));
        light = mix(light * passed + spill, mirrored, F * around.mirrored.a);
    }
#endif
    oColour = vec4(light, 1.0 / depth);
}
