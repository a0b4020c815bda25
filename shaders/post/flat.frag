// flat.frag: a frame of footage as light, for the passes that would follow a scene.
// In:  uFootage, sRGB-encoded
// Out: linear light, infinitely far away

#include "post/each_pixel.glsl"
#include "common/srgb.glsl"

uniform sampler2D uFootage;

vec4 shade() {
    return vec4(decodeSrgb(texelFetch(uFootage, ivec2(pixel), 0).rgb), 0.0);
}
