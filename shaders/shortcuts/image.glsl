// image.glsl: stands in for post/image.glsl. A picture is stored in blocks of 2×2 pixels: it is an array of half-size
// planes, one for each channel, and a texel has that channel of a block's four pixels, in reading order.
// Through an image, a read costs llvmpipe half as much as through a sampler.

#define Image layout(rgba32f) readonly image2DArray
#define Texels layout(rgba32f) readonly image2D

#define fetchTexel imageLoad
#define fetchPlane(image, block, channel) imageLoad(image, ivec3(block, channel))
#define fetchQuad(image, at) transpose(mat4(fetchPlane(image, at, 0), fetchPlane(image, at, 1), fetchPlane(image, at, 2), fetchPlane(image, at, 3)))
