// image.glsl: the types of a post pass's inputs. An Image is a full-size picture from gl/post/image.py, and Texels is
// any other float texture of which single texels are read.

#define Image sampler2D
#define Texels sampler2D

vec4 fetchTexel(Texels texels, ivec2 at) {
    return texelFetch(texels, at, 0);
}

// Returns the 2×2 pixels under a texel of a half-size picture, one in each column, in reading order.
mat4 fetchQuad(Image image, ivec2 at) {
    return mat4(
        texelFetch(image, 2 * at, 0), texelFetch(image, 2 * at + ivec2(1, 0), 0),
        texelFetch(image, 2 * at + ivec2(0, 1), 0), texelFetch(image, 2 * at + 1, 0));
}
