// bokeh_mix.frag: mixes each pixel with the blurred half-size picture, by its own blur's radius.
// In and out: linear light, and one over the depth.

#include "post/each_pixel.glsl"
#include "post/circle_of_confusion.glsl"

uniform Image uImage;
uniform sampler2D uBlurred;

vec4 shade() {
    vec4 sharp = fetch(uImage);
    // The half-size picture has a variance of at least one square pixel, so a smaller one is a share of it.
    float radius = abs(blurRadius(sharp.a)), variance = max(DISC_VARIANCE * radius * radius + 1.0 / 6.0 * radius, 0.5 * radius);
    return vec4(mix(sharp.rgb, textureLod(uBlurred, uv, 0.0).rgb, clamp(variance, 0.0, 1.0)), sharp.a);
}
