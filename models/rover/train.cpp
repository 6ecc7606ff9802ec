#include "models/rover/vehicle.h"

namespace wriggle::rover {
namespace {

class Train final : public Vehicle {
 public:
  Train() : Vehicle(60) {}

 private:
  void declare_chassis(Parameters& p) override {
    p.add("trailers", trailers_, "How many.", {.limits = {0, 200}, .usual = {0, 6}});
    p.add("wheel_radius", radius_, "Of each wheel.", dimension);
    p.add("spacing", spacing_, "From one car's middle to the next.", dimension);
    p.add("width", width_, "Over the wheels.", dimension);
  }

  // Each hitch lies midway between two axles, so a trailer follows in the track of the car ahead.
  [[nodiscard]] Chassis chassis(double mass, Colour colour) const override {
    const double r = radius_;
    const double tread = 0.14 * width_;
    const double side = (width_ - tread) / 2;
    const double head = trailers_ > 0 ? 0.6 * mass : mass;
    const Vec3 car{0.6 * spacing_, 0.68 * width_, 1.3 * r};
    const auto bar = [&](double x) {
      return box({spacing_ / 2, 0.3 * r, 0.3 * r}, {x, 0, 0}, steel);
    };

    Chassis made;
    made.add("head", -1, {0, 0, r}, 0.8 * head, {box(car, {0, 0, 0.4 * r}, colour)});
    made.links[0].looks = {made.links[0].parts[0], bar(-spacing_ / 4),
                           box({0.4 * car.x, 0.8 * car.y, r}, {0.2 * car.x, 0, 1.5 * r}, steel)};
    made.add_wheels("front", 0, {1.1 * r, side, r}, r, tread, 0.05 * head, true);
    made.add_wheels("rear", 0, {-1.1 * r, side, r}, r, tread, 0.05 * head, true);
    for (int i = 0, ahead = 0; i < trailers_; ++i) {
      const std::string name = "trailer_" + std::to_string(i);
      const double own = (mass - head) / trailers_;
      const double x = -(i + 1) * spacing_;
      const Part load = box(car, {-spacing_ / 2, 0, 0.4 * r}, {0.45F, 0.58F, 0.72F});
      ahead = made.add(name, ahead, {x + spacing_ / 2, 0, r}, 0.8 * own, {load},
                       {JointPlan::Kind::ball});
      made.links[ahead].looks = {load, bar(-spacing_ / 4)};
      if (i + 1 < trailers_) made.links[ahead].looks.push_back(bar(-3 * spacing_ / 4));
      made.limits.push_back({ahead, {-1.2, 1.2}});
      made.add_wheels(name, ahead, {x, side, r}, r, tread, 0.1 * own, false);
    }
    return made;
  }

  int trailers_ = 3;
  double radius_ = 0.12;
  double spacing_ = 0.8;
  double width_ = 0.6;
};

}  // namespace

void add_train(Registry& registry) {
  registry.add<Train>("train",
                      "A head on four driven wheels, which tows trailers on ball hitches.");
}

}  // namespace wriggle::rover
