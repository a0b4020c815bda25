// shadow.frag: a surface's share in each of four bands of height above the floor, times its opacity.
// The depth is the height, over the range SHADOW_HEIGHTS.

uniform vec4 uBaseColour;
uniform vec3 uMapScales;
uniform sampler2D uBaseColourMap;
#if UV_COUNT > 0
in vec2 vUvs[UV_COUNT];
#endif
out vec4 oBands;

// In world units: each band rises from one to the next, and the last one ends at FADED.
const vec4 BELOW = vec4(-0.5, 0.02, 0.2, 0.6), PEAK = vec4(0.02, 0.2, 0.6, 1.5), FADED = vec4(0.2, 0.6, 1.5, 4.5);

void main() {
    float height = mix(SHADOW_HEIGHTS.x, SHADOW_HEIGHTS.y, gl_FragCoord.z), opacity = 1.0;
#if defined(HAS_ALPHA) && defined(BASE_COLOUR_MAP)
    opacity = texture(uBaseColourMap, BASE_COLOUR_MAP).a;
#endif
#ifdef MASK
    opacity = step(uMapScales.z, opacity);
#endif
    // ground.glsl makes a little cover count for much. This undoes that, so that a shadow fades as its thing does.
    opacity = clamp(opacity * uBaseColour.a, 0.0, 1.0);
    opacity /= 4.0 - 3.0 * opacity;
    vec4 bands = clamp(min((height - BELOW) / (PEAK - BELOW), (FADED - height) / (FADED - PEAK)), 0.0, 1.0);
    // What lies on the floor also shades it a little further out.
    oBands = max(bands, bands.x * vec4(1.0, 1.0, 0.3, 0.0)) * opacity;
}
