// resolve.glsl: resolves a pixel of the multisampled scene, whose first row is the picture's row uTop.
// In and out: rgb  linear light; a pixel's is the mean of its samples'
//             a    one over the depth; a pixel's is that of its nearest sample, so a thin thing keeps its own

#include "common/samples.glsl"

uniform int uTop;

vec4 sceneSample(int index) {
    return fetchSample(ivec2(pixel) - ivec2(0, uTop), index);
}

vec4 resolve() {
    vec4 resolved = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++)
        resolved = vec4(resolved.rgb + sceneSample(i).rgb / SAMPLES, max(resolved.a, sceneSample(i).a));
    return resolved;
}
