// samples.glsl: reads the SAMPLES samples of a pixel in uSamples.
// A texture with one sample is also what the driver's own resolve leaves, where textures cannot be multisampled.

#if SAMPLES == 1
uniform sampler2D uSamples;
#else
uniform sampler2DMS uSamples;
#endif

vec4 fetchSample(ivec2 at, int index) {
    return texelFetch(uSamples, at, index);
}
