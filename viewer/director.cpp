#include "viewer/director.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "runner/error.h"

namespace wriggle::viewer {
namespace {

constexpr double smoothing = 0.6;       // s, for each filter: most of a stride.
constexpr double leash = 0.5;           // Radii by which the camera may lag, which shows the trail.
constexpr double tallest_drop = 20;     // Radii above a plane within which the plane is framed too.
constexpr double unknown_radius = 0.5;  // m, for a subject that has no extent.

bool acts(const Stage& stage, const std::string& model) {
  return std::ranges::find(stage.actors, model) != stage.actors.end();
}

void check(const ViewOptions& options, const Stage& stage) {
  const auto fits = [](int pixels) { return pixels >= 16 && pixels <= 8192; };
  if (!fits(options.width) || !fits(options.height)) {
    throw Error(fmt::format("the size is {}x{}, but each side must be from 16 to 8192 pixels",
                            options.width, options.height));
  }
  if (!std::isfinite(options.azimuth.value_or(0))) throw Error("the azimuth must be finite");
  // The slack admits π/2 rounded up, as in 1.571.
  if (const double angle = options.elevation.value_or(0); !(std::abs(angle) <= pi / 2 + 1e-3)) {
    throw Error(fmt::format("the elevation is {}, but must be from -1.571 to 1.571 rad", angle));
  }
  if (const double metres = options.distance.value_or(1); !(metres >= 1e-6 && metres <= 1e6)) {
    throw Error(fmt::format("the distance is {}, but must be from 1e-6 to 1e6 m", metres));
  }
  if (options.follow && *options.follow != follow_none && !acts(stage, *options.follow)) {
    std::vector<std::string> choices = stage.actors;
    choices.emplace_back(follow_none);
    throw Error(fmt::format("cannot follow '{}': the choices are {}", *options.follow,
                            fmt::join(choices, ", ")));
  }
}

/// A skin does not say whose it is, so it goes to the actor whose centre is nearest.
const std::string& owner(const Bounds& skin, const Stage& stage, const Frame& frame) {
  const auto nearest = std::ranges::min_element(
      frame.centres, {}, [&](const Vec3& centre) { return norm(centre - skin.centre()); });
  return stage.actors.at(nearest - frame.centres.begin());
}

/// Limits the camera's lag to `length`, so that a subject stays in the picture at any speed. Lag
/// along the direction of travel is taken up first: a taut leash would pass on the gait's sway.
Vec3 on_leash(Vec3 lag, const Vec3& travel, double length) {
  if (norm(travel) > 0) {
    const Vec3 along = dot(lag, normalized(travel)) * normalized(travel);
    lag += along / std::hypot(1.0, norm(along) / (0.85 * length)) - along;
  }
  return lag / std::max(1.0, norm(lag) / length);
}

}  // namespace

Director::Director(const ViewOptions& options, const Stage& stage)
    : options_(options), follow_(options.follow) {
  check(options, stage);
  undo_adjustments();
}

void Director::start(const Stage& stage, const Frame& first, bool new_stage) {
  stage_ = &stage;
  if (new_stage) {
    bodies_.clear();
    for (const BodyInfo& body : stage.bodies) bodies_.push_back(bounds_of(body));
    covered_ = {};
    if (follow_ && *follow_ != follow_none && !acts(stage, *follow_)) follow_.reset();
  }
  cut_to(first);
}

Bounds Director::extent(const Frame& frame, const std::optional<std::string>& actor) const {
  Bounds bounds;
  for (const bool moving : {true, false}) {
    // An actor's own base is framed with it, but not a whole landscape that it has brought along.
    const double largest = moving || bounds.empty() ? unlimited : 3 * bounds.radius();
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
      const BodyInfo& body = stage_->bodies[i];
      const bool wanted = actor ? body.model == *actor
                                : body.moves || stage_->actors.empty() || acts(*stage_, body.model);
      if (wanted && body.moves == moving && !(bodies_[i].radius() > largest))
        bounds.add(bodies_[i], frame.poses[i]);
    }
  }
  for (const Drawing::Skin& skin : frame.drawing.skins) {
    if (!opaque(skin)) continue;
    const Bounds reach = bounds_of(skin.mesh);
    if (!actor || owner(reach, *stage_, frame) == *actor) bounds.add(reach);
  }
  if (!bounds.empty() && bounds.radius() > 0) return bounds;

  for (std::size_t i = 0; i < frame.centres.size(); ++i) {
    if (!actor || stage_->actors[i] == *actor) bounds.add(frame.centres[i], unknown_radius);
  }
  if (bounds.empty()) bounds.add(centre_, unknown_radius);
  return bounds;
}

Bounds Director::subject(const Frame& frame) const {
  const Bounds actors = extent(frame, follow_ == follow_none ? std::nullopt : follow_);

  // A body about to land makes sense only together with the ground under it.
  Bounds bounds = actors;
  for (std::size_t i = 0; i < stage_->bodies.size(); ++i) {
    for (const Part& part : stage_->bodies[i].parts) {
      if (part.shape.kind != Shape::Kind::plane) continue;
      const Pose plane = frame.poses[i] * part.body_from_part;
      const Vec3 up = plane.orientation * Vec3{0, 0, 1};
      const double height = dot(actors.centre() - plane.position, up);
      const double drop = std::min(height, 2 * tallest_drop * actors.radius() - height);
      if (up.z > 0.5 && drop > 0) bounds.add(actors.centre() - drop * up);
    }
  }
  return bounds;
}

void Director::cut_to(const Frame& frame) {
  const Bounds bounds = subject(frame);
  time_ = frame.time;
  centre_ = bounds.centre();
  smoothed_.fill(centre_);
  radius_ = bounds.radius();
  covered_.add(bounds);
}

void Director::observe(const Frame& frame) {
  const Bounds bounds = subject(frame);
  const double passed = frame.time - time_;
  const double share = passed < 0 || passed > smoothing ? 1 : 1 - std::exp(-passed / smoothing);
  time_ = frame.time;
  centre_ = bounds.centre();
  Vec3 input = centre_;
  for (Vec3& output : smoothed_) input = output += share * (input - output);
  radius_ = std::max(radius_, bounds.radius());
  covered_.add(follow_ && *follow_ != follow_none ? extent(frame, std::nullopt) : bounds);
}

Camera Director::camera(double aspect) const {
  if (held_) return *held_;
  Camera camera = angles_;
  if (follow_ == follow_none) {
    camera.target = covered_.centre();
    camera.distance = 1.15 * camera.distance_to_fit(covered_, aspect);
  } else {
    camera.distance = Camera::distance_to_fit((1 + leash) * radius_, aspect);
    const double closer =
        std::min(1.0, zoom_ * options_.distance.value_or(camera.distance) / camera.distance);
    camera.target = centre_ + on_leash(smoothed_[1] - centre_, smoothed_[1] - smoothed_[2],
                                       leash * radius_ * closer);
  }
  camera.target += pan_;
  camera.distance = zoom_ * options_.distance.value_or(camera.distance);
  return camera;
}

void Director::follow(std::optional<std::string> actor, const Frame& now) {
  follow_ = std::move(actor);
  pan_ = {};
  cut_to(now);
}

void Director::orbit(double azimuth, double elevation) {
  angles_.azimuth += azimuth;
  angles_.elevation = std::clamp(angles_.elevation + elevation, -pi / 2, pi / 2);
}

void Director::zoom(double factor) { zoom_ = std::clamp(zoom_ * factor, 1e-3, 1e3); }

void Director::pan(const Vec3& offset) { pan_ += offset; }

void Director::undo_adjustments() {
  angles_.azimuth = options_.azimuth.value_or(Camera{}.azimuth);
  angles_.elevation = options_.elevation.value_or(Camera{}.elevation);
  zoom_ = 1;
  pan_ = {};
}

void Director::succeed(const Director& other, const Frame& now) {
  if (!other.follow_ || *other.follow_ == follow_none || acts(*stage_, *other.follow_))
    follow(other.follow_, now);
  angles_ = other.angles_;
  zoom_ = other.zoom_;
  pan_ = other.pan_;
  covered_.add(other.covered_);
}

void Director::release(double aspect) {
  if (const std::optional<Camera> held = std::exchange(held_, {})) {
    zoom(held->distance / camera(aspect).distance);
    pan_ += held->target - camera(aspect).target;
  }
}

}  // namespace wriggle::viewer
