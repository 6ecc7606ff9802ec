#include "runner/watching/live_scene.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "runner/document/document.h"
#include "runner/document/path.h"
#include "runner/output/result_folder.h"

namespace wriggle {
namespace {

/// All of a parameter, since the scene may not have written it.
Value value_of(const Binding& binding) {
  auto* const* rows = std::get_if<Parameters::Rows*>(&binding.member);
  return rows == nullptr ? Value(binding.get()) : Value::List((*rows)->begin(), (*rows)->end());
}

}  // namespace

LiveScene::LiveScene(const Value& document, const Catalogue& catalogue) : catalogue_(catalogue) {
  start(document);
  variables_ = simulation().scene().variables;
}

void LiveScene::start(const Value& document) {
  auto timeline = std::make_unique<Timeline>(document, catalogue_);
  stage_ = timeline->simulation().stage();
  timeline_ = std::move(timeline);
  document_ = document;
}

std::string LiveScene::title() const { return name_of_scene(document_); }

void LiveScene::step() {
  if (!finished()) timeline_->step();
}

void LiveScene::approach(double time) { timeline_->approach(simulation().scene().steps_in(time)); }

std::vector<Handle> LiveScene::handles() const {
  const Simulation& now = simulation();
  std::vector<Handle> all = handles_of(now.scene(), now.world());
  for (int i = 0; const ModelEntry& model : now.scene().models) {
    const auto target = [&](const char* axis) { return now.read(model.name + ".target." + axis); };
    if (now.channels().find(model.name + ".target.turn") && now.models().totals(i).mass == 0)
      all.push_back({model.path(),
                     Handle::Kind::guided,
                     {target("x"), target("y"), target("z")},
                     false,
                     model.name});
    ++i;
  }
  return all;
}

void LiveScene::set(const std::string& path, const Value& value) {
  const std::vector<Binding>& bindings = simulation().scene().bindings;
  auto binding = std::ranges::find(bindings, path, &Binding::path);
  Value whole = value;
  if (binding == bindings.end()) {
    const std::size_t dot = path.rfind('.');
    binding = std::ranges::find(bindings, path.substr(0, dot), &Binding::path);
    if (binding == bindings.end()) throw Error("there is no parameter " + path);
    whole = patched(value_of(*binding), path.substr(dot + 1), value);
  }
  const Edit edit{document_, static_cast<std::size_t>(binding - bindings.begin())};
  adopt(with_setting(document_, binding->path, whole), edit.binding);
  if (!std::exchange(editing_, true)) undone_.push_back(edit);
}

void LiveScene::move(const Handle& handle, const Vec3& place) {
  if (handle.kind == Handle::Kind::guided) {
    Simulation::Meddling meddling = simulation().meddling;
    for (int axis = 0; axis < 3; ++axis)
      meddling.actuators[*simulation().channels().find(handle.model + ".target." + "xyz"[axis])] =
          place[axis];
    timeline_->meddle(meddling);
    return;
  }
  std::vector<double> rounded(handle.flat ? 2 : 3);
  for (int axis = 0; double& part : rounded) part = std::round(place[axis++] * 1e4) / 1e4;
  set(handle.path, rounded);
}

void LiveScene::undo() {
  if (undone_.empty()) return;
  adopt(undone_.back().before, undone_.back().binding);
  undone_.pop_back();
  editing_ = false;
}

void LiveScene::adopt(const Value& document, std::size_t binding) {
  const bool live = simulation().scene().bindings.at(binding).quantity.live;
  if (!live || simulation().steps() == 0) {
    start(document);
    edition_ += live ? 0 : 1;
    return;
  }
  // Building it anew is the test that the value is acceptable.
  const Simulation trial(document, catalogue_, {.bindings = true});
  timeline_->change({{binding, trial.scene().bindings[binding].get()}});
  document_ = document;
}

std::vector<Frame> LiveScene::foresee(double seconds, double patience) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(patience);
  std::vector<Frame> frames{frame()};
  timeline_->look_ahead(simulation().scene().steps_in(seconds), [&] {
    if (time() > frames.back().time + 0.1 - period() / 2) frames.push_back(frame());
    return Clock::now() < deadline;
  });
  return frames;
}

}  // namespace wriggle
