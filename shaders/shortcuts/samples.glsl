// samples.glsl: stands in for common/samples.glsl, and reads through an image, as image.glsl does.

#if SAMPLES == 1
layout(rgba32f) readonly uniform image2D uSamples;
#define fetchSample(at, index) imageLoad(uSamples, at)
#else
layout(rgba32f) readonly uniform image2DMS uSamples;
#define fetchSample(at, index) imageLoad(uSamples, at, index)
#endif
