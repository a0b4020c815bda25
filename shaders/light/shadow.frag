// shadow.frag: a surface's share in each of four bands of height above the floor, times its opacity.
// The depth is the height, over the range SHADOW_HEIGHTS.

uniform vec4 uBaseColour;
uniform vec3 uMapScales;
uniform sampler2D uBaseColourMap;
#if UV_COUNT > 0
in vec2 vUvs[UV_COUNT];
#endif
centroid in float vDepth;
out vec4 oBands;

// In world units: each band is full up to one height, and gone at the next. So a lower surface always shades more, and
// the shadow of a round thing has no rings.
const vec4 FULL = vec4(0.02, 0.2, 0.6, 1.5), GONE = vec4(0.2, 0.6, 1.5, 4.5);

void main() {
    float height = mix(SHADOW_HEIGHTS.x, SHADOW_HEIGHTS.y, vDepth), opacity = 1.0;
#if defined(HAS_ALPHA) && defined(BASE_COLOUR_MAP)
    opacity = texture(uBaseColourMap, BASE_COLOUR_MAP).a;
#endif
#ifdef MASK
    opacity = step(uMapScales.z, opacity);
#endif
    float above = 1.0 - height / SHADOW_HEIGHTS.x;  // This fades what has sunk under the floor.
    vec4 bands = clamp(min(vec4(above), (GONE - height) / (GONE - FULL)), 0.0, 1.0);
    bands.w *= clamp(height / FULL.y, 0.0, 1.0);  // What lies on the floor hides no sky from far away.
    bands *= clamp(opacity * uBaseColour.a, 0.0, 1.0);
    // floor_shadow.glsl makes a little cover count for much. This undoes that, so that a shadow fades as its thing does.
    oBands = bands / (4.0 - 3.0 * bands);
}
