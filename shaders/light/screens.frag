// screens.frag: the signal of the area lights. As if nothing were in the way, its second plane has their irradiance
// over
// π, and its third their highlights. The first has the light that is seen, and the brightness of all.

#define SIGNAL 2
#define PLANES 3
#include "light/signal.glsl"
#include "light/rays.glsl"
#include "light/direct.glsl"

const float RIM = 700.0;  // the gain on the light from behind a favoured surface, for each unit of its favour over 1

// The share of the light from L, for each steradian, that a GGX surface sends to the camera.
float lobe(Point point, vec3 L, float a2) {
    float NoV = saturate(dot(point.N, point.V)), NoL = saturate(dot(point.N, L));
    float d = saturate((NoL + NoV) * (NoL + NoV) / (2.001 + 2.0 * dot(L, point.V))) * (a2 - 1.0) + 1.0;
    // Hammon's (2017) fit to the height-correlated Smith term.
    return NoL * a2 * (0.5 / PI) / (d * d * mix(2.0 * NoL * NoV, NoL + NoV, sqrt(a2)) + 1e-9);
}

vec4 gather(Point point, int number, float part, inout vec4 planes[PLANES]) {
    // The texel's mean changes smoothly in motion, where any one of its points would sparkle.
    Texel texel = readTexel();
    vec3 middle = uEye + uTexelRays * vec3(gl_FragCoord.xy, 1.0) * texel.depth;
    Point mean = Point(middle, texel.N, point.V, point.width, texel.roughness, 0.0, 0.0);
    vec3 whole = vec3(0.0), highlights = vec3(0.0), behind = vec3(0.0);
    float chance = dithered(number).x, a2 = pow(mean.roughness, 4.0);
    int index = 0, picked = 0;
    do {
        Emitter e = emitter(index);
        Arrival light = arrival(e, mean.P);
        vec3 own = e.gain * irradiance(light, mean.N);
        whole += own;
        picked = picks(chance, luminance(own) / (luminance(whole) + 1e-30)) ? index : picked;
        // An area light shines from its mean direction, and its size widens its highlight.
        highlights += light.colour * (e.gain * saturate(PI * light.size
            * lobe(mean, light.L, saturate(a2 + 0.25 * light.size))));
        // A rim levels off for a screen that fills much of the view.
        float against = (0.5 - 0.5 * dot(light.L, mean.V)) * saturate(dot(mean.N, light.L) + 0.25);
        behind += vivid(light.colour) * (e.gain * against * light.size / (1.0 + 150.0 * light.size));
    } while (++index < uEmitterCount);
    float favour = point.owner < 0.0 ? 1.0 : listed(uMaterials, 4 * int(point.owner) + 3).x;
    float edge = 1.0 - saturate(dot(mean.N, mean.V));
    planes[1] += part * vec4(favour * whole, 1.0);
    planes[2] += part * vec4(highlights + RIM * (favour - 1.0) * edge * edge * behind, 0.0);

    Emitter e = emitter(picked);
    Pick pick = noPick(0.0);
    offerEmitter(pick, e, point.P, point.N, stratified(number));
    vec2 shadow = shadowOf(pick, point.P, point.owner);
    // A point counts for more if it is a brighter one of its light than most.
    vec3 own = e.gain * irradiance(arrival(e, mean.P), mean.N);
    float brightness = luminance(whole), w = brightness * min(luminance(pick.colour) / (luminance(own) + 1e-30), 4.0);
    planes[0] += part * w * vec4(own * ((1.0 - shadow.x) / (luminance(own) + 1e-30)), 1.0);
    float size = sqrt(length(cross(e.right, e.up)) / (dot(pick.to, pick.to) + 1e-20));
    return statistics(shadow.x * sqrt(brightness), shadow.x * sqrt(brightness), 2.0 + 0.5 * size * shadow.y
        / point.width);
}
