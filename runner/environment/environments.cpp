#include "runner/environment/environments.h"

#include <algorithm>
#include <utility>

#include "physics/gpu/driver.h"
#include "runner/document/path.h"
#include "runner/environment/groups.h"
#include "runner/host.h"
#include "runner/parallel.h"

namespace wriggle {
namespace {

constexpr int most_copies = 1'000'000;

/// A block of a model's own lanes takes microseconds, so a thread takes many at a time.
constexpr std::size_t blocks_in_a_task = 16;

constexpr std::size_t longest_history = std::size_t{1} << 21U;

long steps_per_action(const Scene& scene, double rate) {
  if (!(rate > 0)) throw Error("the rate must be above 0");
  return std::max(1L, scene.steps_in(1 / rate));
}

/// The scene with no controller on the agent's model, and with a fitness.
Value prepared(const Value& document, const Catalogue& catalogue,
               const EnvironmentOptions& options) {
  const Simulation whole(document, catalogue);
  std::string model = options.model;
  const auto driven = whole.channels().matching(model.empty() ? "*" : model + ".*", Role::actuator);
  if (driven.empty())
    throw error_at(document, "models",
                   model.empty() ? "no model has actuators"
                                 : "there is no model '" + model + "' with actuators");
  model = whole.scene().models[whole.channels()[driven[0]].model].name;
  const Scene& scene = whole.scene();
  const double limit = static_cast<double>(options.most_actions) *
                       static_cast<double>(steps_per_action(scene, options.rate)) /
                       scene.world.rate;
  Value fitness = scene.evolve.fitness;
  if (!fitness) fitness = Value::Map{{model + ".advance", 1}};
  const Value bare = document["models"][model].without("controller").without("controllers");
  return document.without("sketch")
      .with("duration", limit > 0 ? std::min(limit, scene.duration) : scene.duration)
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
    : options_(options),
      pattern_(prepared(document, catalogue, options), catalogue),
      fitness_(pattern_),
      setting_{pattern_, fitness_},
      count_(options.count),
      steps_(steps_per_action(pattern_.scene(), options.rate)) {
  if (options.count < 1 || options.count > most_copies)
    throw Error("the number of environments must be from 1 to 1,000,000");
  if (options.threads < 0 || options.most_actions < 0 || options.around <= 0)
    throw Error("threads, max_episode_steps and around must be above 0");
  const Channels& channels = pattern_.channels();
  const std::string pattern = options.model.empty() ? "*" : options.model + ".*";
  agent_ = channels[channels.matching(pattern, Role::actuator)[0]].model;
  const std::string prefix = pattern_.scene().models[agent_].name + ".";
  for (const MeasureEntry& measure : pattern_.scene().measures)
    setting_.measured.push_back(*channels.find(measure.name));
  setting_.driven = channels.matching(prefix + "*", Role::actuator);
  for (const std::string& wanted :
       options.observe.empty() ? std::vector<std::string>{"*"} : options.observe) {
    std::vector<std::size_t> found = channels.readable(prefix + wanted);
    if (found.empty()) found = channels.readable(wanted);
    if (found.empty()) throw Error("observe: " + channels.no_match(wanted));
    setting_.observed.insert(setting_.observed.end(), found.begin(), found.end());
  }

  if (options.gpu && !options.lanes) throw Error("a GPU needs lanes");
  if (options.gpu || (options.lanes && count_ > 1)) choose_lanes();
  members_.resize((count_ + width_ - 1) / width_);
  for (std::size_t i = 0; Member & member : members_) {
    member.seeds.resize(std::min(width_, count_ - i++ * width_));
    member.episodes = member.fitness = member.ended = std::vector<double>(member.seeds.size());
  }
  std::vector<float> unused(count_ * setting_.observed.size());
  reset(pattern_.scene().seed, unused);
}

std::vector<std::string> Environments::names_of(const std::vector<std::size_t>& channels) const {
  std::vector<std::string> names;
  names.reserve(channels.size());
  for (const std::size_t channel : channels) names.push_back(pattern_.channels()[channel].name);
  return names;
}

// A model's own lanes start and end together, and share scenery, structure and noise.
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
  lanes_ = std::make_unique<LanePattern>(
      scene, wanted,
      !options_.drawn && scene.imperfections.empty() &&
          std::ranges::none_of(scene.measures, cuts) &&
          std::ranges::none_of(scene.written["draw"].entries(), reshapes),
      true);
  if (!takes(LaneRoute::none)) width_ = options_.gpu ? count_ : lane_count;
  if (const std::optional<std::string> objection = objection_to_tables(*lanes_);
      objection && options_.gpu)
    throw Error(*objection + ", so the environments cannot run on a GPU");
}

void Environments::spread(std::size_t tasks, const std::function<void(std::size_t)>& work) const
    try {
  if (!options_.gpu && (options_.threads == 1 || tasks == 1)) {
    for (std::size_t i = 0; i < tasks; ++i) work(i);
    return;
  }
  with_threads(options_.threads, [&] { parallel_for(tasks, work); });
} catch (const gpu::DriverError& error) {
  throw Error(error.what());
}

void Environments::make_group(Member& member) const {
  const std::size_t copies = member.seeds.size();
  member.group.reset();
  member.group = member.own ? make_own_lane_group(setting_, *lanes_, copies)
                 : takes(LaneRoute::tables)
                     ? make_table_group(setting_, *lanes_, copies, options_.gpu, options_.drawn)
                     : make_simulation_group(setting_, copies, in_lanes());
}

void Environments::open_episode(Member& member, std::size_t copy) const {
  const Scene& pattern = pattern_.scene();
  auto scene = read_scene(pattern.written.with("seed", member.episodes[copy]), *pattern.catalogue,
                          {.agent = agent_});
  if (member.own && pattern.written["draw"] && structure_of(*scene) != structure_of(pattern)) {
    throw error_at(pattern.written, "draw",
                   "this changes more than the model's real numbers; turn lanes off");
  }
  member.group->begin(copy, std::move(scene));
}

void Environments::begin_episode(Member& member, std::size_t copy) const {
  member.episodes[copy] = static_cast<double>(member.seeds[member.own ? 0 : copy].bits() >> 33U);
  if (member.own) {
    member.history.clear();
    member.forgetful = false;
  }
  open_episode(member, copy);
}

void Environments::replay(Member& member) const {
  if (member.forgetful)
    throw Error(
        "in this model's lanes, an episode so long cannot be copied or split; turn them off");
  make_group(member);
  each_copy(member.episodes.size(), [&](std::size_t k) { open_episode(member, k); });
  const std::size_t size = member.episodes.size() * setting_.driven.size();
  for (std::span<const double> rest = member.history; rest.size() >= size;
       rest = rest.subspan(size))
    member.group->step(rest.first(size), steps_);
}

void Environments::reset(Member& member, std::size_t index, std::uint64_t seed,
                         std::span<const bool> mask) const {
  const std::size_t copies = member.seeds.size();
  const auto marked = [&](std::size_t k) { return mask.empty() || mask[index * width_ + k]; };
  std::size_t count = 0;
  for (std::size_t k = 0; k < copies; ++k) count += marked(k) ? 1 : 0;
  if (count == 0) return;
  if (count == copies) {
    member.own = takes(LaneRoute::own);
    make_group(member);
  } else if (member.own) {
    // Own lanes only start together, so these copies go on as simulations.
    member.own = false;
    replay(member);
    member.history.clear();
    for (std::size_t k = copies; k-- > 0;) member.seeds[k] = member.seeds[0].split(k);
  }
  each_copy(copies, [&](std::size_t k) {
    if (!marked(k)) return;
    member.seeds[k] = Random{seed}.split(member.own ? index : index * width_ + k);
    member.ended[k] = 0;
    begin_episode(member, k);
  });
  for (std::size_t k = 0; k < copies; ++k) member.fitness[k] = member.group->fitness(k);
}

void Environments::reset(std::uint64_t seed, std::span<float> observations,
                         std::span<const bool> mask) {
  if (!mask.empty() && mask.size() != count_) throw Error("a mask needs a flag for each copy");
  const std::size_t size = setting_.observed.size();
  spread(members_.size(), [&](std::size_t i) {
    Member& member = members_[i];
    reset(member, i, seed, mask);
    for (std::size_t k = 0; k < member.fitness.size(); ++k)
      member.group->observe(k, observations.subspan((i * width_ + k) * size, size));
  });
}

void Environments::step(std::span<const float> actions, const Outcome& outcome) {
  if (!std::ranges::all_of(actions, [](float action) { return std::isfinite(action); }))
    throw Error("an action is not finite");
  const std::size_t stride = takes(LaneRoute::own) ? blocks_in_a_task : 1;
  spread((members_.size() + stride - 1) / stride, [&](std::size_t task) {
    for (std::size_t i = task * stride; i < std::min(members_.size(), (task + 1) * stride); ++i)
      step(members_[i], i * width_, actions, outcome);
  });
}

void Environments::step(Member& member, std::size_t first, std::span<const float> actions,
                        const Outcome& outcome) const {
  const std::size_t copies = member.fitness.size();
  const std::size_t driven = setting_.driven.size();
  member.actions.resize(copies * driven);
  for (std::size_t a = 0; a < driven; ++a) {
    const ChannelEntry& actuator = pattern_.channels()[setting_.driven[a]];
    const Range range = actuator.own.range;
    for (std::size_t k = 0; k < copies; ++k) {
      const double action = actions[(first + k) * driven + a];
      const double value =
          !std::isnan(options_.around) ? *actuator.actuator + options_.around * action
          : range.bounded()            ? range.min + (action + 1) / 2 * (range.max - range.min)
                                       : action;
      member.actions[k * driven + a] = std::clamp(value, range.min, range.max);
    }
  }
  member.group->step(member.actions, steps_);
  member.forgetful = member.forgetful || member.history.size() > longest_history;
  if (member.own && !member.forgetful)
    member.history.insert(member.history.end(), member.actions.begin(), member.actions.end());
  each_copy(copies, [&](std::size_t k) {
    if (member.ended[k] != 0) begin_episode(member, k);
  });

  const std::size_t size = setting_.observed.size();
  for (std::size_t k = 0; k < copies; ++k) {
    const double fitness = member.group->fitness(k);
    if (member.ended[k] != 0) member.fitness[k] = fitness;
    const double gain = fitness - std::exchange(member.fitness[k], fitness);
    // A ratio, say, has no value until its measures have begun.
    outcome.rewards[first + k] = std::isfinite(gain) ? gain : std::isfinite(fitness) ? fitness : 0;
    member.group->observe(k, outcome.observations.subspan((first + k) * size, size));
    outcome.terminated[first + k] = member.group->terminated(k);
    outcome.truncated[first + k] = member.group->truncated(k);
    member.ended[k] = outcome.terminated[first + k] || outcome.truncated[first + k] ? 1 : 0;
  }
}

void Environments::measure(std::span<double> values) const {
  const std::size_t size = setting_.measured.size();
  for (std::size_t copy = 0; copy < count_; ++copy) {
    for (std::size_t i = 0; i < size; ++i)
      values[copy * size + i] = members_[copy / width_].group->measure(copy % width_, i);
  }
}

void Environments::Member::state(State& state) {
  state.add("own", own);
  for (Random& stream : seeds) state.add("seeds", stream);
  state.add("episodes", episodes);
  state.add("fitness", fitness);
  state.add("ended", ended);
  state.add_list("history", history);
  state.add("forgetful", forgetful);
}

// Each member, and then each of its copies that is a simulation under way.
std::vector<Snapshot> Environments::save() {
  std::vector<Snapshot> saved;
  for (Member& member : members_) {
    Archive archive = Archive::saving_to(saved.emplace_back());
    member.state(archive);
    for (std::size_t k = 0; k < member.ended.size() && !member.own; ++k) {
      if (member.ended[k] == 0) saved.push_back(member.group->simulation(k)->save());
    }
  }
  return saved;
}

void Environments::restore(const std::vector<Snapshot>& saved) {
  std::size_t next = 0;
  for (Member& member : members_) {
    Archive archive = Archive::loading_from(saved.at(next++));
    member.state(archive);
    if (member.own && !takes(LaneRoute::own)) throw Error("this state is of other environments");
    replay(member);
    for (std::size_t k = 0; k < member.ended.size() && !member.own; ++k) {
      if (member.ended[k] == 0) member.group->restore(k, saved.at(next++));
    }
  }
}

bool gpu_agrees(const Value& document, const Catalogue& catalogue, EnvironmentOptions options) {
  the_gpu();
  options.count = lane_count;
  const auto outcome = [&](bool gpu) {
    options.gpu = gpu;
    Environments block(document, catalogue, options);
    std::vector<float> actions(lane_count * block.driven().size());
    std::vector<float> seen(lane_count * block.observed().size());
    std::array<double, lane_count> rewards{};
    std::array<bool, lane_count> ended{};
    Hash hash;
    Random random;
    for (int i = 0; i < 30; ++i) {
      for (float& action : actions) action = static_cast<float>(random.uniform(-1, 1));
      block.step(actions, {seen, rewards, ended, ended});
      for (const float value : seen) hash.add_number(value);
      for (const double reward : rewards) hash.add_number(reward);
    }
    return hash.value();
  };
  if (const std::uint64_t there = outcome(true); there == outcome(false)) return true;
  warn("the GPU's steps differ from the CPU's, so the CPU is taken");
  return false;
}

}  // namespace wriggle
