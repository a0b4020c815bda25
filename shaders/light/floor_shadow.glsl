// floor_shadow.glsl: reads the shadows that gl/light/shadows.py draws. SHADOW is their strength.

uniform sampler2D uContact, uShade;  // the lowest band of the shadow map; the others, blurred
uniform vec4 uShadowMiddle;          // x and z of the map's middle, and of the disc outside which shadows have faded

const vec4 BAND_DEPTHS = vec4(0.74, 0.42, 0.28, 0.32);  // the share of the light that each band can stop

// The share of the room's light that reaches the floor at `place`.
float openness(vec2 place) {
    vec2 uv = (place - uShadowMiddle.xy) * (1.0 / SHADOW_WIDTH) + 0.5;
    vec4 bands = textureLod(uShade, uv, 0.0);
    bands.x = 0.5 * (textureLod(uContact, uv + 0.35 * SHADOW_TEXEL, 0.0).x + textureLod(uContact, uv - 0.35 * SHADOW_TEXEL, 0.0).x);
    // A thing's side hides the sky as its underside does, so a little cover counts for much.
    vec4 passed = 1.0 - BAND_DEPTHS * bands * 4.0 / (1.0 + 3.0 * bands);
    float within = 1.0 - smoothstep(0.38 * SHADOW_WIDTH, 0.48 * SHADOW_WIDTH, distance(place, uShadowMiddle.zw));
    return mix(1.0, passed.x * passed.y * passed.z * passed.w, SHADOW * within);
}
