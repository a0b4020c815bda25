// haze.frag: the screens' light that the fog scatters to the camera, along each ray as far as the floor.
// Out: linear light. It is added to the sky and the floor only, so no screen is veiled by its own glow.
//
// Each emitter is taken as a soft point. Its light falls off as the cube of the distance, which stands for the square
// and the fog's own dimming, and which has a simple integral along a line.

#include "light/emitters.glsl"
#include "surface/fog.glsl"

in vec2 vUv;
uniform vec3 uEye;
uniform mat3 uRays;  // from (2·uv - 1, 1) to a ray of depth 1
out vec4 oColour;

const float SCATTERING = 1.05;  // for each unit of the fog's density
const float THICKEST = 0.12;    // a denser fog glows no more
const float ALL_ROUND = 1.8;    // the light that has been scattered more than once, against what comes straight
const float BRIGHTEST = 0.3;    // the radiance at which the glow levels off, so that bright footage floods nothing
const float FAR_OFF = 1000.0;   // the depth at which a ray that misses the floor ends
const float GLOW_REACH = 0.32;  // as a share of the emitter's reach

vec3 scattered(Emitter e, vec3 D, float end, float depthPerUnit) {
    // The point slides along the emitter towards the ray, so that a wide one has a wide glow in its own colours.
    vec3 to = e.centre - uEye, miss = D * dot(to, D) - to;
    float right2 = dot(e.right, e.right) + 1e-12, across = dot(miss, e.right) / right2;
    across *= inversesqrt(1.0 + across * across);
    to += 0.7 * across * e.right;

    // Along the ray, t runs from the place where it passes nearest, which is `h` away once the point is softened.
    float nearest = dot(to, D);
    miss = D * nearest - to;
    vec3 facing = 4.0 * cross(e.right, e.up);
    float area = length(facing) + 1e-12, h2 = dot(miss, miss) + 0.6 * area;
    vec2 t = vec2(0.0, end) - nearest;
    vec2 inverse = inversesqrt(t * t + h2), allRound = t * inverse / h2;

    // Light that comes straight goes as a + b·t, and only before the emitter's plane.
    float a = dot(facing, miss), b = dot(facing, D), plane = -a / (abs(b) < 1e-9 ? 1e-9 : b);
    vec2 lit = clamp(b > -1e-9 ? vec2(plane, t.y) : vec2(t.x, plane), t.x, t.y);
    vec2 straight = (a * lit / h2 - b) * inversesqrt(lit * lit + h2);

    float sum = max(straight.y - straight.x, 0.0) + ALL_ROUND * area * sqrt(area) * (allRound.y - allRound.x);
    float beyond = clamp(0.0, t.x, t.y), distance2 = dot(miss, miss) + beyond * beyond;
    float window = max(1.0 - distance2 * e.inverseReach2 / (GLOW_REACH * GLOW_REACH), 0.0);
    vec3 colour = vivid(mix(e.leftColour, e.rightColour, 0.5 + 0.5 * across));
    colour *= e.haze / (1.0 + max(max(colour.r, colour.g), colour.b) / BRIGHTEST);
    return colour * (sum * window * window * window * fogTransmittance(max(nearest, 0.0) * depthPerUnit));
}

void main() {
    vec3 ray = uRays * vec3(2.0 * vUv - 1.0, 1.0), sum = vec3(0.0);
    float height = max(uEye.y - FLOOR_LEVEL, 1e-4);
    float stretch = length(ray), end = stretch * height / max(-ray.y, height / FAR_OFF);
    int index = 0;
    do sum += scattered(emitter(index), ray / stretch, end, 1.0 / stretch);
    while (++index < uEmitterCount);
    oColour = vec4(sum * (HAZE * SCATTERING * min(FOG_DENSITY, THICKEST)), 0.0);
}
