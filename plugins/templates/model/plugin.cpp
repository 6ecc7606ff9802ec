#include <wriggle/world.h>

// A hopper: a body on one sliding leg.
class Hopper : public wriggle::Model {
 public:
  void declare(wriggle::Parameters& p) override {
    p.add("mass", mass_, "Of the body.", {.unit = "kg", .limits = {0.1, 10}});
    p.add("stiffness", stiffness_, "Of the leg.", {.unit = "N/m", .limits = {100, 5000}});
  }

  void build(wriggle::Site& site) override {
    using wriggle::Shape;
    const Shape ball{.kind = Shape::Kind::sphere, .radius = 0.1};
    const Shape rod{.kind = Shape::Kind::capsule, .radius = 0.02, .length = 0.3};
    wriggle::TreePlan plan{.placement = site.placement()};
    plan.links.push_back(
        {.name = "body", .parts = {{ball, {}, {0.9F, 0.5F, 0.2F}}}, .mass = mass_});
    plan.links.push_back({.name = "leg",
                          .tree_from_link = {{0, 0, -0.15}},
                          .parts = {{rod}},
                          .mass = 0.1,
                          .parent = 0,
                          .joint = {.kind = wriggle::JointPlan::Kind::slider, .axis = {0, 0, -1}}});
    const std::vector<wriggle::Link*> links = site.world().add(plan);
    foot_ = links[1];

    wriggle::Axis& leg = foot_->axes()[0];
    leg.drive = {.stiffness = stiffness_, .damping = 5};
    site.actuator({"target.leg", "m", "How far to stretch.", {-0.1, 0.1}}, leg.drive.target);
    site.sensor({"touch.foot", "N", "The ground's push."}, [this] { return foot_->touch(); });
    site.metric({"flight", "s", "Time off the ground."}, [this] { return flight_; });
  }

  // Called in each step: the place for forces of your own, too.
  void step(double dt) override {
    if (foot_->touch() == 0) flight_ += dt;
  }

  // The world saves the links. Whatever else changes is listed here.
  void state(wriggle::State& state) override { state.add("flight", flight_); }

 private:
  double mass_ = 1;
  double stiffness_ = 1000;
  wriggle::Link* foot_ = nullptr;
  double flight_ = 0;
};

WRIGGLE_PLUGIN(registry) { registry.add<Hopper>("@NAME@", "A body on one sliding leg."); }
