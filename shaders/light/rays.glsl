// rays.glsl: finds what a ray meets, in the trees and the materials that gl/light/ray_scene.py lays out.
//
// A triangle is six texels: a corner and its owner, which is its placement's index; an edge and its tolerance times
// twice its area; another edge and twice its area; its corners' UVs; and its colour.
// A material is four: its opacity, that for a lamp's light, where its thumbnail starts, and whether that has alpha;
// its colour, and its roughness if it is a metal; its glow, and where that starts, negated if it is an area light;
// and the factor on the light that it takes from area lights.
//
// llvmpipe takes both sides of an `if`, and runs a loop's body once too often unless the test comes last.

uniform Texels uNodes;
uniform Texels uMaterials;
uniform int uNodeCount;

#define listed(list, at) fetchTexel(list, ivec2((at) & (ROW - 1), uint(at) / uint(ROW)))

const float FAR = 1e9;

struct Ray {
    vec3 origin, direction;
    float reach;
    float owner;   // the placement that it leaves, whose triangles may lie off the surface that was drawn
    float target;  // a placement that it goes through
};

struct Hit {
    float distance;
    int triangle;
    vec2 shares;  // those of the second corner and the third
};

// Returns a thumbnail's linear light, premultiplied by its alpha.
vec4 thumbnail(float start, vec2 uv) {
    vec2 at = uv * THUMBNAIL_SIDE;
    #define thumbnailTexel(at) listed(uMaterials, int(start) + (int(at.y) & (THUMBNAIL_SIDE - 1)) * THUMBNAIL_SIDE + (int(at.x) & (THUMBNAIL_SIDE - 1)))
#ifdef BILINEAR
    vec2 low = floor(at - 0.5), high = low + 1.0, share = at - 0.5 - low;
    return mix(
        mix(thumbnailTexel(low), thumbnailTexel(vec2(high.x, low.y)), share.x),
        mix(thumbnailTexel(vec2(low.x, high.y)), thumbnailTexel(high), share.x), share.y);
#else
    return thumbnailTexel(floor(at));
#endif
}

vec2 uvOf(Hit hit) {
    vec4 two = listed(uNodes, hit.triangle + 3);
    return two.xy + hit.shares.x * (two.zw - two.xy) + hit.shares.y * (listed(uNodes, hit.triangle + 4).xy - two.xy);
}

// Walks on from the node `at` to the next leaf whose box the ray meets, tests its triangle, and returns how opaque that
// is to the ray: 0 for a miss. The test is Möller and Trumbore's (1997).
float nextTriangle(Ray ray, vec3 inverse, bool toLamp, inout int at, out Hit hit) {
    // Every variable that a loop changes costs llvmpipe a load and a store, so `at` alone carries a leaf out, negated.
    do {
        ivec2 place = ivec2(at & (ROW - 1), uint(at) / uint(ROW));
        vec4 low = fetchTexel(uNodes, place), high = fetchTexel(uNodes, place + ivec2(1, 0));
        vec3 a = (low.xyz - ray.origin) * inverse, b = (high.xyz - ray.origin) * inverse;
        vec3 near = min(a, b), far = max(a, b);
        float enters = max(max(near.x, near.y), max(near.z, 0.0)),
            leaves = min(min(far.x, far.y), min(far.z, ray.reach));
        at = enters > leaves ? at + int(low.w) : at + 2 ^ int(high.w);
    } while (uint(at) < uint(uNodeCount));
    bool found = at < 0;
    hit.triangle = found ? ~at : 0;
    at = found ? hit.triangle + 6 : at;

    vec4 corner = listed(uNodes, hit.triangle), one = listed(uNodes, hit.triangle + 1),
        other = listed(uNodes, hit.triangle + 2);
    vec3 normal = cross(one.xyz, other.xyz), offset = ray.origin - corner.xyz, across = cross(offset, ray.direction);
    float height = dot(offset, normal), scale = -1.0 / dot(ray.direction, normal);
    hit.distance = height * scale;
    hit.shares = vec2(dot(other.xyz, across), -dot(one.xyz, across)) * scale;
    // A ray may start a little inside a smooth mesh or a proxy, or dip into the one that it leaves.
    bool tolerated = abs(height) < one.w && (height < 0.0 || corner.w == ray.owner);
    found = found && !tolerated && corner.w != ray.target && hit.distance > 0.0 && hit.distance < ray.reach
        && hit.shares.x >= -1e-5 && hit.shares.y >= -1e-5 && hit.shares.x + hit.shares.y <= 1.00001;
    vec4 material = listed(uMaterials, found ? 4 * int(corner.w) : 0);
    float opacity = toLamp ? material.y : material.x;
#ifdef CUTOUTS
    opacity *= material.w != 0.0 ? thumbnail(material.z, found ? uvOf(hit) : vec2(0.0)).a : 1.0;
#endif
    return found ? opacity : 0.0;
}

vec3 inverseOf(vec3 direction) {
    return 1.0 / mix(direction, vec3(1e-12), lessThan(abs(direction), vec3(1e-12)));
}

// Returns the nearest triangle that is more opaque than `chance`. A miss has the distance FAR.
Hit nearestHit(Ray ray, float chance) {
    Hit nearest = Hit(FAR, 0, vec2(0.0)), hit;
    vec3 inverse = inverseOf(ray.direction);
    int at = ray.reach > 0.0 ? 0 : uNodeCount;
    do {
        if (nextTriangle(ray, inverse, false, at, hit) > chance) {
            nearest = hit;
            ray.reach = hit.distance;
        }
    } while (at < uNodeCount);
    return nearest;
}

// Returns the opacity of the most opaque thing along the ray, and its distance.
vec2 blocker(Ray ray, bool toLamp) {
    vec2 most = vec2(0.0);
    vec3 inverse = inverseOf(ray.direction);
    int at = ray.reach > 0.0 ? 0 : uNodeCount;
    Hit hit;
    do {
        float opacity = nextTriangle(ray, inverse, toLamp, at, hit);
        most = opacity > most.x ? vec2(opacity, hit.distance) : most;
    } while (at < uNodeCount && most.x < 1.0);
    return most;
}
