// focus.glsl: a stored depth as a depth along the view axis, in world units, and how much that will be blurred.

uniform vec2 uClip;   // near, far
uniform vec2 uFocus;  // the depth that is sharp; the share of the widest blur that each unit from there adds

#define depthOf(stored) (uClip.x * uClip.y / (uClip.y - (stored) * (uClip.y - uClip.x)))

// Blurs are averaged by their square roots, since a little blur at an edge brings in most of the light that a wide one
// would bring from its other side.
vec4 rootOfBlur(vec4 depths) {
    return sqrt(clamp(abs(depths - uFocus.x) * uFocus.y, 0.0, 1.0));
}
