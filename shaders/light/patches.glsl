// patches.glsl: the surface that a ray meets, which is taken to scatter light evenly, and the direct light on it.
// Unless DEEP, no ray goes on from there, and it is taken to have OPEN of the lamps' light and of the environment's.

#include "light/rays.glsl"
#include "light/direct.glsl"
#include "light/sky.glsl"

const float OPEN = 0.6;

struct Patch {
    vec3 P, N, albedo, glow;
    float roughness;  // that of a metal, and otherwise not positive
    bool sampled;     // whether it is an area light
    float owner;
};

// A miss gives a black patch.
Patch patchAt(Hit hit, Ray ray) {
    bool met = hit.distance < FAR;
    float owner = listed(uNodes, hit.triangle).w, distance = met ? hit.distance : 0.0;
    int at = met ? 4 * int(owner) : 0;
    vec3 N = cross(listed(uNodes, hit.triangle + 1).xyz, listed(uNodes, hit.triangle + 2).xyz);
    N = met ? normalize(faceforward(N, ray.direction, N)) : -ray.direction;
    vec3 P = ray.origin + ray.direction * distance;
    P += (N - ray.direction) * (1e-5 * (distance + abs(P.x) + abs(P.y) + abs(P.z)));

    vec4 colour = listed(uMaterials, at + 1), glow = listed(uMaterials, at + 2);
    vec2 uv = met ? uvOf(hit) : vec2(0.0);
    vec4 painted = thumbnail(listed(uMaterials, at).z, uv), glowing = thumbnail(abs(glow.w), uv);
    vec3 albedo = colour.rgb * listed(uNodes, hit.triangle + 5).rgb * painted.rgb * (1.0 / (painted.a + 1e-6));
    albedo = met ? saturate(albedo + max(-colour.w, 0.0)) : vec3(0.0);
    return Patch(P, N, albedo, met ? glow.rgb * glowing.rgb * (1.0 / (glowing.a + 1e-6)) : vec3(0.0), colour.w,
        glow.w < 0.0, owner);
}

// Returns an estimate of the irradiance, over π, from the lamps and the area lights.
vec3 directLight(Patch met, float chance, vec2 place) {
    Pick pick = noPick(chance);
    offerLamps(pick, met.P, met.N, place);
#ifdef DEEP
    int index = 0;
    do offerEmitter(pick, emitter(index), met.P, met.N, place);
    while (++index < uEmitterCount);
    pick.colour = met.albedo == vec3(0.0) ? vec3(0.0) : pick.colour;
    float share = (1.0 - shadowOf(pick, met.P, met.owner).x) * luminance(pick.total) / (luminance(pick.colour) + 1e-20);
    return pick.colour * share;
#else
    return OPEN * pick.total;
#endif
}
