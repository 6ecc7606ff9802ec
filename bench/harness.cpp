#include "bench/harness.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <fstream>
#include <regex>

#include "runner/document/document.h"
#include "runner/error.h"
#include "runner/files.h"
#include "runner/output/statistics.h"
#include "runner/parallel.h"
#include "runner/simulation/simulation.h"

extern char** environ;

namespace wriggle::bench {
namespace fs = std::filesystem;
namespace {

/// CPU seconds for which a rollout is repeated.
constexpr double patience = 3;

}  // namespace

const Host& host() {
  static const Catalogue catalogue = load_plugins({});
  static Progress silent;
  static const Host made{catalogue, silent};
  return made;
}

fs::path source_folder() { return WRIGGLE_SOURCE_DIR; }

Value scene(const std::string& name, const std::vector<std::string>& settings) {
  Value document = load_document(source_folder() / "scenes" / name);
  document = with_setting(document, "world.engine=native");
  for (const std::string& setting : settings) document = with_setting(document, setting);
  return document;
}

Timing timed(int threads, const std::function<void()>& work) {
  const std::clock_t cpu = std::clock();
  const auto wall = std::chrono::steady_clock::now();
  with_threads(threads, work);
  return {static_cast<double>(std::clock() - cpu) / CLOCKS_PER_SEC,
          std::chrono::duration<double>(std::chrono::steady_clock::now() - wall).count()};
}

double rollout_speed(const Value& document) {
  double simulated = 0;
  double spent = 0;
  while (spent < patience) {
    spent += timed(1, [&] {
               Simulation simulation(document, host().catalogue);
               simulation.run_to_end();
               simulated += simulation.time();
             }).cpu;
  }
  return simulated / spent;
}

double cost_ratio(const Value& a, const Value& b, std::size_t count) {
  const auto cost = [count](Scorer& scorer) {
    const std::vector<Candidate> batch = scorer.random_candidates(count, {});
    if (scorer.objection()) throw Error(*scorer.objection());
    return timed(1, [&] { scorer.score(batch, Scorer::In::lanes); }).cpu;
  };
  Scorer first(a, host().catalogue);
  Scorer second(b, host().catalogue);
  std::vector<double> ratios(15);
  for (double& ratio : ratios) ratio = cost(second) / cost(first);
  return median(ratios);
}

std::vector<double> controls_of(const Value& document) {
  Simulation simulation(document, host().catalogue);
  std::vector<double> controls;
  while (!simulation.finished()) {
    simulation.step();
    for (const ChannelEntry& channel : simulation.channels()) {
      if (channel.role == Role::actuator) controls.push_back(channel.read());
    }
  }
  return controls;
}

bool call(std::vector<std::string> words, const fs::path& in, const fs::path& out) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, in.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  int status = 1;
  if (posix_spawnp(&child, pointers[0], &streams, nullptr, pointers.data(), environ) == 0)
    waitpid(child, &status, 0);
  posix_spawn_file_actions_destroy(&streams);
  return status == 0;
}

std::optional<PeerResult> mujoco(const fs::path& model, const std::vector<double>& controls) {
  const std::string program = program_folder() / "mujoco_peer";
  if (!fs::exists(program)) {
    fmt::print(
        stderr,
        "MuJoCo was not found when this was built, so there is no ratio to it; see bench/run.\n");
    return {};
  }
  const ScratchFolder scratch;
  std::string text;
  for (const double control : controls) text += fmt::format("{}\n", control);
  write_file(scratch.path / "in", text);

  const std::string file = source_folder() / "bench/peers" / model;
  call({program, file, std::to_string(patience)}, scratch.path / "in", scratch.path / "out");

  PeerResult result{};
  if (!(std::ifstream(scratch.path / "out") >> result.speed >> result.distance >> result.name)) {
    throw Error("MuJoCo could not run " + file);
  }
  result.name = "MuJoCo " + result.name;
  return result;
}

std::string go1_peer(const fs::path& file) {
  std::string model = read_file(file, 1U << 20U);
  const auto replace = [&](const char* pattern, const char* by) {
    model = std::regex_replace(model, std::regex(pattern), by);
  };
  replace("<mesh [^>]*>|<geom [^>]*class=\"visual\"[^>]*>", "");
  replace("<option [^>]*>", R"(<option cone="pyramidal" timestep="0.004166666666666667"/>)");
  replace("<geom group=\"3\"", R"(<geom conaffinity="0" group="3")");
  replace("<worldbody>", R"(<worldbody><geom type="plane" size="0 0 1"/>)");
  return model;
}

Value as_go1(const Value& dog, const fs::path& urdf) {
  std::string stance;
  for (const char* leg : {"FR", "FL", "RR", "RL"})
    stance += fmt::format("{0}_thigh_joint: 0.8, {0}_calf_joint: -1.6, ", leg);
  Value document = with_setting(dog, "models.dog.joints=null");
  document = with_setting(document, "models.dog.joints={" + stance + "}");
  return with_setting(document, "models.dog.file", fs::absolute(urdf).string());
}

void report(const std::string& what, const std::string& figure) {
  fmt::print("| {} | {} |\n", what, figure);
  std::fflush(stdout);
}

void report_ratio(const std::string& what, double speed, const std::optional<PeerResult>& peer) {
  report(what, peer ? fmt::format("**{:.3g}×** {} ({:.0f} against {:.0f} s/s)", speed / peer->speed,
                                  peer->name, speed, peer->speed)
                    : fmt::format("{:.0f} s/s; no peer", speed));
}

}  // namespace wriggle::bench
