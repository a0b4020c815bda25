// plan.frag: decides, for each signal, how many samples a texel takes in all, and its levels of blur across and down.

#include "light/texel.glsl"

uniform sampler2D uPooled0, uPooled1, uPooled2;
uniform float uFiner;  // the levels by which an exposure of many samples blurs a sharp edge less
uniform float uLeastDiffuse;  // the least level of blur for the diffuse signal, head on
uniform float uNoise;  // the error that may be left in the square root of the light
layout(location = 0) out vec4 oCounts;
layout(location = 1) out vec4 oLevels[2];
layout(location = 3) out vec4 oBounceCount;

const vec4 SPREAD = vec4(0.5, 0.2, 0.3, 0.5);  // how much of its variance each signal shows
const vec4 LEAST_LEVELS = vec4(1.0, 1.0, 1.5, 1.0), MOST_COUNTS = vec4(MOST_SAMPLES, 9.0, 6.0, 9.0);

void main() {
    Texel texel = readTexel();
    vec2 uv = gl_FragCoord.xy / vec2(POOL * textureSize(uPooled0, 0));
    vec4 levels = textureLod(uPooled1, uv, 0.0) - vec4(0.0, uFiner, 0.0, 0.0);
    levels = clamp(levels, vec4(uLeastDiffuse, 0.0, 0.0, 0.0), vec4(uLevelCount));

    // Seen at a slant, a shadow is narrower along the slope, and a reflection across it.
    vec2 slope = abs((texel.N * uTexelRays).xy);
    slope /= length(slope) + 1e-12;
    float slant = max(-dot(texel.N, normalize(uTexelRays * vec3(gl_FragCoord.xy, 1.0))), 0.35);
    vec4 own = vec4(texel.N, texel.depth), sharing = vec4(1.0);
    float wide = 1.0, room = 1.0;
    for (int axis = 0; axis < 2; axis++) {
        vec2 narrowing = log2(mix(vec2(1.0), vec2(slant), vec2(slope[axis], slope[1 - axis])));
        // No reflection is wider than its surface's lobe, which spans fewer texels where the surface curves.
        ivec2 at = ivec2(gl_FragCoord.xy), next = ivec2(1 - axis, axis);
        float curving = min(distance(texel.N, guideAt(at + next).xyz), distance(texel.N, guideAt(at - next).xyz));
        float lobe = log2(texel.roughness * texel.roughness / (uTexelAngle + 2.0 * curving)) + 2.0;
        vec4 wanted = vec4(levels.xyz, clamp(levels.w, min(lobe - 4.0, 3.0), lobe));
        oLevels[axis] = max(wanted + narrowing.xxxy, max(LEAST_LEVELS, 1.5 - uCreases)
            - vec4(0.0, uFiner, 0.0, uFiner));
        // A thin thing has few neighbours to share the work.
        for (int level = 0; level < 5; level++) {
            ivec2 way = next << level;
            float stride = float(1 << level);
            float like = max(
                likeness(own, guideAt(at + way), vec2(way), stride, uCreases),
                likeness(own, guideAt(at - way), vec2(-way), stride, uCreases));
            room *= level == 1 ? like : 1.0;
            sharing *= 1.0 + like * saturate(oLevels[axis] - float(level));
            wide *= level < uLevelCount ? 1.0 + like : 1.0;
        }
    }
    // Mirror rays err by aliasing, which a blur does less against than it does against noise.
    sharing.w = pow(sharing.w, 0.7);
    float traced = tracedShare(texel), both = texel.diffuse + texel.specular;
    vec4 shown = vec4(both - 0.5 * texel.specular * traced, both, both, texel.specular * traced);
    // What is bright and rare may be missed by all of the first samples nearby, so those further off are asked too.
    vec2 around = vec2(0.0);
    for (int tap = 0; tap < 4; tap++) around += 0.25
        * textureLod(uPooled2, uv + (vec2(tap & 1, tap >> 1) - 0.5) * 14.0 / uTexels, 0.0).xy;
    vec4 variances = textureLod(uPooled0, uv, 0.0);
    variances.x = max(variances.x, around.x);
    // The error of stratified samples falls faster than that of random ones, as the bounced light's are.
    vec4 samples = pow(SPREAD * shown * variances / (uNoise * uNoise) + 1e-9, vec4(0.75));
    oCounts = clamp(samples / sharing + 0.3, vec4(1.0), MOST_COUNTS);
    // Where it would take too many samples, the blur makes up for them.
    for (int axis = 0; axis < 2; axis++) oLevels[axis].xz += 0.5
        * log2(max(samples / sharing / (0.3 * MOST_COUNTS), 1.0)).xz;
    float paths = 0.4 * min(shown.x, 1.0) * around.y / (uNoise * uNoise);
    // A face too narrow to have neighbours of its own borrows those of the faces beside it.
    oBounceCount = vec4(clamp(paths / wide, 1.0, MOST_SAMPLES), uCreases * smoothstep(0.3, 0.9, room), 0.0, 0.0);
}
