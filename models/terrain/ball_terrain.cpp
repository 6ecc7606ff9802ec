// The paper's terrain: an agglomerate of balls, which meets the world's bodies through solver rows.
#include <fmt/format.h>

#include <optional>
#include <stdexcept>

#include "kinematics/collision/envelope.h"
#include "models/parts/settings.h"
#include "models/terrain/agglomerate.h"
#include "models/terrain/landscape.h"
#include "models/terrain/terrain.h"

namespace wriggle::terrain {
namespace {

class BallTerrain final : public Model {
 public:
  void declare(Parameters& p) override {
    landscape_.declare(p);
    p.add("wheel_radius", wheel_radius_,
          "Of the wheels that are to drive on it. The balls have a third of it.",
          {.unit = "m", .limits = {1e-3, 1e3}, .usual = {0.05, 0.5}});
    p.add("rigid", rigid_, "Whether the balls stay where they are.");
    p.add("depth", depth_, "From the surface down to firm ground.",
          {.unit = "m", .limits = {1e-3, 1e3}, .usual = {0.05, 1}});
    soil_.declare(p);
    paint_.declare(p);
  }

  void build(Site& site) override {
    const Part top = landscape_.build(site);
    const Pose& world_from_model = site.placement().world_from_model;
    if ((world_from_model.orientation * Vec3{0, 0, 1}).z < 1 - 1e-9) {
      throw InvalidParameter("orientation",
                             "a terrain of balls cannot be tilted; give it a 'slope'");
    }
    if (const double count = Agglomerate::count_for(*top.shape.field, radius());
        count > Agglomerate::most_balls) {
      throw InvalidParameter(
          "",
          fmt::format("this takes {:.2g} balls, and a million are the most; make it smaller, or "
                      "raise 'wheel_radius'",
                      count));
    }
    ground_.emplace(*top.shape.field, world_from_model * top.body_from_part, radius(), soil_,
                    site.random().split(1));

    const Part bed{top.shape, Pose{{0, 0, -depth_}} * top.body_from_part, shaded(0.6)};
    world_ = &site.world();
    // The surface is only a mark, for `rest_on`, rays and planners.
    const Part unseen{{.kind = Shape::Kind::mesh, .mesh = std::make_shared<Mesh>()}};
    for (const LinkPlan& link :
         {LinkPlan{
              .name = "surface", .parts = {top}, .surface = {.solid = false}, .looks = {unseen}},
          LinkPlan{.name = "bed", .parts = {bed}, .surface = {.friction = soil_.friction}}}) {
      world_->add(TreePlan{TreePlan::Root::fixed, site.placement(), {link}});
    }
    site.metric({"rut_depth", "m", "How far the deepest ball has been pressed down for good."},
                [this] {
                  double deepest = 0;
                  for (const int index : ground_->disturbed()) {
                    const Agglomerate::Ball& ball = ground_->balls()[index];
                    deepest = std::max(deepest, ball.home.z - ball.anchor.z);
                  }
                  return deepest;
                });
  }

  void step(double dt) override {
    if (!rigid_) {
      // The last step's forces are known only now.
      for (const Press& press : presses_) ground_->push(press.ball, -press.force(), dt);
      ground_->advance(dt);
    }
    find_presses(dt);
    ground_->accelerate(dt);
    for (Press& press : presses_) add_rows(press, dt);
  }

  void state(State& state) override {
    ground_->state(state);
    const auto numbers_of = [](Press& p) {
      return std::array{&p.normal.x, &p.normal.y,  &p.normal.z,  &p.along.x,  &p.along.y,
                        &p.along.z,  &p.forces[0], &p.forces[1], &p.forces[2]};
    };
    constexpr std::size_t stride = 11;
    std::vector<double> values;
    for (Press& press : presses_) {
      values.insert(values.end(), {1.0 * press.part, 1.0 * press.ball});
      for (const double* number : numbers_of(press)) values.push_back(*number);
    }
    state.add_list("presses", values);
    if (!state.loading()) return;
    presses_.assign(values.size() / stride, {});
    for (const double* next = values.data(); Press & press : presses_) {
      if (!(next[0] >= 0 && next[0] < 1e9 && next[1] >= 0 &&
            next[1] < static_cast<double>(ground_->balls().size()))) {
        throw std::invalid_argument("it has other balls in its ground");
      }
      press.part = static_cast<int>(*next++);
      press.ball = static_cast<int>(*next++);
      for (double* number : numbers_of(press)) *number = *next++;
    }
  }

  /// Of many balls, it shows those nearest to what moves.
  void draw(Drawing& drawing) const override {
    constexpr std::size_t most_drawn = 8000;
    std::vector<const Agglomerate::Ball*> shown;
    shown.reserve(ground_->balls().size());
    for (const Agglomerate::Ball& ball : ground_->balls()) shown.push_back(&ball);
    if (shown.size() > most_drawn) {
      const auto mover = std::ranges::find_if(world_->bodies(),
                                              [](const Body* body) { return body->info().moves; });
      const Vec3 centre = mover == world_->bodies().end() ? Vec3{} : (*mover)->pose().position;
      std::ranges::nth_element(shown, shown.begin() + most_drawn, {},
                               [&](const auto* ball) { return norm(ball->home - centre); });
      shown.resize(most_drawn);
    }
    for (const Agglomerate::Ball* ball : shown) {
      const double sunk = std::clamp((ball->home.z - ball->position.z) / radius(), 0.0, 0.5);
      drawing.balls.push_back({ball->position, radius(), shaded(1 - sunk)});
    }
  }

 private:
  struct Presser {
    Link* link;
    const Part* part;
    collision::Envelope envelope;
  };

  /// A part on a ball. The forces are on the part: normal, along and across.
  struct Press {
    int part = 0;
    int ball = 0;
    Vec3 normal{};
    Vec3 along{};
    std::array<double, 3> forces{};
    double gap = 0;

    [[nodiscard]] std::pair<int, int> key() const { return {part, ball}; }
    [[nodiscard]] Vec3 friction() const {
      return forces[1] * along + forces[2] * cross(normal, along);
    }
    [[nodiscard]] Vec3 force() const { return forces[0] * normal + friction(); }
  };

  [[nodiscard]] double radius() const { return wheel_radius_ / 3; }
  [[nodiscard]] Colour shaded(double share) const { return Paint{share * paint_.rgb}.colour(); }

  /// Other models are built after this one, so this waits for the first step.
  void list_pressers() {
    for (Link* link : world_->links()) {
      if (!link->info().moves || !link->surface().solid) continue;
      for (const Part& part : link->info().parts) {
        pressers_.push_back({link, &part, collision::Envelope(part.shape)});
      }
    }
  }

  void find_presses(double dt) {
    if (pressers_.empty()) list_pressers();
    std::swap(presses_, earlier_);
    presses_.clear();
    for (int index = 0; index < std::ssize(pressers_); ++index) {
      const auto& [link, part, envelope] = pressers_[index];
      if (envelope.radius() == unlimited) continue;
      const Pose pose = link->pose() * part->body_from_part;
      const double margin = 2e-3 + dt * norm(link->velocity_at(pose.position));
      for (const int ball : ground_->near(pose.position, envelope.radius() + 3 * radius())) {
        const auto [distance, away] = envelope.gap(inverse(pose) * ground_->balls()[ball].position);
        if (!rigid_ && distance < 3 * radius()) ground_->wake(ball);
        if (distance > radius() + std::min(margin, radius())) continue;
        presses_.push_back({.part = index,
                            .ball = ball,
                            .normal = -(pose.orientation * away),
                            .gap = distance - radius()});
      }
    }
    std::ranges::sort(presses_, {}, &Press::key);
    for (Press& press : presses_) inherit(press);
  }

  /// With a row along the last step's friction, sliding meets the same limit in every direction.
  void inherit(Press& press) const {
    const auto old = std::ranges::lower_bound(earlier_, press.key(), {}, &Press::key);
    Vec3 friction;
    if (old != earlier_.end() && old->key() == press.key()) {
      press.forces[0] = old->forces[0];
      friction = old->friction() - dot(old->friction(), press.normal) * press.normal;
    }
    press.forces[1] = norm(friction);
    press.along =
        press.forces[1] > 1e-9 ? normalized(friction) : turning_z_to(press.normal) * Vec3{1, 0, 0};
  }

  void add_rows(Press& press, double dt) {
    constexpr double fastest_recovery = 0.5;  // m/s
    const Agglomerate::Ball& ball = ground_->balls()[press.ball];
    Link* link = pressers_[press.part].link;
    const std::array directions{press.normal, press.along, cross(press.normal, press.along)};
    const double grip = std::min(soil_.friction, link->surface().friction) * press.forces[0];
    for (std::size_t i = 0; i < (grip > 0 ? 3 : 1); ++i) {
      Row row{.a = link,
              .point_a = ball.position + (radius() + press.gap) * press.normal,
              .direction = directions[i],
              .target = dot(ball.velocity, directions[i]),
              .compliance = rigid_ ? 0 : ground_->compliance(press.ball, dt),
              .force = i == 0 ? Range{0, unlimited} : Range{-grip, grip},
              .result = &press.forces[i],
              .touches = i == 0};
      if (i == 0) {
        row.target += std::min((press.gap > 0 ? 1 : 0.2) * -press.gap / dt, fastest_recovery);
      }
      world_->add(row);
    }
  }

  Landscape landscape_;
  double wheel_radius_ = 0.175;
  bool rigid_ = false;
  double depth_ = 0.2;
  Soil soil_;
  Paint paint_{{0.82, 0.68, 0.5}};

  World* world_ = nullptr;
  std::optional<Agglomerate> ground_;
  std::vector<Presser> pressers_;
  std::vector<Press> presses_;
  std::vector<Press> earlier_;
};

}  // namespace

void add_ball_terrain(Registry& registry) {
  registry.add<BallTerrain>("ball_terrain",
                            "Soft ground of balls and connectors, which takes ruts. It is shaped "
                            "as a `terrain` is.",
                            "{size: 1}");
}

}  // namespace wriggle::terrain
