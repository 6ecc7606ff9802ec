// Physical targets and generalized obstacles (Jimenez, Luciani and Laugier, 1991).
#include <wriggle/controller.h>

#include <algorithm>

#include "controllers/drivetrain.h"
#include "formats/plain_text.h"
#include "kinematics/collision/envelope.h"

namespace wriggle {
namespace {

constexpr Colour target_colour{0.15F, 0.6F, 0.35F};
constexpr Colour passed_colour{0.55F, 0.6F, 0.57F};
constexpr Colour obstacle_colour{0.85F, 0.3F, 0.2F, 0.7F};

class PhysicalTarget final : public Controller {
 public:
  void declare(Parameters& p) override {
    p.add("targets", targets_,
          "Rows of x and y. A third number is a time before which that target does not pull.",
          {.unit = "m"});
    p.choice("order", order_, {"sequence", "together"},
             "Whether one pulls until it is reached and then the next, or all at once.");
    p.add("reach", reach_, "How near it must come to a target for the next to take over.",
          {.unit = "m", .limits = {0, 1e6}, .usual = {0.1, 2}});
    p.add("stiffness", stiffness_, "Of the pull, near a target.",
          {.unit = "N/m", .limits = {1e-9, 1e9}, .usual = {10, 500}});
    p.add("max_force", max_force_, "What the pull levels off at, far from a target.",
          {.unit = "N", .limits = {1e-9, 1e9}, .usual = {10, 300}});
    p.add("damping", damping_, "Against the body's speed, which so comes to `max_force / damping`.",
          {.unit = "N·s/m", .limits = {1e-9, 1e9}, .usual = {20, 500}});
    p.add("obstacles", obstacles_, "Fictitious obstacles, as rows of x, y and radius.",
          {.unit = "m"});
    p.add("avoid", avoid_, "Real obstacles: other models, or patterns of them.");
    p.add("safety", safety_,
          "The distance from the body's middle at which an obstacle begins to repel.",
          {.unit = "m", .limits = {1e-6, 1e6}, .usual = {0.1, 2}});
    p.add(
        "repulsion", repulsion_,
        "An obstacle's push at its surface, as a multiple of the targets' pull. Below 1 it steers "
        "the body but never stops it.",
        {.limits = {0, 1e3}, .usual = {0.5, 5}});
    p.add("steering", steering_,
          "The difference between the sides' speeds, for an error in heading.",
          {.unit = "m/(s·rad)", .limits = {0, 1e3}, .usual = {0.5, 5}});
    by_names_ = p.add(
        "wheel_radius", wheel_radius_,
        "For wheels that are not found from the body, and have `left` or `right` in their names.",
        {.unit = "m", .limits = {1e-6, 1e3}});
    sensors_named_ = p.add("sensors", sensor_names_,
                           "The channels for the body's x, y, z and heading. By default they are "
                           "its tip's, or else its own.");
  }

  [[nodiscard]] double default_rate() const override { return 60; }

  void start(Wiring& wiring) override {
    changed();
    if (sensor_names_.size() != sensors_.size()) {
      throw InvalidParameter("sensors", "expected four: for x, y, z and the heading");
    }
    drivetrain_.emplace(wiring, by_names_ || sensors_named_, wheel_radius_);
    if (drivetrain_->found_from_body()) sensor_names_ = {"x", "y", "z", "heading"};
    for (std::size_t i = 0; i < sensors_.size(); ++i) {
      sensors_[i] = wiring.sense(sensor_names_[i], "sensors")[0];
    }
    scene_ = &wiring.scene();
    for (const std::string& pattern : avoid_) add_real_obstacles(pattern);
    wiring.signal({"pull.x", "N", "The force of targets and obstacles."}, pull_.x);
    wiring.signal({"pull.y", "N", "The force of targets and obstacles."}, pull_.y);
    wiring.signal({"targets_reached", "", "How many of a sequence."}, reached_);
  }

  void changed() override {
    const auto check = [](const Parameters::Rows& rows, const std::string& key, std::size_t least,
                          const char* expected) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        if (rows[i].size() >= least && rows[i].size() <= 3) continue;
        throw InvalidParameter(key + "." + std::to_string(i), expected);
      }
    };
    check(targets_, "targets", 2, "expected x and y, as in [[4, 0], [4, 3]]");
    check(obstacles_, "obstacles", 3, "expected x, y and a radius");
  }

  void control(const Tick& tick) override {
    const auto read = [&](std::size_t i) { return tick.sensors[sensors_[i]]; };
    const Vec3 place{read(0), read(1), 0};
    const Vec3 velocity = tick.time > 0 ? (place - last_place_) / tick.dt : Vec3{};
    last_place_ = place;

    Vec3 elastic = attraction(place, tick.time);
    elastic += repulsion({place.x, place.y, read(2)}, elastic);
    pull_ = elastic - damping_ * velocity;

    // Wheels are asked for the velocity at which the pull would vanish.
    const double speed = norm(elastic) / damping_;
    const double error = std::remainder(std::atan2(elastic.y, elastic.x) - read(3), 2 * pi);
    const double cruise = max_force_ / damping_;
    drivetrain_->drive({.speed = speed < 0.1 * cruise ? 0 : std::min(speed, cruise),
                        .error = error,
                        .gain = steering_,
                        .cruise = cruise,
                        .pull = pull_},
                       tick);
  }

  void state(State& state) override {
    state.add("reached", reached_);
    state.add("place", last_place_);
    state.add("pull", pull_);
    drivetrain_->state(state);
  }

  void draw(Drawing& drawing, const Vec3& body) const override {
    const auto above = [&](double x, double y) {
      const std::optional<RayHit> ground = scene_->ground(x, y);
      return Vec3{x, y, (ground ? ground->point.z : body.z) + 0.04};
    };
    // A long sequence is a route: a line over the ground, with a flag at its end and no walls.
    const bool route = order_ == Order::sequence && targets_.size() > 4;
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      const Vec3 foot = above(targets_[i][0], targets_[i][1]);
      const Colour colour = static_cast<double>(i) < reached_ ? passed_colour : target_colour;
      if (route && i + 1 < targets_.size()) {
        drawing.lines.push_back({foot, above(targets_[i + 1][0], targets_[i + 1][1]), colour});
        continue;
      }
      const Vec3 top = foot + Vec3{0, 0, reach_};
      drawing.lines.push_back({foot, top, colour});
      drawing.balls.push_back({top, reach_ / 8, colour});
    }
    for (const std::vector<double>& disc : obstacles_) {
      const int sides = disc[2] > safety_ / 2 ? 24 : route ? 0 : 6;
      const auto rim = [&](int i) {
        return above(disc[0] + disc[2] * std::cos(2 * pi * i / sides),
                     disc[1] + disc[2] * std::sin(2 * pi * i / sides));
      };
      for (int i = 0; i < sides; ++i)
        drawing.lines.push_back({rim(i), rim(i + 1), obstacle_colour});
    }
    const Vec3 from{last_place_.x, last_place_.y, body.z};
    if (norm(pull_) > 0) drawing.lines.push_back({from, from + pull_ / max_force_, target_colour});
  }

 private:
  enum class Order { sequence, together };

  struct Real {
    const Body* body;
    Pose body_from_part;
    collision::Envelope envelope;
  };

  void add_real_obstacles(const std::string& pattern) {
    const std::size_t before = real_.size();
    for (const Body* body : scene_->bodies()) {
      if (!matches(pattern, body->info().model)) continue;
      for (const Part& part : body->info().parts) {
        const collision::Envelope envelope(part.shape);
        if (envelope.radius() < unlimited) real_.push_back({body, part.body_from_part, envelope});
      }
    }
    if (real_.size() > before) return;
    throw InvalidParameter("avoid", "'" + pattern + "' names no model with a shape to drive round");
  }

  [[nodiscard]] Vec3 offset_of(std::size_t target, const Vec3& place) const {
    return Vec3{targets_[target][0], targets_[target][1], 0} - place;
  }

  [[nodiscard]] Vec3 spring(const Vec3& offset, double more) const {
    const double length = norm(offset);
    if (length == 0) return {};
    return max_force_ * std::tanh(stiffness_ * (length + more) / max_force_) / length * offset;
  }

  Vec3 attraction(const Vec3& place, double time) {
    const auto due = [&](std::size_t i) {
      return i < targets_.size() && (targets_[i].size() < 3 || time >= targets_[i][2]);
    };
    Vec3 sum;
    if (order_ == Order::together) {
      for (std::size_t i = 0; i < targets_.size(); ++i) {
        if (due(i)) sum += spring(offset_of(i, place), 0);
      }
      return sum;
    }
    auto next = static_cast<std::size_t>(std::min(std::max(0.0, reached_), 1e9));
    while (due(next) && norm(offset_of(next, place)) <= reach_) ++next;
    reached_ = static_cast<double>(next);
    // Only the last target lets it slow down.
    if (due(next)) return spring(offset_of(next, place), due(next + 1) ? unlimited : 0);
    return next > 0 && due(next - 1) ? spring(offset_of(next - 1, place), 0) : Vec3{};
  }

  /// Each obstacle pushes back in proportion to how far the body is within its safety distance.
  [[nodiscard]] Vec3 repulsion(const Vec3& place, const Vec3& attraction) const {
    Vec3 sum;
    double deepest = 0;
    const auto add = [&](double distance, Vec3 away) {
      away.z = 0;
      const double depth = std::min(1 - distance / safety_, 1.0);
      if (depth <= 0 || norm(away) < 1e-9) return;
      sum += depth * normalized(away);
      deepest = std::max(deepest, depth);
    };
    for (const std::vector<double>& disc : obstacles_) {
      const Vec3 away{place.x - disc[0], place.y - disc[1], 0};
      add(norm(away) - disc[2], away);
    }
    for (const auto& [body, body_from_part, envelope] : real_) {
      const Pose pose = body->pose() * body_from_part;
      const auto [distance, away] = envelope.gap(inverse(pose) * place);
      add(distance, pose.orientation * away);
    }
    if (norm(sum) == 0) return {};

    // A wall of many balls repels as one does, and what stands squarely in the way is slid round.
    const Vec3 push = repulsion_ * norm(attraction) * std::min(1.0, deepest / norm(sum)) * sum;
    const Vec3 aside{-push.y, push.x, 0};
    const double head_on =
        std::max(0.0, -dot(normalized(sum), attraction) / (norm(attraction) + 1e-12));
    return push + std::copysign(head_on * head_on, dot(aside, attraction)) * aside;
  }

  Parameters::Rows targets_;
  Order order_ = Order::sequence;
  double reach_ = 0.5;
  double stiffness_ = 120;
  double max_force_ = 60;
  double damping_ = 120;
  Parameters::Rows obstacles_;
  std::vector<std::string> avoid_;
  double safety_ = 1;
  double repulsion_ = 3;
  double steering_ = 2;
  double wheel_radius_ = 0.1;
  bool by_names_ = false;
  bool sensors_named_ = false;
  std::vector<std::string> sensor_names_{"tip_x", "tip_y", "tip_z", "heading"};

  const SceneView* scene_ = nullptr;
  std::array<std::size_t, 4> sensors_{};
  std::optional<Drivetrain> drivetrain_;
  std::vector<Real> real_;

  double reached_ = 0;
  Vec3 last_place_;
  Vec3 pull_;
};

}  // namespace
}  // namespace wriggle

WRIGGLE_PLUGIN(registry) {
  registry.add<wriggle::PhysicalTarget>(
      "physical_target",
      "Pulls a vehicle toward targets and pushes it from obstacles, through its wheels or as a "
      "force from outside. It offers the channels `pull.x`, `pull.y` and `targets_reached`.");
}
