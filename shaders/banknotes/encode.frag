// encode.frag: display values, from the linear light that grade.frag has accumulated over several samples.

#include "post/each_pixel.glsl"
// What stands still must come out the same with motion blur as without.
#define ROUND_TRIP
#include "common/srgb.glsl"

uniform Image uImage;

vec4 shade() {
    return vec4(encodeSrgb(fetch(uImage).rgb), 1.0);
}
