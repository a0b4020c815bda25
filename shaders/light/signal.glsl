// signal.glsl: takes the samples of one signal. The including file defines SIGNAL, its PLANES and gather().
// Out: the first sample's planes and its statistics or, if uLater, the later samples' share of the planes' mean.
// The planes before the FIRST_PLANE are left out.

#include "light/texel.glsl"

uniform int uLater;
uniform int uSample;  // its number within the exposure
uniform Texels uCounts;
uniform Texels uPointGuide;
uniform Texels uPointFinish;
uniform vec3 uEye;
layout(location = 0) out vec4 oPlanes[PLANES];
layout(location = PLANES) out vec4 oStatistics;

#define TILE (1 << uLevelCount)

// Neighbours take different samples, and the blur averages them. Every square whose side is a power of two, up to a
// TILE, has one of these points in each cell of a grid as fine.
vec2 stratified(int number) {
    // Each bit is flipped by a hash of the lower ones, which is Owen's scrambling. Without it, errors line up in
    // stripes.
    uvec2 bits = uvec2(gl_FragCoord.xy) + uint(uSample) * uvec2(13u, 7u);
    bits ^= bits.yx * uvec2(0x6c50b47eu, 0xb82f1e52u) + bits * bits.yx * uvec2(0xc7afe63au, 0x8d22f6e6u);
    bits ^= bits * uvec2(0x3d20adeau, 0x53a22866u) + bits.yx * bits.yx * uvec2(0x05526c56u, 0x9e3779bau);
    vec2 cell = vec2(bitfieldReverse(bits) >> uint(32 - uLevelCount));
    return fract((cell + (cell.yx + 0.5) / TILE) / TILE + float(number) * vec2(0.7548777, 0.5698403));
}

// Returns numbers that are evenly spread over any few neighbours and samples, and that owe nothing to stratified().
vec3 dithered(int number) {
    const mat3 STEPS = mat3(0.7548777, 0.4142136, 0.6823278, 0.5698403, 0.7320508, 0.2196699, 0.618034, 0.324718,
        0.4142136);
    return fract(0.5 + STEPS * vec3(ivec2(gl_FragCoord.xy) & (TILE - 1), number));
}

// A sample's statistics are its value and its square, and its vote for the level of blur that suits a signal that is
// spread over so many texels: the vote's weight, and that times the level.
vec4 statistics(float value, float vote, float texels) {
    return vec4(value, value * value, vote, vote * clamp(log2(texels + 1e-6) + 1.0, 1.0, 5.0));
}

// The place on a surface from which a sample starts.
struct Point {
    vec3 P, N, V;
    float width;  // a texel's, in the world
    float roughness, specular, owner;
};

// A texel's samples go round its nine points, so that any three of them, or of neighbours' first ones, are in each row
// and column.
Point pointOf(Texel texel, int number) {
    ivec2 at = ivec2(gl_FragCoord.xy);
    int wanted = int(3u * (uint(at.x + number) % 3u) + (uint(at.y + number) + uint(number) / 3u) % 3u);
    int point = wanted + max(findLSB((texel.points | texel.points << 9) >> wanted), 0);
    point -= point >= 9 ? 9 : 0;
    at = 3 * at + ivec2(uint(point) % 3u, uint(point) / 3u);
    vec4 guide = fetchTexel(uPointGuide, at), finish = fetchTexel(uPointFinish, at);
    vec3 ray = uTexelRays * vec3((vec2(at) + 0.5) / 3.0, 1.0), V = -normalize(ray);
    float width = guide.w * uTexelAngle;
    // Rays start a little off the surface and towards the eye, which keeps them on this side of a corner too.
    return Point(uEye + ray * guide.w + width * (0.01 * guide.xyz + 0.05 * V), guide.xyz, V, width, finish.x,
        finish.z, finish.w);
}

// Adds a `part` of one sample to the planes, and returns its statistics.
vec4 gather(Point point, int number, float part, inout vec4 planes[PLANES]);

void main() {
    Texel texel = readTexel();
    float count = texel.depth > 0.0 && uLater == 1 ? fetchTexel(uCounts, ivec2(gl_FragCoord.xy))[SIGNAL] : 1.0;
    vec4 planes[PLANES];
    for (int plane = 0; plane < PLANES; plane++) planes[plane] = vec4(0.0);
    int number = uLater;
    if (texel.depth > 0.0) {
        // The last sample counts only in part, so that the light does not jump as the count changes.
        do oStatistics = gather(pointOf(texel, uSample + number), MOST_SAMPLES * uSample + number,
            min(count - float(number), 1.0), planes);
        while (float(++number) < count);
    }
    // A texel that has only a sliver of its surface counts for little in the blur.
    float cover = float(bitCount(texel.points)) / 9.0;
    for (int plane = FIRST_PLANE; plane < PLANES; plane++) oPlanes[plane - FIRST_PLANE] = planes[plane]
        * (cover / count);
}
