// circle_of_confusion.glsl: how much a point is blurred, by its depth. gl/post/focus.py gives the uniform.

// x  the depth that is sharp, in world units
// y  the radius for each world unit from there, as three.js's BokehPass has it
// z  the radius of what is infinitely far, as a thin lens has it
// w  the largest radius
uniform vec4 uFocus;

// Returns the radius in pixels. It is negative for a point that is nearer than the focus.
float blurRadius(float inverseDepth) {
    return clamp((1.0 - uFocus.x * inverseDepth) * (uFocus.y / inverseDepth + uFocus.z), -uFocus.w, uFocus.w);
}
