// reduce.frag: makes each texel's guide from the 3×3 points that guide.frag has drawn in it.
// Out: the means of those that lie on one surface, so that a thin bevel changes a texel smoothly as it moves.
// Where there are two surfaces, texels take the nearer and the further by turns, so that both have some.

#include "light/texel.glsl"

uniform Texels uPointGuide;
uniform Texels uPointFinish;
layout(location = 0) out vec4 oGuide;
layout(location = 1) out vec4 oFinish;

const float APART = 2.5;  // the height, in texels, at which a point is on another surface

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    float side = (at.x + at.y & 1) == 0 ? 1.0 : -1.0, best = -1e30;
    vec4 guides[9], chosen = vec4(0.0);
    vec2 place = vec2(0.0);
    for (int point = 0; point < 9; point++) {
        vec4 guide = guides[point] = fetchTexel(uPointGuide, 3 * at + ivec2(point % 3, point / 3));
        bool better = guide.w > 0.0 && side * guide.w > best;
        best = better ? side * guide.w : best;
        chosen = better ? guide : chosen;
        place = better ? vec2(point % 3 - 1, point / 3 - 1) / 3.0 : place;
    }
    vec4 guide = vec4(0.0), finish = vec4(0.0);
    float count = 1e-9;
    for (int point = 0; point < 9; point++) {
        vec2 way = vec2(point % 3 - 1, point / 3 - 1) / 3.0 - place;
        bool joins = guides[point].w > 0.0 && abs(heightOver(chosen, gl_FragCoord.xy + place, guides[point],
            way)) < APART
            && abs(heightOver(guides[point], gl_FragCoord.xy + place + way, chosen, -way)) < APART
            && dot(chosen.xyz, guides[point].xyz) > 1.85 * uCreases - 1.0;
        guide += joins ? guides[point] : vec4(0.0);
        finish += joins ? vec4(fetchTexel(uPointFinish, 3 * at + ivec2(point % 3, point / 3)).xyz,
            1 << point) : vec4(0.0);
        count += float(joins);
    }
    oGuide = vec4(normalize(guide.xyz + 1e-9), guide.w / count);
    oFinish = vec4(finish.xyz / count, finish.w);
}
