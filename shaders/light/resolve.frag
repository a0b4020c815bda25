// resolve.frag: puts the blurred signals together, with the area lights. Out: a light buffer, as buffer.glsl reads it.

#include "light/texel.glsl"
#include "light/planes.glsl"
#include "light/punctual.glsl"
#include "light/packing.glsl"

uniform Texels uAreaLight;
uniform Texels uHighlights;
uniform int uLampCount;
uniform vec3 uEye;
layout(location = 0) out vec4 oLight0;
layout(location = 1) out vec4 oLight1;

// Returns the share of each channel of a light that its shadows leave. They are exact where nothing is in the way.
vec3 unshadowed(vec4 shadows, vec3 light) {
    float whole = luminance(light), share = luminance(shadows.rgb) / (shadows.a + 1e-30);
    vec3 shares = saturate(shadows.rgb / (shadows.a + 1e-30) * (whole + 1e-20) / (light + 1e-20));
    float lit = share * share;
    return mix(whole > 0.0 ? shares : vec3(share), vec3(share), lit * lit);
}

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    Texel texel = readTexel();
    Planes planes = planesAt(at);
    vec4 shares = vec4(planes[0].y, planes[1].xyz) / (planes[0].x + 1e-30);
    float open = saturate(planes[0].w / (planes[0].z + 1e-30));
    vec4 whole = planes[2], nearby = planes[3];
    float brightness = luminance(whole.rgb), near = shares.y * nearby.x / (nearby.y + 1e-30);
    float far = max(1.0 - shares.x - shares.y, 0.0) * max(brightness - nearby.x, 0.0)
        / (whole.a - 0.9999 * nearby.y + 1e-30);
#ifndef DEEP
    near *= open;  // What is near lies in the same shade as this texel does.
#endif
    vec3 bounced = whole.rgb * ((near + far) / (brightness + 1e-30));
    // The forward pass gives what is seen of the environment the colour of the whole. This makes up the difference.
    vec3 tint = vec3(shares.z, -0.6 * shares.z - 0.4 * shares.w, shares.w);

    // The area lights have no noise, but change quickly close to one.
    vec4 screens = vec4(0.0);
    vec3 highlights = vec3(0.0);
    for (int tap = 0; tap < 9; tap++) {
        ivec2 way = ivec2(tap % 3, tap / 3) - 1, other = clamp(at + way, ivec2(0), ivec2(uTexels) - 1);
        float weight = likeness(vec4(texel.N, texel.depth), guideAt(at + way), vec2(way), 1.0, uCreases)
            / float(1 << abs(way.x) + abs(way.y));
        screens += weight * fetchTexel(uAreaLight, other);
        highlights += weight * fetchTexel(uHighlights, other).rgb;
    }
    vec3 lamps = vec3(0.0), screenShares = unshadowed(planes[5], screens.rgb) / (screens.a + 1e-30);
    int index = 0;
    do {
        Shine lamp = shine(index, uEye + uTexelRays * vec3(gl_FragCoord.xy, 1.0) * texel.depth);
        lamps += lamp.colour * saturate(dot(texel.N, lamp.L));
    } while (++index < uLampCount);

    // The indirect light on what is mirrored takes a little of the colour of the light that bounces here.
    vec3 colour = mix(vec3(1.0), (bounced + 1e-9) / luminance(bounced + 1e-9), 0.5 * (1.0 - open));
    // In the open too few rays meet anything to tell, and it is taken to be in the open as well.
    float indirect = mix(nearby.z / (nearby.w + 1e-30), 1.0, smoothstep(0.4, 0.85, shares.x));
    vec4 mirrored = vec4(planes[6].rgb + planes[7].rgb * indirect * colour, planes[7].a) / (planes[6].a + 1e-30);
    float traced = tracedShare(texel);
    mirrored = mix(vec4(bounced, 1.0 - open), mirrored, traced);
    mirrored.rgb += highlights * screenShares * (1.0 - traced * imageShare(texel.roughness));

    Surroundings found = Surroundings(unshadowed(planes[4], lamps), open, bounced + tint + screens.rgb * screenShares,
        mirrored);
    packLight(found, texel.N, texel.depth, oLight0, oLight1);
}
