// edge.glsl: how far out a point is, and so how blurred. It is measured in uv, so it follows the frame's ellipse.

uniform float uEdge;  // under 1, every effect of the edge draws back

// 0 at the centre, and uEdge at the middle of each side.
float outwards(vec2 uv) {
    return 2.0 * uEdge * length(uv - 0.5);
}

// In pixels.
float blurRadius(float distance) {
    return BLUR * smoothstep(BLUR_SPAN.x, BLUR_SPAN.y, distance);
}
