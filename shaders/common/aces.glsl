// aces.glsl: the ACES tone map, and its inverse. Follows three.js r185 ACESFilmicToneMapping (Stephen
// Hill's fit). Each matrix stands to the right of a colour, and so reads here row by row.

const mat3 ACES_INPUT = mat3(
    0.59719, 0.35458, 0.04823,
    0.07600, 0.90834, 0.01566,
    0.02840, 0.13383, 0.83777);
const mat3 ACES_OUTPUT = mat3(
    1.60475, -0.53108, -0.07367,
    -0.10208, 1.10813, -0.00605,
    -0.00327, -0.07276, 1.07602);
// The curve is the ratio of two quadratics. These are their coefficients, from the square's down.
const vec3 ACES_ABOVE = vec3(1.0, 0.0245786, -0.000090537), ACES_BELOW = vec3(0.983729, 0.4329510, 0.238081);

// From linear light to linear display values, which may stray a little outside 0..1.
vec3 aces(vec3 light, float exposure) {
    vec3 v = light * (exposure / 0.6 * ACES_INPUT);
    return (v * (v + ACES_ABOVE.y) + ACES_ABOVE.z) / (v * (ACES_BELOW.x * v + ACES_BELOW.y) + ACES_BELOW.z) * ACES_OUTPUT;
}

// The light that the tone map takes to `shown`, which is linear, at the page's exposure of 0.8.
vec3 undoAces(vec3 shown) {
    // The curve only nears white, so the brightest light is held to about 3.
    vec3 y = clamp(shown * inverse(ACES_OUTPUT), 0.0, 0.91);
    vec3 a = ACES_ABOVE.x - y * ACES_BELOW.x, b = ACES_ABOVE.y - y * ACES_BELOW.y, c = ACES_ABOVE.z - y * ACES_BELOW.z;
    return (sqrt(b * b - 4.0 * a * c) - b) / (2.0 * a) * (0.6 / 0.8 * inverse(ACES_INPUT));
}
