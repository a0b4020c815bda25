// dust.frag: one mote's share of a pixel, to be added up. With LIT, the light that it adds to the pixel.

#include "post/each_pixel.glsl"

flat in vec2 vCentre;
flat in vec4 vDisc;
uniform Image uScene;   // alpha is one over the depth
uniform float uHiding;  // 1 when motes sink behind the scene, 0 when they do not
#ifdef LIT
flat in vec3 vGlint;
#else
const vec3 vGlint = vec3(1.0);
#endif

vec4 shade() {
    float disc = clamp((vDisc.x - distance(pixel, vCentre)) / vDisc.y + 0.5, 0.0, 1.0);
    // A mote fades as it sinks, since a cut would flicker at the boundary.
    float sunk = smoothstep(0.0, 0.3, vDisc.w - 1.0 / fetch(uScene).a);
    return vec4(vGlint * (disc * vDisc.z * (1.0 - uHiding * sunk)), 0.0);
}
