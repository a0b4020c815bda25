// surface.vert: places a mesh, and hands on its position and its tangent frame, in world space.

#include "surface/vertex.glsl"

out vec3 vPosition;
out vec3 vClip;  // x, y and w of clip space; w is the depth along the view axis
#ifdef NORMALS
out vec3 vNormal;
#endif
#ifdef TANGENTS
out vec3 vTangent, vBitangent;
#endif

void main() {
    mat3x4 toWorld = meshToWorld();
    vPosition = placeVertex(toWorld);
    vClip = gl_Position.xyw;
#ifdef NORMALS
    vNormal = turnNormal(aNormal, mat3(toWorld));
#endif
#ifdef TANGENTS
    vTangent = normalize(aTangent.xyz * mat3(toWorld));
    vBitangent = normalize(cross(vNormal, vTangent) * aTangent.w);
#endif
}
