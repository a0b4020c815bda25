// floor.glsl: what the room's floor has besides its material, where light is cast: a polish, and the fog's glow over it.

uniform sampler2D uHaze;

const float POLISH_F0 = 0.05;  // the polish's reflectance, head on

#ifdef TRACED
// The polish mirrors things, but not the white room that lights them.
vec3 polished(vec3 light, vec3 baseColour, vec3 N) {
    float edge = 1.0 - saturate(dot(N, normalize(uEye - vPosition))), edge2 = edge * edge;
    vec3 F = REFLECTION * mix(mix(vec3(POLISH_F0), baseColour, uRoughnessMetallic.y), vec3(0.55), edge2 * edge2 * edge);
    return light * (1.0 - saturate(F.g) * around.mirrored.a) + F * around.mirrored.rgb;
}
#endif
