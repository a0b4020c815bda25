// resolve.frag: the scene's image, from its multisampled target.

#include "post/each_pixel.glsl"
#include "post/resolve.glsl"

vec4 shade() {
    return resolve();
}
