// packing.glsl: a texel of the light buffer. All but its depth is kept in the top 16 bits of a float, two to a float.

struct Surroundings {
    vec3 lamps;     // the share of the lamps' light that arrives
    float sky;      // the same for the environment
    vec3 bounce;    // the irradiance, over π, from other surfaces and from the area lights
    vec4 mirrored;  // the light that those send to be reflected, and the share of the environment's that they hide
};

// A high half of zero would make a denormal number, which a driver may flush.
vec4 packPairs(vec4 high, vec4 low) {
    high = mix(clamp(high, -1e30, 1e30), vec4(1e-30), lessThan(abs(high), vec4(1e-30)));
    return uintBitsToFloat((floatBitsToUint(high) + 0x8000u) & 0xffff0000u | (floatBitsToUint(low) + 0x8000u) >> 16u);
}

vec4 highHalves(vec4 pairs) {
    return uintBitsToFloat(floatBitsToUint(pairs) & 0xffff0000u);
}

vec4 lowHalves(vec4 pairs) {
    return uintBitsToFloat(floatBitsToUint(pairs) << 16u);
}

void packLight(Surroundings light, vec3 N, float depth, out vec4 first, out vec4 second) {
    first = vec4(packPairs(vec4(N, 0.0), vec4(light.lamps, 0.0)).xyz, 1.0 / depth);
    second = packPairs(vec4(light.bounce, light.sky), light.mirrored);
    if (!(depth > 0.0) || any(isnan(light.bounce + light.mirrored.rgb + light.lamps))) first = second = vec4(0.0);
}
