// The renderer's GLSL, in pieces that programs share. Colours are linear. "World" positions are
// measured from the camera's target, so that floats suffice for a small body far from the origin.
#pragma once

#include <string_view>

namespace wriggle::viewer::shaders {

inline constexpr std::string_view lens = R"(
uniform mat4 eye_from_world;
uniform vec4 lens;  // The four entries of the perspective matrix that vary.

vec4 clip(vec3 world) {
  vec4 seen = eye_from_world * vec4(world, 1);
  return vec4(lens.xy * seen.xy, lens.z * seen.z + lens.w, -seen.z);
}
)";

inline constexpr std::string_view shadow_space = R"(
uniform mat4 sun_from_world;
uniform vec3 shadow_scale;

// From 0 to 1 across the shadow map, and through its depth.
vec3 in_shadow_map(vec3 world) {
  return (sun_from_world * vec4(world, 1)).xyz * shadow_scale + 0.5;
}
)";

inline constexpr std::string_view caster_vertex = R"(
layout(location = 0) in vec3 position;
uniform mat4 world_from_body;

void main() {
  gl_Position = vec4(2 * in_shadow_map((world_from_body * vec4(position, 1)).xyz) - 1, 1);
}
)";

inline constexpr std::string_view caster_fragment = "void main() {}";

inline constexpr std::string_view daylight = R"(
uniform sampler2DShadow shadow_map;
uniform vec4 shadowed;  // The low and high corners of the part of the map that holds casters.
uniform vec3 sun;       // Toward it.
uniform vec3 eye;
uniform vec4 sky;
uniform float haze;     // The distance from the target at which half of a colour is left.

const vec3 sunlight = vec3(0.62, 0.59, 0.53);

// The share of the sun that is seen: the mean of a square of filtered comparisons.
float sunshine(vec3 at) {
  // Software renderers run both sides of a branch, but they do leave a loop early.
  bool near_casters = all(greaterThan(at.xy, shadowed.xy)) && all(lessThan(at.xy, shadowed.zw));
  int refs = near_casters ? 16 : 0;
  vec2 texel = 1.0 / vec2(textureSize(shadow_map, 0));
  float hidden = 0;
  for (int i = 0; i < refs; ++i) {
    vec2 ref = at.xy + (vec2(i & 3, i >> 2) - 1.5) * texel;
    hidden += 1 - textureLod(shadow_map, vec3(ref, min(at.z, 1)), 0);
  }
  vec2 off_centre = abs(at.xy - 0.5);
  return 1 - hidden / 16 * clamp(20 * (0.5 - max(off_centre.x, off_centre.y)), 0, 1);
}

vec3 skylight(vec3 normal) {
  return mix(vec3(0.24, 0.23, 0.22), vec3(0.50, 0.53, 0.59), 0.5 + 0.5 * normal.z);
}

vec3 hazy(vec3 colour, vec3 world) {
  float far = dot(world, world) / (haze * haze);
  return mix(sky.rgb, colour, 1 / (1 + far * (0.5 + 0.5 * far)));
}
)";

inline constexpr std::string_view solid_vertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_colour;
uniform mat4 world_from_body;
out vec3 world;
out vec3 normal;
out vec4 colour;

void main() {
  world = (world_from_body * vec4(position, 1)).xyz;
  normal = mat3(world_from_body) * vertex_normal;
  colour = vertex_colour;
  gl_Position = clip(world);
}
)";

inline constexpr std::string_view solid_fragment = R"(
uniform float shadow_texel;  // m
in vec3 world;
in vec3 normal;
in vec4 colour;
out vec4 pixel;

void main() {
  vec3 n = normalize(gl_FrontFacing ? normal : -normal);
  vec3 to_eye = normalize(eye - world);
  // Looking up the shadow off the surface keeps the surface from shading itself.
  float sunny = max(dot(n, sun), 0) * sunshine(in_shadow_map(world + 2.6 * shadow_texel * n));
  float fill = 0.2 * max(dot(n, to_eye), 0);
  float gloss = 0.16 * pow(max(dot(n, normalize(sun + to_eye)), 0), 40);
  vec3 lit = colour.rgb * (0.9 * skylight(n) + sunny * sunlight + fill) + sunny * gloss;
  pixel = vec4(hazy(lit, world), colour.a);
}
)";

inline constexpr std::string_view ground_vertex = R"(
layout(location = 0) in vec3 position;  // On a square from -1 to 1.
uniform mat4 world_from_body;
uniform float reach;        // m
uniform float cell;         // m
uniform vec3 grid_origin;   // In cells.
uniform float shadow_texel;
out vec3 world;
out vec3 shadow_at;
out vec2 cells;

void main() {
  world = (world_from_body * vec4(reach * position, 1)).xyz;
  shadow_at = in_shadow_map(world + 0.5 * shadow_texel * world_from_body[2].xyz);
  cells = grid_origin.xy + reach / cell * position.xy;
  gl_Position = clip(world);
}
)";

inline constexpr std::string_view ground_fragment = R"(
uniform mat4 world_from_body;
uniform vec4 colour;
in vec3 world;
in vec3 shadow_at;
in vec2 cells;
out vec4 pixel;

// From -1 to 1: a checker's mean over the pixel, which neither aliases nor shimmers far away.
// Its even squares make a far smaller video than lines would.
float checker(vec2 at) {
  vec2 span = max(fwidth(at), 1e-4);
  vec2 wave = 2 * (abs(fract((at - span / 2) / 2) - 0.5) - abs(fract((at + span / 2) / 2) - 0.5));
  return wave.x * wave.y / (span.x * span.y);
}

void main() {
  vec3 n = world_from_body[2].xyz;
  vec3 light = skylight(n) + max(dot(n, sun), 0) * sunshine(shadow_at) * sunlight;
  pixel = vec4(hazy(colour.rgb * (1 + 0.04 * checker(cells)) * light, world), colour.a);
}
)";

/// Each line is a quad of constant width on the screen. A vertex's normal holds the line's other
/// end, and its place among the four says on which side of the line it lies.
inline constexpr std::string_view line_vertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 other_end;
layout(location = 2) in vec4 vertex_colour;
uniform vec3 viewport;     // Pixels.
uniform float line_width;  // Pixels.
out vec4 colour;
noperspective out float off_centre;

// Moves `end` along the line to just in front of the near plane, if it is behind it.
vec4 in_front(vec4 end, vec4 other) {
  float here = end.z + 0.99 * end.w;
  float there = other.z + 0.99 * other.w;
  return here < 0 && there > 0 ? mix(end, other, here / (here - there)) : end;
}

void main() {
  vec4 here = in_front(clip(position), clip(other_end));
  vec4 there = in_front(clip(other_end), clip(position));
  vec2 along = (there.xy / there.w - here.xy / here.w) * viewport.xy;
  along *= ((gl_VertexID & 2) == 0 ? 1 : -1) / max(length(along), 1e-9);
  off_centre = ((gl_VertexID & 1) == 0 ? 1 : -1) * (0.5 * line_width + 0.5);
  colour = vertex_colour;
  gl_Position = here + vec4(vec2(-along.y, along.x) * 2 * off_centre / viewport.xy * here.w, 0, 0);
}
)";

inline constexpr std::string_view line_fragment = R"(
uniform float line_width;
in vec4 colour;
noperspective in float off_centre;
out vec4 pixel;

void main() {
  pixel = vec4(colour.rgb, colour.a * clamp(0.5 * line_width + 0.5 - abs(off_centre), 0, 1));
}
)";

}  // namespace wriggle::viewer::shaders
