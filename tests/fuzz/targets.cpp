#include "tests/fuzz/targets.h"

#include <wriggle/rigged.h>

#include <algorithm>
#include <fstream>

#include "formats/bytes.h"
#include "formats/csv.h"
#include "formats/mesh.h"
#include "formats/plain_text.h"
#include "formats/urdf.h"
#include "planners/forward/roadmap.h"
#include "planners/sampling/attractors.h"
#include "planners/sampling/roadmap.h"
#include "runner/document/document.h"
#include "runner/document/yaml.h"
#include "runner/jobs/inspect.h"
#include "runner/jobs/run.h"
#include "runner/output/recording.h"
#include "runner/search/evolution.h"
#include "runner/simulation/simulation.h"

namespace wriggle::fuzz {
namespace {
namespace fs = std::filesystem;

using Samples = std::vector<std::string>;

constexpr StoredKind checkpoint_kind{"checkpoint", 1};

const Host& host() {
  static const Catalogue catalogue = load_plugins({});
  static Progress silent;
  static const Host made{catalogue, silent};
  return made;
}

fs::path source(std::string_view name) { return fs::path(WRIGGLE_SOURCE) / name; }

const fs::path& scratch() {
  static const ScratchFolder folder;
  return folder.path;
}

fs::path file_of(std::string_view bytes, const std::string& extension = {}) {
  fs::path file = scratch() / ("input" + extension);
  fs::remove(file);
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

std::string bytes_of(const fs::path& file) { return read_file(file, 1U << 24U); }

std::function<Samples()> files(const std::vector<std::string>& names) {
  return [=] {
    Samples all;
    for (const std::string& name : names) all.push_back(bytes_of(source(name)));
    return all;
  };
}

void require(bool sound, const char* claim) {
  if (!sound) throw std::logic_error(std::string("it is not so that ") + claim);
}

// Scenes

/// Whole, and without those that hold little but numbers.
Samples shipped_scenes() {
  Samples all;
  for (const fs::path& file : fs::recursive_directory_iterator(source("scenes"))) {
    if (file.extension() != ".yaml" || file.filename().string().starts_with('_')) continue;
    const Value document = load_document(file);
    std::string text = bytes_of(file);
    const auto read = read_scene(document, host().catalogue);
    if (read_yaml(file)["include"] || !read->files.empty())
      text = to_yaml(read->relocated(document, scratch()));
    if (text.size() < 3000) all.push_back(text);
  }
  return all;
}

void scene(std::string_view text) {
  const Value document = load_document(file_of(text));
  read_scene(document, host().catalogue);
  require(parse_yaml(to_yaml(document), "written").hash() == document.hash(),
          "a scene reads back as it was written");
}

/// Also builds it and takes two steps.
void mjcf(std::string_view text) {
  Simulation simulation(load_document(file_of(text, ".xml")), host().catalogue);
  for (int i = 0; i < 2; ++i) simulation.step();
}

// Stored files

/// With its checksum made true. No changed input would get past it otherwise.
std::string sealed(std::string_view bytes) {
  std::string content(bytes.substr(0, std::max<std::size_t>(bytes.size(), 8) - 8));
  std::uint64_t sum = 0xcbf29ce484222325U;
  for (const unsigned char byte : content) sum = (sum ^ byte) * 0x100000001b3U;
  return content.append(reinterpret_cast<const char*>(&sum), sizeof sum);
}

/// Each of tests/fuzz/samples/states.yaml, lasting `duration`.
std::vector<Value> small_scenes(double duration) {
  static const Value scenes = read_yaml(source("tests/fuzz/samples/states.yaml"));
  std::vector<Value> all = scenes.items();
  for (Value& one : all) one = one.with("duration", duration);
  return all;
}

Samples outputs(fs::path RunOptions::* which) {
  Samples all;
  for (const Value& document : small_scenes(0.02)) {
    RunOptions options;
    options.*which = file_of("");
    run(document, options, host());
    all.push_back(bytes_of(options.*which));
  }
  return all;
}

/// Goes on for two steps, in the scene that the state says it is from.
void state(std::string_view bytes) {
  static const std::map<std::uint64_t, Value> scenes = [] {
    std::map<std::uint64_t, Value> all;
    for (const Value& one : small_scenes(0.03))
      all[read_scene(one, host().catalogue)->identity()] = one;
    return all;
  }();
  const fs::path file = file_of(sealed(bytes));
  const auto found = scenes.find(StoredReader(file, {"state", 2}).get<std::uint64_t>());
  run((found == scenes.end() ? scenes.begin() : found)->second, {.load_state = file}, host());
}

/// By the field that only its optimizer stores.
const std::map<std::string, Value>& searches() {
  const auto with = [](const std::string& optimizer) {
    return with_setting(
        load_document(source("tests/stored/search-1.yaml")).with("duration", 0.01),
        "evolve.optimizer={population: 4, generations: 5, type: " + optimizer + "}");
  };
  static const std::map<std::string, Value> all{
      {"optimizer:genomes", with("ga, selection: roulette, encoding: binary")},
      {"optimizer:mean", with("cma_es")},
      {"optimizer:archive", with("map_elites, features: {snake.x: {range: [-1, 1]}}")}};
  return all;
}

Samples checkpoints() {
  Samples all;
  for (const auto& [field, document] : searches()) {
    Evolution evolution(document, host().catalogue);
    for (int i = 0; i < 2; ++i) evolution.next_generation();
    Snapshot snapshot;
    Archive archive = Archive::saving_to(snapshot);
    evolution.state(archive);
    const fs::path file = file_of("");
    StoredWriter out(file, checkpoint_kind);
    out.put(snapshot);
    out.commit();
    all.push_back(bytes_of(file));
  }
  return all;
}

void checkpoint(std::string_view bytes) {
  const fs::path file = file_of(sealed(bytes));
  const Snapshot snapshot = StoredReader(file, checkpoint_kind).get_snapshot();
  const Value* document = &searches().begin()->second;
  for (const Snapshot::Field& field : snapshot.fields) {
    if (searches().contains(field.name)) document = &searches().at(field.name);
  }
  Evolution evolution(*document, host().catalogue);
  Archive archive = Archive::loading_from(snapshot);
  try {
    evolution.state(archive);
  } catch (const std::exception& error) {
    throw Error(file.string() + ": " + error.what());
  }
  for (int i = 0; i < 2 && !evolution.finished(); ++i) evolution.next_generation();
}

void recording(std::string_view bytes) {
  if (bytes.starts_with("wriggle sketch")) {
    read_sketch(file_of(sealed(bytes)));
    return;
  }
  for (const auto motion = open_recording(file_of(sealed(bytes)));; motion->step()) {
    for (const Pose& pose : motion->frame().poses)
      require(std::isfinite(norm(pose * Vec3{1, 1, 1})), "a recording's poses are finite");
    if (motion->finished()) break;
  }
}

Samples recordings() {
  Samples all = outputs(&RunOptions::record);
  all.push_back(bytes_of(source("tests/stored/plan-1/plan.sketch")));
  return all;
}

/// Any of the three kinds that planners store.
void roadmap(std::string_view text) {
  struct Plane final : ConfigurationSpace {
    [[nodiscard]] std::span<const Coordinate> coordinates() const override { return axes; }
    void check(View /*batch*/, std::span<bool> valid) override { std::ranges::fill(valid, true); }
    bool valid_in_steps(View /*from*/, View /*to*/, std::size_t /*steps*/) override { return true; }
    bool valid_throughout(View /*from*/, View /*to*/) override { return true; }
    [[nodiscard]] std::size_t checks() const override { return 0; }

    std::array<Coordinate, 2> axes{{{"x", {-1, 1}}, {"y", {-1, 1}}}};
  } plane;
  const std::string file = scratch() / "input";
  if (text.starts_with("wriggle forward")) {
    const forward::Moment like{.move = {forward::Command(9)}, .outline = std::vector<Vec3>(8)};
    forward::Roadmap().load(text, file, like);
  } else if (text.starts_with("wriggle attractors")) {
    sampling::TaskDatabase database;
    database.load(plane, text, file);
    for (const auto& task : std::vector(database.tasks)) database.learn(plane, task);
  } else {
    sampling::Roadmap map(plane);
    map.load(text, file);
    if (map.nodes.size() > 1) static_cast<void>(map.shortest_route(0, std::array{1}));
  }
}

// Other people's formats

void table(std::string_view bytes) {
  const Table read(scratch() / "input.csv", bytes);
  if (!read.names().empty()) static_cast<void>(read.series(read.names()[0]).at(1));
}

void require_finite(const Value& value) {
  require(std::isfinite(value.number()), "all that is said of a file is finite");
  for (const Value& item : value.unpacked()) require_finite(item);
  for (const Value::Entry& entry : value.entries()) require_finite(entry.value);
}

std::function<void(std::string_view)> inspected(const char* extension) {
  return [=](std::string_view bytes) {
    require_finite(inspect_file(file_of(bytes, extension), Value::Map{}, host())->result);
  };
}

void require_whole(const Mesh& mesh) {
  for (const Vec3& vertex : mesh.vertices)
    require(std::isfinite(vertex.x + vertex.y + vertex.z), "vertices are finite");
  for (const auto& triangle : mesh.triangles) {
    for (const int corner : triangle)
      require(corner >= 0 && corner < std::ssize(mesh.vertices), "corners are vertices");
  }
}

void mesh(std::string_view bytes) {
  require_whole(read_mesh(file_of(bytes, bytes.starts_with("solid") ? ".stl" : ".obj")));
}

void rig(std::string_view bytes) {
  std::vector<std::string> warnings;
  require_whole(read_rig(file_of(bytes, ".gltf"), warnings).skin.mesh);
}

void srdf(std::string_view bytes) {
  static const urdf::Robot robot = urdf::read(source("tests/fuzz/samples/joints.urdf"));
  urdf::Robot copy = robot;
  urdf::read_allowed_contacts(file_of(bytes), copy);
}

}  // namespace

std::string Target::feed(std::string_view bytes) const {
  mute_warnings();
  try {
    read(bytes);
    return {};
  } catch (const std::runtime_error& error) {
    const std::string message = error.what();
    if (!message.starts_with(scratch().string()) && !message.starts_with(WRIGGLE_SOURCE))
      throw std::logic_error("this names no file: " + message);
    return message;
  }
}

const std::map<std::string, Target>& targets() {
  static const std::string own = "tests/fuzz/samples/";
  static const std::map<std::string, Target> all{
      {"scene", {scene, shipped_scenes}},
      {"csv", {table, files({own + "log.csv", "tests/stored/reference-1.csv"})}},
      {"urdf", {inspected(".urdf"), files({own + "joints.urdf", "scenes/robot/urdf/hook.urdf"})}},
      {"mjcf", {mjcf, files({own + "parts.xml", "scenes/robot/mjcf/crawler.xml"})}},
      {"srdf", {srdf, files({own + "joints.srdf"})}},
      {"bvh", {inspected(".bvh"), files({own + "arm.bvh", own + "person.bvh"})}},
      {"mesh", {mesh, files({own + "wedge.obj", own + "corner.stl"})}},
      {"rig", {rig, files({own + "rig.gltf"})}},
      {"grid", {inspected(".asc"), files({own + "grid.asc"})}},
      {"state", {state, [] { return outputs(&RunOptions::save_state); }}},
      {"checkpoint", {checkpoint, checkpoints}},
      {"recording", {recording, recordings}},
      {"roadmap",
       {roadmap, files({"tests/stored/roadmap-1.txt", "tests/stored/attractors-1.txt",
                        "tests/stored/forward-roadmap-1.txt"})}}};
  return all;
}

}  // namespace wriggle::fuzz
