// What the host hands a planner.
#pragma once

#include "plugins/capabilities/convoy.h"
#include "runner/host.h"
#include "runner/planning/itinerary.h"

namespace wriggle {

/// The next goal of an itinerary. All that it is given must outlive it.
class HostTask final : public Task, public Convoying {
 public:
  HostTask(const Itinerary& itinerary, const GoalEntry& entry, Progress& progress)
      : itinerary_(itinerary), entry_(entry), progress_(progress) {}

  [[nodiscard]] const std::string& model() const override { return entry_.model; }
  [[nodiscard]] const Goal& goal() const override { return entry_.goal; }
  [[nodiscard]] bool model_takes(std::string_view key) const override;
  [[nodiscard]] double time_allowed() const override;
  [[nodiscard]] Random random() const override;
  [[nodiscard]] std::unique_ptr<ForwardModel> simulate(const Plan* plan, int refine) const override;
  [[nodiscard]] Arrival follow(const Plan& plan, int refine) const override;
  void report(double fraction_done, std::string_view status) const override;
  [[nodiscard]] Vec3 goal_point(double time) const override;
  [[nodiscard]] std::unique_ptr<Convoy> convoy(
      std::span<const std::unique_ptr<ForwardModel>> members) const override;

 private:
  [[nodiscard]] Itinerary with(const Plan& plan) const;

  const Itinerary& itinerary_;
  const GoalEntry& entry_;
  Progress& progress_;
};

}  // namespace wriggle
