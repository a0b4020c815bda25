// each_pixel.glsl: stands in for post/each_pixel.glsl. One fragment runs shade() for each pixel of a 2×2 block, and the
// compiler does only once whatever the four have in common, such as a lookup at coarseUv.
// Out: the block's planes; or with WHITE, its two rows as RGBA packed into integers, where white is that level.

#include "post/image.glsl"

vec2 pixel, uv, coarseUv;
int corner;       // which of the block's pixels is being shaded
vec2 fromMiddle;  // its offset from the block's middle, in blocks

// The compiler does not see that reads of an image are alike, so the first pixel's are kept for the other three.
vec4 keptReads[16];
int reads;

vec4 once(vec4 texel) {
    if (corner == 0) keptReads[reads] = texel;
    return keptReads[reads++];
}

#undef fetchPlane
#define fetchPlane(image, block, channel) once(imageLoad(image, ivec3(block, channel)))

vec4 interpolated(vec4 value) {
    return value + fromMiddle.x * dFdx(value) + fromMiddle.y * dFdy(value);
}

#define fetch(image) fetchQuad(image, ivec2(gl_FragCoord.xy))[corner]

// The block that holds the pixel `shift` to the right of this block's first, or the one `next` after it.
ivec2 blockAt(float shift, float next) {
    return ivec2(clamp(gl_FragCoord.x + floor(0.5 * shift) + next, 0.0, 0.5 * SIZE.x - 1.0), gl_FragCoord.y);
}

// One channel of this block, moved by `shift` pixels, from the two blocks that it then overlaps.
vec4 shifted(vec4 near, vec4 far, float shift) {
    float rest = shift - 2.0 * floor(0.5 * shift), first = gl_FragCoord.x + floor(0.5 * shift);
    // Beyond the picture's sides, its last pixels go on.
    near = first < 0.0 ? near.xxzz : first > 0.5 * SIZE.x ? near.yyww : near;
    far = first < -1.0 ? far.xxzz : first > 0.5 * SIZE.x - 1.0 ? far.yyww : far;
    vec4 between = vec4(near.y, far.x, near.w, far.z);
    return between + (near - between) * max(1.0 - rest, 0.0) + (far - between) * max(rest - 1.0, 0.0);
}

#define fetchShifted(image, channel, shift) shifted(fetchPlane(image, blockAt(shift, 0.0), channel), fetchPlane(image, blockAt(shift, 1.0), channel), shift)[corner]

vec4 shade();

vec4 shadeCorner(int which) {
    corner = which;
    reads = 0;
    fromMiddle = 0.5 * vec2(which & 1, which >> 1) - 0.25;
    pixel = 2.0 * (gl_FragCoord.xy + fromMiddle);
    uv = pixel / SIZE;
    coarseUv = gl_FragCoord.xy * (2.0 / SIZE);
    return shade();
}

#ifdef WHITE
layout(location = 0) out uvec4 oUpper;
layout(location = 1) out uvec4 oLower;

uvec4 levels(vec4 shown) {
    return uvec4(ivec4(clamp(shown, 0.0, 1.0) * WHITE + 0.5));
}
#else
layout(location = 0) out vec4 oPlanes[4];
#endif

void main() {
    mat4 planes = transpose(mat4(shadeCorner(0), shadeCorner(1), shadeCorner(2), shadeCorner(3)));
#ifndef WHITE
    for (int channel = 0; channel < 4; channel++) oPlanes[channel] = planes[channel];
#elif WHITE == 255
    uvec4 pixels = levels(planes[0]) | levels(planes[1]) << 8 | levels(planes[2]) << 16 | levels(planes[3]) << 24;
    oUpper = pixels.xyxy;
    oLower = pixels.zwzw;
#else
    uvec4 redGreen = levels(planes[0]) | levels(planes[1]) << 16, blueAlpha = levels(planes[2]) | levels(planes[3]) << 16;
    oUpper = uvec4(redGreen.x, blueAlpha.x, redGreen.y, blueAlpha.y);
    oLower = uvec4(redGreen.z, blueAlpha.z, redGreen.w, blueAlpha.w);
#endif
}
