// light_culling.frag: surface.frag, which sums only the area lights that may reach a corner of the pixel's triangle.
// With multisampling, llvmpipe shades all 4×4 pixels of a block, so a pixel that will not be seen sums none at all.

// This has the depth tested first, which would be wrong for a surface that discards pixels.
#if defined(GL_ARB_post_depth_coverage) && !defined(MASK)
layout(post_depth_coverage) in;
#endif

in vec4 vReached[MARKED / 4];

// Returns a bit for each emitter.
int reaching() {
    int bits = ~0 << MARKED;
    for (int i = 0; i < MARKED; i++) bits |= vReached[i / 4][i % 4] != 0.0 ? 1 << i : 0;
    return gl_SampleMaskIn[0] == 0 ? 0 : bits;
}

int wanted = reaching();

// The loop always runs once. Where no bit is left, findLSB gives -1, which becomes an index past any count.
#define FIRST_EMITTER (wanted == 0 || findLSB(wanted) >= uEmitterCount ? 0 : findLSB(wanted))
#define EMITTER_AFTER(index) (findLSB(wanted & (-2 << (index))) & 0xff)
#include "surface/surface.frag"
