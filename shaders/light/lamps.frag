// lamps.frag: the signal of the lamps' shadows. Its plane has the light that is seen, over the brightness of all, and
// 1.

#define SIGNAL 1
#define PLANES 1
#include "light/signal.glsl"
#include "light/rays.glsl"
#include "light/direct.glsl"

vec4 gather(Point point, int number, float part, inout vec4 planes[PLANES]) {
    Pick pick = noPick(dithered(number).x);
    offerLamps(pick, point.P, point.N, stratified(number));
    vec2 shadow = shadowOf(pick, point.P, point.owner);
    float whole = luminance(pick.total), picked = luminance(pick.colour), distance = length(pick.to);
    planes[0] += picked > 0.0 ? part * vec4(pick.colour * ((1.0 - shadow.x) / picked), 1.0) : vec4(0.0);
    // Where several lamps compete, one texel's pick says little.
    float penumbra = 0.5 * lampRadius(distance) * shadow.y / ((distance - shadow.y) * point.width + 1e-20)
        + (picked < 0.9 * whole ? 2.0 : 0.0);
    return statistics(shadow.x * sqrt(whole), shadow.x * sqrt(whole), penumbra);
}
