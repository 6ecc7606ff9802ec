// MuJoCo's own models, in lanes against MuJoCo itself, each at the file's step.
#include <fmt/format.h>

#include <algorithm>

#include "bench/harness.h"
#include "runner/document/document.h"
#include "runner/simulation/simulation.h"

namespace wriggle::bench {
namespace {

namespace fs = std::filesystem;

constexpr double episode = 4;  // s

double lane_speed(Scorer& scorer) {
  const std::vector<Candidate> batch = scorer.random_candidates(64, {});
  double simulated = 0;
  double spent = 0;
  for (; spent < 2; simulated += episode * static_cast<double>(batch.size()))
    spent += timed(1, [&] { scorer.score(batch, Scorer::In::lanes); }).cpu;
  return simulated / spent;
}

}  // namespace

Value shaken(const fs::path& file) {
  Value document = load_document(file).with("duration", episode);
  std::vector<double> amplitudes;
  const Simulation still(document, host().catalogue);
  for (const ChannelEntry& channel : still.channels()) {
    const Range& range = channel.own.range;
    if (channel.role == Role::actuator)
      amplitudes.push_back(range.bounded() ? (range.max - range.min) / 6 : 0.3);
  }
  if (amplitudes.empty()) return {};
  document = with_setting(document, "models.robot.controller={type: cpg, frequency: 1.5, lag: 1}");
  document = with_setting(document, "models.robot.controller.amplitude", amplitudes);
  return with_setting(document,
                      "evolve={fitness: robot.advance, genes: {models.robot.controller.frequency: "
                      "[1, 2], models.robot.controller.lag: [0.3, 2]}}");
}

void mjcf() {
  const char* given = std::getenv("WRIGGLE_MJCF_MODELS");
  std::vector<fs::path> files;
  for (const fs::path& file :
       fs::directory_iterator(given != nullptr ? given : source_folder() / "scenes/robot/mjcf")) {
    if (file.extension() == ".xml") files.push_back(fs::absolute(file));
  }
  std::ranges::sort(files);
  for (const fs::path& file : files) {
    const std::string name = fmt::format("`{}`", file.filename().string());
    const Value document = shaken(file);
    if (!document) {
      report(name, "has no actuators");
      continue;
    }
    const std::optional<PeerResult> peer = mujoco(file, controls_of(document));
    Scorer scorer(document, host().catalogue);
    if (scorer.objection()) {
      report(name + " in lanes", *scorer.objection());
    } else {
      report_ratio(name + " in lanes", lane_speed(scorer), peer);
    }
    report_ratio(name + " in one single run", rollout_speed(document), peer);
  }
}

}  // namespace wriggle::bench
