// mirror_blur.frag: one level of the blur of the floor's reflection.
// In:  uImage, uCover  the sharp reflection, from mirror_resolve.frag, whose depth is height over distance
//      uWider          the sum of the wider levels
// Out: linear light, premultiplied: uWider blurred, plus the part of uImage that wants just this level's blur.
//
// A facet tilted by θ turns a ray by 2θ up or down, but sideways only by that times the sine of the ray's slope. The
// ray then runs on for the share h / (h + H) of its whole path, for a thing at the height h and an eye at H. So a
// reflection is stretched upright, and is sharp at the foot of a thing.

in vec2 vUv;
uniform sampler2D uImage, uCover, uWider;
uniform mat3 uRays;    // from a point of the frame to a ray of depth 1
uniform vec3 uUp;      // the world's up, as x, y and w of clip space
uniform vec3 uFinish;  // GGX's alpha; the factor from a depth to height over distance; frame heights per unit slope
uniform int uLevel;
out vec4 oColour;

const float LOBE = 1.2;          // the deviation of GGX's reflected rays, in alphas
const float TENT = 0.41;         // the deviation of all the levels up to one, in steps of the next
const float MOST_SPREAD = 0.55;  // of the way back to the thing's foot, since no light comes from behind that

void main() {
    vec2 at = (2.0 * vUv - 1.0) * SPAN + MIDDLE;
    vec3 ray = uRays * vec3(at, 1.0);
    float slope = max(-ray.y, 1e-3);

    vec2 upright = (uUp.xy - at * uUp.z) * vec2(ASPECT, 1.0) + vec2(0.0, 1e-6);
    upright *= inversesqrt(dot(upright, upright)) * FINEST_STEP * exp2(float(uLevel));
    vec2 sideways = vec2(upright.y, -upright.x) * max(slope * inversesqrt(dot(ray, ray)), 0.28);
    // Every other level turns its four taps by half a right angle, so that together they make a round blur.
    mat2 taps = mat2(upright, sideways) * (uLevel % 2 == 1 ? mat2(1.0) : 0.7071 * mat2(1.0, 1.0, 1.0, -1.0));
    vec2 toUv = 1.0 / (SPAN * vec2(ASPECT, 1.0));
    oColour = 0.25 * (
        textureLod(uWider, vUv + taps[0] * toUv, 0.0) + textureLod(uWider, vUv + taps[1] * toUv, 0.0)
        + textureLod(uWider, vUv - taps[0] * toUv, 0.0) + textureLod(uWider, vUv - taps[1] * toUv, 0.0));

    vec2 cover = textureLod(uCover, vUv, 0.0).xy;
    float rise = cover.x / max(cover.y, 1e-9) * uFinish.y;
    float deviation = rise * min(LOBE * uFinish.x / slope, MOST_SPREAD) * uFinish.z;
    float wanted = min(log2(1.0 + deviation / (TENT * FINEST_STEP)), float(LEVELS));
    oColour += textureLod(uImage, vUv, 0.0) * max(1.0 - abs(wanted - float(uLevel)), 0.0);
}
