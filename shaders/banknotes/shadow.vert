// shadow.vert: the same bent note, cast on what lies under it. The higher the paper, the further and softer it falls.

#include "banknotes/paper.glsl"

uniform float uShadow;

noperspective out vec4 vEdge;  // the distance from the note's axes; the reach of the blur; the strength

void main() {
    Paper paper = bent(aCorner * uHalf);
    float height = paper.height + REST_HEIGHT, blur = SHADOW_BLUR * height;
    vEdge = vec4(aCorner * (uHalf + blur), blur, uShadow * SHADOW / (1.0 + SHADOW_FADE * height));
    gl_Position = onScreen(paper.at + turned(aCorner * blur) - LIGHT.xy / LIGHT.z * height);
}
