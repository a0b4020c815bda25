// panorama.glsl: an environment light from an equirectangular picture, which stands in for environment.glsl.
// uPanorama's mipmaps are the picture blurred by GGX lobes, each a third as wide as the next: see assets/panoramas.py.

uniform sampler2D uPanorama;
uniform float uPanoramaTurn;  // about +Y, in whole turns

// `direction` is in world space, of any length. The picture's middle is +X, as in Blender and three.js.
vec2 panoramaUv(vec3 direction) {
    float around = atan(direction.z, direction.x + 1e-20), down = atan(length(direction.xz), direction.y);
    return vec2(around * 0.15915494 + 0.5 + uPanoramaTurn, down * 0.31830989);
}

vec3 environmentLight(vec3 direction, float roughness) {
    // A level's alpha, which is the square of its roughness, is a third of the next one's.
    return textureLod(uPanorama, panoramaUv(direction), PANORAMA_LEVELS - 1.0 + 1.2618595 * log2(roughness)).rgb;
}
