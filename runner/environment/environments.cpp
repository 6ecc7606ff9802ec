#include "runner/environment/environments.h"

#include <algorithm>
#include <utility>

#include "runner/document/path.h"
#include "runner/environment/groups.h"
#include "runner/parallel.h"

namespace wriggle {
namespace {

constexpr int most_copies = 1'000'000;

/// A block of a model's own lanes takes microseconds, so a thread takes many at a time.
constexpr std::size_t blocks_in_a_task = 16;

/// The scene with no controller on the agent's model, and with a fitness.
Value prepared(const Value& document, const Catalogue& catalogue, std::string model) {
  const Simulation whole(document, catalogue);
  const auto driven = whole.channels().matching(model.empty() ? "*" : model + ".*", Role::actuator);
  if (driven.empty())
    throw error_at(document, "models",
                   model.empty() ? "no model has actuators"
                                 : "there is no model '" + model + "' with actuators");
  model = whole.scene().models[whole.channels()[driven[0]].model].name;
  Value fitness = document["evolve"]["fitness"];
  if (!fitness) fitness = Value::Map{{model + ".advance", 1}};
  const Value bare = document["models"][model].without("controller").without("controllers");
  return document.without("sketch")
      .with("models", document["models"].with(model, bare))
      .with("evolve", Value::Map{{"fitness", fitness}});
}

/// Whatever its seed.
std::uint64_t structure_of(const Scene& scene) {
  return read_scene(scene.document.without("draw").without("seed"), *scene.catalogue)
      ->structure.value();
}

}  // namespace

Environments::Environments(const Value& document, const Catalogue& catalogue,
                           const EnvironmentOptions& options)
    : pattern_(prepared(document, catalogue, options.model), catalogue),
      fitness_(pattern_),
      setting_{pattern_, fitness_},
      count_(options.count),
      steps_(std::max(1L, pattern_.scene().steps_in(1 / options.rate))) {
  if (options.count < 1 || options.count > most_copies)
    throw Error("the number of environments must be from 1 to 1,000,000");
  if (!(options.rate > 0)) throw Error("the rate must be above 0");
  const Channels& channels = pattern_.channels();
  const std::string pattern = options.model.empty() ? "*" : options.model + ".*";
  const std::string prefix =
      pattern_.scene().models[channels[channels.matching(pattern, Role::actuator)[0]].model].name +
      ".";
  setting_.driven = channels.matching(prefix + "*", Role::actuator);
  for (const std::string& wanted :
       options.observe.empty() ? std::vector<std::string>{"*"} : options.observe) {
    std::vector<std::size_t> found = channels.readable(prefix + wanted);
    if (found.empty()) found = channels.readable(wanted);
    if (found.empty()) throw Error("observe: " + channels.no_match(wanted));
    setting_.observed.insert(setting_.observed.end(), found.begin(), found.end());
  }

  if (options.lanes && count_ > 1) choose_lanes();
  members_.resize((count_ + width_ - 1) / width_);
  for (std::size_t i = 0; i < members_.size(); ++i)
    members_[i].fitness.resize(std::min(width_, count_ - i * width_));
  std::vector<float> unused(count_ * setting_.observed.size());
  reset(pattern_.scene().seed, unused);
}

std::vector<std::string> Environments::names_of(const std::vector<std::size_t>& channels) const {
  std::vector<std::string> names;
  names.reserve(channels.size());
  for (const std::size_t channel : channels) names.push_back(pattern_.channels()[channel].name);
  return names;
}

// A model's own lanes start and end together, and share their scenery and their structure.
void Environments::choose_lanes() {
  const Scene& scene = pattern_.scene();
  std::vector<std::string> wanted = observed();
  wanted.insert(wanted.end(), fitness_.terms().begin(), fitness_.terms().end());
  const auto cuts = [](const MeasureEntry& m) {
    return m.cutoff.min > -unlimited || m.cutoff.max < unlimited;
  };
  const bool scenery = scene.models.size() > 1;
  const auto reshapes = [&](const Value::Entry& drawn) {
    return scenery || drawn.value["choice"] ||
           !(drawn.key.starts_with("models.") || drawn.key.starts_with("variables."));
  };
  own_lanes_ = std::make_unique<LanePattern>(
      scene, wanted,
      std::ranges::none_of(scene.measures, cuts) &&
          std::ranges::none_of(scene.written["draw"].entries(), reshapes));
  if (own_lanes_->route != LaneRoute::none) width_ = lane_count;
  if (own_lanes_->route != LaneRoute::own) own_lanes_.reset();
}

void Environments::begin_episode(Member& member, std::size_t copy) const {
  const Scene& pattern = pattern_.scene();
  Random& seeds = member.seeds[own_lanes_ ? 0 : copy];
  auto scene = read_scene(pattern.written.with("seed", seeds.bits() >> 33U), *pattern.catalogue);
  if (own_lanes_ && pattern.written["draw"] && structure_of(*scene) != structure_of(pattern)) {
    throw error_at(pattern.written, "draw",
                   "this changes more than the model's real numbers; turn lanes off");
  }
  member.group->begin(copy, std::move(scene));
}

void Environments::reset(std::uint64_t seed, std::span<float> observations) {
  const std::size_t size = setting_.observed.size();
  parallel_for(members_.size(), [&](std::size_t i) {
    Member& member = members_[i];
    const std::size_t copies = member.fitness.size();
    member.group = own_lanes_ ? make_own_lane_group(setting_, *own_lanes_, copies)
                              : make_simulation_group(setting_, copies, in_lanes());
    member.seeds.clear();
    for (std::size_t k = 0; k < (own_lanes_ ? 1 : copies); ++k)
      member.seeds.push_back(Random{seed}.split(own_lanes_ ? i : i * width_ + k));
    for (std::size_t k = 0; k < copies; ++k) begin_episode(member, k);
    for (std::size_t k = 0; k < copies; ++k) member.fitness[k] = member.group->fitness(k);
    for (std::size_t k = 0; k < member.fitness.size(); ++k)
      member.group->observe(k, observations.subspan((i * width_ + k) * size, size));
  });
}

void Environments::step(std::span<const float> actions, const Outcome& outcome) {
  if (!std::ranges::all_of(actions, [](float action) { return std::isfinite(action); }))
    throw Error("an action is not finite");
  const std::size_t stride = own_lanes_ ? blocks_in_a_task : 1;
  parallel_for((members_.size() + stride - 1) / stride, [&](std::size_t task) {
    for (std::size_t i = task * stride; i < std::min(members_.size(), (task + 1) * stride); ++i)
      step(members_[i], i * width_, actions, outcome);
  });
}

void Environments::step(Member& member, std::size_t first, std::span<const float> actions,
                        const Outcome& outcome) const {
  const std::size_t copies = member.fitness.size();
  std::array<bool, lane_count> ended{};
  for (std::size_t k = 0; k < copies; ++k)
    ended[k] = member.group->terminated(k) || member.group->truncated(k);

  const std::size_t driven = setting_.driven.size();
  member.actions.resize(copies * driven);
  for (std::size_t a = 0; a < driven; ++a) {
    const Range range = pattern_.channels()[setting_.driven[a]].own.range;
    for (std::size_t k = 0; k < copies; ++k) {
      const double action = actions[(first + k) * driven + a];
      const double value =
          range.bounded() ? range.min + (action + 1) / 2 * (range.max - range.min) : action;
      member.actions[k * driven + a] = std::clamp(value, range.min, range.max);
    }
  }
  member.group->step(member.actions, steps_);
  for (std::size_t k = 0; k < copies; ++k) {
    if (ended[k]) begin_episode(member, k);
  }

  const std::size_t size = setting_.observed.size();
  for (std::size_t k = 0; k < copies; ++k) {
    const double fitness = member.group->fitness(k);
    if (ended[k]) member.fitness[k] = fitness;
    const double gain = fitness - std::exchange(member.fitness[k], fitness);
    // A ratio, say, has no value until its measures have begun.
    outcome.rewards[first + k] = std::isfinite(gain) ? gain : std::isfinite(fitness) ? fitness : 0;
    member.group->observe(k, outcome.observations.subspan((first + k) * size, size));
    outcome.terminated[first + k] = member.group->terminated(k);
    outcome.truncated[first + k] = member.group->truncated(k);
  }
}

}  // namespace wriggle
