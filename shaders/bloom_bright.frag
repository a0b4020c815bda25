// bloom_bright.frag: the light that blooms, averaged down from TAPS × TAPS lookups.
// In and out: linear light. Follows three.js r185 LuminosityHighPassShader.

uniform sampler2D uSource;
uniform vec4 uMapping;  // as in shrink.frag
uniform vec2 uLimit;
uniform vec2 uThreshold;  // the luminances at which light starts to pass, and passes whole
out vec4 oColour;

void main() {
    vec3 sum = vec3(0.0);
    for (int y = 0; y < TAPS; y++) {
        for (int x = 0; x < TAPS; x++) {
            vec2 at = gl_FragCoord.xy + (vec2(x, y) + 0.5) / TAPS - 0.5;
            vec3 light = textureLod(uSource, min(uMapping.xy * at + uMapping.zw, uLimit), 0.0).rgb;
            sum += light * smoothstep(uThreshold.x, uThreshold.y, dot(light, vec3(0.2126, 0.7152, 0.0722)));
        }
    }
    oColour = vec4(sum * (1.0 / (TAPS * TAPS)), 0.0);
}
