// enlarge.frag: a texture, stretched over the viewport.

in vec2 vUv;
uniform sampler2D uBackdrop;
out vec4 oColour;

void main() {
    oColour = textureLod(uBackdrop, vUv, 0.0);
}
