#version 430 core
// version.glsl: stands in for common/version.glsl, since shortcuts use what came after 4.1.
#extension GL_ARB_post_depth_coverage : enable
