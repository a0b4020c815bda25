// buffer.glsl: looks a point up in the light buffer, among the four nearest texels that lie on its own surface.

#include "post/image.glsl"
#include "light/packing.glsl"

uniform Texels uLight;
uniform vec4 uLightGrid;    // the scale and the offset from normalised device coordinates to texels
uniform vec2 uTexels;
uniform float uTexelAngle, uCreases;

// `clip` is the point's x, y and w in clip space.
Surroundings surroundingsAt(vec3 clip, vec3 N) {
    float inverse = 1.0 / clip.z;
    vec2 place = clip.xy * inverse * uLightGrid.xy + uLightGrid.zw, corner = floor(place), share = place - corner;
    // Over a plane, one over the depth changes evenly across the picture.
    vec2 slope = vec2(dFdx(inverse) / dFdx(place.x), dFdy(inverse) / dFdy(place.y));
    float strictness = 1.0 / (3.0 * uTexelAngle * inverse + 0.7 * (abs(slope.x) + abs(slope.y)));

    // A thing too thin for any texel, with nothing near it, stands in the open.
    float total = 1e-20;
    vec3 lamps = vec3(total);
    vec4 diffuse = vec4(0.0, 0.0, 0.0, total), mirrored = vec4(0.0);
    for (int tap = 0; tap < 4; tap++) {
        vec2 step = vec2(tap & 1, tap >> 1), near = 1.0 - abs(step - share);
        ivec2 at = ivec2(clamp(corner + step, vec2(0.0), uTexels - 1.0)) * ivec2(2, 1);
        vec4 first = fetchTexel(uLight, at), second = fetchTexel(uLight, at + ivec2(1, 0));
        float off = (first.w - inverse - dot(slope, step - share)) * strictness;
        float turned = 1.0 - dot(N, first.xyz), apart = 1.0 + off * off + mix(0.5 * turned, 8.0, uCreases)
            * max(turned, 0.0), unlike = min(apart * apart, 1e6);
        float weight = first.w > 0.0 ? (near.x * near.y + 0.02) / (unlike * unlike) : 0.0;
        lamps += weight * lowHalves(first).xyz;
        diffuse += weight * highHalves(second);
        mirrored += weight * lowHalves(second);
        total += weight;
    }
    total = 1.0 / total;
    return Surroundings(lamps * total, diffuse.a * total, diffuse.rgb * total, mirrored * total);
}
