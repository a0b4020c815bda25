// emitters.glsl: the screens as area lights, in world space and linear light. geometry/emitters.py packs them.

uniform vec4 uEmitters[5 * MOST_EMITTERS];
uniform int uEmitterCount;

// llvmpipe runs a `for` loop's body once more than it is asked to, so loops over the emitters test at their end.
// There is always a first emitter, which is black if the count is 0.

struct Emitter {
    vec3 centre;
    float inverseReach2;
    vec3 right, up;  // from the centre to the edges; light leaves along right × up
    vec3 leftColour, rightColour;  // radiance
    float haze;      // the factor on its glow in the fog
    float owner;     // its placement's index
    float gain;      // the factor on the light that it throws on surfaces
};

Emitter emitter(int index) {
    int at = 5 * index;
    vec4 centre = uEmitters[at], right = uEmitters[at + 1], up = uEmitters[at + 2], left = uEmitters[at + 3];
    return Emitter(centre.xyz, centre.w, right.xyz, up.xyz, left.rgb, uEmitters[at + 4].rgb, right.w, up.w, left.w);
}

// The light fades to nothing at the emitter's reach, so that leaving out one that is further off changes nothing.
float fadeWithDistance(Emitter e, float distance2) {
    float share2 = distance2 * e.inverseReach2, window = clamp(1.0 - share2 * share2, 0.0, 1.0);
    return window * window;
}

// A whole picture averages to a greyer colour than the eye gives it, so the air leaves out most of the grey.
vec3 vivid(vec3 colour) {
    return colour - 0.6 * min(min(colour.r, colour.g), colour.b);
}

// One edge's term in Lambert's formula, between the unit vectors to its ends. The fit to θ / (2π sin θ) is Hill and
// Heitz's (2016), as in three.js's LTC_EdgeVectorFormFactor.
vec3 edgeFormFactor(vec3 a, vec3 b) {
    float x = dot(a, b), y = abs(x);
    float fit = (0.8543985 + (0.4965155 + 0.0145206 * y) * y) / (3.4175940 + (4.1616724 + y) * y);
    return cross(b, a) * (x > 0.0 ? fit : 0.5 * inversesqrt(max(1.0 - x * x, 1e-7)) - fit);
}

vec3 towards(vec3 offset) {
    return offset * inversesqrt(dot(offset, offset) + 1e-12);
}

// What one emitter sends to a point.
struct Arrival {
    vec3 colour;   // the radiance, after its fading
    vec3 L;        // the mean direction to the emitter
    float size;    // the form factor of a surface that faces that way
};

Arrival arrival(Emitter e, vec3 P) {
    vec3 to = e.centre - P;
    vec3 a = towards(to - e.right - e.up), b = towards(to + e.right - e.up);
    vec3 c = towards(to + e.right + e.up), d = towards(to - e.right + e.up);
    vec3 F = edgeFormFactor(a, b) + edgeFormFactor(b, c) + edgeFormFactor(c, d) + edgeFormFactor(d, a);
    float size = sqrt(dot(F, F) + 1e-20), distance2 = dot(to, to);
    // From behind, the sum points away from the emitter.
    float lit = dot(F, to) > 0.0 ? fadeWithDistance(e, distance2) : 0.0;
    // The nearer half counts for more.
    float rightward = clamp(0.5 - 1.5 * dot(to, e.right) / (distance2 + dot(e.right, e.right) + 1e-12), 0.0, 1.0);
    return Arrival(mix(e.leftColour, e.rightColour, rightward) * lit, F / size, size);
}

// The irradiance, over π, of a surface that faces N. It is exact while all of the emitter is above that surface's
// horizon. As the emitter sets, the cosine gives way to the parabola that meets it there.
vec3 irradiance(Arrival light, vec3 N) {
    float NoL = dot(N, light.L), sine = sqrt(light.size), risen = max(NoL + sine, 0.0);
    return light.colour * (light.size * (NoL > sine ? NoL : risen * risen / (4.0 * sine)));
}
