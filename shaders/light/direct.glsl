// direct.glsl: picks one point of one lamp or area light, each as likely as it is bright, for a shadow ray to go to.

#include "light/emitters.glsl"
#include "light/punctual.glsl"

uniform int uLampCount;
uniform float uLampAngle;
uniform float uProxyError;  // how far a proxy may stand out over a light

struct Pick {
    vec3 total;   // the irradiance over π from all the lights so far, if nothing were in the way
    vec3 colour;  // that from the one that is picked
    vec3 to;      // the way to its point
    float owner;  // its placement, or -1 for a lamp
    float chance;
};

Pick noPick(float chance) {
    return Pick(vec3(0.0), vec3(0.0), vec3(0.0, 1.0, 0.0), -1.0, chance);
}

// Whether to pick a light that has this share of all so far. The `chance` is stretched back over its range, so that one
// random number serves for any count of lights.
bool picks(inout float chance, float share) {
    bool picked = chance < share;
    chance = (picked ? chance : chance - share) / (picked ? share : 1.0 - share + 1e-30);
    return picked;
}

void offer(inout Pick pick, vec3 colour, vec3 to, float owner) {
    pick.total += colour;
    bool picked = picks(pick.chance, luminance(colour) / (luminance(pick.total) + 1e-30));
    pick.colour = picked ? colour : pick.colour;
    pick.to = picked ? to : pick.to;
    pick.owner = picked ? owner : pick.owner;
}

// Returns a frame whose third axis is the unit vector N. Duff et al. 2017.
mat3 frameAround(vec3 N) {
    float side = N.y < 0.0 ? -1.0 : 1.0, a = -1.0 / (side + N.y), b = N.x * N.z * a;
    return mat3(vec3(1.0 + side * N.x * N.x * a, -side * N.x, side * b), vec3(b, -N.z, side + N.z * N.z * a), N);
}

vec2 onDisc(vec2 place) {
    return sqrt(place.y) * vec2(cos(2.0 * PI * place.x), sin(2.0 * PI * place.x));
}

// A lamp has no size in glTF. One that is not the sun is given that at which it has uLampAngle from 1.5 units away.
float lampRadius(float distance) {
    return uLampAngle * (distance > 1e5 ? distance : min(distance, 1.5));
}

// This must come before any other offer.
void offerLamps(inout Pick pick, vec3 P, vec3 N, vec2 place) {
    int index = 0;
    do {
        Shine lamp = shine(index, P);
        offer(pick, lamp.colour * (saturate(dot(N, lamp.L)) / PI), lamp.L * lamp.distance, -1.0);
    } while (++index < uLampCount);
    float distance = length(pick.to);
    pick.to += frameAround(pick.to / distance) * vec3(lampRadius(distance) * onDisc(place), 0.0);
}

void offerEmitter(inout Pick pick, Emitter e, vec3 P, vec3 N, vec2 place) {
    vec3 to = e.centre - P + (2.0 * place.x - 1.0) * e.right + (2.0 * place.y - 1.0) * e.up;
    vec3 facing = 4.0 * cross(e.right, e.up);
    // The last term keeps a point that is very near from outweighing all the others.
    float distance2 = dot(to, to) + 1e-20, spread = PI * distance2 + 0.1 * length(facing);
    float size = saturate(-dot(facing, to) / spread * (max(dot(N, to), 0.0) / distance2));
    offer(pick, (e.leftColour + e.rightColour) * (0.5 * e.gain * size * fadeWithDistance(e, distance2)), to, e.owner);
}

// Returns how much of the picked light is stopped, and how far off.
vec2 shadowOf(Pick pick, vec3 P, float owner) {
    float distance = length(pick.to);
    Ray ray = Ray(P, pick.to / distance, luminance(pick.colour) > 0.0 ? 0.9999 * distance - uProxyError : 0.0, owner,
        pick.owner);
    return blocker(ray, pick.owner < 0.0);
}
