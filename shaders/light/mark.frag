// mark.frag: leaves a depth in each texel where a signal has samples to take: its first or, if uLater, more.
// Out: the factor on its planes, which makes room in their mean for those samples.

#include "light/texel.glsl"

uniform int uSignal, uLater;
uniform Texels uCounts;
layout(location = 0) out vec4 oFactors[5];

void main() {
    Texel texel = readTexel();
    float count = uLater == 1 ? fetchTexel(uCounts, ivec2(gl_FragCoord.xy))[uSignal] : 1.0;
    if (texel.depth == 0.0 || count <= float(uLater) || uSignal == REFLECTIONS && tracedShare(texel) == 0.0) discard;
    for (int plane = 0; plane < 5; plane++) oFactors[plane] = vec4(1.0 / count);
}
