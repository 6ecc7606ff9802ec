#include "models/hydrostat/lanes.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "models/hydrostat/image.h"
#include "physics/gpu/offloadable.h"
#include "physics/lanes/flush_to_zero.h"

namespace wriggle::hydrostat {
namespace {

/// Half of what an audit objects to. A tip that whips against the body loses more.
constexpr double most_volume_error = 0.025;

class Bodies final : public Futures, public Imaged {
 public:
  Bodies(Tissue<float> tissue, std::span<const Placement> placements, Restart restart)
      : t_(std::move(tissue)),
        restart_(std::move(restart)),
        commands_(t_.cells * t_.lattice.muscles) {
    for (int lane = 0; lane < t_.bodies; ++lane) {
      Stance& stance = stances_[lane];
      stance.world_from_model = placements[lane].world_from_model;
      stance.centre = centre_of(t_, stance, lane);
      const Vec3 ahead = stance.world_from_model.orientation * Vec3{1, 0, 0};
      const double heading = std::atan2(ahead.y, ahead.x);
      stance.ahead = {std::cos(heading), std::sin(heading), 0};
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
    for (int i = 0; i < std::ssize(commands_); ++i) {
      if (name == actuator_name(t_.lattice, t_.cells, i)) return open_actuator(i);
    }
    const std::optional<int> gauge = gauge_called(name);
    return gauge ? sensor(*gauge) : nullptr;
  }

  void advance(int steps) override {
    const FlushToZero flush;
    t_.send(commands_);
    for (int i = 0; i < steps * t_.frames; ++i) hydrostat::advance(t_);
    for (std::size_t i = 0; i < gauges_.size(); ++i) read(i);
  }

  [[nodiscard]] bool diverged(std::size_t lane) const override {
    return has_diverged(t_, stances_[lane], static_cast<int>(lane));
  }

  [[nodiscard]] std::size_t drive_count() const override { return drives_.size(); }
  [[nodiscard]] const Drive& drive(std::size_t index) const override { return drives_[index]; }
  [[nodiscard]] std::span<const int> sensors() const override { return gauges_; }
  Lanes* sensor(int number) override {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(gauges_, number) - gauges_.begin());
    if (index == gauges_.size()) {
      gauges_.push_back(number);
      readings_.emplace_back();
      const FlushToZero flush;
      read(index);
    }
    return &readings_[index];
  }

  [[nodiscard]] std::optional<std::string> objection_to_gpu() const override {
    const auto mesh = std::ranges::find_if_not(t_.obstacles, &Obstacle::primitive);
    if (mesh == t_.obstacles.end()) return {};
    return "on a GPU a hydrostat meets no meshes or terrain, such as '" + mesh->link->info().model +
           "'";
  }

  [[nodiscard]] Image image() const override {
    BlockImage head{.layout = t_,
                    .dimensions = t_.lattice.dimensions,
                    .obstacles = static_cast<int>(t_.obstacles.size()),
                    .baths = static_cast<int>(t_.baths.size()),
                    .frames_apart = t_.frames_apart.has_value(),
                    .bodies = {}};
    for (int lane = 0; BlockImage::Body & body : head.bodies) {
      body = {stances_[lane], {t_.suckers[lane]}, {}};
      for (int i = 0; i < 12 && t_.frames_apart; ++i)
        body.frames[i / 3][i % 3] = (*t_.frames_apart)[i / 3][i % 3 * t_.bodies + lane];
      ++lane;
    }
    std::vector<std::byte> bytes;
    const auto append = [&](const auto& records) {
      std::ranges::copy(std::as_bytes(std::span(records)), std::back_inserter(bytes));
    };
    append(std::array{head});
    for (const Obstacle& o : t_.obstacles) {
      append(std::array{Primitive{o.shape->kind, o.shape->size, o.shape->radius, o.shape->length,
                                  o.centre, o.axes, o.friction(), t_.mounted_on(o)}});
    }
    append(t_.baths);
    bytes.resize(head.rows_at());
    append(t_.numbers);
    for (int i = 0; const Lanes& command : commands_) {
      std::memcpy(&bytes[head.rows_at() + t_.place_of_command(i++) * sizeof(float)], &command,
                  sizeof command);
    }
    return {"hydrostat", std::move(bytes), head.workspace_bytes()};
  }

 private:
  Lanes* open_actuator(int index) {
    Lanes* command = &commands_[index];
    if (std::ranges::count(drives_, command, &Drive::command) == 0)
      drives_.emplace_back(Drive{{}, {}, command, t_.place_of_command(index)}).gain.fill(1);
    return command;
  }

  [[nodiscard]] std::optional<int> gauge_called(std::string_view name) const {
    if (restart_ && (name == "advance" || name == "distance")) return {};  // Their start is lost.
    constexpr std::array names{"x",     "y",       "z",        "tip_x",        "tip_y",
                               "tip_z", "advance", "distance", "volume_error", "work"};
    if (const auto* found = std::ranges::find(names, name); found != names.end())
      return static_cast<int>(found - names.begin());
    for (int cell = 0; cell < t_.cells; ++cell) {
      if (name == fmt::format("angle.{}", cell)) return number_of(Gauge::angle, cell);
      if (name == fmt::format("touch.{}", cell)) return number_of(Gauge::touch, cell);
    }
    return {};
  }

  void read(std::size_t index) {
    for (int lane = 0; lane < t_.bodies; ++lane)
      readings_[index][lane] =
          static_cast<float>(read_gauge(t_, stances_[lane], gauges_[index], lane));
  }

  Tissue<float> t_;
  Restart restart_;
  std::vector<Lanes> commands_;
  std::vector<Drive> drives_;
  std::array<Stance, lane_count> stances_;
  std::vector<int> gauges_;
  std::deque<Lanes> readings_;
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
                                    Restart restart) {
  return std::make_unique<Bodies>(std::move(tissue), placements, std::move(restart));
}

std::unique_ptr<Fork> make_fork(Tissue<float> tissue, const Pose& world_from_model, int frames) {
  return std::make_unique<Branches>(std::move(tissue), world_from_model, frames);
}

}  // namespace wriggle::hydrostat
