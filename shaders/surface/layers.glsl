// layers.glsl: the sheen and the clearcoat that may lie over a material. The symbols are those of lighting.glsl.
// Follows three.js r185 MeshPhysicalMaterial.

#ifdef SHEEN
uniform vec4 uSheen;  // the colour, and the perceptual roughness
uniform sampler2D uSheenColourMap, uSheenRoughnessMap;

// Lays fibres over the `light` that leaves a surface. Estevez and Kulla 2017.
vec3 underSheen(vec3 light, vec3 P, vec3 N, float ao) {
    vec4 sheen = uSheen;
    #ifdef SHEEN_COLOUR_MAP
    sheen.rgb *= colourMap(uSheenColourMap, SHEEN_COLOUR_MAP).rgb;
    #endif
    #ifdef SHEEN_ROUGHNESS_MAP
    sheen.a *= sampleMap(uSheenRoughnessMap, SHEEN_ROUGHNESS_MAP).a;
    #endif
    vec3 V = normalize(uEye - P);
    float NoV = saturate(dot(N, V)), r = clamp(sheen.a, 0.07, 1.0);
    // This fit gives the share of an even light that the fibres reflect.
    vec4 powers = vec4(1.0, r, r * r, 1.0 / (r + 0.1));
    vec2 fit = vec2(dot(powers, vec4(-1.9362, 1.0678, 0.4573, -0.8469)), dot(powers, vec4(-0.6014, 0.5538, -0.467, -0.1255)));
    float albedo = saturate(exp(fit.x * NoV + fit.y));
    vec3 irradiance = vec3(ENVIRONMENT * environmentLight(N, 1.0));
    #ifdef TRACED
    irradiance = max(irradiance * around.sky + around.bounce, 0.0);
    #endif
    vec3 reflected = directLight(P, N, V, NoV, r * r * r * r).EDVSheen + albedo * ao * irradiance;
    return light * (1.0 - albedo * max(max(sheen.r, sheen.g), sheen.b)) + sheen.rgb * reflected;
}
#endif

#ifdef CLEARCOAT
uniform vec3 uClearcoat;  // the strength, the perceptual roughness and the normal map's scale
uniform sampler2D uClearcoatMap, uClearcoatRoughnessMap, uClearcoatNormalMap;

// Lays a varnish, whose normal is N and which is rougher by `curving`, over the `light` that leaves a surface.
vec3 underClearcoat(vec3 light, vec3 P, vec3 N, float curving, float ao) {
    vec2 coat = uClearcoat.xy;
    #ifdef CLEARCOAT_MAP
    coat.x *= sampleMap(uClearcoatMap, CLEARCOAT_MAP).r;
    #endif
    #ifdef CLEARCOAT_ROUGHNESS_MAP
    coat.y *= sampleMap(uClearcoatRoughnessMap, CLEARCOAT_ROUGHNESS_MAP).g;
    #endif
    float roughness = saturate(max(coat.y, MIN_PERCEPTUAL_ROUGHNESS) + curving);
    vec3 reflected = illuminate(P, N, vec3(0.0), Material(roughness, 0.0, ao, vec4(0.04, 0.04, 0.04, 1.0))).Fr;
    float Fc = pow(1.0 - saturate(dot(N, normalize(uEye - P))), 5.0);
    return light * (1.0 - coat.x * mix(0.04, 1.0, Fc)) + coat.x * reflected;
}
#endif
