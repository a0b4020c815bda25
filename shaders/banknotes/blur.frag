// blur.frag: the edge blur, at a quarter of the picture's size: a disc drawn out along the line from the centre.
// In: uHalved, the notes at half size. In and out: display values, premultiplied.

#include "banknotes/edge.glsl"

in vec2 vUv;
uniform sampler2D uHalved;
out vec4 oColour;

const int TAPS = 8;
const float GOLDEN_ANGLE = 2.3999632;
// The taps must span this texel, in pixels, however small the blur.
const float LEAST_RADIUS = 2.5;

void main() {
    vec2 fromCentre = (vUv - 0.5) * SIZE;
    vec2 along = fromCentre / (length(fromCentre) + 1.0) * max(blurRadius(outwards(vUv)), LEAST_RADIUS);
    vec2 across = vec2(-along.y, along.x) / BLUR_STRETCH;
    oColour = vec4(0.0);
    for (int i = 0; i < TAPS; i++) {
        vec2 tap = sqrt((i + 0.5) / TAPS) * vec2(cos(i * GOLDEN_ANGLE), sin(i * GOLDEN_ANGLE));
        oColour += textureLod(uHalved, vUv + (tap.x * along + tap.y * across) / SIZE, 0.0) / TAPS;
    }
}
