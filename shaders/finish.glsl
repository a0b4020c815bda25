// finish.glsl: the end of a film's last pass. `finish` takes a block of display values, none below 0.
// Out: finished pixels; or if EXPOSING, this sub-frame's share of the light, in blocks, for exposed.frag.
// Light is taken to be the square of a display value, which is near enough for a blur and is undone exactly.

#ifdef EXPOSING
uniform float uShare;
BLOCKS_OUT;

void finish(Block block) {
    Block light = uShare * matrixCompMult(block, block);
    writeBlock(light);
}
#else
#include "pixels.glsl"

void finish(Block block) {
    writePixels(block * WHITE + 0.5);
}
#endif
