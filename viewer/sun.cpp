#include "viewer/sun.h"

#include <algorithm>

#include "viewer/shaders.h"

namespace wriggle::viewer {
namespace {

constexpr int map_size = 2048;
constexpr double texel_per_distance = 0.0017;
constexpr double filter_margin = 6;  // Texels: the filter's reach and the receivers' offset.

/// To the right of the default camera and a little beyond, so that shadows fall into view.
Quat world_from_sun() { return facing(0.8, 0.85); }

}  // namespace

Sun::Sun() : caster_({shaders::shadow_space, shaders::caster_vertex}, {shaders::caster_fragment}) {
  glBindTexture(GL_TEXTURE_2D, map_);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, map_size, map_size, 0, GL_DEPTH_COMPONENT,
               GL_UNSIGNED_SHORT, nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, map_, 0);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
}

void Sun::cast(std::span<const Solid> solids, const Camera& camera) {
  // Move the map by whole texels, so that shadows do not crawl as the camera travels.
  texel_ = texel_per_distance * camera.distance;
  const Quat turn = inverse(world_from_sun());
  const Vec3 target = turn * camera.target;
  sun_from_world_ = {{std::remainder(target.x, texel_), std::remainder(target.y, texel_), 0}, turn};
  const double width = map_size * texel_;
  scale_ = {1 / width, 1 / width, -1 / (4 * width)};

  Bounds casters;
  for (const Solid& solid : solids) {
    if (solid.opaque) casters.add(solid.bounds, sun_from_world_ * solid.world_from_body);
  }
  const auto across = [&](double metres, double margin) {
    return static_cast<float>(std::clamp(0.5 + metres / width + margin / map_size, 0.0, 1.0));
  };
  shadowed_ = {across(casters.low.x, -filter_margin), across(casters.low.y, -filter_margin),
               across(casters.high.x, filter_margin), across(casters.high.y, filter_margin)};

  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glViewport(0, 0, map_size, map_size);
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_CLAMP);  // What is too high for the map still casts a shadow.
  caster_.use();
  caster_.set("sun_from_world", sun_from_world_);
  caster_.set("shadow_scale", scale_);
  for (const Solid& solid : solids) {
    if (!solid.opaque) continue;
    caster_.set("world_from_body", solid.world_from_body);
    solid.batch->draw(solid.first_index, solid.indices);
  }
  glDisable(GL_DEPTH_CLAMP);
}

void Sun::shine_on(const gl::Program& program) const {
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, map_);
  program.set("shadow_map", 0);
  program.set("sun", world_from_sun() * Vec3{0, 0, 1});
  program.set("sun_from_world", sun_from_world_);
  program.set("shadow_scale", scale_);
  program.set("shadow_texel", texel_);
  program.set("shadowed", shadowed_);
}

}  // namespace wriggle::viewer
