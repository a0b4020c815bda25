// dust.vert: the motes, each wandering about its own place. They are drawn as points.
// With SQUARES, each is four vertices instead, for a device whose points are too small.
// With LIT, only the light that they take from the screens is drawn.

layout(location = 0) in vec3 aSeed;  // 0..1; also where in the cloud the mote lives
uniform mat4 uViewProjection;
uniform vec3 uArea;
uniform float uFragment;  // the width of one of the target's fragments, in pixels
uniform vec2 uWander;  // the dust's clock; how far a mote strays
uniform vec3 uMote;    // pixels across at a depth of 1; the least it can be, which is one CSS px; opacity

flat out vec2 vCentre;  // pixels
flat out vec4 vDisc;    // radius and the width of its soft rim, in pixels; opacity; depth

#ifdef LIT
#include "light/emitters.glsl"

flat out vec3 vGlint;  // display values

// The light that reaches a mote from all sides. Each screen is taken as a disc, which is cheaper than its rectangle.
vec3 incidentLight(vec3 P, bool seen) {
    vec3 sum = vec3(0.0);
    int index = 0, count = seen ? uEmitterCount : 0;
    do {
        Emitter e = emitter(index);
        vec3 away = P - e.centre, facing = 4.0 * cross(e.right, e.up);
        float distance2 = dot(away, away) + 0.1;
        float share = max(dot(away, facing), 0.0) * inversesqrt(distance2) / distance2;
        sum += (e.leftColour + e.rightColour) * (0.5 * share * fadeWithDistance(e, distance2));
    } while (++index < count);
    return sum;
}
#endif

void main() {
    vec3 phase = uWander.x * vec3(0.7, 0.5, 0.6) + 6.283 * aSeed;
    vec3 home = uArea * (aSeed * vec3(2.0, 1.0, 2.0) - vec3(1.0, 0.0, 1.0));
    vec3 P = home + uWander.y * vec3(sin(phase.xy), cos(phase.z));
    gl_Position = uViewProjection * vec4(P, 1.0);
    float depth = gl_Position.w;
    float opacity = uMote.z * smoothstep(0.4, 2.0, depth) * (1.0 - smoothstep(5.0, 13.0, depth));
#ifdef LIT
    // A mote is a flake that turns, so it flashes now and then.
    float flash = 0.5 + 0.5 * sin(9.0 * phase.x + 40.0 * aSeed.y);
    bool seen = opacity > 0.0 && all(lessThan(abs(gl_Position.xy), vec2(1.1 * depth)));
    vGlint = vivid(incidentLight(P, seen)) * (GLINT * (8.0 + 30.0 * flash * flash));
    float brightest = max(max(vGlint.r, vGlint.g), max(vGlint.b, 1e-6));
    vGlint /= brightest;
    opacity *= seen ? 1.3 * brightest / (1.0 + brightest) : 0.0;
#endif

    // The page's disc is solid to 0.4 of its width and gone by 0.5, and flickers as it crosses pixels. Ours has a rim
    // at least a pixel wide, and is dimmed to give off the same light.
    float across = max(uMote.x * (0.4 + 1.2 * aSeed.z) / max(depth, 0.1), uMote.y);
    float radius = max(0.45 * across, 0.5), rim = max(0.1 * across, 1.0);
    float dimming = 0.45 * 0.45 * across * across / (radius * radius + rim * rim / 12.0);

    vCentre = (0.5 + 0.5 * gl_Position.xy / depth) * SIZE;
    vDisc = vec4(radius, rim, opacity * dimming, depth);
    // OpenGL drops a point whose centre is outside the frame, but not every driver does.
    bool hidden = opacity < 0.01 || any(greaterThan(abs(gl_Position.xy), vec2(depth)));
    float side = 2.0 * radius + rim + uFragment;  // pixels; passes/dust.py has the most that it can be
#ifdef SQUARES
    gl_Position.xy += (vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) - 0.5) * side * 2.0 / SIZE * depth;
#else
    gl_PointSize = side / uFragment;
#endif
    if (hidden) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
}
