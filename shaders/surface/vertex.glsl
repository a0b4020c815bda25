// vertex.glsl: a mesh's attributes, and their way into the world, with skinning.
// pyrender numbers the attributes that a mesh has in order, so NORMALS, TANGENTS and COLOURS are their locations.

layout(location = 0) in vec3 aPosition;
#ifdef NORMALS
layout(location = NORMALS) in vec3 aNormal;
#endif
#ifdef TANGENTS
layout(location = TANGENTS) in vec4 aTangent;
#endif
#ifdef COLOURS
layout(location = COLOURS) in vec4 aColour;
// Centroid, because a sliver's values run wild at a pixel centre that lies outside it.
centroid out vec4 vColour;
#endif
#if UV_COUNT > 0
layout(location = UV_LOCATION) in vec2 aUvs[UV_COUNT];
out vec2 vUvs[UV_COUNT];
#endif
#ifdef SKINNED
layout(location = JOINTS_LOCATION) in vec4 aJoints;
layout(location = WEIGHTS_LOCATION) in vec4 aWeights;
#ifdef MORE_JOINTS
layout(location = MORE_JOINTS_LOCATION) in vec4 aMoreJoints;  // each is a joint's index plus half its weight
#endif
uniform sampler2D uJoints;  // a row for each joint: the top three rows of its matrix, from the mesh to the world
#else
uniform mat3x4 uModel;      // the same for the whole mesh
#endif
uniform mat4 uViewProjection;

invariant gl_Position;

mat3x4 meshToWorld() {
#ifdef SKINNED
    mat3x4 blend = mat3x4(0.0);
    for (int slot = 0; slot < 4; slot++)
        for (int row = 0; row < 3; row++)
            blend[row] += aWeights[slot] * texelFetch(uJoints, ivec2(row, int(aJoints[slot])), 0);
#ifdef MORE_JOINTS
    for (int slot = 0; slot < 4; slot++)
        for (int row = 0; row < 3; row++)
            blend[row] += 2.0 * fract(aMoreJoints[slot]) * texelFetch(uJoints, ivec2(row, int(aMoreJoints[slot])), 0);
#endif
    return blend;
#else
    return uModel;
#endif
}

// Normals go through the inverse transpose, which is the matrix of cofactors but for its scale.
vec3 turnNormal(vec3 normal, mat3 rows) {
#ifdef SKINNED
    return normalize(normal * rows);
#else
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    return normalize(normal * cofactors * sign(dot(rows[0], cofactors[0])));
#endif
}

// Sets gl_Position, hands on the colour and the UVs, and returns the position in the world.
vec3 placeVertex(mat3x4 toWorld) {
    vec3 P = vec4(aPosition, 1.0) * toWorld;
    gl_Position = uViewProjection * vec4(P, 1.0);
#ifdef COLOURS
    vColour = aColour;
#endif
#if UV_COUNT > 0
    vUvs = aUvs;
#endif
    return P;
}
