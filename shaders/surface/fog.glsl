// fog.glsl: the fog, which begins at FOG_START. A surface with a CLEAR_DEPTH is spared it up to there.

// The share of a surface's light that reaches the camera from `depth` along the view axis. Follows FogExp2.
float fogTransmittance(float depth) {
    float through = max(depth - FOG_START, 0.0);
#ifdef CLEAR_DEPTH
    float spared = max(CLEAR_DEPTH - FOG_START, 0.0);
    through = sqrt(max(through * through - spared * spared, 0.0));
#endif
    return exp2(-1.442695 * FOG_DENSITY * FOG_DENSITY * through * through);
}
