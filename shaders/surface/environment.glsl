// environment.glsl: the soft light of three.js's RoomEnvironment, baked by tools/environment.py. It has no colour.
// uEnvironment is a column of ENVIRONMENT_LEVELS octahedral maps, from roughness 0 to 1, each ENVIRONMENT_SIZE square,
// with texel centres on its edges. Levels are close enough for the nearest to stand in for a blend of two.

uniform sampler2D uEnvironment;

// `direction` is in world space, of any length.
float environmentLight(vec3 direction, float roughness) {
    vec3 d = direction / (abs(direction.x) + abs(direction.y) + abs(direction.z));
    float fold = clamp(-d.y, 0.0, 1.0);
    vec2 at = d.xz + mix(vec2(fold), vec2(-fold), lessThan(d.xz, vec2(0.0)));
    float level = floor(roughness * (ENVIRONMENT_LEVELS - 1.0) + 0.5);
    at = at * (0.5 - 0.5 / ENVIRONMENT_SIZE) + 0.5;
    return textureLod(uEnvironment, vec2(at.x, (at.y + level) * (1.0 / ENVIRONMENT_LEVELS)), 0.0).r;
}
