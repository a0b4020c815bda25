// fog.glsl: the fog, which begins at FOG_START. A surface with a CLEAR_DEPTH is spared it up to there.

#ifdef SET_BACK
uniform float uSetBack;  // how far the eye is behind the place from which the fog is measured
#else
const float uSetBack = 0.0;
#endif

// The share of a surface's light that reaches the camera from `depth` along the view axis. Follows FogExp2.
float fogTransmittance(float depth) {
    float through = max(depth - uSetBack - FOG_START, 0.0);
#ifdef CLEAR_DEPTH
    float spared = max(CLEAR_DEPTH - FOG_START, 0.0);
    through = sqrt(max(through * through - spared * spared, 0.0));
#endif
    return exp2(-1.442695 * FOG_DENSITY * FOG_DENSITY * through * through);
}
