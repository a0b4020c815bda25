// blur.frag: one level of an à-trous blur that keeps to a surface. Dammertz et al. 2010.
// The levels together make a tent, in which each place of a tile of samples has the same weight.
// The widest comes first, so that the narrower ones smooth what it leaves uneven beside an edge.
// Each signal stops at its own level, but for the diffuse one's wide planes.

#include "light/texel.glsl"
#include "light/planes.glsl"

uniform int uLevel;
uniform Texels uAcross;
uniform Texels uDown;
uniform Texels uWide;
layout(location = 0) out vec4 oPlanes[8];

ivec2 middle = ivec2(gl_FragCoord.xy);
vec4 guide, totals = vec4(1.0);
float wideTotal = 1.0, creases;
Planes sums;

// Returns a factor for each channel of each plane, from that for each signal and that for the wide planes.
Planes factors(vec4 signals, float wide) {
    return Planes(signals.xxxx, vec4(signals.x, vec3(wide)), vec4(wide), vec4(wide), signals.yyyy, signals.zzzz,
        signals.wwww, signals.wwww);
}

// The second weight is for the reflections, which change more with the normal.
vec2 weightsAt(ivec2 way) {
    vec4 other = guideAt(middle + way);
    float turned = 1.0 - dot(guide.xyz, other.xyz);
    return likeness(guide, other, vec2(way), float(1 << uLevel), creases)
        * vec2(1.0, saturate(1.0 - mix(0.3, 4.0, creases) * turned));
}

void add(ivec2 way, vec2 weights, vec4 shares) {
    Planes planes = planesAt(weights.x > 0.0 ? middle + way : middle), each = factors(weights.xxxy * shares, weights.x);
    for (int plane = 0; plane < 8; plane++) sums[plane] += each[plane] * planes[plane];
}

// Opposite taps hold the same samples, so either makes up for the other where that is off the surface.
void addPair(ivec2 way, float weight, vec4 shares) {
    vec2 one = weightsAt(way), other = weightsAt(-way), together = weight * max(one, other);
    vec2 scale = together / (one + other + 1e-20);
    add(way, one * scale, shares);
    add(-way, other * scale, shares);
    totals += together.xxxy * shares;
    wideTotal += together.x;
}

void main() {
    guide = fetchTexel(uGuide, middle);
    creases = fetchTexel(uWide, middle).y;
    sums = planesAt(middle);
    vec4 across = saturate(fetchTexel(uAcross, middle) - float(uLevel)),
        down = saturate(fetchTexel(uDown, middle) - float(uLevel));
    addPair(ivec2(1, 0) << uLevel, 1.0, across);
    addPair(ivec2(0, 1) << uLevel, 1.0, down);
    addPair(ivec2(1, 1) << uLevel, 0.5, across * down);
    addPair(ivec2(1, -1) << uLevel, 0.5, across * down);
    Planes each = factors(1.0 / totals, 1.0 / wideTotal);
    for (int plane = 0; plane < 8; plane++) oPlanes[plane] = each[plane] * sums[plane];
}
