// vertex_lit.frag: finishes a surface that vertex_lit.vert has lit.

#define VERTEX_LIT
#include "surface/fragment.glsl"

// Centroid, because a sliver's values run wild at a pixel centre that lies outside it.
centroid in vec3 vGain, vBase;

vec3 radiance(vec3 texel) {
    return texel * vGain + vBase;
}
