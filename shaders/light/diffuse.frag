// diffuse.frag: the signal of how much of the environment a texel sees, and of the light that bounces to it.
//
// What a ray meets changes quickly from texel to texel, but the light on that is noisy and changes slowly. So the
// shares of the rays that leave, and that end nearby, are blurred narrowly, and their mean light widely. With w for a
// ray's weight and b for the environment's brightness that way, the planes are:
//   0   w; that where it leaves; w · b; that where it leaves
//   1   w where it ends nearby; the red and the blue by which the environment that is seen differs from the whole
//   2   the bounced light, and w where there is any
//   3   the brightness of the light from nearby, and w there; the indirect light where it ends, and the environment's
// With OCCLUSION, only the first two are wanted, and they cost far less.

#define SIGNAL 0
#define PLANES 4
#include "light/signal.glsl"
#include "light/patches.glsl"

uniform Texels uSkyDirections;
uniform mat3 uSkyTurn;

const float NEAR_TEXELS = 32.0;
const int MOST_BOUNCES = 12;

// Jarzynski and Olano's pcg4d (2020).
vec4 random(inout uvec4 state) {
    state = state * 1664525u + 1013904223u;
    state += state.yzxy * state.wxyz;
    state ^= state >> 16u;
    state += state.yzxy * state.wxyz;
    return vec4(ivec4(state >> 8u)) * (1.0 / 16777216.0);
}

// What a ray meets first. The light that comes back is `direct` + albedo · indirect.
struct Path {
    float distance;
    vec3 N, albedo, direct, indirect;
};

Path follow(Ray ray, int number, float mirrored) {
    vec3 chances = dithered(number);
#if defined(OCCLUSION)
    return Path(nearestHit(ray, 0.999 * chances.z).distance, ray.direction, vec3(0.0), vec3(0.0), vec3(0.0));
#elif defined(DEEP)
    Path path = Path(FAR, -ray.direction, vec3(0.0), vec3(0.0), vec3(0.0));
    uvec4 state = uvec4(ivec2(gl_FragCoord.xy) & (TILE - 1), number, 7);
    vec3 weight = vec3(0.0);
    // The four texels of a square end their paths together, as a CPU traces them together.
    ivec2 square = (ivec2(gl_FragCoord.xy) & (TILE - 1)) / 2;
    int squares = TILE * TILE / 4, turn = 157 * (square.x + square.y * TILE / 2) & (squares - 1);
    float roulette = fract((float(turn) + 0.5) / float(squares) + 0.618034 * float(number));
    int bounce = 0;
    bool going;
    do {
        Hit hit = nearestHit(ray, 0.999 * chances.z);
        Patch met = patchAt(hit, ray);
        vec4 rolls = random(state);
        vec3 light = met.albedo * directLight(met, chances.x, rolls.zw) + (met.sampled ? vec3(0.0) : met.glow);
        path.indirect += weight * (hit.distance < FAR ? light : skyLight(ray.direction, 0.4));
        if (bounce == 0) path = Path(hit.distance, met.N, met.albedo, light, vec3(0.0));

        // Russian roulette ends a path that has grown dim, and makes up for it in those that go on.
        weight = bounce == 0 ? vec3(1.0) : weight * met.albedo;
        vec3 carried = weight * path.albedo;
        float survival = saturate(max(max(carried.r, carried.g), carried.b)
            + (bounce == 0 && hit.distance < FAR ? mirrored : 0.0));
        going = roulette < survival;
        roulette /= survival + 1e-20;
        weight /= survival + 1e-20;
        ray = Ray(met.P, frameAround(met.N) * vec3(onDisc(rolls.xy), sqrt(1.0 - rolls.y)), FAR, met.owner, -1.0);
        chances = fract(rolls.zzw * 4096.0);
    } while (going && ++bounce < MOST_BOUNCES);
    return path;
#else
    Hit hit = nearestHit(ray, 0.999 * chances.z);
    Patch met = patchAt(hit, ray);
    vec3 light = met.albedo * directLight(met, 0.0, vec2(0.0)) + (met.sampled ? vec3(0.0) : met.glow);
    return Path(hit.distance, met.N, met.albedo, light, OPEN * skyLight(met.N, 1.0));
#endif
}

vec4 gather(Point point, int number, float part, inout vec4 planes[PLANES]) {
    vec4 entry = fetchTexel(uSkyDirections, ivec2(stratified(number) * TABLE_SIDE));
    vec3 direction = uSkyTurn * entry.xyz;
    float cosine = dot(direction, point.N), w = abs(cosine) * entry.w;
    direction = cosine < 0.0 ? -direction : direction;
    Path path = follow(Ray(point.P, direction, FAR, point.owner, -1.0), number, point.specular);

    vec3 sky = skyLight(direction, SHARPEST), open = skyLight(point.N, 1.0), light = path.direct + path.albedo
        * path.indirect;
    float missed = path.distance < FAR ? 0.0 : 1.0, near = 1.0
        - smoothstep(0.0, NEAR_TEXELS * point.width, path.distance);
    float b = luminance(sky) + DIM, met = w * (1.0 - missed);
    planes[0] += part * w * vec4(1.0, missed, b, b * missed);
    planes[1] += part * w * vec4(near, missed * (sky - open * (luminance(sky) / (luminance(open) + 1e-20))).rb, 0.0);
    planes[2] += part * met * vec4(light, 1.0);
    planes[3] += part * met * vec4(near * luminance(light), near, luminance(path.indirect),
        luminance(skyLight(path.N, 1.0)) + DIM);
    // The nearer a thing is, and the more light it hides, the more it counts towards a narrow blur.
    float texels = path.distance / point.width, vote = met * (0.5 + min(b / (luminance(open) + DIM), 4.0))
        / (4.0 + texels);
    return statistics(mix(luminance(open), 0.0, (1.0 - missed) * sqrt(w * b / (luminance(open) + DIM))), vote, 0.15
        * texels);
}
