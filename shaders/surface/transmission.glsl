// transmission.glsl: glass, by KHR_materials_transmission and KHR_materials_volume.
// Glass that REFRACTS looks up what is behind it in uBehind, as three.js r185 does. Any other is a clear thin wall,
// which is blended over what has been drawn, and so shows any other glass too.

uniform vec3 uGlass;  // the transmission, the thickness in world units, and the index of refraction
uniform vec3 uAbsorption;  // for each world unit
uniform sampler2D uTransmissionMap, uThicknessMap;
#ifdef REFRACTS
uniform sampler2D uBehind;  // a mipmapped picture of the scene without this glass, with one over the depth in alpha
uniform mat4 uViewProjection;

vec2 placeInFrame(vec3 P) {
    vec4 clip = uViewProjection * vec4(P, 1.0);
    return 0.5 + 0.5 * clip.xy / max(clip.w, 1e-6);
}

vec3 seenThrough(vec3 P, vec3 ray, float roughness) {
    vec2 uv = placeInFrame(P + ray), size = vec2(textureSize(uBehind, 0));
    // The ray cannot meet what stands in front of the glass.
    uv = textureLod(uBehind, uv, 0.0).a > gl_FragCoord.w ? placeInFrame(P) : uv;
    // The blur is a share of the frame's height, so it is the same at any size.
    float blur = 0.25 * roughness * roughness * saturate(2.0 * uGlass.z - 2.0), level = log2(max(blur * size.y, 1.0));
    // Four taps hide the mipmap's square texels.
    vec2 a = vec2(0.6, 0.25) * blur * vec2(size.y / size.x, 1.0), b = vec2(-0.25, 0.6) * blur * vec2(size.y / size.x, 1.0);
    return 0.25 * (
        textureLod(uBehind, uv + a, level) + textureLod(uBehind, uv - a, level)
        + textureLod(uBehind, uv + b, level) + textureLod(uBehind, uv - b, level)).rgb;
}
#endif

// Sets `transmittance` and `behind`, and returns the share of the diffuse light that is left.
float transmit(vec3 P, vec3 N, vec3 baseColour, Material material) {
    vec2 glass = uGlass.xy;
#ifdef TRANSMISSION_MAP
    glass.x *= sampleMap(uTransmissionMap, TRANSMISSION_MAP).r;
#endif
#ifdef THICKNESS_MAP
    glass.y *= sampleMap(uThicknessMap, THICKNESS_MAP).g;
#endif
    vec3 V = normalize(uEye - P);
    vec2 dfg = textureLod(uDfg, vec2(material.perceptualRoughness, saturate(dot(N, V))), 0.0).xy;
    vec3 unreflected = 1.0 - material.reflectance.rgb * dfg.x - material.reflectance.a * dfg.y;
    transmittance = glass.x * (1.0 - material.metallic) * baseColour * unreflected * exp(-uAbsorption * glass.y);
#ifdef REFRACTS
    behind = seenThrough(P, refract(-V, N, 1.0 / max(uGlass.z, 1.0)) * glass.y, material.perceptualRoughness);
#endif
    return 1.0 - glass.x;
}
