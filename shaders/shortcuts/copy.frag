// copy.frag: an image as it is.

#include "post/each_pixel.glsl"

uniform Image uImage;

vec4 shade() {
    return fetch(uImage);
}
