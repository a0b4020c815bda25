// samples.glsl: stands in for common/samples.glsl, and reads through an image, as image.glsl does.

layout(rgba32f) readonly uniform image2DMS uSamples;
#define fetchSample(at, index) imageLoad(uSamples, at, index)
