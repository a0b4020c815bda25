// shading.glsl: all the light that falls on a point of a surface. With EMITTERS, the screens light it too.

#include "surface/fog.glsl"
#include "surface/lighting.glsl"
#ifdef EMITTERS
#include "light/area_lights.glsl"
#endif

Shade shadePoint(vec3 P, vec3 N, vec3 baseColour, Material material) {
    Shade shade = illuminate(P, N, baseColour, material);
#ifdef EMITTERS
    Shade screens = areaLights(P, N);
    shade = Shade(shade.Fd + screens.Fd * material.ambientOcclusion, shade.Fr + screens.Fr);
#endif
    return shade;
}
