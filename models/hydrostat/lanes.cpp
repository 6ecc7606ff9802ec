#include "models/hydrostat/lanes.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <list>

namespace wriggle::hydrostat {
namespace {

/// Half of what an audit objects to. A tip that whips against the body loses more.
constexpr double most_volume_error = 0.025;

class Bodies final : public Futures {
 public:
  Bodies(Tissue<float> tissue, std::span<const Placement> placements,
         std::span<const Settings> settings, Restart restart)
      : t_(std::move(tissue)),
        restart_(std::move(restart)),
        commands_(t_.cells * t_.lattice.muscles),
        shares_(t_.cells + 1) {
    for (int lane = 0; lane < t_.bodies; ++lane) {
      poses_[lane] = placements[lane].world_from_model;
      double mass = 0;
      for (int ring = 0; ring <= t_.cells; ++ring) mass += settings[lane].node_mass(ring);
      for (int ring = 0; ring <= t_.cells; ++ring) {
        shares_[ring][lane] = static_cast<float>(settings[lane].node_mass(ring) / mass);
      }
      starts_[lane] = centre(lane);
      for (int i = 0; Lanes & command : commands_) {
        const int muscles = t_.lattice.muscles;
        command[lane] = t_.row(t_.lattice.activation + i % muscles)[t_.at(i / muscles, lane)];
        ++i;
      }
    }
    commands_.resize(commands_.size() + t_.cells);
  }

  void restart() override { restart_(t_); }

  Lanes* channel(std::string_view name) override {
    for (int i = 0; Lanes & command : commands_) {
      if (name == actuator_name(t_.lattice, t_.cells, i++)) return &command;
    }
    Formula formula = formula_for(name);
    if (!formula) return nullptr;
    derived_.push_back({std::move(formula)});
    derive();
    return &derived_.back().values;
  }

  void advance(int steps) override {
    t_.send(commands_);
    for (int i = 0; i < steps * t_.frames; ++i) hydrostat::advance(t_);
    derive();
  }

  [[nodiscard]] bool diverged(std::size_t lane) const override {
    return !(norm(tip(static_cast<int>(lane))) < 1e9);
  }

 private:
  using Formula = std::function<double(int lane)>;
  struct Derived {
    Formula formula;
    Lanes values{};
  };

  [[nodiscard]] Vec3 tip(int lane) const {
    return poses_[lane] * t_.mean(t_.lattice.position, t_.cells, lane);
  }
  [[nodiscard]] Vec3 centre(int lane) const {
    Vec3 sum;
    for (int ring = 0; ring <= t_.cells; ++ring) {
      sum += shares_[ring][lane] * t_.mean(t_.lattice.position, ring, lane);
    }
    return poses_[lane] * sum;
  }

  [[nodiscard]] Formula formula_for(std::string_view name) const {
    for (int axis = 0; axis < 3; ++axis) {
      const std::string letter(1, "xyz"[axis]);
      if (name == letter) return [this, axis](int lane) { return centre(lane)[axis]; };
      if (name == "tip_" + letter) return [this, axis](int lane) { return tip(lane)[axis]; };
    }
    for (int cell = 0; cell < t_.cells; ++cell) {
      if (name == fmt::format("angle.{}", cell))
        return [this, cell](int lane) { return bend_of(t_, cell, lane); };
      if (name == fmt::format("touch.{}", cell))
        return [this, cell](int lane) { return t_.row(t_.lattice.touch)[t_.at(cell, lane)]; };
    }
    if (restart_ && (name == "advance" || name == "distance")) return {};  // Their start is lost.
    if (name == "advance") {
      return [this](int lane) {
        const Vec3 ahead = poses_[lane].orientation * Vec3{1, 0, 0};
        const double heading = std::atan2(ahead.y, ahead.x);
        return dot(centre(lane) - starts_[lane], {std::cos(heading), std::sin(heading), 0});
      };
    }
    if (name == "distance") {
      return [this](int lane) {
        const Vec3 moved = centre(lane) - starts_[lane];
        return std::hypot(moved.x, moved.y);
      };
    }
    if (name == "volume_error") return [this](int lane) { return t_.volume_error(lane); };
    if (name != "work") return {};
    return [this](int lane) {
      double sum = 0;
      for (int cell = 0; cell < t_.cells; ++cell) sum += t_.row(t_.lattice.work)[t_.at(cell, lane)];
      return sum;
    };
  }

  void derive() {
    for (Derived& derived : derived_) {
      for (int lane = 0; lane < t_.bodies; ++lane) {
        derived.values[lane] = static_cast<float>(derived.formula(lane));
      }
    }
  }

  Tissue<float> t_;
  Restart restart_;
  std::vector<Lanes> commands_;
  std::vector<Lanes> shares_;  ///< Of the mass, for each ring.
  std::array<Pose, lane_count> poses_;
  std::array<Vec3, lane_count> starts_;
  std::list<Derived> derived_;
};

class Branches final : public Fork {
 public:
  Branches(Tissue<float> tissue, const Pose& world_from_model, int frames)
      : t_(std::move(tissue)), pose_(world_from_model), frames_(frames) {}

  [[nodiscard]] Saved save(std::size_t lane) const override {
    return std::make_shared<const std::vector<double>>(t_.save(static_cast<int>(lane)));
  }
  void restore(const Saved& saved) override {
    t_.restore(*static_cast<const std::vector<double>*>(saved.get()));
  }

  void step(std::span<const Lanes> commands) override {
    t_.send(commands);
    for (int i = 0; i < frames_; ++i) advance(t_);
  }

  [[nodiscard]] Vec3 effector(std::size_t lane) const override {
    return pose_ * t_.mean(t_.lattice.position, t_.cells, static_cast<int>(lane));
  }
  [[nodiscard]] std::vector<Vec3> outline(std::size_t lane) const override {
    return outline_of(t_, pose_, static_cast<int>(lane));
  }
  [[nodiscard]] double strain(std::size_t lane) const override {
    return t_.volume_error(static_cast<int>(lane)) / most_volume_error;
  }

 private:
  Tissue<float> t_;
  Pose pose_;
  int frames_;
};

}  // namespace

std::string actuator_name(const Lattice& lattice, int cells, int index) {
  if (index >= cells * lattice.muscles)
    return fmt::format("sucker.{}", index - cells * lattice.muscles);
  return fmt::format("{}.{}", lattice.names[index % lattice.muscles], index / lattice.muscles);
}

std::unique_ptr<Futures> make_lanes(Tissue<float> tissue, std::span<const Placement> placements,
                                    std::span<const Settings> settings, Restart restart) {
  return std::make_unique<Bodies>(std::move(tissue), placements, settings, std::move(restart));
}

std::unique_ptr<Fork> make_fork(Tissue<float> tissue, const Pose& world_from_model, int frames) {
  return std::make_unique<Branches>(std::move(tissue), world_from_model, frames);
}

}  // namespace wriggle::hydrostat
