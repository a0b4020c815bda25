// light_culling.vert: surface.vert, which also marks those of the first MARKED area lights that may reach each vertex.

#define main placeSurface
#include "surface/surface.vert"
#undef main
#include "light/emitters.glsl"

out vec4 vReached[MARKED / 4];

// A light's rim reaches a little below a surface's horizon, and a face's normal turns between its corners.
const float BELOW_HORIZON = 0.3;

bool mayReach(Emitter e) {
    vec3 to = e.centre - vPosition;
    bool before = dot(to, cross(e.right, e.up)) < 0.0;
#if defined(NORMAL_MAP) || defined(DOUBLE_SIDED)
    return before;
#else
    return before && dot(vNormal, to) + length(e.right + e.up) > -BELOW_HORIZON * length(to);
#endif
}

void main() {
    placeSurface();
    for (int i = 0; i < MARKED; i++) vReached[i / 4][i % 4] = float(mayReach(emitter(i)));
}
