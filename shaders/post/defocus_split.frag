// defocus_split.frag: the pixels that belong to one layer of the defocus, averaged down by QUADS quads a side.
// In:  linear light, and one over the depth
// Out: those beyond the focus, and those before it, each as linear light premultiplied by its coverage
//
// RADII has the radius of the next sharper layer, of this one, and of the next wider one. A pixel is shared between the
// two layers on either side of its own radius, so that together they give its variance.

#include "post/image.glsl"
#include "post/circle_of_confusion.glsl"

uniform Image uImage;
layout(location = 0) out vec4 oFar;
layout(location = 1) out vec4 oNear;

// A blurred thing before the focus lets some of what is behind it show. That was never drawn, so every layer has a
// trace of all that is not before the focus, which fills the hole from its sides.
const float TRACE = 1e-3;

void main() {
    vec3 squares = RADII * RADII;
    oFar = oNear = vec4(0.0);
    for (int i = 0; i < QUADS * QUADS; i++) {
        ivec2 at = QUADS * ivec2(gl_FragCoord.xy) + ivec2(i % QUADS, i / QUADS);
        mat4 quad = fetchQuad(uImage, min(at, ivec2(SIZE) / 2 - 1));
        for (int j = 0; j < 4; j++) {
            float radius = blurRadius(quad[j].a), square = radius * radius;
            float rising = (square - squares.x) / (squares.y - squares.x), falling = (squares.z - square) / (squares.z - squares.y);
            float share = clamp(min(rising, falling), 0.0, 1.0), near = radius < 0.0 ? share : 0.0;
            vec4 light = vec4(quad[j].rgb, 1.0) / (4 * QUADS * QUADS);
            oNear += light * near;
            oFar += light * (share - near + (radius > -RADII.x - 0.5 ? TRACE : 0.0));
        }
    }
}
