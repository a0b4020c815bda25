// sharp_cover.frag: what the sharp layer has drawn in each block. uDepth starts at the picture's column uLeft.
// Out: one minus the nearest stored depth; the share of the block that is covered.

uniform sampler2DMS uDepth;
uniform int uLeft;
out vec4 oCover;

void main() {
    ivec2 at = 2 * ivec2(gl_FragCoord.xy) - ivec2(uLeft, 0);
#ifdef EDGES
    // One sample of each pixel. In the standard pattern, no two of these share a row or a column.
    vec4 stored = vec4(
        texelFetch(uDepth, at, 1).r, texelFetch(uDepth, at + ivec2(1, 0), 3).r,
        texelFetch(uDepth, at + ivec2(0, 1), 0).r, texelFetch(uDepth, at + ivec2(1, 1), 2).r);
#else
    vec4 stored = texelFetch(uDepth, at, 0).rrrr;
#endif
    float nearest = min(min(stored.x, stored.y), min(stored.z, stored.w));
    oCover = vec4(1.0 - nearest, dot(vec4(lessThan(stored, vec4(1.0))), vec4(0.25)), 0.0, 0.0);
}
