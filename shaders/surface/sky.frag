// sky.frag: the sky, a gradient in latitude, so that the horizon stays with the world as the camera turns.
// Out: linear light, and one over the depth of the far plane.

in vec2 vUv;
uniform mat3 uToWorld;  // from (2·uv - 1, 1) to a direction
uniform vec3 uTop, uBottom;
uniform vec2 uAngles;   // latitudes of the gradient's foot and its head, radians
uniform float uFar;
#ifdef HAZY
uniform sampler2D uHaze;
#endif
out vec4 oColour;

void main() {
    float latitude = asin(clamp(normalize(uToWorld * vec3(2.0 * vUv - 1.0, 1.0)).y, -1.0, 1.0));
    float height = clamp((latitude - uAngles.x) / max(uAngles.y - uAngles.x, 0.001), 0.0, 1.0);
    oColour = vec4(mix(uBottom, uTop, smoothstep(0.0, 1.0, height)), 1.0 / uFar);
#ifdef HAZY
    oColour.rgb += textureLod(uHaze, vUv, 0.0).rgb;
#endif
}
