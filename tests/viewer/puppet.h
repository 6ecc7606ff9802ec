// Motions that follow a script, so that the viewer is tested without any physics.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "runner/error.h"
#include "runner/motion.h"

namespace wriggle {

inline constexpr Colour red{0.9F, 0.1F, 0.1F};
inline constexpr Colour blue{0.1F, 0.1F, 0.9F};

class Puppet : public Motion {
 public:
  using Path = std::function<Pose(double time)>;

  /// Adds a body to `model`, which becomes an actor centred on its first body if it `moves`.
  void add(const std::string& model, const Part& part, Path path, bool moves = true) {
    if (moves && (stage_.actors.empty() || stage_.actors.back() != model)) {
      stage_.actors.push_back(model);
      centres_.push_back(paths_.size());
    }
    stage_.bodies.push_back({model, "body", {part}, moves ? 1.0 : 0.0, moves});
    paths_.push_back(std::move(path));
  }

  void add_ball(const std::string& model, double radius, Vec3 start, Vec3 velocity = {},
                Colour colour = red) {
    add(model, {{.radius = radius}, {}, colour},
        [=](double time) { return Pose{start + time * velocity}; });
  }

  void add_plane() {
    add("ground", {{.kind = Shape::Kind::plane}}, [](double) { return Pose{}; }, false);
  }

  [[nodiscard]] std::string title() const override { return "100%s of a %n puppet"; }
  [[nodiscard]] const Stage& stage() const override { return stage_; }

  [[nodiscard]] Frame frame() const override {
    Frame frame{time(), {}, {}, {time()}, drawing};
    for (const Path& path : paths_) frame.poses.push_back(path(time()));
    for (const std::size_t body : centres_) frame.centres.push_back(frame.poses[body].position);
    return frame;
  }

  [[nodiscard]] double time() const override { return steps * period(); }
  [[nodiscard]] double duration() const override { return seconds; }
  [[nodiscard]] double period() const override { return 0.01; }
  [[nodiscard]] bool finished() const override {
    return time() > std::min(seconds, cut_off) - period() / 2;
  }

  void step() override {
    if (time() > diverges_at - period() / 2) throw Error("100%s diverged", Status::diverged);
    if (!finished()) ++steps;
  }

  void reset() override {
    steps = 0;
    ++resets;
  }

  [[nodiscard]] std::string state_hash() const override { return "after-" + std::to_string(steps); }

  double seconds = 1;
  double cut_off = unlimited;
  double diverges_at = unlimited;
  Drawing drawing;

  int steps = 0;
  int resets = 0;

 private:
  Stage stage_{{}, {}, {{"clock.%s", "%n", "The time."}}};
  std::vector<Path> paths_;
  std::vector<std::size_t> centres_;
};

/// A level square, as a skin of one colour.
inline Drawing::Skin sheet(double half_side, double z, Colour colour) {
  const double h = half_side;
  return {{{{-h, -h, z}, {h, -h, z}, {h, h, z}, {-h, h, z}}, {{0, 1, 2}, {0, 2, 3}}},
          std::vector<Colour>(4, colour)};
}

}  // namespace wriggle
