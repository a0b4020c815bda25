// each_pixel.glsl: the frame of a pass that draws an Image of SIZE pixels. The pass defines shade(), which returns the
// RGBA of one pixel.

#include "post/image.glsl"

vec2 pixel;     // the pixel's centre, in pixels from the top left
vec2 uv;        // the same, from 0 to 1
vec2 coarseUv;  // the same, for values that vary so slowly that neighbouring pixels could share them

// Marks a value that was found at coarseUv, and whose slope would show if it were shared.
#define interpolated(value) (value)

vec4 fetch(Image image) {
    return texelFetch(image, ivec2(pixel), 0);
}

// Returns one channel of the image, filtered, from `shift` pixels to the right. The shift is found at coarseUv.
float fetchShifted(Image image, int channel, float shift) {
    return textureLod(image, uv + vec2(shift / SIZE.x, 0.0), 0.0)[channel];
}

vec4 shade();
out vec4 oColour;

void main() {
    pixel = gl_FragCoord.xy;
    uv = coarseUv = pixel / SIZE;
    oColour = shade();
}
