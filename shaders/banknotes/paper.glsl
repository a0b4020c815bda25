// paper.glsl: bends a note and lays it on the screen. Lengths are table units, x right, y down and z off the table.

layout(location = 0) in vec2 aCorner;  // -1..1 across the mesh

uniform vec2 uHalf;    // of the note's width and height
uniform vec2 uCentre;  // pixels
uniform vec2 uTurn;    // the cosine and sine of its angle
uniform float uZoom;   // pixels to a unit
uniform float uHeight;
// Each bend is a parabola z = c·u², u being the distance past its hinge along its axis: (axis, hinge, c).
uniform vec4 uBuckle, uFlex, uCurl;

struct Paper {
    vec2 at;  // from the note's centre
    float height;
    vec2 slope;
};

vec2 turned(vec2 v) {
    return uTurn.x * v + uTurn.y * vec2(-v.y, v.x);
}

// Height alone cannot be seen from straight above. But paper does not stretch, so the point also falls back along the
// axis by what the curve has used up: ⅔c²u³, to first order. Paper behind `pinned` stays flat.
// Across the axis it swells a little as it rises, as it would in a real lens.
void bend(inout Paper paper, vec2 rest, vec4 how, float pinned) {
    float u = max(dot(rest, how.xy) - how.z, pinned), c = how.w;
    paper.at -= how.xy * (2.0 / 3.0) * c * c * u * u * u;
    paper.at += (rest - how.xy * dot(rest, how.xy)) * SWELL * c * u * u;
    paper.height += c * u * u;
    paper.slope += how.xy * 2.0 * c * u;
}

// The point that is at `rest` on the flat note, in the table's axes.
Paper bent(vec2 rest) {
    const float NOWHERE = -1e6;
    Paper paper = Paper(rest, uHeight, vec2(0.0));
    bend(paper, rest, uBuckle, 0.0);
    bend(paper, rest, uFlex, NOWHERE);
    bend(paper, rest, uCurl, NOWHERE);
    return Paper(turned(paper.at), paper.height, turned(paper.slope));
}

vec4 onScreen(vec2 at) {
    return vec4((uCentre + uZoom * at) * 2.0 / SIZE - 1.0, 0.0, 1.0);
}
