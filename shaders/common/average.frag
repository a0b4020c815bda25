// average.frag: the mean of each pixel's samples.

#include "common/samples.glsl"

out vec4 oColour;

void main() {
    oColour = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++) oColour += fetchSample(ivec2(gl_FragCoord.xy), i) / SAMPLES;
}
