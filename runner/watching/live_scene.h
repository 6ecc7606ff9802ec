// A scene as something to watch, change and touch.
#pragma once

#include <memory>
#include <vector>

#include "runner/motion.h"
#include "runner/watching/knobs.h"
#include "runner/watching/timeline.h"

namespace wriggle {

/// Watching alone changes nothing. A change that the scene refuses throws `Error` and is not made.
class LiveScene final : public Motion {
 public:
  /// The catalogue must outlive it.
  LiveScene(const Value& document, const Catalogue& catalogue);

  [[nodiscard]] std::string title() const override;
  [[nodiscard]] const Stage& stage() const override { return stage_; }
  [[nodiscard]] Frame frame() const override { return simulation().frame(); }
  [[nodiscard]] Rig rig(const std::string& model) const override {
    const Scene& running = simulation().scene();
    return dynamic_cast<const Rigged&>(*running.models[running.index_of(model)].plugin).rig();
  }
  [[nodiscard]] double time() const override { return simulation().time(); }
  [[nodiscard]] double duration() const override { return simulation().scene().duration; }
  [[nodiscard]] double period() const override { return 1 / simulation().scene().world.rate; }
  [[nodiscard]] bool finished() const override { return simulation().finished(); }
  [[nodiscard]] std::string state_hash() const override { return simulation().state_hash(); }
  [[nodiscard]] LiveScene* live() override { return this; }

  void step() override;
  void approach(double time) override;
  /// Keeps the parameters as they now are, and forgets what else was done by hand.
  void reset() override { start(document_); }

  [[nodiscard]] Simulation& simulation() const { return timeline_->simulation(); }
  [[nodiscard]] Timeline& timeline() { return *timeline_; }

  /// With every change to a parameter.
  [[nodiscard]] const Value& document() const { return document_; }

  /// Rises whenever a change starts the scene again, with a new stage.
  [[nodiscard]] int edition() const { return edition_; }

  [[nodiscard]] std::vector<Knob> knobs() const {
    return knobs_of(simulation().scene(), variables_);
  }
  [[nodiscard]] std::vector<Handle> handles() const;

  /// Sets a parameter, or an element or row of one.
  void set(const std::string& path, const Value& value);
  void move(const Handle& handle, const Vec3& place);

  /// The next change begins a new step for `undo`; those until then are one.
  void finish_edit() { editing_ = false; }
  [[nodiscard]] bool can_undo() const { return !undone_.empty(); }
  void undo();

  /// Frames a tenth of a second apart, from now on, for as long as `patience` real seconds allow.
  [[nodiscard]] std::vector<Frame> foresee(double seconds, double patience);

 private:
  struct Edit {
    Value before;
    std::size_t binding;
  };

  void start(const Value& document);
  void adopt(const Value& document, std::size_t binding);

  const Catalogue& catalogue_;
  Value document_;
  std::vector<Variable> variables_;
  std::unique_ptr<Timeline> timeline_;
  Stage stage_;
  int edition_ = 0;
  std::vector<Edit> undone_;
  bool editing_ = false;
};

}  // namespace wriggle
