// What the benchmarks share. Each prints rows of a Markdown table, with speeds as ratios measured
// in the same run.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runner/host.h"
#include "runner/search/scorer.h"

namespace wriggle::bench {

const Host& host();
std::filesystem::path source_folder();

/// A shipped scene, such as "snake/wave.yaml", under the native engine and with `--set` settings.
Value scene(const std::string& name, const std::vector<std::string>& settings = {});

struct Timing {
  double cpu;   ///< s, of all threads
  double wall;  ///< s
};
Timing timed(int threads, const std::function<void()>& work);

/// Simulated seconds for each CPU second, in single runs, building the scene anew for each rollout.
double rollout_speed(const Value& document);

/// How many times as long `b` takes to score in lanes as `a`: the median of several turns each.
double cost_ratio(const Value& a, const Value& b, std::size_t count = 512);

/// The actuators' values in each step of a scene, one step after the other.
std::vector<double> controls_of(const Value& document);

/// Runs a program between two files. False if it is missing or fails.
bool call(std::vector<std::string> words, const std::filesystem::path& in,
          const std::filesystem::path& out);

struct PeerResult {
  double speed;     ///< Simulated seconds for each CPU second.
  double distance;  ///< m
  std::string name;
};

/// Replays controls in MuJoCo. `model` is a path from bench/peers. None, after saying so, if the
/// benchmarks were built without it.
std::optional<PeerResult> mujoco(const std::filesystem::path& model,
                                 const std::vector<double>& controls);

/// The text of the peer's snake or rover, on the very heights of a scene's terrain.
std::string snake_peer_on(const Value& hills);
std::string rover_peer_on(const Value& hills);

/// Menagerie's file with no visual meshes, a pyramidal cone, our step, and a ground that alone
/// collides with it.
std::string go1_peer(const std::filesystem::path& file);
/// A scene of our own dog, with Unitree's Go1 in its place.
Value as_go1(const Value& dog, const std::filesystem::path& urdf);

void report(const std::string& what, const std::string& figure);

/// Ours and the peer's, in simulated seconds for each CPU second, and their ratio.
void report_ratio(const std::string& what, double speed, const std::optional<PeerResult>& peer);

/// The benchmarks.
void snake();
void lanes();
void mjcf();
void engines();
void contact_snake();
void cluster();
void assembly();
void hydrostats();
void muscles();
void soft_bodies();
void mpc();
void gpu();
void picking();
void rover();
void traverses();
void ars();
void harder_tasks();
void mlp();
void rocks();

/// An MJCF file with a wave through all actuators, at a third of their range; null if it has none.
Value shaken(const std::filesystem::path& file);

}  // namespace wriggle::bench
