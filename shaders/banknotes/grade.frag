// grade.frag: the edge blur comes in, the table goes under the notes, and then the vignette, the navy grade and the
// corner falloff go over both.
// In:  uNotes and uBlurred, display values, premultiplied; uTable, display values
// Out: display values; with LINEAR, linear light

#include "post/each_pixel.glsl"
#include "common/srgb.glsl"
#include "banknotes/edge.glsl"

uniform Texels uNotes;
uniform sampler2D uBlurred, uTable;
uniform vec4 uTableView;  // the table's uv at the frame's centre, and across the frame
uniform vec2 uTableLook;  // its mipmap level, and its tone

// The radius, in pixels, of the least blur that uBlurred holds. A smaller one is a blend with the sharp picture.
const float LEAST_BLUR = 4.0;

vec4 shade() {
    float distance = outwards(coarseUv), soft = min(blurRadius(distance) / LEAST_BLUR, 1.0);
    vec4 notes = mix(fetchTexel(uNotes, ivec2(pixel)), textureLod(uBlurred, uv, 0.0), soft);
    vec2 onTable = uTableView.xy + uTableView.zw * (coarseUv - 0.5);
    vec3 table = interpolated(textureLod(uTable, onTable, uTableLook.x) * uTableLook.y).rgb;

    float vignette = 1.0 - VIGNETTE * smoothstep(VIGNETTE_SPAN.x, VIGNETTE_SPAN.y, distance);
    float corner = CORNER * smoothstep(CORNER_SPAN.x, CORNER_SPAN.y, distance);
    // The grade screens navy over the picture, which colours the darks and leaves white alone.
    vec3 gain = vignette * (1.0 - corner) * (1.0 - GRADE * NAVY), lift = mix(GRADE, 1.0, corner) * NAVY;
    vec3 shown = clamp((notes.rgb + table * (1.0 - notes.a)) * gain + lift, 0.0, 1.0);
#ifdef LINEAR
    shown = decodeSrgb(shown);
#endif
    return vec4(shown, 1.0);
}
