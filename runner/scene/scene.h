// A scene that has been read and checked: its settings, and its plugins made but not yet built.
#pragma once

#include <wriggle/controller.h>
#include <wriggle/model.h>
#include <wriggle/optimizer.h>
#include <wriggle/planner.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "physics/engine.h"
#include "runner/scene/reader.h"

namespace wriggle {

struct ControllerEntry {
  std::string name;  ///< Empty for a model's lone `controller`.
  std::string type;
  std::unique_ptr<Controller> plugin;
  double rate = automatic;
  std::vector<std::string> actuators{"*"};
  bool adds = false;

  void declare(Parameters& parameters);
};

struct ModelEntry {
  std::string name;
  std::string type;
  std::unique_ptr<Model> plugin;
  Vec3 position;
  double heading = 0;
  Quat orientation;
  Vec3 velocity;
  std::string rest_on;
  std::vector<ControllerEntry> controllers;

  void declare(Parameters& parameters);
  [[nodiscard]] Placement placement() const;
  [[nodiscard]] std::string path() const { return "models." + name; }
  [[nodiscard]] std::string path_of(const ControllerEntry& controller) const;
};

struct MeasureEntry {
  enum class Reduce { final, min, max, mean, rms, integral };

  std::string name;
  std::vector<std::string> of;
  std::string formula;
  Reduce reduce = Reduce::final;
  Range window{0, unlimited};
  double minus = 0;
  std::string log_file;
  std::string log_column;
  bool derivative = false;
  bool absolute = false;
  Range cutoff;

  void declare(Parameters& parameters);
  [[nodiscard]] std::string path() const { return "measures." + name; }
};

struct ImperfectionEntry {
  std::string name;  ///< A pattern of channels.
  double noise = 0;
  double delay = 0;

  void declare(Parameters& parameters);
};

struct EventEntry {
  double at = 0;
  Value set;
  bool pushes = false;
  std::string body;  ///< This and the next two are of its push.
  Vec3 force;
  double span = 0.1;

  void declare(Parameters& parameters);
};

struct Expectation {
  std::string name;
  Range range;
  bool always = false;

  void declare(Parameters& parameters);
};

struct ReferenceEntry {
  std::string file;
  std::vector<std::string> channels;
  double tolerance = 1e-3;
  double rate = 10;
};

struct EvolveEntry {
  enum class Combine { mean, worst };

  Value genes;
  Value fitness;  ///< The first objective, if the scene gives no other.
  Value objectives;
  std::string type = "ga";
  std::unique_ptr<Optimizer> optimizer;  ///< Null if the scene has no `evolve`.
  int population = 100;
  int generations = 100;
  int trials = 1;
  Combine combine = Combine::mean;
  int held_out = 20;
  int finalists = 12;
  bool lanes = true;
  int audits = 4;
  double from = 0;
};

struct GoalEntry {
  std::string path;  ///< In the scene.
  std::string model;
  Goal goal;
  double from = automatic;
  double by = unlimited;

  void declare(Parameters& parameters);

  /// The place in the scene of a path from the `plan` block, in which "goal" stands for this one.
  [[nodiscard]] std::string path_of(std::string_view key) const;

 private:
  Vec3 point_;
  Quat orientation_;
  bool own_model_ = false;
};

struct PlanEntry {
  std::string model;
  std::vector<GoalEntry> goals;
  std::string type;
  std::unique_ptr<Planner> planner;  ///< Null if the scene has no `plan`.

  /// Throws InvalidParameter, with a path from the top of the scene.
  void declare(SceneParameters& parameters);
};

struct ReadOptions {
  int trial = 0;          ///< With the seed, it decides every draw and all noise.
  bool bindings = false;  ///< Whether to list `Findings::bindings`.
  int agent = -1;  ///< The place of a model that is driven from outside, through noise and delay.
  bool for_lanes = false;  ///< Whether models may build reduced forms of themselves.
};

/// Bindings point into it, so it does not move.
struct Scene : Findings {
  Value written;   ///< The document.
  Value document;  ///< The same, with its `draw` carried out.
  const Catalogue* catalogue = nullptr;
  int trial = 0;
  int agent = -1;

  int seed = 1;
  double duration = 10;
  WorldSettings world;
  std::vector<ModelEntry> models;
  std::vector<ImperfectionEntry> imperfections;
  std::vector<MeasureEntry> measures;
  std::vector<EventEntry> events;
  std::vector<Expectation> expect;
  ReferenceEntry reference;
  EvolveEntry evolve;
  PlanEntry plan;
  std::string sketch;

  /// Lists every top-level key.
  void declare(SceneParameters& parameters);

  /// The place in `models` of one that is there.
  [[nodiscard]] int index_of(std::string_view model) const;

  /// Null if there is none of that name.
  [[nodiscard]] const Variable* variable(std::string_view name) const;

  /// Scene steps, which refinement does not multiply, in a stretch of time.
  [[nodiscard]] long steps_in(double seconds) const;

  /// A stream for one purpose, which depends only on the seed, the trial and `purpose`.
  [[nodiscard]] Random random(std::string_view purpose) const;

  /// Of all that decides how the scene unfolds, the files that it names too; not of `duration`.
  [[nodiscard]] std::uint64_t identity() const;

  /// `changed`, a patched copy of `written`, as it has to read when saved in `folder`.
  [[nodiscard]] Value relocated(const Value& changed, const std::filesystem::path& folder) const;
};

/// Throws `Error`.
std::unique_ptr<Scene> read_scene(const Value& document, const Catalogue& catalogue,
                                  const ReadOptions& options = {});

}  // namespace wriggle
