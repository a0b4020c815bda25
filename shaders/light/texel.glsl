// texel.glsl: the piece of a surface that a texel stands for. reduce.frag writes the guide that describes it.

#include "post/image.glsl"

uniform Texels uGuide;
uniform Texels uFinish;
uniform vec2 uTexels;
uniform mat3 uTexelRays;    // from (x, y, 1), in texels, to a ray of depth 1
uniform float uTexelAngle;  // a texel's width at a depth of 1
uniform float uCreases;     // 1 if the two sides of a crease are lit apart, or 0 if texels are too coarse for that
uniform int uLevelCount;    // of blurs

const float PI = 3.14159265;
const int REFLECTIONS = 3;  // the last signal
const int MOST_SAMPLES = 18;

#define saturate(x) clamp(x, 0.0, 1.0)

float luminance(vec3 colour) {
    return dot(colour, vec3(0.3, 0.5, 0.2));
}

struct Texel {
    vec3 N;
    float depth;  // 0 where there is nothing to light
    float roughness;
    float diffuse, specular;  // the shares of the light that it sends to the camera
    int points;   // a bit for each of its nine points that lies on the surface
};

Texel readTexel() {
    vec4 guide = fetchTexel(uGuide, ivec2(gl_FragCoord.xy)), finish = fetchTexel(uFinish, ivec2(gl_FragCoord.xy));
    return Texel(guide.xyz, guide.w, finish.x, finish.y, finish.z, int(finish.w));
}

// Returns the height, in texels, of the guide `other`, which is `way` off, over the plane of the guide `own` at
// `place`.
float heightOver(vec4 own, vec2 place, vec4 other, vec2 way) {
    vec3 slope = own.xyz * uTexelRays;
    float along = dot(slope, vec3(place, 1.0));
    return (other.w * (along + dot(slope.xy, way)) - own.w * along) * (1.0 / (own.w * uTexelAngle + 1e-20));
}

// Returns how well another texel, a `stride` away, lies on this one's surface, and how much `creases` count.
float likeness(vec4 own, vec4 other, vec2 way, float stride, float creases) {
    // A surface that turns may leave the plane by more.
    float turned = 1.0 - dot(own.xyz, other.xyz), slack = mix(0.4, min(0.02 + 2.0 * sqrt(abs(turned)), 0.4), creases);
    float height = heightOver(own, gl_FragCoord.xy, other, way) / (0.7 + slack * stride);
    return other.w > 0.0 ? saturate(1.0 - height * height) * saturate(1.0 - (0.3 + 1.2 * creases) * turned) : 0.0;
}

// Outside the picture there is nothing.
vec4 guideAt(ivec2 at) {
    return all(lessThan(uvec2(at), uvec2(uTexels))) ? fetchTexel(uGuide, at) : vec4(0.0);
}

// The share of a surface's reflection that is traced. The rest is wider than any blur, and the diffuse light stands
// for it.
float tracedShare(Texel texel) {
    float rougher = 0.25 * saturate(3.0 * texel.specular - 0.5);
    return saturate(0.28 / texel.roughness) * (1.0 - smoothstep(0.42 + rougher, 0.56 + rougher, texel.roughness));
}

// The share of an area light's image that rays find. The rest is a highlight, which has no noise.
float imageShare(float roughness) {
    return 1.0 - smoothstep(0.3, 0.42, roughness);
}
