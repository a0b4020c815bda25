#version 410 core
// version.glsl: the first line of every shader. A Mac has no later version.
