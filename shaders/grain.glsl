// grain.glsl: film grain, as a gain on display values.
// Follows three.js r185 FilmPass. Deliberate differences: an integer hash, which is the same on every device, and
// grains the size of a CSS px whatever the picture's size.

// The mean of clamp(0.1 + noise, 0, 1).
const float MEAN_GRAIN = 0.595;

uniform vec3 uGrain;  // intensity; the share of the noise that a pixel keeps; grains to a pixel, along one axis
uniform uint uSeed;   // from the film's time, never the wall clock

vec4 grainGain(vec2 block) {
    vec4 grain = vec4(MEAN_GRAIN);
#ifdef NOISE
    ivec4 x = ivec4(2.0 * (block.x + ACROSS) * uGrain.z), y = ivec4(2.0 * (block.y + DOWN) * uGrain.z);
    uvec4 h = (uvec4(x + (y << 14)) ^ uSeed) * 0x9e3779b1u;
    h = (h ^ (h >> 15)) * 0x846ca68bu;
    h = (h ^ (h >> 13)) * 0x7feb352du;
    grain = mix(grain, min(0.1 + vec4(ivec4(h >> 8)) * (1.0 / 16777216.0), 1.0), uGrain.y);
#endif
    return 1.0 + uGrain.x * grain;
}
