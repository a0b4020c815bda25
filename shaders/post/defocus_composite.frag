// defocus_composite.frag: lays the near field over what is sharp, and that over the far field.
// In:  uImage        linear light, and one over the depth
//      uFar, uNear   from defocus_merge.frag; SHARPEST is the radius of their sharpest layer
// Out: as uImage

#include "post/each_pixel.glsl"
#include "post/circle_of_confusion.glsl"

uniform Image uImage;
uniform sampler2D uFar, uNear;

vec4 shade() {
    vec4 own = fetch(uImage), far = textureLod(uFar, uv, 0.0), near = textureLod(uNear, uv, 0.0);
    float radius = blurRadius(own.a), sharp = clamp(1.0 - radius * radius / (SHARPEST * SHARPEST), 0.0, 1.0);
    // Each takes what is left by those before it. Dividing by the total makes up for what the picture had hidden.
    vec4 sum = near + vec4(own.rgb, 1.0) * (min(sharp, clamp(1.0 - near.a, 0.0, 1.0)) + 1e-6);
    float left = clamp(1.0 - sum.a, 0.0, 1.0);
    // Under the edge of a near thing, the far field stands for all that is hidden, however little of it there is.
    sum += far * (left / max(far.a, radius < 0.0 ? 1e-5 : left + 1e-9));
    return vec4(sum.rgb / sum.a, own.a);
}
