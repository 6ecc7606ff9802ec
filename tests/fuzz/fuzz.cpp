// Feeds one reader, named in WRIGGLE_FUZZ, with libFuzzer's inputs. A reader may refuse them, but
// only with a message. scripts/fuzz runs this.
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>

#include "formats/csv.h"
#include "planners/sampling/roadmap.h"
#include "runner/document/document.h"
#include "runner/jobs/inspect_file.h"
#include "runner/output/recording.h"
#include "runner/search/evolution.h"

namespace wriggle {
namespace {
namespace fs = std::filesystem;

const Host& host() {
  static const Catalogue catalogue = load_plugins({});
  static Progress silent;
  static const Host made{catalogue, silent};
  return made;
}

fs::path file_of(std::string_view bytes, const std::string& extension = {}) {
  static const ScratchFolder scratch;
  fs::path file = scratch.path / ("input" + extension);
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

/// With its last 8 bytes made a true checksum, which no input would come by otherwise.
fs::path sealed(std::string_view bytes) {
  std::string content(bytes.substr(0, std::max<std::size_t>(bytes.size(), 8) - 8));
  std::uint64_t sum = 0xcbf29ce484222325U;
  for (const unsigned char byte : content) sum = (sum ^ byte) * 0x100000001b3U;
  return file_of(content.append(reinterpret_cast<const char*>(&sum), sizeof sum));
}

Value sample(const char* name) { return load_document(fs::path(WRIGGLE_STORED) / name); }

void state(std::string_view bytes) {
  static const Value scene = sample("scene-1.yaml");
  StoredReader in(sealed(bytes), {"state", 1});
  in.get<std::uint64_t>();
  Simulation simulation(scene, host().catalogue);
  simulation.restore(in.get_snapshot());
  for (int i = 0; i < 3; ++i) simulation.step();
  static_cast<void>(simulation.metrics());
}

void checkpoint(std::string_view bytes) {
  static const Value scene = with_setting(sample("search-1.yaml"), "duration=0.01");
  const Snapshot snapshot = StoredReader(sealed(bytes), {"checkpoint", 1}).get_snapshot();
  Evolution evolution(scene, host().catalogue);
  Archive archive = Archive::loading_from(snapshot);
  evolution.state(archive);
  evolution.next_generation();
}

void recording(std::string_view bytes) {
  for (const auto motion = open_recording(sealed(bytes)); !motion->finished(); motion->step())
    static_cast<void>(motion->frame());
}

void roadmap(std::string_view text) {
  struct Plane final : ConfigurationSpace {
    [[nodiscard]] std::span<const Coordinate> coordinates() const override { return axes; }
    void check(View /*batch*/, std::span<bool> valid) override { std::ranges::fill(valid, true); }
    bool valid_in_steps(View /*from*/, View /*to*/, std::size_t /*steps*/) override { return true; }
    bool valid_throughout(View /*from*/, View /*to*/) override { return true; }
    [[nodiscard]] std::size_t checks() const override { return 0; }

    std::array<Coordinate, 2> axes{{{"x", {-1, 1}}, {"y", {-1, 1}}}};
  } plane;
  sampling::Roadmap map(plane);
  map.load(text, "input");
  if (map.nodes.size() > 1) static_cast<void>(map.shortest_route(0, std::array{1}));
}

void table(std::string_view bytes) {
  const Table read("input.csv", bytes);
  for (const std::string& name : read.names()) static_cast<void>(read.series(name).at(1));
}

std::function<void(std::string_view)> inspected(const char* extension) {
  return [=](std::string_view bytes) {
    inspect_file(file_of(bytes, extension), Value::Map{}, host());
  };
}

void feed(std::string_view bytes) {
  static const std::map<std::string, std::function<void(std::string_view)>> readers{
      {"scene",
       [](std::string_view text) { read_scene(load_document(file_of(text)), host().catalogue); }},
      {"roadmap", roadmap},
      {"urdf", inspected(".urdf")},
      {"bvh", inspected(".bvh")},
      {"grid", inspected(".asc")},
      {"csv", table},
      {"state", state},
      {"checkpoint", checkpoint},
      {"recording", recording}};
  static const auto& reader = readers.at(std::getenv("WRIGGLE_FUZZ"));
  mute_warnings();
  try {
    reader(bytes);
  } catch (const std::runtime_error&) {     // NOLINT(bugprone-empty-catch): a refusal.
  } catch (const std::invalid_argument&) {  // NOLINT(bugprone-empty-catch): so is this.
  }
}

}  // namespace
}  // namespace wriggle

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  wriggle::feed({bytes, size});
  return 0;
}
