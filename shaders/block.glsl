// block.glsl: full-size pictures, handled 2×2 pixels at a time.
//
// A CPU rasteriser pays for each fragment and each lookup, whatever they carry, and takes both sides of every branch.
// So the full-size passes run at half size, and one fragment holds a block: three vec4s (red, green, blue), each with
// the top left, top right, bottom left and bottom right pixel. Whatever is smooth is then found once for all four.

#define Block mat3x4

// Each pixel's offset from the block's centre, in blocks.
const vec4 ACROSS = vec4(-0.25, 0.25, -0.25, 0.25);
const vec4 DOWN = vec4(-0.25, -0.25, 0.25, 0.25);

// For reading single texels of a float texture, which costs llvmpipe half as much through an image as a sampler.
#define TEXELS layout(rgba32f) readonly uniform

// A picture in blocks is three textures, a channel each.
#define BLOCKS_IN TEXELS image2D uRed, uGreen, uBlue
#define BLOCKS_OUT layout(location = 0) out vec4 oRed; layout(location = 1) out vec4 oGreen; \
    layout(location = 2) out vec4 oBlue
#define readBlock(at) Block(imageLoad(uRed, at), imageLoad(uGreen, at), imageLoad(uBlue, at))
#define writeBlock(block) oRed = block[0]; oGreen = block[1]; oBlue = block[2]

vec3 meanOf(Block block) {
    return vec4(0.25) * block;
}

// A block of a smooth picture, from its value at the centre and its slope.
Block smoothBlock(vec3 centre) {
    return outerProduct(vec4(1.0), centre) + outerProduct(ACROSS, dFdx(centre)) + outerProduct(DOWN, dFdy(centre));
}
