// sums.frag: sums each signal's statistics over a square of POOL texels a side, and counts those that show anything.
// Beside that count are the moments of the bounced light: with w for a ray's weight and L for its light, w²L², w²L, w².

#include "light/texel.glsl"

uniform Texels uStatistics0;
uniform Texels uStatistics1;
uniform Texels uStatistics2;
uniform Texels uStatistics3;
uniform Texels uBounce;
layout(location = 0) out vec4 oSums[5];

void main() {
    for (int signal = 0; signal < 5; signal++) oSums[signal] = vec4(0.0);
    for (int row = 0; row < POOL; row++)
        for (int column = 0; column < POOL; column++) {
            ivec2 at = min(POOL * ivec2(gl_FragCoord.xy) + ivec2(column, row), ivec2(uTexels) - 1);
            oSums[0] += fetchTexel(uStatistics0, at);
            oSums[1] += fetchTexel(uStatistics1, at);
            oSums[2] += fetchTexel(uStatistics2, at);
            oSums[3] += fetchTexel(uStatistics3, at);
            vec4 bounce = fetchTexel(uBounce, at);
            float light = luminance(bounce.rgb);
            oSums[4] += vec4(fetchTexel(uGuide, at).w > 0.0, light * light, light * bounce.a, bounce.a * bounce.a);
        }
}
