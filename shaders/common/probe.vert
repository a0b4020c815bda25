// probe.vert: a triangle for gl/probes.py.

layout(location = 0) in vec3 aCorner;  // u and v, from 0 to 1 across the target; z in clip space
out vec2 vUv;

void main() {
    vUv = aCorner.xy;
    gl_Position = vec4(2.0 * vUv - 1.0, aCorner.z, 1.0);
}
