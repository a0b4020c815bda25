// shadow.frag: a blurred rectangle. Out: black, premultiplied.

uniform vec2 uHalf;

noperspective in vec4 vEdge;
out vec4 oColour;

void main() {
    vec2 inside = clamp(0.5 + (uHalf - abs(vEdge.xy)) * (0.5 / vEdge.z), 0.0, 1.0);
    inside *= inside * (3.0 - 2.0 * inside);
    oColour = vec4(0.0, 0.0, 0.0, inside.x * inside.y * vEdge.w);
}
