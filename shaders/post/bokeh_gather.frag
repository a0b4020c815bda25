// bokeh_gather.frag: blurs each texel of the half-size picture by its own radius. In and out: linear light.
//
// Follows three.js r185 BokehPass, whose 41 taps lie on rings about a disc. Deliberate difference: one ring of taps,
// read from the mipmap whose texels are wide enough to close the gaps, gives the same variance and much the same
// outline. Variances are along one axis, in square pixels of the full-size picture.

in vec2 vUv;
uniform sampler2D uHalf;  // from bokeh_halve.frag, with LEVELS mipmaps
out vec4 oColour;

const int TAPS = 6;

void main() {
    float radius = texelFetch(uHalf, ivec2(gl_FragCoord.xy), 0).a;
    // The page's taps are bilinear, which adds a sixth once they stray by a pixel or so.
    float variance = DISC_VARIANCE * radius * radius + min(radius, 1.0) / 6.0;

    // Shrinking the picture and enlarging it again blurs it too, which leaves less for the ring to do.
    float level = 0.0, spent = 1.0;
    for (int coarser = 1; coarser < LEVELS; coarser++) {
        float texel = float(2 << coarser);
        bool fits = variance > 0.44 * texel * texel;
        level = fits ? float(coarser) : level;
        spent = fits ? 0.75 + texel * texel / 4.0 : spent;
    }
    float left = max(variance - spent, 0.0);
    // In the first level, a tap's bilinear filter blurs only as the tap moves off the texel's centre.
    left -= level == 0.0 ? min(0.6 * left, 0.667) : 0.0;

    vec2 reach = sqrt(2.0 * left) / SIZE;
    oColour = vec4(0.0);
    for (int tap = 0; tap < TAPS; tap++) {
        float angle = (float(tap) + 0.25) * (6.2831853 / TAPS);
        oColour += textureLod(uHalf, vUv + reach * vec2(cos(angle), sin(angle)), level) / TAPS;
    }
}
