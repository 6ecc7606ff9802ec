// Balls joined by connectors: the paper's one way to model anything, as a model of its own.
#include <fmt/format.h>
#include <wriggle/goal.h>

#include "formats/plain_text.h"
#include "models/parts/settings.h"
#include "models/terrain/connector.h"
#include "models/terrain/terrain.h"

namespace wriggle::terrain {
namespace {

constexpr std::size_t most_balls = 1000;

struct Ball {
  std::string name;
  Vec3 position;
  double radius = 0.05;
  double mass = 1;
  Paint paint{{0.89, 0.55, 0.24}};

  void declare(Parameters& p) {
    p.add("position", position, "In the model's frame.", {.unit = "m"});
    p.add("radius", radius, "Nothing gets into it.", {.unit = "m", .limits = {1e-5, 1e5}});
    p.add("mass", mass, "0 is fixed.", {.unit = "kg", .limits = {0, 1e12}, .usual = {0.1, 10}});
    paint.declare(p);
  }
};

struct Bundle {
  std::vector<std::string> among;
  Connector law{.stiffness = 1e5, .damping = 300};

  void declare(Parameters& p) {
    p.add("among", among, "Balls, or patterns of them. Each is joined to each other.");
    p.add("stiffness", law.stiffness, "Of each connector.",
          {.unit = "N/m", .limits = {0, 1e12}, .usual = {100, 1e6}});
    p.add("damping", law.damping, "Of each connector.",
          {.unit = "N·s/m", .limits = {1e-9, 1e12}, .usual = {1, 1000}});
    p.add("strength", law.strength, "The force beyond which its spring gives way for good.",
          {.unit = "N", .limits = {0, unlimited}, .usual = {1, 1000}});
  }
};

class Masses final : public Model, public Aimed {
 public:
  void declare(Parameters& p) override {
    p.named("balls", balls_, "The masses. The first is the one that is pulled.");
    p.list("connectors", bundles_, "Springs with dampers, at rest as the balls are placed.");
    declare_surface(p, surface_);
  }

  void build(Site& site) override {
    if (balls_.empty() || balls_.size() > most_balls) {
      throw InvalidParameter("balls", fmt::format("expected 1 to {} balls", most_balls));
    }
    world_ = &site.world();
    for (const Ball& ball : balls_) {
      links_.push_back(world_->add(
          TreePlan{.root = ball.mass > 0 ? TreePlan::Root::free : TreePlan::Root::fixed,
                   .placement = site.placement(),
                   .links = {{.name = ball.name,
                              .tree_from_link = {ball.position},
                              .parts = {{{.radius = ball.radius}, {}, ball.paint.colour()}},
                              .mass = ball.mass,
                              .surface = surface_}}})[0]);
    }
    for (std::size_t i = 0; i < bundles_.size(); ++i) join(i);
    add_channels(site);
  }

  void changed() override {
    for (Link* link : links_) link->set_surface(surface_);
  }

  void step(double dt) override {
    links_[0]->apply_force(pull_, at(0));
    work_ += std::max(0.0, dt * dot(pull_, links_[0]->velocity_at(at(0))));
    for (Tie& tie : ties_) {
      const Vec3 span = at(tie.a) - at(tie.b);
      if (norm(span) == 0) continue;
      const double tension = tie.law->strain(tie.rest, norm(span));
      // A spring that is giving way grows no stiffer.
      const bool yields = std::abs(tension) >= (1 - 1e-9) * tie.law->strength;
      const double impedance = tie.law->impedance(yields ? 0 : dt);
      world_->add(Row{.a = links_[tie.a],
                      .point_a = at(tie.a),
                      .b = links_[tie.b],
                      .point_b = at(tie.b),
                      .direction = normalized(span),
                      .target = -tension / impedance,
                      .compliance = 1 / impedance,
                      .result = &tie.force});
    }
  }

  void account(Totals& totals) const override {
    totals.work += work_;
    for (const Tie& tie : ties_) {
      totals.energy += tie.law->stiffness * std::pow(length_of(tie) - tie.rest, 2) / 2;
    }
  }

  void state(State& state) override {
    std::vector<double> values;
    for (const Tie& tie : ties_) values.insert(values.end(), {tie.rest, tie.force});
    state.add("connectors", values);
    for (std::size_t i = 0; Tie & tie : ties_) {
      tie.rest = values[i++];
      tie.force = values[i++];
    }
    state.add("work", work_);
  }

  void draw(Drawing& drawing) const override {
    for (const Tie& tie : ties_) {
      const bool bent = tie.rest != tie.first_rest;
      drawing.lines.push_back(
          {at(tie.a), at(tie.b), bent ? Colour{0.85F, 0.15F, 0.2F} : Colour{0.15F, 0.17F, 0.2F}});
    }
  }

  [[nodiscard]] Pose effector(const Goal& goal) const override {
    return {{at(0).x, at(0).y, goal.point ? goal.point->z : at(0).z}};
  }

 private:
  struct Tie {
    std::size_t a;
    std::size_t b;
    const Connector* law;
    double first_rest;
    double rest = first_rest;
    double force = 0;
  };

  [[nodiscard]] Vec3 at(std::size_t ball) const { return links_[ball]->centre_of_mass(); }
  [[nodiscard]] double length_of(const Tie& tie) const { return norm(at(tie.a) - at(tie.b)); }

  void join(std::size_t bundle) {
    const std::string key = fmt::format("connectors.{}.among", bundle);
    std::vector<std::string> names(balls_.size());
    std::ranges::transform(balls_, names.begin(), &Ball::name);
    std::vector<std::size_t> members;
    for (const std::string& pattern : bundles_[bundle].among) {
      const auto fits = [&](const std::string& name) { return matches(pattern, name); };
      if (std::ranges::none_of(names, fits)) {
        throw InvalidParameter(key,
                               "there is no ball '" + pattern + "'. " + suggestion(pattern, names));
      }
      for (std::size_t i = 0; i < names.size(); ++i) {
        if (fits(names[i]) && std::ranges::count(members, i) == 0) members.push_back(i);
      }
    }
    if (members.size() < 2) throw InvalidParameter(key, "a connector needs two balls");
    for (const std::size_t a : members) {
      for (const std::size_t b : members) {
        if (a >= b) continue;
        ties_.push_back({a, b, &bundles_[bundle].law, norm(at(a) - at(b))});
        if (ties_.back().rest < balls_[a].radius + balls_[b].radius) {
          world_->ignore_contacts(*links_[a], *links_[b]);
        }
      }
    }
  }

  void add_channels(Site& site) {
    for (int axis = 0; axis < 3; ++axis) {
      site.metric({fmt::format("tip_{}", "xyz"[axis]), "m", "Where the first ball is."},
                  [this, axis] { return at(0)[axis]; });
    }
    site.sensor({"heading", "rad", "The direction from the last ball to the first."}, [this] {
      const Vec3 ahead = at(0) - at(links_.size() - 1);
      return std::atan2(ahead.y, ahead.x);
    });
    site.metric({"deformation", "m", "The most that a connector has given way for good."}, [this] {
      double most = 0;
      for (const Tie& tie : ties_) most = std::max(most, std::abs(tie.rest - tie.first_rest));
      return most;
    });
    site.actuator({"force.x", "N", "A force from outside on the first ball."}, pull_.x);
    site.actuator({"force.y", "N", "A force from outside on the first ball."}, pull_.y);
  }

  std::vector<Ball> balls_;
  std::vector<Bundle> bundles_;
  Surface surface_;

  World* world_ = nullptr;
  std::vector<Link*> links_;
  std::vector<Tie> ties_;
  Vec3 pull_;
  double work_ = 0;
};

}  // namespace

void add_masses(Registry& registry) {
  registry.add<Masses>(
      "masses",
      "Balls joined by visco-elastic and plastic connectors. Each is free to spin, "
      "so it rolls like a wheel.",
      "{balls: {a: {}}}");
}

}  // namespace wriggle::terrain
