// pool.frag: pools the sums of nine squares. Out: each signal's variance, in the square root of light; its level of
// blur; and the variances of the diffuse signal's occlusion and of its bounced light.

uniform sampler2D uSums0, uSums1, uSums2, uSums3, uSums4;
layout(location = 0) out vec4 oVariances;
layout(location = 1) out vec4 oLevels;
layout(location = 2) out vec4 oDiffuseVariances;

const float LEANING = 0.004;

vec4 tent(sampler2D sums) {
    vec2 step = 0.6 / vec2(textureSize(sums, 0)), uv = gl_FragCoord.xy / vec2(textureSize(sums, 0));
    return textureLod(sums, uv + step, 0.0) + textureLod(sums, uv - step, 0.0)
        + textureLod(sums, uv + vec2(step.x, -step.y), 0.0) + textureLod(sums, uv - vec2(step.x, -step.y), 0.0);
}

void main() {
    vec4 bounce = tent(uSums4);
    mat4 means = transpose(mat4(tent(uSums0), tent(uSums1), tent(uSums2), tent(uSums3))) / (bounce.x + 1e-6);
    bounce /= bounce.x + 1e-6;
    oVariances = max(means[1] - means[0] * means[0], 0.0);
    // The diffuse signal's values are light itself, since rare bright samples are what matter in it.
    float bounced = bounce.z / (bounce.w + 1e-9), light = means[0].x + 0.7 * bounce.z;
    // An error shows more in the dark than even the square root allows for.
    float rooted = 0.2 / ((light + 0.01) * (light + 0.1));
    oVariances.x = (oVariances.x + 0.01 * bounced * bounced) * rooted;
    oDiffuseVariances = vec4(oVariances.x, max(bounce.y - bounce.z * bounced, 0.0) * rooted, 0.0, 0.0);

    // With no vote nearby, those further off decide, so that no wide blur reaches over to what is sharp.
    mat2x4 votes = mat2x4(means[2], means[3]);
    for (int tap = 0; tap < 25; tap++) {
        vec2 uv = (gl_FragCoord.xy + 2.0 * vec2(tap % 5, tap / 5) - 3.5) / vec2(textureSize(uSums0, 0));
        mat4 far = transpose(mat4(textureLod(uSums0, uv, 0.0), textureLod(uSums1, uv, 0.0),
            textureLod(uSums2, uv, 0.0), textureLod(uSums3, uv, 0.0)));
        votes += 2e-5 * mat2x4(far[2], far[3]);
    }
    oLevels = (votes[1] + 1e-15) / (votes[0] + 1e-15);
    // The diffuse signal is never sharp, and is noisy, so it leans to the widest blur.
    oLevels.x = (means[3].x + 5.0 * LEANING) / (means[2].x + LEANING);
}
