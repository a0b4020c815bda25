// backdrop.frag: enlarges the small picture of the sky and the floor. In and out: as in post/resolve.glsl.
// With SAMPLES, it resolves the scene over that. A sample that nothing has drawn is all zeros, and shows the backdrop.

#include "post/each_pixel.glsl"

uniform sampler2D uBackdrop;
#ifdef SAMPLES
#include "post/resolve.glsl"
#endif

vec4 shade() {
    vec4 backdrop = max(interpolated(textureLod(uBackdrop, coarseUv, 0.0)), 0.0);
#ifdef SAMPLES
    vec4 drawn = resolve();
    float bare = 0.0;
    for (int i = 0; i < SAMPLES; i++) bare += sceneSample(i).a == 0.0 ? 1.0 / SAMPLES : 0.0;
    return vec4(drawn.rgb + bare * backdrop.rgb, max(drawn.a, bare > 0.0 ? backdrop.a : 0.0));
#else
    return backdrop;
#endif
}
