// shrink.frag: one bilinear lookup for each texel of the target.

uniform sampler2D uSource;
uniform vec4 uMapping;  // the lookup is at xy · gl_FragCoord + zw
out vec4 oColour;

void main() {
    oColour = textureLod(uSource, uMapping.xy * gl_FragCoord.xy + uMapping.zw, 0.0);
}
