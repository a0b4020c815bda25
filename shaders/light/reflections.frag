// reflections.frag: the signal of what a glossy texel mirrors.
// Every ray goes as in a mirror, and the blur makes up the roughness, since rays that spread would flicker. The planes
// are:
//   0   the thing's glow and what it makes of the direct light, and the weight of the rays
//   1   its albedo times the environment's brightness on it, and the weight of the rays that meet anything
// The indirect light on the thing is taken to be that brightness, times what the diffuse signal finds for those around.

#define SIGNAL REFLECTIONS
#define PLANES 2
#define BILINEAR
#include "light/signal.glsl"
#include "light/patches.glsl"

vec4 gather(Point point, int number, float part, inout vec4 planes[PLANES]) {
    vec3 chances = dithered(number), mirrored = -point.V + 2.0 * max(dot(point.N, point.V), 0.01) * point.N;
    Ray ray = Ray(point.P, normalize(mirrored), FAR, point.owner, -1.0);
    Hit hit = nearestHit(ray, 0.999 * chances.z);
    Patch met = patchAt(hit, ray);

    bool metal = met.roughness > 0.0;
    float even = luminance(skyLight(metal ? reflect(ray.direction, met.N) : met.N, metal
        ? max(met.roughness, 0.65) : 1.0)) + DIM;
    vec3 sharp = met.glow * (met.sampled ? imageShare(point.roughness) : 1.0) + met.albedo
        * directLight(met, chances.x, vec2(chances.y, 0.5));
    float covered = hit.distance < FAR ? 1.0 : 0.0, brightness = luminance(sharp + 0.6 * even * met.albedo);
    planes[0] += part * vec4(sharp, 1.0);
    planes[1] += part * vec4(met.albedo * even, covered);
    return statistics(sqrt(mix(min(luminance(skyLight(ray.direction, 0.6)), 4.0), brightness, covered)), covered
        * sqrt(brightness + 0.25 * even), 2.0 * point.roughness * point.roughness * hit.distance
        / (point.width + uTexelAngle * hit.distance));
}
