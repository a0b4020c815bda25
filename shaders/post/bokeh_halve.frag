// bokeh_halve.frag: the picture at half size, for bokeh_gather.frag.
// In:  linear light, and one over the depth
// Out: the mean light of 2×2 pixels, and the mean of their blur's radii, in pixels

#include "post/image.glsl"
#include "post/circle_of_confusion.glsl"

uniform Image uImage;
out vec4 oColour;

void main() {
    mat4 quad = fetchQuad(uImage, ivec2(gl_FragCoord.xy));
    for (int i = 0; i < 4; i++) quad[i].a = abs(blurRadius(quad[i].a));
    oColour = quad * vec4(0.25);
}
