// mirror_resolve.frag: averages each ROWS rows of the sharp reflection into one.
// Out: the light, premultiplied; and the cover, with the cover over the depth. Filtered, those two give a mean depth
// that follows an edge smoothly, and in which the nearer side counts for most.

uniform sampler2D uRows, uRowDepths;
layout(location = 0) out vec4 oColour;
layout(location = 1) out vec4 oCover;

void main() {
    oColour = oCover = vec4(0.0);
    for (int row = 0; row < ROWS; row++) {
        ivec2 texel = ivec2(gl_FragCoord.xy) * ivec2(1, ROWS) + ivec2(0, row);
        vec4 share = texelFetch(uRows, texel, 0) / ROWS;
        oColour += share;
        oCover.xy += share.a * vec2(1.0, 1.0 / max(texelFetch(uRowDepths, texel, 0).r, 1e-5));
    }
}
