// A track is a row of overlapping rollers that turn together. Its whole underside moves as a belt's
// does, the scallops between rollers act as grousers, and no loop of shoes has to be solved.
#include "models/rover/vehicle.h"

namespace wriggle::rover {
namespace {

class TrackedRover final : public Vehicle {
 public:
  TrackedRover() : Vehicle(50) {}

  /// Cleats, which show the belts moving.
  void draw(Drawing& drawing) const override {
    Vehicle::draw(drawing);
    constexpr int cleats = 28;
    const std::vector<Vec3> belt = outline(radius());
    double length = 0;
    for (std::size_t i = 1; i < belt.size(); ++i) length += norm(belt[i] - belt[i - 1]);
    const double pitch = length / cleats;
    const Pose world_from_chassis = link(0).pose() * Pose{{0, 0, -height_ / 2}};
    for (const int side : {0, 1}) {
      const double run = -link(1 + side).axes()[0].angle * radius();
      double next = run - pitch * std::floor(run / pitch);
      const auto edge = [&](const Vec3& at, double y) {
        return world_from_chassis * (at + Vec3{0, side == 0 ? y : -y, 0});
      };
      for (std::size_t i = 1; i < belt.size(); ++i) {
        const Vec3 span = belt[i] - belt[i - 1];
        for (; next < norm(span); next += pitch) {
          const Vec3 at = belt[i - 1] + next * normalized(span);
          drawing.lines.push_back(
              {edge(at, width_ / 2 - tread()), edge(at, width_ / 2), {0.7F, 0.7F, 0.72F}});
        }
        next -= norm(span);
      }
    }
  }

 private:
  void declare_chassis(Parameters& p) override {
    p.add("length", length_, "Of a track.", dimension);
    p.add("height", height_, "Of a track, at its raised nose.", dimension);
    p.add("width", width_, "Over the tracks.", dimension);
  }

  [[nodiscard]] double radius() const { return height_ / 4; }
  [[nodiscard]] double tread() const { return 0.2 * width_; }

  /// Where the rollers' centres turn a corner, from the tail along the ground up to the nose.
  [[nodiscard]] std::array<Vec3, 4> corners() const {
    const double end = length_ / 2 - radius();
    return {Vec3{-end, 0, 1.3 * radius()}, Vec3{0.75 * radius() - end, 0, radius()},
            Vec3{end - height_, 0, radius()}, Vec3{end, 0, height_ - radius()}};
  }

  /// A closed line round the corners, `offset` outside them.
  [[nodiscard]] std::vector<Vec3> outline(double offset) const {
    const std::array<Vec3, 4> all = corners();
    const auto outward = [&](std::size_t i) {
      return normalized(cross({0, 1, 0}, all[(i + 1) % 4] - all[i % 4]));
    };
    std::vector<Vec3> points;
    for (std::size_t i = 0; i < 4; ++i) {
      for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        points.push_back(all[i] +
                         offset * normalized((1 - share) * outward(i + 3) + share * outward(i)));
      }
    }
    points.push_back(points[0]);
    return points;
  }

  [[nodiscard]] std::vector<Part> belts() const {
    const double thickness = radius() / 5;
    const std::vector<Vec3> line = outline(radius() - 0.6 * thickness);
    std::vector<Part> pieces;
    for (const double side : {-1, 1}) {
      for (std::size_t i = 1; i < line.size(); ++i) {
        const Vec3 span = line[i] - line[i - 1];
        const Vec3 shift{0, side * (width_ - tread()) / 2, -height_ / 2};
        pieces.push_back(box({norm(span) + thickness / 2, tread(), thickness},
                             line[i - 1] + span / 2 + shift, rubber));
        pieces.back().body_from_part.orientation = rotation({0, 1, 0}, -std::atan2(span.z, span.x));
      }
    }
    return pieces;
  }

  [[nodiscard]] Chassis chassis(double mass, Colour colour) const override {
    if (length_ < 2.5 * height_ || length_ > 20 * height_) {
      throw InvalidParameter("length", "a track must be 2.5 to 20 times as long as it is high");
    }
    const std::array<Vec3, 4> all = corners();
    std::vector<Vec3> hubs{all[0]};
    for (std::size_t i = 1; i < all.size(); ++i) {
      const double count = std::ceil(norm(all[i] - all[i - 1]) / (0.85 * radius()));
      for (int k = 1; k <= count; ++k)
        hubs.push_back(all[i - 1] + k / count * (all[i] - all[i - 1]));
    }

    Chassis made;
    const Part hull =
        box({0.7 * length_, 0.56 * width_, 0.55 * height_}, {0, 0, 0.2 * height_}, colour);
    made.add("body", -1, {0, 0, height_ / 2}, 0.7 * mass, {hull});
    made.links[0].looks = belts();
    made.links[0].looks.push_back(hull);
    for (std::size_t i = 0; i < hubs.size(); ++i) {
      made.add_wheels("roller_" + std::to_string(i), 0,
                      hubs[i] + Vec3{0, (width_ - tread()) / 2, 0}, radius(), tread(),
                      0.15 * mass / static_cast<double>(hubs.size()), true);
    }
    for (Chassis::Wheel& wheel : made.wheels) {
      wheel.name = wheel.left() ? "left" : "right";
      made.links[wheel.link].looks = {drum(0.55 * radius(), 0.9 * tread(), steel)};
    }
    return made;
  }

  double length_ = 1.3;
  double height_ = 0.3;
  double width_ = 0.8;
};

}  // namespace

void add_tracked_rover(Registry& registry) {
  registry.add<TrackedRover>("tracked_rover",
                             "A hull between two tracks with raised noses, which climb steps.");
}

}  // namespace wriggle::rover
