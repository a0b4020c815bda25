// planes.glsl: the planes of all the signals. Each signal's own shader says what they hold.

uniform Texels uPlane0;
uniform Texels uPlane1;
uniform Texels uPlane2;
uniform Texels uPlane3;
uniform Texels uPlane4;
uniform Texels uPlane5;
uniform Texels uPlane6;
uniform Texels uPlane7;

#define Planes vec4[8]

Planes planesAt(ivec2 at) {
    return Planes(
        fetchTexel(uPlane0, at), fetchTexel(uPlane1, at), fetchTexel(uPlane2, at), fetchTexel(uPlane3, at),
        fetchTexel(uPlane4, at), fetchTexel(uPlane5, at), fetchTexel(uPlane6, at), fetchTexel(uPlane7, at));
}
