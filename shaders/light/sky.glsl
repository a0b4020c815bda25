// sky.glsl: the environment's light, as rays find it.

#ifdef PANORAMA_LEVELS
#include "surface/panorama.glsl"
const float SHARPEST = 0.19;  // the roughness of the finest detail that the table of directions keeps up with
#else
#include "surface/environment.glsl"
const float SHARPEST = 0.33;
#endif

uniform float uSkyGain;

const float DIM = 1e-6;  // A brightness that is divided by has this added, since the environment may be black.

// At a roughness of 1, this is the irradiance over π of a surface that faces that way.
vec3 skyLight(vec3 direction, float roughness) {
    return uSkyGain * vec3(environmentLight(direction, roughness));
}
