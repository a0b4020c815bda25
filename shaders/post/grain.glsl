// grain.glsl: film grain, as a gain on display values.
// Follows three.js r185 FilmPass. Deliberate differences: an integer hash, which is the same on every device, and
// grains the size of a CSS px whatever the picture's size.
// GRAIN is the intensity, MEAN_GRAIN the mean of the noise, and SCALE the pixels in a CSS px.

uniform uint uSeed;  // from the film's time, never the wall clock

float grainGain(vec2 pixel) {
    float grain = MEAN_GRAIN;
#ifdef NOISE
    ivec2 at = ivec2(pixel * min(1.0 / SCALE, 1.0));
    uint hash = (uint(at.x + (at.y << 14)) ^ uSeed) * 0x9e3779b1u;
    hash = (hash ^ (hash >> 15)) * 0x846ca68bu;
    hash = (hash ^ (hash >> 13)) * 0x7feb352du;
    // A pixel that spans several grains shows their mean, whose noise is less by their count along one side.
    grain = mix(grain, min(0.1 + float(int(hash >> 8)) * (1.0 / 16777216.0), 1.0), min(SCALE, 1.0));
#endif
    return 1.0 + GRAIN * grain;
}
