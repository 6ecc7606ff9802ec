#include <fmt/format.h>

#include "bench/harness.h"
#include "runner/document/yaml.h"
#include "runner/files.h"

namespace wriggle::bench {
namespace {

/// What the search prints, with one thread and one CPU for each rank; null if there is no MPI.
Value search(int ranks) {
  const ScratchFolder scratch;
  const bool ran = call({"mpirun", "--allow-run-as-root", "--use-hwthread-cpus", "--bind-to",
                         "hwthread", "-n", std::to_string(ranks), program_folder() / "wriggle",
                         "evolve", source_folder() / "scenes/snake/evolve_net.yaml", "--threads",
                         "1", "--set", "evolve.optimizer={population: 1024, generations: 200}",
                         "--out", scratch.path / "out", "--json", "--quiet"},
                        "/dev/null", scratch.path / "json");
  return ran ? read_yaml(scratch.path / "json") : Value();
}

}  // namespace

void cluster() {
  const Value one = search(1);
  const Value two = search(2);
  if (!one || !two) {
    fmt::print(stderr, "There is no MPI to measure.\n");
    return;
  }
  const double wall = one["wall_seconds"].number();
  report("Two ranks against one, population 1,024",
         fmt::format("{:.2f}×", wall / two["wall_seconds"].number()));
  const Value& cluster = two["cluster"];
  report("A generation on one rank; its serial part",
         fmt::format("{:.1f} ms; {:.2f} ms", wall * 5, cluster["serial_seconds"].number() * 5));
  report("Sent and received for each candidate that goes to another rank",
         fmt::format("{:.0f} bytes", cluster["bytes"].number() / cluster["sent"].number()));
}

}  // namespace wriggle::bench
