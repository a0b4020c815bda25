// srgb.glsl: stands in for common/srgb.glsl. A CPU spends more on pow than on a texture lookup, so the curved part of
// each function is a least-squares fit.

// Within 0.16 of an 8-bit level.
vec3 decodingCurve(vec3 c) {
    return (((-0.10972944 * c + 0.51176148) * c + 0.56972981) * c + 0.02648079) * c + 0.00114243;
}

vec3 decodeSrgb(vec3 encoded) {
    return mix(decodingCurve(encoded), encoded * (1.0 / 12.92), lessThan(encoded, vec3(0.04045)));
}

// Within 0.1 of an 8-bit level. With ROUND_TRIP, a step of Newton's method makes it undo decodeSrgb to 16 bits.
vec3 encodeSrgb(vec3 light) {
    vec3 s = sqrt(light);
    vec3 c = (((-0.06403647 * s + 0.96048712) * s + 0.37720268) * s - 0.01108683) / (s + 0.26277972);
#ifdef ROUND_TRIP
    c -= (decodingCurve(c) - light) / (((-0.43891776 * c + 1.53528444) * c + 1.13945962) * c + 0.02648079);
#endif
    return mix(c, light * 12.92, lessThan(light, vec3(0.0031308)));
}
