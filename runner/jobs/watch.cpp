#include "runner/jobs/watch.h"

#include <algorithm>

#include "runner/document/document.h"
#include "runner/document/path.h"
#include "runner/output/result_folder.h"
#include "runner/simulation/simulation.h"

namespace wriggle {
namespace {

/// Longer lists, such as a net's weights, get no sliders.
constexpr std::size_t longest_list = 12;

class LiveScene final : public Motion {
 public:
  LiveScene(const Value& document, const Catalogue& catalogue) : catalogue_(catalogue) {
    start(document);
  }

  [[nodiscard]] std::string title() const override { return name_of_scene(document_); }
  [[nodiscard]] const Stage& stage() const override { return stage_; }
  [[nodiscard]] Frame frame() const override { return simulation_->frame(); }
  [[nodiscard]] double time() const override { return simulation_->time(); }
  [[nodiscard]] double duration() const override { return simulation_->scene().duration; }
  [[nodiscard]] double period() const override { return 1 / simulation_->scene().world.rate; }
  [[nodiscard]] bool finished() const override { return simulation_->finished(); }
  [[nodiscard]] std::string state_hash() const override { return simulation_->state_hash(); }

  void step() override {
    if (failure_) throw Error(*failure_);
    if (finished()) return;
    if (simulation_->steps() % 64 == 0) last_sound_ = simulation_->save();
    try {
      simulation_->step();
    } catch (const Error& error) {
      // What diverged cannot be drawn.
      simulation_->restore(last_sound_);
      failure_ = error;
      throw;
    }
  }

  void reset() override { start(document_); }

  [[nodiscard]] std::vector<Knob> knobs() const override {
    std::vector<Knob> knobs;
    const Scene& scene = simulation_->scene();
    for (const Binding& binding : scene.bindings) {
      const bool variable = binding.path.starts_with("variables.");
      const bool wanted =
          variable || (binding.owner != nullptr && binding.path.starts_with("models."));
      const std::vector<double> values = wanted ? binding.get() : std::vector<double>{};
      if (values.size() > longest_list || !binding.row_lengths().empty() ||
          binding.path.ends_with(".colour"))
        continue;
      for (std::size_t i = 0; i < values.size(); ++i) {
        Range range = binding.usual();
        if (variable) range = around(start_of(binding.path));
        if (!range.bounded() || !std::isfinite(values[i])) continue;
        knobs.push_back({binding.scalar() ? binding.path : binding.path / std::to_string(i),
                         std::string(binding.quantity.unit),
                         std::string(binding.help),
                         {std::min(range.min, values[i]), std::max(range.max, values[i])},
                         values[i],
                         binding.whole(),
                         binding.quantity.live});
      }
    }
    return knobs;
  }

  void turn(const std::string& path, double value) override {
    const Scene& scene = simulation_->scene();
    auto binding = std::ranges::find(scene.bindings, path, &Binding::path);
    Value setting = value;
    if (binding == scene.bindings.end()) {
      // An element: the whole list is written, since the scene may not have it.
      const std::size_t dot = path.rfind('.');
      binding = std::ranges::find(scene.bindings, path.substr(0, dot), &Binding::path);
      if (binding == scene.bindings.end()) throw Error("there is no parameter " + path);
      setting = patched(binding->get(), path.substr(dot + 1), value);
    }
    const Value changed = with_setting(document_, binding->path, setting);
    if (!binding->quantity.live) {
      start(changed);
      return;
    }
    // Building it anew is the test that the value is acceptable.
    const Simulation trial(changed, catalogue_, {.bindings = true});
    const auto index = static_cast<std::size_t>(binding - scene.bindings.begin());
    simulation_->apply({{index, trial.scene().bindings[index].get()}});
    document_ = changed;
  }

 private:
  static Range around(double value) {
    return value == 0 ? Range{-1, 1} : Range{std::min(0.0, 2 * value), std::max(0.0, 2 * value)};
  }
  [[nodiscard]] double start_of(const std::string& path) const {
    return std::ranges::find(variables_, path.substr(path.find('.') + 1), &Variable::name)->value;
  }

  void start(const Value& document) {
    simulation_ = std::make_unique<Simulation>(document, catalogue_, ReadOptions{.bindings = true});
    if (!document_) variables_ = simulation_->scene().variables;
    document_ = document;
    stage_ = simulation_->stage();
    failure_.reset();
  }

  const Catalogue& catalogue_;
  Value document_;
  std::vector<Variable>
      variables_;  ///< As they were at first, which keeps their sliders' ranges still.
  std::unique_ptr<Simulation> simulation_;
  Stage stage_;
  Snapshot last_sound_;
  std::optional<Error> failure_;
};

}  // namespace

std::unique_ptr<Motion> watch(const Value& document, const Catalogue& catalogue) {
  return std::make_unique<LiveScene>(document, catalogue);
}

}  // namespace wriggle
