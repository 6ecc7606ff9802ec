#include "planners/forward/simulator.h"

#include <algorithm>

namespace wriggle::forward {
namespace {

/// How far a move's commands have come in one of its steps. `playback` sends just the same.
double progress(const Move& move, int step) {
  return step >= move.ramp ? 1 : static_cast<double>(step) / move.ramp;
}

void conclude(Moment& moment, const Vec3& tip, double period, std::vector<Vec3> outline) {
  moment.velocity = (tip - moment.tip) / period;
  moment.tip = tip;
  moment.sound = moment.sound && std::isfinite(norm(moment.velocity));
  moment.outline = std::move(outline);
}

class OneByOne final : public Simulator {
 public:
  OneByOne(std::unique_ptr<ForwardModel> world, const std::string& model) {
    world_ = std::move(world);
    for (const Body* body : world_->scene().bodies()) {
      if (body->info().model == model) bodies_.push_back(body);
    }
    start_.move.command.assign(world_->commands().begin(), world_->commands().end());
    start_.saved = world_->save();
    start_.tip = world_->effector().position;
    conclude(start_, start_.tip, 1, outline());
  }

  [[nodiscard]] bool in_lanes() const override { return false; }

  std::vector<Moment> attempt(const Moment& from, std::span<const Move> moves) override {
    std::vector<Moment> moments;
    for (const Move& move : moves) {
      Moment& moment = moments.emplace_back(&from, move);
      world_->restore(from.saved);
      const std::span<double> commands = world_->commands();
      for (int step = 0; step < move.steps && moment.sound; ++step) {
        const double share = progress(move, step);
        for (std::size_t i = 0; i < commands.size() && step <= move.ramp; ++i) {
          commands[i] = from.move.command[i] + share * (move.command[i] - from.move.command[i]);
        }
        if (step + 1 == move.steps) moment.tip = world_->effector().position;
        moment.sound = world_->advance(1);
        if ((step + 1) % Moment::trace_stride == 0) {
          moment.trace.push_back(world_->effector().position);
        }
      }
      if (!moment.sound) continue;
      moment.saved = world_->save();
      conclude(moment, world_->effector().position, world_->period(), outline());
    }
    return moments;
  }

 private:
  [[nodiscard]] std::vector<Vec3> outline() const {
    if (const auto* supple = world_->capability<Supple>()) return supple->outline();
    std::vector<Vec3> points{world_->effector().position};
    for (const Body* body : bodies_) points.push_back(body->pose().position);
    return points;
  }

  std::vector<const Body*> bodies_;
};

class InLanes final : public Simulator {
 public:
  InLanes(std::unique_ptr<ForwardModel> world, std::unique_ptr<Fork> fork)
      : fork_(std::move(fork)), commands_(world->commands().size()), changes_(commands_.size()) {
    world_ = std::move(world);
    start_.move.command.assign(world_->commands().begin(), world_->commands().end());
    start_.saved = fork_->save(0);
    start_.tip = fork_->effector(0);
    conclude(start_, start_.tip, 1, fork_->outline(0));
  }

  [[nodiscard]] bool in_lanes() const override { return true; }

  std::vector<Moment> attempt(const Moment& from, std::span<const Move> moves) override {
    const auto in_lane = [&](std::size_t lane) -> const Move& {
      return moves[std::min(lane, moves.size() - 1)];
    };
    std::vector<Moment> moments;
    for (const Move& move : moves) moments.emplace_back(&from, move);
    for (std::size_t i = 0; i < changes_.size(); ++i) {
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        changes_[i][lane] = static_cast<float>(in_lane(lane).command[i] - from.move.command[i]);
      }
    }

    fork_->restore(from.saved);
    const int longest_ramp = std::ranges::max(moves, {}, &Move::ramp).ramp;
    for (int step = 0; step < moves[0].steps; ++step) {
      if (step <= longest_ramp) {
        Lanes shares;
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
          shares[lane] = static_cast<float>(progress(in_lane(lane), step));
        }
        blend(from.move.command, shares);
      }
      for (std::size_t lane = 0; lane < moves.size() && step + 1 == moves[0].steps; ++lane) {
        moments[lane].tip = fork_->effector(lane);
      }
      fork_->step(commands_);
      if ((step + 1) % Moment::trace_stride != 0) continue;
      for (std::size_t lane = 0; lane < moves.size(); ++lane) {
        moments[lane].trace.push_back(fork_->effector(lane));
      }
    }
    for (std::size_t lane = 0; lane < moves.size(); ++lane) {
      moments[lane].saved = fork_->save(lane);
      moments[lane].strain = fork_->strain(lane);
      conclude(moments[lane], fork_->effector(lane), world_->period(), fork_->outline(lane));
    }
    return moments;
  }

 private:
  void blend(const Command& from, const Lanes shares) {
    for (std::size_t i = 0; i < commands_.size(); ++i) {
      Lanes sum = changes_[i];
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        sum[lane] = static_cast<float>(from[i]) + shares[lane] * sum[lane];
      }
      commands_[i] = sum;
    }
  }

  std::unique_ptr<Fork> fork_;
  std::vector<Lanes> commands_;
  std::vector<Lanes> changes_;
};

}  // namespace

double unlikeness(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += dot(a[i] - b[i], a[i] - b[i]);
  return std::sqrt(sum / static_cast<double>(a.size()));
}

std::unique_ptr<Simulator> Simulator::of(const Task& task, bool lanes) {
  std::unique_ptr<ForwardModel> world = task.simulate();
  std::unique_ptr<Fork> fork;
  const auto* own = world->capability<Forkable>();
  if (lanes && own != nullptr && task.goal().link.empty() && world->undisturbed()) {
    fork = own->fork(world->period());
  }
  if (const auto* host = dynamic_cast<const Forkable*>(world.get());
      lanes && !fork && host != nullptr) {
    fork = host->fork(world->period());
  }
  if (fork) return std::make_unique<InLanes>(std::move(world), std::move(fork));
  return std::make_unique<OneByOne>(std::move(world), task.model());
}

}  // namespace wriggle::forward
