// depth.frag: a mesh's depth alone. Out: one over the depth, in alpha.

out vec4 oColour;

void main() {
    oColour = vec4(0.0, 0.0, 0.0, gl_FragCoord.w);
}
