// skip_hidden.frag: surface.frag, which sums only the first area light for a pixel that it will not be seen in.
// With multisampling, llvmpipe shades all 4×4 pixels of a block, covered or not. It takes both sides of every branch,
// but does leave a loop once four neighbouring pixels all have.

// This has the depth tested first, which would be wrong for a surface that discards pixels.
#if defined(GL_ARB_post_depth_coverage) && defined(EMITTERS) && !defined(MASK)
#extension GL_ARB_post_depth_coverage : enable
layout(post_depth_coverage) in;
#endif
#define EMITTER_COUNT (gl_SampleMaskIn[0] == 0 ? 0 : uEmitterCount)
#include "surface/surface.frag"
